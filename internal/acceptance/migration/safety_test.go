package migration_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// expectUnchanged checks that a step leaves every file as it was. Only what init
// caches may differ.
func expectUnchanged(t *testing.T, w *tftest.Workspace, step func()) {
	t.Helper()
	read := func() map[string]string {
		files := map[string]string{}
		tftest.Check(t, fs.WalkDir(os.DirFS(w.Dir.Path), ".", func(path string, entry fs.DirEntry, err error) error {
			if path == ".terraform" {
				files[path] = ""
				return fs.SkipDir
			} else if err == nil && !entry.IsDir() {
				files[path] = w.Read(path)
			}
			return err
		}))
		return files
	}
	before := read()
	step()
	if diff := cmp.Diff(before, read()); diff != "" {
		t.Errorf("files changed (-before +after):\n%s", diff)
	}
}

func TestRefusals(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	for name, test := range map[string]struct {
		files   map[string]string
		exit    int
		phrases []string
	}{
		"duplicates": {
			map[string]string{"terraform.tfvars": `names = ["ada", "grace", "ada"]`},
			1, []string{"main.tf:6: terraform_data.user can't be keyed by var.names", `Duplicate key "ada"`},
		},
		"a syntax error":     {map[string]string{"broken.tf": "locals {"}, 1, []string{"broken.tf:1: syntax error"}},
		"a plan that fails":  {map[string]string{"broken.tf": `output "x" { value = var.names[7] }`}, 1, []string{"must plan as it is", "Invalid index"}},
		"an unknown module":  {map[string]string{"more.tf": `module "m" { source = "./m" }`, "m/main.tf": ""}, 1, []string{"this folder is not initialised"}},
		"an unknown backend": {map[string]string{"more.tf": "terraform {\n  backend \"local\" {}\n}"}, 1, []string{"this folder is not initialised"}},
		"other workspaces":   {map[string]string{"terraform.tfstate.d/staging/.keep": ""}, 1, []string{`shared with the workspace "staging"`, "--shared"}},
		"a question": {
			map[string]string{"main.tf": strings.Replace(users, "1000 + count.index", `element(["a", "b", "c"], count.index)`, 1)},
			2, []string{`--parallel '["a", "b", "c"]'`, "--rotate", "No file was changed"},
		},
		"a sensitive list": {
			map[string]string{"main.tf": strings.Replace(users, "default", "sensitive = true\n  default", 1), "terraform.tfvars": `names = ["swordfish", "swordfish"]`},
			2, []string{"var.names holds sensitive values"},
		},
		"items that feed a sensitive attribute": {
			map[string]string{
				"main.tf":          strings.Replace(users, `"${var.names[count.index]}:${1000 + count.index}"`, `sensitive("x${var.names[count.index]}")`, 1),
				"terraform.tfvars": `names = ["swordfish", "hunter2"]`,
			},
			2, []string{"The items of var.names may be secrets", "No file was changed"},
		},
		// No rewrite can keep the value of an output that reads the source itself.
		"another plan": {
			map[string]string{"more.tf": `output "source" { value = filemd5("main.tf") }`},
			2, []string{"does not give the same plan", "output.source would have another value", "Every file is as it was"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := tftest.Empty(t)
			w.Config(users)
			for name, content := range test.files {
				w.Write(name, content)
			}
			expectUnchanged(t, w, func() {
				printed := w.Migrate(test.exit)
				tftest.ExpectPhrases(t, printed, test.phrases...)
				if strings.Contains(printed, "swordfish") {
					t.Errorf("a secret was printed:\n%s", printed)
				}
			})
		})
	}
}

// wrapper writes a script that runs some shell before it runs the CLI.
func wrapper(t *testing.T, shell string) string {
	t.Helper()
	dir := tftest.Empty(t)
	// A shell writes it, because a file that this process has open for writing can't be run.
	dir.Write("cli.txt", fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", shell, dir.Dir.CLI.Path))
	dir.Shell("cp cli.txt cli && chmod +x cli")
	return filepath.Join(dir.Dir.Path, "cli")
}

func TestOldCLI(t *testing.T) {
	t.Parallel()
	w := tftest.Empty(t)
	w.Config(users)
	old := w.Dir.CLI.Path
	if w.Dir.CLI.Has(toolchain.Functions) {
		old = wrapper(t, "echo OpenTofu v1.8.3; exit")
	}
	expectUnchanged(t, w, func() { tftest.ExpectPhrases(t, w.Migrate(1, "--cli", old), "is too old", "or later") })
}

func TestInstallingAndInterrupts(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := liveUsers(t)
	mirror := w.UseMirror()
	w.Write(".terraform.lock.hcl", "# As it was.\n")

	// The first interrupt comes while the probe is in place, the second once init has locked the
	// provider, and the third during the trial edit.
	for _, sign := range []string{"grep -q keyed_migrate_probe *.tf", "grep -q keyed .terraform.lock.hcl", "grep -q keyed_migrate_trial *.tf"} {
		expectUnchanged(t, w, func() {
			tftest.ExpectPhrases(t, w.Migrate(1, "--cli", wrapper(t, "if "+sign+"; then kill -INT $PPID; exec sleep 10; fi")), "interrupted")
		})
	}

	log := filepath.Join(t.TempDir(), "log")
	w.Migrate(0, "--cli", wrapper(t, fmt.Sprintf("echo $1 >> '%s'", log)))
	tftest.ExpectPhrases(t, w.Read(".terraform.lock.hcl"), workdir.Source)
	commands, err := os.ReadFile(log)
	tftest.Check(t, err)
	if plans := strings.Count(string(commands), "plan\n"); plans != 5 || strings.Contains(string(commands), "apply") {
		t.Errorf("it ran:\n%s", commands)
	}
	w.Step(tftest.Actions{"keyed_slots.name": tftest.Create})

	missing := liveUsers(t)
	tftest.Check(t, missing.Dir.Configure(strings.Replace(w.Read("cli.tfrc"), mirror, t.TempDir(), 1)))
	expectUnchanged(t, missing, func() { tftest.ExpectPhrases(t, missing.Migrate(1), "the keyed provider could not be installed") })
}

// TestSharedCode follows the steps that the command prints for another state.
func TestSharedCode(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	const staging = "-var-file=staging.tfvars"
	w := liveUsers(t)
	w.Write("staging.tfvars", `names = ["grace", "alan"]`)
	w.Run("workspace", "new", "staging")
	w.Apply(staging)

	tftest.ExpectPhrases(t, w.Migrate(0, "--shared", "--", staging), `the workspace "default"`, "Before the next apply of every other state")
	w.Plan(staging).Expect(tftest.Actions{"keyed_slots.name": tftest.Create}).Apply()

	w.Run("workspace", "select", "default")
	w.Write("moved.tf", "")
	w.Plan().AddMovedBlocks(0)
	w.Step(tftest.Actions{"keyed_slots.name": tftest.Create})
}

func TestModuleOutsideTheFolder(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	module, w := tftest.Empty(t), tftest.Empty(t)
	module.Config(users)
	// A call that lists its providers must still get ours.
	w.Config(fmt.Sprintf("module \"users\" {\n  source    = \"../%s\"\n  providers = {}\n}\n", filepath.Base(module.Dir.Path)))
	w.Run("get")
	w.Apply()
	expectUnchanged(t, module, func() {
		expectUnchanged(t, w, func() { tftest.ExpectPhrases(t, w.Migrate(1), "which is outside this folder", "--shared") })
	})
	w.Migrate(0, "--shared")
	w.Step(tftest.Actions{"module.users.keyed_slots.name": tftest.Create})
}
