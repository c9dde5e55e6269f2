package advice_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

func TestRehearsalOnLocalState(t *testing.T) {
	t.Parallel()
	for _, workspace := range []string{"default", "staging"} {
		t.Run(workspace, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, "variable \"list\" {}\n"+volumes)
			w.Run("workspace", "select", "-or-create", workspace)
			w.Apply("-var-file=" + varFile(w, `["a", "b", "c"]`))
			args := "-var-file=" + varFile(w, `["a", "c"]`)

			before := w.Snapshot()
			tftest.ExpectPhrases(t, w.Command(2, "check", "--", args).Stdout, "shift: standin_object.volume[1]")
			result := w.Command(0, "realign", "--", args)
			w.ExpectSnapshot(before)
			tftest.ExpectPhrases(t, result.Stderr, "Planning with", "Planning again",
				"Without the remedy: 0 to add, 1 to change, 2 to destroy. With the remedy: 0 to add, 0 to change, 2 to destroy.")
			w.Shell(result.Stdout)
			w.Plan(args).Expect(actions{"standin_object.volume[3]": destroy, "standin_object.attachment[3]": destroy})
		})
	}
}

func varFile(w *tftest.Workspace, list string) string {
	w.Write("list.tfvars", "list = "+list)
	return "list.tfvars"
}

func TestTheScriptRefusesAnotherState(t *testing.T) {
	t.Parallel()
	const users = `
resource "standin_user" "user" {
  count = length(var.list)
  name  = var.list[count.index]
}`
	// Both states have the very same ids.
	staging, production := edited(t, users, `["a", "b"]`, `["b", "a"]`), edited(t, users, `["a", "b"]`, `["b", "a"]`)
	before := production.Snapshot()
	for _, script := range []string{staging.Plan().Command(0, "realign").Stdout, staging.Command(0, "realign").Stdout} {
		tftest.ExpectPhrases(t, production.Exec("sh", "-c", script).Stderr, "The state is not the one that was planned")
		production.ExpectSnapshot(before)
	}
}

func TestEncryptedState(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "variable \"list\" {}\n"+volumes)
	w.Encrypt()
	const key = "-var-file=key.tfvars"
	w.Write("key.tfvars", `passphrase = "a long enough passphrase"`)
	w.Set("list", `["a", "b", "c"]`)
	w.Apply(key)
	w.Set("list", `["a", "c"]`)
	w.Plan(key)

	w.Write("plan.json", w.Run("show", "-json", key, tftest.PlanFile))
	w.Write("realign.sh", w.Command(0, "realign", "plan.json").Stdout)
	if failure := w.Exec("sh", "realign.sh").Stderr; !strings.Contains(failure, "passphrase") || strings.Contains(failure, "not the one") {
		t.Errorf("want the CLI's own error, got:\n%s", failure)
	}
	byHand := w.Fork(t)
	tftest.ExpectPhrases(t, byHand.Exec("sh", "realign.sh", key).Stderr, "It is in plaintext", "Done.")

	w.Shell(w.Command(0, "realign", "--", "-var-file", "key.tfvars").Stdout)
	for _, w := range []*tftest.Workspace{w, byHand} {
		w.Plan(key).Expect(actions{"standin_object.volume[3]": destroy, "standin_object.attachment[3]": destroy})
		tftest.ExpectPhrases(t, w.Read("terraform.tfstate"), "encrypted_data")
	}
}

func TestVariablesReachAModulesSource(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "")
	constant := "const = true"
	if w.Dir.CLI.OpenTofu {
		constant = ""
	} else {
		tftest.Needs(t, "1.15.0")
	}
	w.Config("variable \"folder\" {\ntype = string\n" + constant + `
}
variable "list" {}
module "disks" {
  source = "./${var.folder}"
  list   = var.list
}`)
	const folder = "-var=folder=disks"
	w.Write("disks/main.tf", "variable \"list\" {}\n"+volumes)
	w.Run("get", folder)
	w.Set("list", `["a", "b"]`)
	w.Apply(folder)
	w.Set("list", `["b"]`)

	w.Dir.Env = append(w.Dir.Env, "TF_CLI_ARGS_plan=-var folder=disks")
	result := w.Command(0, "realign")
	tftest.ExpectPhrases(t, result.Stderr, "pass it to the script too")
	w.Shell("set -- " + folder + "\n" + result.Stdout)
	w.Plan().Expect(actions{"module.disks.standin_object.volume[2]": destroy, "module.disks.standin_object.attachment[2]": destroy})
}

func TestAStateFromAnOlderProvider(t *testing.T) {
	t.Parallel()
	w := edited(t, volumes, `["a", "b"]`, `["b"]`)
	w.Write("terraform.tfstate", strings.NewReplacer(`"schema_version": 1`, `"schema_version": 0`, `"endpoint"`, `"host"`).Replace(w.Read("terraform.tfstate")))
	expectNoRemedy(t, w.Command(1, "realign"), "terraform apply -refresh-only")
	w.Apply("-refresh-only")
	w.Shell(w.Command(0, "realign").Stdout)
	w.Plan().Expect(actions{"standin_object.volume[2]": destroy, "standin_object.attachment[2]": destroy})
}
