package migration_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// TestForms applies each golden configuration of package migrate that gets rewritten,
// and has the command prove the rewrite.
func TestForms(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	paths, err := filepath.Glob("../../commands/rewrite/testdata/*.txtar")
	tftest.Check(t, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		tftest.Check(t, err)
		text := string(txtar.Format(archive))
		if !strings.Contains(text, "\nrewritten: ") || strings.Contains(text, "No CLI can plan this one") {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			w := tftest.Empty(t)
			for _, file := range archive.Files {
				if !strings.HasPrefix(file.Name, "want/") {
					w.Write(file.Name, string(file.Data))
				}
			}
			if strings.Contains(text, "\nmodule ") {
				w.Run("get")
			}
			w.Apply()

			var flags []string
			for line := range strings.Lines(string(archive.Comment)) {
				if strings.HasPrefix(line, "--") {
					flags = append(flags, strings.Fields(line)...)
				}
			}
			exit := 0
			if strings.Contains(text, "\nleft: ") || strings.Contains(text, "\nremark: ") {
				exit = 2
			}
			tftest.ExpectPhrases(t, w.Migrate(exit, flags...), "The new plan equals the old one")
			// The values came from a real plan, and must give the same files.
			for _, file := range archive.Files {
				name, wanted := strings.CutPrefix(file.Name, "want/")
				if wanted && filepath.Base(name) == "main.tf" && !strings.Contains(string(file.Data), "example/keyed") && w.Read(name) != string(file.Data) {
					t.Errorf("%s differs from the golden file:\n%s", name, w.Read(name))
				}
			}
			w.Plan().ExpectOnlyNewAllocators()
		})
	}
}

const users = `variable "names" {
  default = ["ada", "grace", "edsger"]
}

resource "terraform_data" "user" {
  count            = length(var.names)
  triggers_replace = "${var.names[count.index]}:${1000 + count.index}"
}
`

// liveUsers returns a workspace that has applied users, and doesn't yet require the provider.
func liveUsers(t *testing.T) *tftest.Workspace {
	t.Helper()
	w := tftest.Empty(t)
	w.Config(users)
	w.Apply()
	return w
}

func TestTheShiftIsGone(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := liveUsers(t)
	w.Set("names", `["ada", "edsger"]`)
	w.Plan().Expect(tftest.Actions{"terraform_data.user[1]": tftest.Replace, "terraform_data.user[2]": tftest.Delete})
	tftest.ExpectPhrases(t, w.Fork(t).Migrate(0), "Both plans also change 2 objects. If that is a shift, don't apply it")

	w.Set("names", `["ada", "grace", "edsger"]`)
	tftest.ExpectPhrases(t, w.Migrate(0), "plan 1 of 3", "terraform_data.user: 3 instances, keyed by var.names", "3 moves and 1 new allocator", "Next, review")
	w.Run("fmt", "-check")
	expectUnchanged(t, w, func() { tftest.ExpectPhrases(t, w.Migrate(0), "There is nothing to rewrite") })
	w.Step(tftest.Actions{"keyed_slots.name": tftest.Create})

	w.Set("names", `["ada", "edsger"]`)
	w.Step(tftest.Actions{`terraform_data.user["grace"]`: tftest.Delete, "keyed_slots.name": tftest.Update})
}
