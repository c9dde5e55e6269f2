package tftest

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// AWSSource marks the examples that need the AWS provider.
const AWSSource = "hashicorp/aws"

var examplesDir = filepath.Join(toolchain.Root(), "examples")

// Examples returns name → configuration for every root module under examples.
func Examples(t testing.TB) map[string]string {
	t.Helper()
	examples, files := map[string]string{}, os.DirFS(examplesDir)
	Check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "modules" || entry.Name() == ".terraform":
			return fs.SkipDir
		case path.Ext(name) != ".tf":
			return nil
		}
		content, err := fs.ReadFile(files, name)
		examples[path.Dir(name)] += string(content)
		return err
	}))
	return examples
}

// Example returns a workspace that is a copy of a folder under examples. It
// declares the provider for the snippets of the reference docs, which don't.
func Example(t testing.TB, name string) *Workspace {
	t.Helper()
	w := Empty(t)
	Check(t, os.CopyFS(w.Dir.Path, os.DirFS(filepath.Join(examplesDir, name))))
	if strings.Contains(name, "/") {
		w.Write("providers.tf", workdir.RequiredProviders)
	}
	return w
}
