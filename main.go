// Terraform-provider-keyed turns lists into stable keyed maps, and remembers
// versions and allocated values per key. Started by Terraform it serves the
// provider, and by hand it runs commands that read plans.
package main

import (
	"context"
	"log"
	"os"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/cli"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/provider"
)

// Release builds set version with -ldflags.
var version = "dev"

func main() {
	// Terraform sets the cookie for its plugins, and gives them no arguments.
	if len(os.Args) > 1 || os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		os.Exit(cli.Run(context.Background(), version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	if err := provider.Serve(version); err != nil {
		log.Fatal(err)
	}
}
