package tftest

import (
	"flag"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

var chosenSeed = flag.Uint64("seed", 0, "the first seed of the random tests, or 0 for the CLI's own")

// Seed returns the seed from which a random test starts, and prints it if the test fails.
// Unless the -seed flag gives one, each CLI of `make test-all` has its own, far from the
// others, so that no two of them spend their time on the same cases.
func Seed(t testing.TB) uint64 {
	t.Helper()
	cli, seed := CLI(t), *chosenSeed
	if seed == 0 {
		seed = ownSeed(cli)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("To repeat this failure, run the test with KEYED_CLI=%s and -seed %d.", cli.Path, seed)
		}
	})
	return seed
}

// ownSeed goes by features and not by release, so that whichever recent Terraform is on
// a contributor's PATH runs the cases that CI has run.
func ownSeed(cli toolchain.CLI) uint64 {
	switch {
	case cli.OpenTofu:
		return 3001
	case !cli.Has(toolchain.Functions):
		return 2001
	case !cli.Has(toolchain.WriteOnly):
		return 1001
	default:
		return 1
	}
}
