package migration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func TestAnEditDuringTheProofSurvivesTheRestore(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := liveUsers(t)
	const edit = `output "mine" { value = 1 }`
	saves := wrapper(t, fmt.Sprintf("if [ $1 = init ]; then echo '%s' >> main.tf; fi", edit))
	tftest.ExpectPhrases(t, w.Migrate(2, "--cli", saves), "does not give the same plan", "output.mine")
	if got := w.Read("main.tf"); got != users+edit+"\n" {
		t.Errorf("main.tf is now:\n%s", got)
	}
	w.Plan().Expect(nil)
}

// TestAKillLeavesEveryFileWhole kills the command while each kind of temporary file is in place.
func TestAKillLeavesEveryFileWhole(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	live := liveUsers(t)
	for _, sign := range []string{"keyed_migrate_probe", "keyed_migrate_trial"} {
		w := live.Fork(t)
		w.Dir.Env = append(w.Dir.Env, "TMPDIR="+t.TempDir())
		kills := wrapper(t, "if grep -q "+sign+" *.tf; then kill -KILL $PPID; exit 1; fi")
		if result := w.Exec(tftest.Binary(t), "migrate", "--cli", kills); result.State.Exited() {
			t.Fatalf("it was not killed:\n%s", result.Output())
		}
		names, err := filepath.Glob(filepath.Join(w.Dir.Path, "*.tf"))
		tftest.Check(t, err)
		for _, name := range names {
			if _, diags := hclsyntax.ParseConfig([]byte(w.Read(filepath.Base(name))), name, hcl.InitialPos); diags.HasErrors() {
				t.Error(diags)
			}
		}
		tftest.ExpectPhrases(t, w.Migrate(1), "was killed and left temporary files")
		if sign == "keyed_migrate_trial" {
			w.Fails("plan", "keyed_migrate_trial")
		}
		w.Shell("rm *keyed_rehearsal_*")
		w.Plan().ExpectOnlyNewAllocators()
	}
}

func TestAClosedOutputDoesNotChangeTheExitCode(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := liveUsers(t)
	reader, writer, err := os.Pipe()
	tftest.Check(t, err)
	tftest.Check(t, reader.Close())
	cmd := w.Dir.Command(t.Context(), tftest.Binary(t), "migrate", "--cli", w.Dir.CLI.Path)
	cmd.Stdout = writer
	tftest.Check(t, cmd.Run())
	tftest.Check(t, writer.Close())
	w.Plan().Expect(tftest.Actions{"keyed_slots.name": tftest.Create})
}

func TestALinkedModuleCallsItsRealNeighbour(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.Config(`module "a" { source = "./a" }`)
	w.Write("lib/a/main.tf", `module "b" { source = "../b" }`)
	w.Write("lib/b/main.tf", users)
	w.Shell("ln -s lib/a a")
	w.Run("get")
	w.Apply()
	tftest.ExpectPhrases(t, w.Migrate(0), "lib/b/main.tf", "A trial edit dropped an item from module.a.module.b.var.names")
	const slots = "module.a.module.b.keyed_slots.name"
	w.Step(tftest.Actions{slots: tftest.Create})
	w.Write("lib/b/main.tf", strings.Replace(w.Read("lib/b/main.tf"), `"grace", `, "", 1))
	w.Plan().Expect(tftest.Actions{slots: tftest.Update, `module.a.module.b.terraform_data.user["grace"]`: tftest.Delete})
}

func TestEncryptedLocalState(t *testing.T) {
	t.Parallel()
	w := tftest.Empty(t)
	w.Config(users)
	w.Encrypt()
	const key = "-var=passphrase=correct horse battery staple"
	w.Apply(key)
	w.UseMirror()
	tftest.ExpectPhrases(t, w.Migrate(0, "--", key), "A trial edit dropped an item from var.names")
	w.Plan(key).Expect(tftest.Actions{"keyed_slots.name": tftest.Create})
}
