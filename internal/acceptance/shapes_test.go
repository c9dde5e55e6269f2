package acceptance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func TestNestedDisks(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	w := tftest.Example(t, "machine-disks")
	w.Write("stock.tf", `
locals {
  flat = flatten([for machine in var.machines : [for disk in coalesce(machine.disks, []) : "${machine.name}/${disk.label}"]])
}
resource "terraform_data" "stock" {
  count            = length(local.flat)
  triggers_replace = local.flat[count.index]
}`)
	w.Apply()
	w.Edit(`{ label = "logs", size = 50 }, `, "")
	w.Plan().Expect(actions{
		"terraform_data.stock[1]": replace, "terraform_data.stock[2]": replace, "terraform_data.stock[3]": destroy,
		`terraform_data.disk["vm1/logs"]`: destroy,
	}).Settle()

	w.Edit("{parent.name}/{child.label}", "{child.label}")
	w.Fails("plan", `Duplicate key "boot": items[0].disks[0] and items[1].disks[0] both produce it`)
	w.Edit("flatten_by(var.machines", "flatten_by(local.machines")
	w.Fails("plan", `items["vm1"].disks[0] and items["vm2"].disks[0]`)
}

func TestUsersCrossedWithRoles(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	w := tftest.Example(t, "user-roles")
	w.Write("stock.tf", `
resource "terraform_data" "stock" {
  count            = length(var.users) * length(var.roles)
  triggers_replace = setproduct(var.users, var.roles)[count.index]
}`)
	w.Apply()
	w.Set("users", `["backup", "monitor"]`)
	w.Step(each(destroy, "terraform_data.grant", "deploy:reader", "deploy:writer").And(actions{
		"terraform_data.stock[2]": replace, "terraform_data.stock[3]": replace,
		"terraform_data.stock[4]": destroy, "terraform_data.stock[5]": destroy,
	}))

	w.Write("large.tf", `
locals {
  large = provider::keyed::cross_by({ a = range(1000), b = range(1000), c = range(1000), d = range(1000) }, "{a}-{b}-{c}-{d}")
}`)
	w.Fails("plan", "more than 200,000 combinations")
}

func TestZipKeepsKeysKnown(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	w := tftest.New(t, `
resource "terraform_data" "source" { input = "x,y" }
locals {
  rows = provider::keyed::zip_by({ name = ["a", "b"], id = split(",", terraform_data.source.output) }, "name")
}
resource "terraform_data" "row" {
  for_each = local.rows
  input    = each.value.id
}
output "rows" { value = local.rows }`)
	w.Step(each(create, "terraform_data.row", "a", "b").And(actions{"terraform_data.source": create}))
	w.ExpectOutput("rows", `{"a":{"id":"x","name":"a"},"b":{"id":"y","name":"b"}}`)
}

func TestInventoryFromCSV(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	const clean = "Host Name,Rack,Site\nweb,007,\" two\nlines \"\ndb,012,x\n"
	w := tftest.Example(t, "inventory")
	w.Write("rows.tf", `output "rows" { value = local.rows }`)
	w.Write("hosts.csv", clean)
	w.Step(each(create, "terraform_data.host", "web", "db"))
	w.ExpectOutput("rows", `[{"Host Name":"web","Rack":"007","Site":" two\nlines "},{"Host Name":"db","Rack":"012","Site":"x"}]`)

	for _, messy := range []string{
		"\ufeff" + clean,
		"sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		strings.ReplaceAll(clean, ",", "\t"),
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, ",", " , ") + "\n,,\n",
		"Inventory;;;\nHost Name;Rack;Site;\nweb;007;\" two\nlines \";\ndb;012;x;\n",
	} {
		w.Write("hosts.csv", messy)
		w.ExpectEmptyPlan()
	}

	w.Write("hosts.csv", "Host Name,Rack;Site\nweb,007;x\n")
	w.Fails("plan", "line 1: the separator is ambiguous")

	// csvdecode keeps the byte-order mark, in the first column's name.
	w.Write("hosts.csv", "\ufeff"+clean)
	w.Edit("provider::keyed::decode_csv", "csvdecode")
	w.Fails("plan", "starts with a byte-order mark: read the file with decode_csv")
}
