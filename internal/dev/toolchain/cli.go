package toolchain

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"

	terraform "github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
)

// The releases that brought features which the provider or its tests use.
const (
	RemovedBlocks = "1.7.0"
	Functions     = "1.8.0"
	WriteOnly     = "1.11.0"
)

const defaultTerraform = "1.15.5"

// CLI is a Terraform or an OpenTofu.
type CLI struct {
	terraform.Release
	Path     string
	OpenTofu bool
}

// Has reports whether c has a feature, given as the release that brought it.
func (c CLI) Has(feature string) bool {
	return c.AtLeast(feature)
}

// Registry returns the host that c assumes in a provider's source address.
func (c CLI) Registry() string {
	if c.OpenTofu {
		return "registry.opentofu.org"
	}
	return "registry.terraform.io"
}

// SelectedCLI returns the CLI that KEYED_CLI names, as [FindCLI] reads it.
func SelectedCLI(ctx context.Context) (CLI, error) {
	return FindCLI(ctx, os.Getenv("KEYED_CLI"))
}

// FindCLI returns "terraform-1.5.7", "opentofu-1.11.5" or the like, installing it
// if need be, or the CLI at a path. For "" it returns the Terraform on PATH if
// that has every feature, and otherwise installs one.
func FindCLI(ctx context.Context, name string) (CLI, error) {
	if name == "" {
		if cli, err := inspect(ctx, "terraform"); err == nil && cli.Has(WriteOnly) {
			return cli, nil
		}
		name = "terraform-" + defaultTerraform
	}
	pkg, release, _ := strings.Cut(name, "-")
	binary, ok := map[string]string{"terraform": "terraform", "opentofu": "tofu"}[pkg]
	if !ok || release == "" {
		return inspect(ctx, name)
	}
	prefix, err := install(pkg, release, func(prefix string) error {
		err := conda(ctx, prefix, pkg+"="+release)
		if errors.Is(err, errNoMicromamba) && pkg == "terraform" {
			return download(ctx, filepath.Join(prefix, "bin"), release)
		}
		return err
	})
	if err != nil {
		return CLI{}, err
	}
	return inspect(ctx, filepath.Join(prefix, "bin", Executable(binary)))
}

// download fetches a signed Terraform release from HashiCorp.
func download(ctx context.Context, dir, release string) error {
	exact, err := version.NewVersion(release)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	// The library allows 30 seconds, and the 30 MB take ten minutes on a slow link.
	_, err = (&releases.ExactVersion{Product: product.Terraform, Version: exact, InstallDir: dir, Timeout: 20 * time.Minute}).Install(ctx)
	return err
}

func inspect(ctx context.Context, program string) (CLI, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return CLI{}, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return CLI{}, err
	}
	release, err := terraform.CLI{Program: path}.Release(ctx)
	return CLI{Release: release, Path: path, OpenTofu: release.Product == terraform.OpenTofu}, err
}
