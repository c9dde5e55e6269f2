package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// stored returns a workspace that is a copy of a fixture.
func stored(t *testing.T, folder string) *tftest.Workspace {
	t.Helper()
	w := tftest.Empty(t)
	w.Write("providers.tf", workdir.RequiredProviders)
	tftest.Check(t, os.CopyFS(w.Dir.Path, os.DirFS(folder)))
	return w
}

// TestStoredDataOpensUnchanged opens the states and pin files that each version
// of the schemas wrote. They hold values that only their history explains, so
// they can't be made again: add folders, but never edit one.
func TestStoredDataOpensUnchanged(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob("testdata/v*/*")
	if err != nil || len(folders) < 2 {
		t.Fatalf("found %v, %v", folders, err)
	}
	for _, folder := range folders {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			if filepath.Base(folder) == "write-only" {
				tftest.Needs(t, toolchain.WriteOnly)
			}
			stored(t, folder).ExpectEmptyPlan()
		})
	}
}
