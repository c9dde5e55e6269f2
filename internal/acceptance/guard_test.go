package acceptance_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

const (
	guard    = "keyed_guard.databases"
	database = "terraform_data.database"
	// ordersEntry is the first production database in the example's file.
	ordersEntry = "orders:\n  size: 500\n  production: true\n"
)

func editDatabases(w *tftest.Workspace, old, replacement string) {
	w.Write("databases.yaml", strings.Replace(w.Read("databases.yaml"), old, replacement, 1))
}

// expectRefusal checks that a command fails with the phrases, and leaves the state as it was.
func expectRefusal(t *testing.T, w *tftest.Workspace, command string, phrases ...string) {
	t.Helper()
	before := w.Read("terraform.tfstate")
	w.Fails(command, phrases...)
	if after := w.Read("terraform.tfstate"); after != before {
		t.Fatalf("%s changed the state from\n%s\nto\n%s", command, before, after)
	}
}

// inModule moves an unapplied workspace's files into the module "data".
func inModule(w *tftest.Workspace, files ...string) {
	for _, name := range files {
		w.Write("data/"+name, w.Read(name))
	}
	w.Config(`module "data" { source = "./data" }`)
	w.Run("get")
}

func TestGuardRefuses(t *testing.T) {
	t.Parallel()
	applied := tftest.Example(t, "guarded-databases")
	applied.Apply()
	const drops, destroys = `drops the protected key "orders"`, `destroys the guard, and so drops the protected keys "orders" and "users"`

	for name, c := range map[string]struct{ old, replacement, arguments, want string }{
		"an entry deleted with its flag": {ordersEntry, "", "", drops},
		"an empty list":                  {applied.Read("databases.yaml"), "{}", "", `"orders" and "users". keys is empty`},
		"a typo":                         {"orders:", "ordres:", "", `It also adds "ordres" (did you mean "orders"?). Is that a typo, or a rename?`},
		"-target on the resource":        {ordersEntry, "", "-target " + database, drops},
		"-target on the instance":        {ordersEntry, "", "-target " + database + `["orders"]`, drops},
		"-replace on the guard":          {ordersEntry, "", "-replace " + guard, drops},
		"destroy":                        {"", "", "-destroy", destroys},
		"destroy of the guard alone":     {"", "", "-destroy -target " + guard, destroys},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			editDatabases(w, c.old, c.replacement)
			expectRefusal(t, w, "apply -auto-approve "+c.arguments, c.want)
		})
	}
	t.Run("the removal of its module", func(t *testing.T) {
		t.Parallel()
		w := tftest.Example(t, "guarded-databases")
		inModule(w, "main.tf", "versions.tf", "databases.yaml")
		w.Apply()
		w.Config("")
		expectRefusal(t, w, "apply -auto-approve", destroys)
	})
	t.Run("a replaced guard still protects", func(t *testing.T) {
		t.Parallel()
		w := applied.Fork(t)
		w.Step(actions{guard: replace}, "-replace", guard)
		editDatabases(w, ordersEntry, "")
		w.Fails("plan", drops)
	})
}

func TestGuardAllows(t *testing.T) {
	t.Parallel()
	w := tftest.Example(t, "guarded-databases")
	w.Dir.Env = append(w.Dir.Env, "TF_LOG_PROVIDER=debug", "TF_LOG_PATH=provider.log")
	w.Apply()

	t.Log("an unprotected key goes, and a new one comes")
	editDatabases(w, "scratch:", "test:")
	w.Step(each(destroy, database, "scratch").And(each(create, database, "test"), actions{guard: update}))
	tftest.ExpectPhrases(t, w.Read("provider.log"), "Allowed a key to go", "key=scratch")

	t.Log("an entry in removable warns while its key is configured")
	w.Edit("removable = []", `removable = ["orders"]`)
	tftest.ExpectPhrases(t, w.Plan().Expect(actions{guard: update}).Warnings, `removable names "orders"`)

	t.Log("the key goes in the same apply, and its entry may stay")
	editDatabases(w, ordersEntry, "")
	plan := w.Plan().Expect(each(destroy, database, "orders").And(actions{guard: update}))
	if plan.Settle(); strings.Contains(plan.Warnings, "removable") {
		t.Errorf("the plan warns: %s", plan.Warnings)
	}

	t.Log("max_removals counts unprotected keys")
	limited := w.Fork(t)
	limited.Edit(`removable = ["orders"]`, "max_removals = 0")
	editDatabases(limited, "test:", "other:")
	limited.Fails("plan", `drops 1 key, and max_removals is 0: "test"`)

	t.Log("a limit that is deleted in the same edit still holds, and one that is raised lets the key go")
	limited.Write("databases.yaml", w.Read("databases.yaml"))
	limited.Apply()
	editDatabases(limited, "test:", "other:")
	limited.Edit("max_removals = 0", "max_removals = null")
	limited.Fails("plan", "deletes max_removals, which holds at 0", "set max_removals = 1 for this apply")
	limited.Edit("max_removals = null", "max_removals = 1")
	limited.Plan().Expect(each(destroy, database, "test").And(each(create, database, "other"), actions{guard: update}))

	t.Log("destroy is judged by the removable in state")
	w.Edit(`["orders"]`, `["users"]`)
	w.Fails("destroy -auto-approve", `protected key "users"`)
	w.Apply()
	w.Plan("-destroy").Expect(each(destroy, database, "users", "test").And(actions{guard: destroy})).Apply()
}

// TestPreventDestroy shows where the stock protection falls short.
func TestPreventDestroy(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
resource "terraform_data" "database" {
  for_each = { orders = { production = true }, scratch = { production = false } }
  lifecycle { prevent_destroy = true }
}`)
	t.Log("it can't be set per key")
	perKey := w.Fork(t)
	perKey.Edit("prevent_destroy = true", "prevent_destroy = each.value.production")
	perKey.Fails("plan", "Variables not allowed")

	t.Log("so it blocks every key, and lifting it for one lifts it for all")
	flat := w.Fork(t)
	flat.Apply()
	flat.Edit(", scratch = { production = false }", "")
	flat.Fails("plan", "prevent_destroy")
	flat.Edit("lifecycle { prevent_destroy = true }", "")
	flat.Edit("orders", "ordres")
	flat.Plan().Expect(each(destroy, database, "orders", "scratch").And(each(create, database, "ordres")))

	t.Log("it goes with its module")
	inModule(w, "main.tf")
	w.Apply()
	w.Config("")
	w.Plan().Expect(each(destroy, "module.data."+database, "orders", "scratch"))
}

func TestGuardRefusesBadInput(t *testing.T) {
	t.Parallel()
	const config = `
resource "terraform_data" "late" { input = timestamp() }
resource "keyed_guard" "x" {
  ARGUMENTS
}`
	w := tftest.New(t, strings.Replace(config, "ARGUMENTS", "keys = [\"orders\", \"users\"]\nprotect = [\"orders\"]", 1))
	w.Apply()
	for arguments, phrases := range map[string][]string{
		`keys = ["orders", "orders", null, " "]; protect = [null]; removable = [""]; max_removals = -1`: {
			`Duplicate key "orders"`, "keys[2] is null", "keys[3] is blank", "protect[0] is null", "removable[0] is blank", "max_removals is out of range",
		},
		`keys = ["orders", "users"]; protect = ["order"]`:                      {`protect names "order", which is not one of the keys (did you mean "orders"?)`},
		`keys = ["orders", "users", terraform_data.late.output]`:               {"keys is not known until apply"},
		`keys = ["users"]; removable = [terraform_data.late.output]`:           {`protected key "orders"`, "only its known entries count"},
		`keys = ["orders"]; max_removals = length(terraform_data.late.output)`: {"max_removals is not known until apply"},
	} {
		w.Config(strings.Replace(config, "ARGUMENTS", strings.ReplaceAll(arguments, "; ", "\n"), 1))
		expectRefusal(t, w, "apply -auto-approve", phrases...)
	}
}

func TestGuardImport(t *testing.T) {
	t.Parallel()
	applied := tftest.Example(t, "guarded-databases")
	applied.Write("id.tf", `output "id" { value = jsonencode(keyed_guard.databases) }`)
	applied.Apply()
	whole := applied.Run("output", "-raw", "id")
	applied.Run("state", "rm", guard)

	t.Log("a whole guard protects the same keys as before")
	w := applied.Fork(t)
	w.Run("import", guard, whole)
	editDatabases(w, "scratch:", "test:")
	w.Plan().Expect(each(destroy, database, "scratch").And(each(create, database, "test"), actions{guard: update}))
	editDatabases(w, ordersEntry, "")
	w.Fails("plan", `protected key "orders"`)

	t.Log("a bare result protects every key, until the first apply")
	w = applied.Fork(t)
	w.Run("import", guard, `{"result": {"orders": "orders", "scratch": "scratch", "users": "users"}}`)
	w.Plan().Expect(actions{guard: update})
	editDatabases(w, "scratch:", "test:")
	w.Fails("plan", `protected key "scratch"`)

	applied.Fails("import -no-color "+guard+" orders", `{"result":`)

	t.Log("a typo in protect would leave its key unprotected")
	applied.Write("id.tf", importBlock(guard, `{"result": {"orders": "orders"}, "protect": ["ordres"]}`))
	expectRefusal(t, applied, "apply -auto-approve", "Invalid import id", `protect names "ordres", which is not one of the keys (did you mean "orders"?)`)
}

func TestDamagedGuardState(t *testing.T) {
	t.Parallel()
	w := tftest.Example(t, "guarded-databases")
	w.Apply()
	for _, replacement := range []string{`"orders": null,`, ""} {
		damaged := withStateEdited(t, w, `"orders": ?"orders",`, replacement)
		expectRefusal(t, damaged, "plan", "damaged", "import")
		expectRefusal(t, damaged, "plan -destroy", "damaged")
	}
}

// withStateEdited returns a fork of w in whose state a pattern is replaced.
func withStateEdited(t *testing.T, w *tftest.Workspace, pattern, replacement string) *tftest.Workspace {
	t.Helper()
	fork := w.Fork(t)
	fork.Write("terraform.tfstate", regexp.MustCompile(pattern).ReplaceAllString(w.Read("terraform.tfstate"), replacement))
	return fork
}
