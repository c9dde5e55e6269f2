package acceptance_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

const (
	losesObject  = "A protected object would be lost"
	noEntries    = "replaceable = {}"
	ordersObject = database + `["orders"]`
)

var printedEntries = regexp.MustCompile(`(?m)^ +".*" = ".*"$`)

// pasteEntries checks that a plan is refused, and does what the error says.
func pasteEntries(w *tftest.Workspace, phrases ...string) {
	entries := printedEntries.FindAllString(w.Fails("plan", append(phrases, losesObject)...), -1)
	w.Edit(noEntries, "replaceable = {\n"+strings.Join(entries, "\n")+"\n}")
}

func TestGuardOnIDs(t *testing.T) {
	t.Parallel()
	applied := tftest.Example(t, "guarded-objects")
	applied.Apply()
	const unknownID = `"orders" has the id`
	replaced := actions{ordersObject: replace, guard: update}

	for name, test := range map[string]func(*testing.T, *tftest.Workspace){
		"a forced replacement, once permitted": func(t *testing.T, w *tftest.Workspace) {
			w.Edit(`"postgres"`, `"aurora"`)
			stock := w.Fork(t)
			stock.Config(strings.Split(w.Read("main.tf"), `resource "keyed_guard"`)[0])
			stock.Run("state", "rm", guard)
			stock.Plan().Expect(actions{ordersObject: replace})

			expectRefusal(t, w, "apply -auto-approve", unknownID)
			pasteEntries(w)
			w.Step(replaced)
			t.Log("the entry is left behind")
			expectRefusal(t, w, "apply -auto-approve -replace "+ordersObject, unknownID, "names another id")
		},
		"-replace": func(t *testing.T, w *tftest.Workspace) {
			expectRefusal(t, w, "apply -auto-approve -replace "+ordersObject, unknownID)
			expectRefusal(t, w, "apply -auto-approve -replace "+ordersObject+" -replace "+guard, unknownID)
		},
		"destroy -target": func(t *testing.T, w *tftest.Workspace) {
			expectRefusal(t, w, "destroy -auto-approve -target "+ordersObject, "destroys the guard")
		},
		"a deleted block": func(t *testing.T, w *tftest.Workspace) {
			w.Config(`resource "keyed_guard" "databases" { ids = {} }`)
			expectRefusal(t, w, "apply -auto-approve", `drops the protected keys "orders" and "users"`)
			w.Config(`resource "keyed_guard" "databases" { keys = ["orders", "users"] }`)
			expectRefusal(t, w, "apply -auto-approve", losesObject, "would have none")
			w.Config("")
			expectRefusal(t, w, "apply -auto-approve", "destroys the guard")
		},
		"a renamed block": func(_ *testing.T, w *tftest.Workspace) {
			w.Edit(`"terraform_data" "database"`, `"terraform_data" "store"`)
			w.Edit("in "+database, "in terraform_data.store")
			w.Fails("plan", "each of 2 protected keys")
			w.Write("moved.tf", tftest.Moved(database, "terraform_data.store"))
			w.Plan().Expect(nil)
		},
		"a renamed key": func(t *testing.T, w *tftest.Workspace) {
			w.Edit("orders =", "sales =")
			w.Edit(noEntries, `renames = { orders = "sales" }`)
			expectRefusal(t, w, "apply -auto-approve", `"sales" has the id`, "a rename without moved blocks")
			w.Write("moved.tf", tftest.Moved(ordersObject, database+`["sales"]`))
			w.Step(actions{guard: update})
			w.Fails("plan -replace "+database+`["sales"]`, `"sales" has the id`)
		},
		"an update, a new key and a permitted removal": func(_ *testing.T, w *tftest.Workspace) {
			w.Edit("size = 500", "size = 600")
			w.Plan().Expect(actions{ordersObject: update})
			w.Edit("users  =", "logs =")
			w.Edit(noEntries, `removable = ["users"]`)
			w.Step(actions{ordersObject: update, guard: update}.And(each(create, database, "logs"), each(destroy, database, "users")))
			w.Fails("plan -replace "+database+`["logs"]`, `"logs" has the id`)
		},
		"an apply that fails half way": func(_ *testing.T, w *tftest.Workspace) {
			const failing = "provisioner \"local-exec\" { command = \"false\" }\n"
			w.Edit(`"postgres"`, `"aurora"`)
			w.Edit("  input ", failing+"  input ")
			unpermitted := w.Read("main.tf")
			pasteEntries(w)
			w.Fails("apply -auto-approve", "local-exec provisioner error")
			// The old object has gone, the new one is tainted, and the entry is taken out too soon.
			w.Config(strings.Replace(unpermitted, failing, "", 1))
			pasteEntries(w, "tainted")
			w.Step(replaced)
		},
		"a replacement that -target hid": func(_ *testing.T, w *tftest.Workspace) {
			w.Apply("-target", ordersObject, "-replace", ordersObject)
			pasteEntries(w, "would get another")
			w.Step(actions{guard: update})
		},
		"sensitive ids": func(_ *testing.T, w *tftest.Workspace) {
			w.Edit("=> database.id", "=> sensitive(database.id)")
			w.Apply()
			w.Edit(`"postgres"`, `"aurora"`)
			pasteEntries(w)
			w.Plan().Expect(replaced).ExpectAfter(guard, "result", `{"orders":"orders","users":"users"}`).Settle()
		},
		"import": func(t *testing.T, w *tftest.Workspace) {
			w.Write("id.tf", `output "id" { value = jsonencode(keyed_guard.databases) }`)
			w.Apply()
			id := w.Run("output", "-raw", "id")
			w.Run("state", "rm", guard)
			w.Write("id.tf", importBlock(guard, `{"result": {"users": "users"}, "ids": {"orders": "1"}}`))
			expectRefusal(t, w, "apply -auto-approve", "Invalid import id", `result lacks the key "orders"`)
			w.Write("id.tf", importBlock(guard, id))
			w.Fails("plan -replace "+ordersObject, unknownID)
			w.Step(actions{guard: update})
		},
		"bad input": func(t *testing.T, w *tftest.Workspace) {
			config := w.Read("main.tf")
			for _, c := range [][3]string{
				{noEntries, `keys = ["orders"]`, `ids names "users", which is not one of the keys`},
				{"=> database.id }", `=> key == "users" ? null : database.id }`, `ids["users"] is null or blank`},
				{"=> database.id }", `=> database.id if timestamp() != "" }`, "ids is not known until apply"},
			} {
				w.Config(strings.Replace(config, c[0], c[1], 1))
				expectRefusal(t, w, "apply -auto-approve", c[2])
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, applied.Fork(t))
		})
	}
}

// A guard that the first release stored has no ids. It takes them on in one apply.
func TestStoredGuardGainsIDs(t *testing.T) {
	t.Parallel()
	w := stored(t, "testdata/v1/guard-and-rollout")
	w.Write("object.tf", `resource "terraform_data" "orders" {}`)
	w.Edit("max_removals = 1", "ids = { orders = terraform_data.orders.id }")
	w.Step(actions{guard: update, "terraform_data.orders": create})
	w.Fails("plan -replace terraform_data.orders", losesObject)
}

func TestStoredIDsAreProtected(t *testing.T) {
	t.Parallel()
	w := stored(t, "testdata/v1/guard-with-ids")
	w.Fails("plan -replace "+database+`["users"] -replace `+database+`["sales"] -replace `+database+`["scratch"]`, "each of 2 protected keys", "names another id")
}
