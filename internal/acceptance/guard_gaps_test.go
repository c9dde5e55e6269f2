package acceptance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// These tests try what the guide lists under "What gets past it".

const (
	idsGuard = "keyed_guard.ids"

	keysGuardBlock = `resource "keyed_guard" "databases" { keys = keys(local.databases) }`
	idsGuardBlock  = `
resource "keyed_guard" "ids" {
  ids = merge(
    { for key, database in terraform_data.database : key => database.id },
    zipmap([for key in keys(local.guarded) : "${key} disk"], terraform_data.disk[*].id),
  )
}`
	// A database is replaced by a new engine, and renamed in place. A disk is renamed in place too.
	databasesAndDisks = `
locals {
  databases = {
    orders = { name = "orders-db", engine = "postgres", enabled = true }
    users  = { name = "users-db", engine = "mysql", enabled = true }
  }
  guarded = keyed_guard.databases.result
}
resource "terraform_data" "database" {
  for_each         = { for key in local.guarded : key => local.databases[key] if local.databases[key].enabled }
  triggers_replace = each.value.engine
  input            = each.value.name
}
resource "terraform_data" "disk" {
  count = length(local.guarded)
  input = keys(local.guarded)[count.index]
}
` + keysGuardBlock

	ordersLine = `orders = { name = "orders-db", engine = "postgres", enabled = true }`
)

// withoutOrders is what a plan does to the databases and disks when it drops the key "orders".
var withoutOrders = actions{ordersObject: destroy, "terraform_data.disk[0]": update, "terraform_data.disk[1]": destroy}

// guardedTwoWays returns applied workspaces: one with a guard on keys, and one with a guard on ids as well.
func guardedTwoWays(t *testing.T) (onKeys, onIDs *tftest.Workspace) {
	t.Helper()
	onKeys = tftest.New(t, databasesAndDisks)
	onKeys.Apply()
	onIDs = onKeys.Fork(t)
	onIDs.Write("ids.tf", idsGuardBlock)
	onIDs.Apply()
	return onKeys, onIDs
}

func TestGapsThatIDsClose(t *testing.T) {
	t.Parallel()
	onKeys, onIDs := guardedTwoWays(t)
	for name, c := range map[string]struct {
		old, replacement, arguments string
		harm                        actions
		refusal                     string
	}{
		"-replace":        {arguments: "-replace " + ordersObject, harm: actions{ordersObject: replace}, refusal: losesObject},
		"destroy -target": {arguments: "-destroy -target " + ordersObject, harm: actions{ordersObject: destroy}, refusal: "destroys the guard"},
		"a forced replacement": {
			old: `"postgres"`, replacement: `"aurora"`, harm: actions{ordersObject: replace}, refusal: losesObject,
		},
		"a filter on result": {
			old: `"postgres", enabled = true`, replacement: `"postgres", enabled = false`,
			harm: actions{ordersObject: destroy}, refusal: `drops the protected key "orders"`,
		},
		"a count over the keys, which a new key shifts and renames in place": {
			old: ordersLine, replacement: ordersLine + "\n" + `sales = { name = "sales-db", engine = "mysql", enabled = false }`,
			harm:    actions{guard: update, "terraform_data.disk[1]": update, "terraform_data.disk[2]": create},
			refusal: `The old id would go to the key "sales disk"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open, closed := onKeys.Fork(t), onIDs.Fork(t)
			open.Edit(c.old, c.replacement)
			open.Plan(strings.Fields(c.arguments)...).Expect(c.harm)
			closed.Edit(c.old, c.replacement)
			closed.Fails("plan "+c.arguments, c.refusal)
		})
	}
	t.Run("a renamed block", func(t *testing.T) {
		t.Parallel()
		const store = "terraform_data.store"
		open, closed := onKeys.Fork(t), onIDs.Fork(t)
		open.Edit(`"terraform_data" "database"`, `"terraform_data" "store"`)
		open.Plan().Expect(each(destroy, database, "orders", "users").And(each(create, store, "orders", "users")))
		closed.Config(open.Read("main.tf"))
		closed.Write("ids.tf", strings.Replace(idsGuardBlock, database, store, 1))
		closed.Fails("plan", losesObject)
	})
}

func TestGapsThatStayOpen(t *testing.T) {
	t.Parallel()
	_, applied := guardedTwoWays(t)
	for name, test := range map[string]func(*testing.T, *tftest.Workspace){
		"a rename in place, unless the id holds the name": func(_ *testing.T, w *tftest.Workspace) {
			w.Edit("orders-db", "sales-db")
			w.Plan().Expect(actions{ordersObject: update})
			w.Write("names.tf", `
resource "keyed_guard" "names" {
  ids = { for key, database in terraform_data.database : key => "${database.id} ${database.input}" }
}`)
			w.Apply()
			w.Edit("sales-db", "orders-db")
			w.Fails("plan", losesObject)
		},
		"a replacement that keeps the id": func(_ *testing.T, w *tftest.Workspace) {
			w.Write("bucket.tf", `
resource "terraform_data" "bucket" { input = "logs" }
resource "keyed_guard" "bucket" { ids = { logs = terraform_data.bucket.input } }`)
			w.Apply()
			w.Plan("-replace", "terraform_data.bucket").Expect(actions{"terraform_data.bucket": replace})
		},
		"an object that was created since the guard was applied": func(_ *testing.T, w *tftest.Workspace) {
			const added = database + `["web"]`
			w.Edit(ordersLine, ordersLine+"\n"+`web = { name = "web-db", engine = "mysql", enabled = true }`)
			w.Apply("-target", added)
			w.Plan("-replace", added).Expect(actions{added: replace, "terraform_data.disk[2]": create, idsGuard: update})
		},
		"-exclude": func(t *testing.T, w *tftest.Workspace) {
			if !w.Dir.CLI.OpenTofu {
				t.Skip("only OpenTofu has -exclude")
			}
			t.Log("a guard before the resources takes them out of the plan with it")
			w.Edit(`"postgres"`, `"aurora"`)
			w.Plan("-exclude", guard).Expect(nil)
			dropped := w.Fork(t)
			dropped.Edit(strings.Replace(ordersLine, "postgres", "aurora", 1), "")
			dropped.Plan("-exclude", guard).Expect(nil)

			t.Log("a guard after them reports the loss only in the next full plan")
			w.Plan("-exclude", idsGuard).Expect(actions{ordersObject: replace}).Apply()
			w.Fails("plan", losesObject)
		},
		"a removed block": func(t *testing.T, w *tftest.Workspace) {
			tftest.Needs(t, toolchain.RemovedBlocks)
			w.Edit(ordersLine, "")
			w.Edit(keysGuardBlock, "")
			w.Edit(guard+".result", "{ for key in keys(local.databases) : key => key }")
			forget := func(address string) string {
				return "removed {\nfrom = " + address + "\nlifecycle { destroy = false }\n}\n"
			}
			w.Write("ids.tf", forget(guard)+forget(idsGuard))
			w.Plan().Expect(withoutOrders.And(actions{guard: tftest.Forget, idsGuard: tftest.Forget}))
		},
		"taint and state rm": func(_ *testing.T, w *tftest.Workspace) {
			w.Run("taint", guard)
			w.Run("state", "rm", idsGuard)
			w.Edit(ordersLine, "")
			w.Plan().Expect(withoutOrders.And(actions{guard: replace, idsGuard: create}))
		},
		"a -replace of the guards that fails half way": func(_ *testing.T, w *tftest.Workspace) {
			w.Edit(keysGuardBlock, `
resource "terraform_data" "failing" {
  provisioner "local-exec" { command = "false" }
}
resource "keyed_guard" "databases" {
  keys       = keys(local.databases)
  depends_on = [terraform_data.failing]
}`)
			w.Fails("apply -auto-approve -replace "+guard+" -replace "+idsGuard, "local-exec provisioner error")
			w.Config(databasesAndDisks)
			w.Edit(ordersLine, "")
			w.Plan().Expect(withoutOrders.And(actions{guard: create, idsGuard: create, "terraform_data.failing": destroy}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, applied.Fork(t))
		})
	}
}
