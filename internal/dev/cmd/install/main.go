// Install builds the provider into the user's local plugin folder, where both
// Terraform and OpenTofu look before they ask a registry.
//
//	go run ./internal/dev/cmd/install 0.1.0
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: install VERSION")
	}
	plugins, err := pluginDir()
	if err == nil {
		err = install(context.Background(), plugins, os.Args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Installed %s %s in %s\n", workdir.Source, os.Args[1], plugins)
}

func pluginDir() (string, error) {
	if runtime.GOOS == "windows" {
		appData, err := os.UserConfigDir()
		return filepath.Join(appData, "terraform.d", "plugins"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".terraform.d", "plugins"), err
}

func install(ctx context.Context, plugins, version string) error {
	var errs []error
	for _, cli := range []toolchain.CLI{{OpenTofu: false}, {OpenTofu: true}} {
		binary := toolchain.Executable("terraform-provider-keyed_v" + version)
		errs = append(errs, toolchain.Build(ctx, filepath.Join(plugins, cli.Registry(), workdir.Source, version, toolchain.Platform, binary), version))
	}
	return errors.Join(errs...)
}
