package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

const (
	order       = "keyed_order.disks"
	disksGuard  = "keyed_guard.disks"
	orderedList = `
resource "keyed_order" "disks" {
  keys    = var.names
  movable = var.movable
  renames = var.renames
}`
)

// countedDisks returns an applied workspace whose module counts over a list, with a
// guard after it. The module renames a disk in place, so a shift replaces nothing.
func countedDisks(t *testing.T) *tftest.Workspace {
	t.Helper()
	w := tftest.New(t, `
variable "names" { default = ["logs", "cache", "data", "backup"] }
variable "movable" { default = null }
variable "renames" { default = null }
variable "removable" { default = null }
locals { names = var.names }
module "disks" {
  source = "./disks"
  names  = local.names
}
resource "keyed_guard" "disks" {
  ids         = zipmap(local.names, module.disks.ids)
  renames     = var.renames
  removable   = var.removable
  replaceable = {}
}
output "names" { value = local.names }`)
	w.Write("disks/main.tf", `
variable "names" { type = list(string) }
resource "terraform_data" "disk" {
  count = length(var.names)
  input = var.names[count.index]
}
output "ids" { value = terraform_data.disk[*].id }`)
	w.Run("get")
	w.Apply()
	return w
}

func disks(action tftest.Action, indexes ...int) actions {
	all := actions{}
	for _, i := range indexes {
		all[fmt.Sprintf("module.disks.terraform_data.disk[%d]", i)] = action
	}
	return all
}

func TestCountedModule(t *testing.T) {
	t.Parallel()
	applied := countedDisks(t)
	ours := actions{order: update, disksGuard: update}

	t.Log("stock Terraform hands each later disk to another name, and the guard stops that")
	shifted := applied.Fork(t)
	shifted.Set("names", `["logs", "data", "backup"]`)
	shifted.Set("removable", `["cache"]`)
	shifted.Plan("-target", "module.disks").Expect(disks(update, 1, 2).And(disks(destroy, 3)))
	expectRefusal(t, shifted, "apply -auto-approve", losesObject, `would get another. The old id would go to the key "backup"`)

	t.Log("adopting keyed_order changes nothing")
	applied.Write("order.tf", orderedList)
	applied.Edit("locals { names = var.names }", "locals { names = keyed_order.disks.result }")
	applied.Step(actions{order: create})

	for name, test := range map[string]func(*testing.T, *tftest.Workspace){
		"sorting and inserting": func(_ *testing.T, w *tftest.Workspace) {
			w.Set("names", `["backup", "cache", "data", "logs"]`)
			w.ExpectEmptyPlan()
			w.Set("names", `["archive", "backup", "cache", "data", "logs"]`)
			w.Step(disks(create, 4).And(ours))
			w.ExpectOutput("names", `["logs","cache","data","backup","archive"]`)
		},
		"removing from the end": func(_ *testing.T, w *tftest.Workspace) {
			w.Set("names", `["data", "cache", "logs"]`)
			w.Set("removable", `["backup"]`)
			w.Step(disks(destroy, 3).And(ours))
		},
		"removing from the middle": func(t *testing.T, w *tftest.Workspace) {
			w.Set("names", `["logs", "data", "backup"]`)
			w.Set("removable", `["cache"]`)
			expectRefusal(t, w, "apply -auto-approve", `Removing "cache" leaves a hole at index 1`, `add "backup" to movable`)
			w.Set("movable", `["backup"]`)
			pasteEntries(w, `a protected key would lose its object`, `"backup" has the id`)
			w.Step(disks(update, 1).And(disks(destroy, 3), ours))
			w.ExpectOutput("names", `["logs","backup","data"]`)
		},
		"a new key in a hole, and a rename": func(t *testing.T, w *tftest.Workspace) {
			w.Set("names", `["new", "journal", "data", "backup"]`)
			w.Set("removable", `["cache"]`)
			w.Set("renames", `{ logs = "journal" }`)
			plan := w.Plan().Expect(disks(update, 0, 1).And(ours))
			tftest.ExpectPhrases(t, plan.Warnings, `"new" takes index 1 from "cache"`)
			plan.Settle()
			w.ExpectOutput("names", `["journal","new","data","backup"]`)
		},
		"lost state": func(t *testing.T, w *tftest.Workspace) {
			w.Set("names", `["backup", "cache", "data", "logs"]`)
			w.Run("state", "rm", order)
			w.Fails("plan", losesObject)
			w.Write("import.tf", importBlock(order, `{"result": ["logs", "cache", "logs"]}`))
			expectRefusal(t, w, "apply -auto-approve", "Invalid import id", `Duplicate key "logs"`)
			const id = `{"result": ["logs", "cache", "data", "backup"]}`
			w.Write("import.tf", importBlock(order, id))
			w.Plan().Expect(actions{order: update})
			w.Write("import.tf", "")
			w.Run("import", order, id)
			w.Step(actions{order: update})
		},
		"bad input": func(t *testing.T, w *tftest.Workspace) {
			w.Set("names", `["logs", "logs", null]`)
			expectRefusal(t, w, "apply -auto-approve", `Duplicate key "logs"`, "keys[2] is null")
			w.Write("order.tf", `resource "keyed_order" "disks" { keys = ["logs", timestamp()] }`)
			expectRefusal(t, w, "apply -auto-approve", "keys is not known until apply")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, applied.Fork(t))
		})
	}
}

func TestFirstKeysMayBeUnknown(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
resource "terraform_data" "late" { input = "b" }
resource "keyed_order" "x" { keys = [terraform_data.late.output, "a"] }
resource "terraform_data" "counted" { count = length(keyed_order.x.result) }
resource "keyed_guard" "x" { ids = zipmap(keyed_order.x.result, terraform_data.counted[*].id) }
output "keys" { value = [keyed_order.x.result, keys(keyed_guard.x.result)] }`)
	w.Plan().ExpectAfter("keyed_guard.x", "result", `"?"`).Settle()
	w.ExpectOutput("keys", `[["b","a"],["a","b"]]`)
}

func TestStoredOrderKeepsItsIndexes(t *testing.T) {
	t.Parallel()
	w := stored(t, "testdata/v1/order")
	w.Edit(`keys    = ["a", `, `keys    = ["0", "a", `)
	w.Plan().ExpectAfter("keyed_order.zones", "result", `["d","e","z","a","0"]`)
}
