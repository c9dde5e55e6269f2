// Terraform-provider-keyed turns lists into stable keyed maps, pins versions and
// allocates values per key.
package main

import (
	"fmt"
	"os"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/provider"
)

// Release builds set version with -ldflags.
var version = "dev"

func main() {
	if err := provider.Serve(version); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
