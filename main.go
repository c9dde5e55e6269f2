// Terraform-provider-keyed turns lists into stable keyed maps, and remembers
// versions and allocated values per key. When Terraform starts it, it serves the
// provider. When a person starts it, it runs commands such as check and migrate.
package main

import (
	"context"
	"log"
	"os"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/provider"
)

// Release builds set version with -ldflags.
var version = "dev"

func main() {
	args := os.Args[1:]
	// As in other providers, -debug serves under a debugger such as Delve.
	debugging := len(args) == 1 && slices.Contains([]string{"-debug", "--debug", "-debug=true", "--debug=true"}, args[0])
	// Terraform sets the cookie for its plugins, and gives them no arguments.
	startedByTerraform := len(args) == 0 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != ""
	if !debugging && !startedByTerraform {
		os.Exit(cli.Run(context.Background(), version, args, os.Stdin, os.Stdout, os.Stderr))
	}
	if err := provider.Serve(version, debugging); err != nil {
		log.Fatal(err)
	}
}
