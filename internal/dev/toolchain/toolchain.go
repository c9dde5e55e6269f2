// Package toolchain gets the programs that the tests, the demo and the
// benchmarks run. What it installs goes into .tools in the checkout.
package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// versions pins the programs that come from conda-forge.
var versions = map[string]string{
	"pre-commit":                    "4.5.1",
	"actionlint":                    "1.7.12",
	"golangci-lint":                 "2.12.2",
	"goreleaser":                    "2.11.2",
	"moto":                          "5.1.22",
	"postgresql":                    "18.6",
	"terraform-provider-postgresql": "1.26.0",
	"terraform-provider-aws":        "6.46.0",
	"terraform-provider-null":       "3.3.0",
	"terraform-provider-random":     "3.9.0",
	"terragrunt":                    "1.0.6",
}

// Root returns the top of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Dir returns a path within .tools.
func Dir(elem ...string) string {
	return filepath.Join(Root(), ".tools", filepath.Join(elem...))
}

// Program returns the path of a pinned program that is named like its package.
func Program(ctx context.Context, name string) (string, error) {
	prefix, err := pinned(ctx, name)
	return filepath.Join(prefix, "bin", name), err
}

// Moto returns the path of moto's server.
func Moto(ctx context.Context) (string, error) {
	prefix, err := pinned(ctx, "moto", "flask-cors")
	return filepath.Join(prefix, "bin", "moto_server"), err
}

// InstallPostgreSQL installs the pinned PostgreSQL into a new folder. It can't be moved from there.
func InstallPostgreSQL(ctx context.Context, prefix string) error {
	return locked(func() error { return conda(ctx, prefix, "postgresql="+versions["postgresql"]) })
}

// HashiCorpProvider returns the path of a pinned provider, such as "random".
func HashiCorpProvider(ctx context.Context, shortName string) (string, error) {
	name := "terraform-provider-" + shortName
	prefix, err := pinned(ctx, name)
	version := versions[name]
	return filepath.Join(prefix, "plugins", "registry.terraform.io", "hashicorp", shortName, version, Platform, name+"_v"+version), err
}

// Platform is this machine's platform as Terraform spells it.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// Provider builds this checkout's provider and returns its path.
func Provider(ctx context.Context) (string, error) {
	binary := Dir("bin", Executable("terraform-provider-keyed"))
	return binary, locked(func() error { return Build(ctx, binary, "dev") })
}

// Build builds this checkout's provider as the given file and version.
func Build(ctx context.Context, binary, version string) error {
	build := exec.CommandContext(ctx, "go", "build", "-ldflags", "-s -w -X main.version="+version, "-o", binary, ".")
	build.Dir = Root()
	return run(build)
}

// Executable returns the file name of a program on this platform.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func pinned(ctx context.Context, name string, extras ...string) (prefix string, err error) {
	version, ok := versions[name]
	if !ok {
		return "", fmt.Errorf("no version of %s is pinned", name)
	}
	return install(name, version, func(prefix string) error { return conda(ctx, prefix, name+"="+version, extras...) })
}

// install calls fill, unless an earlier call has filled the package's folder.
func install(name, version string, fill func(prefix string) error) (prefix string, err error) {
	prefix = Dir(name + "-" + version)
	// The stamp holds the path, because a conda environment breaks when moved.
	stamp := filepath.Join(prefix, ".installed")
	return prefix, locked(func() error {
		if content, err := os.ReadFile(stamp); err == nil && string(content) == prefix {
			return nil
		}
		fmt.Fprintf(os.Stderr, "Installing %s %s into .tools\n", name, version)
		if err := os.RemoveAll(prefix); err != nil {
			return err
		}
		if err := fill(prefix); err != nil {
			return fmt.Errorf("installing %s %s: %w", name, version, err)
		}
		return os.WriteFile(stamp, []byte(prefix), 0o600)
	})
}

var errNoMicromamba = errors.New("it comes from conda-forge, so put micromamba on your PATH (https://mamba.readthedocs.io)")

func conda(ctx context.Context, prefix, spec string, extras ...string) error {
	if _, err := exec.LookPath("micromamba"); err != nil {
		return errNoMicromamba
	}
	args := append([]string{"create", "--quiet", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec}, extras...)
	create := exec.CommandContext(ctx, "micromamba", args...)
	// micromamba lists every environment in its home folder, so it gets one in
	// .tools, and is pointed at the user's settings, which may name a proxy.
	create.Env = append(os.Environ(), "MAMBA_ROOT_PREFIX="+Dir("mamba"), "CONDA_PKGS_DIRS="+Dir("mamba", "pkgs"),
		"XDG_CACHE_HOME="+Dir("mamba", "cache"), "HOME="+Dir("mamba"))
	for _, name := range []string{"CONDARC", "MAMBARC"} {
		settings := filepath.Join(os.Getenv("HOME"), "."+strings.ToLower(name))
		if _, err := os.Stat(settings); err == nil && os.Getenv(name) == "" {
			create.Env = append(create.Env, name+"="+settings)
		}
	}
	return run(create)
}

// locked keeps apart the test binaries that go test runs side by side.
func locked(f func() error) error {
	if err := os.MkdirAll(Dir(), 0o750); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(Dir("lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return f()
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
