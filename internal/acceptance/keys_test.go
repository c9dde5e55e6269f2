package acceptance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// terraform_data stands in for resource groups, which a new name replaces.
func TestNamedGroups(t *testing.T) {
	t.Parallel()
	const config = `
variable "names" {}
locals {
  list = [for name in var.names : { name = name, tags = { team = "team-${name}" } }]
}
resource "terraform_data" "stock" {
  count            = length(local.list)
  triggers_replace = local.list[count.index].name
  input            = local.list[count.index].tags
}
resource "terraform_data" "group" {
  for_each         = local.groups
  triggers_replace = each.value.name
  input            = each.value.tags
}
`
	for name, form := range map[string]struct{ release, keying string }{
		"function": {toolchain.Functions, `locals { groups = provider::keyed::key_by(local.list, "name") }`},
		"data source": {"1.5.7", `
data "keyed_map" "groups" {
  items      = local.list
  key        = "name"
  attributes = ["name", "tags"]
}
locals { groups = data.keyed_map.groups.result }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tftest.Needs(t, form.release)
			w := tftest.New(t, config+form.keying)
			w.Set("names", `["rg-0", "rg-1", "rg-2"]`)
			w.Apply()

			w.Set("names", `["rg-2", "rg-1", "rg-0"]`)
			w.Plan().Expect(actions{"terraform_data.stock[0]": replace, "terraform_data.stock[2]": replace})

			w.Set("names", `["rg-0", "rg-2"]`)
			w.Plan().Expect(actions{
				"terraform_data.stock[1]": replace, "terraform_data.stock[2]": destroy,
				`terraform_data.group["rg-1"]`: destroy,
			}).ExpectFindings("shift terraform_data.stock[1]").Settle()
		})
	}
}

func TestUnknownIDsLeaveKeysKnown(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	w := tftest.New(t, `
resource "terraform_data" "source" {}
locals {
  list  = [for name in ["a", "b", "c"] : { name = name, id = "${name}-${terraform_data.source.id}" }]
  keyed = provider::keyed::key_by(local.list, "id")
}
resource "terraform_data" "item" {
  for_each = local.keyed
  input    = each.value
}`)
	w.Fails("plan", "Invalid for_each argument")

	w.Edit(`"id")`, `"name")`)
	w.Plan().
		Expect(each(create, "terraform_data.item", "a", "b", "c").And(actions{"terraform_data.source": create})).
		ExpectAfter(`terraform_data.item["b"]`, "input", `{"id":"?","name":"b"}`).
		Settle()
}

func TestCompositeKeysThatCollide(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	w := tftest.New(t, `
locals {
  list = [{ a = "x-y", b = "z" }, { a = "x", b = "y-z" }]
}
output "kept" { value = length(merge([for item in local.list : { "${item.a}-${item.b}" = item }]...)) }`)
	w.Apply()
	w.ExpectOutput("kept", "1")

	w.Write("keyed.tf", `output "keyed" { value = provider::keyed::key_by(local.list, "{a}-{b}") }`)
	w.Fails("plan", `Duplicate key "x-y-z": items[0] and items[1] both produce it`)
}

func TestYAMLBoolAsKey(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
data "keyed_map" "countries" {
  items = yamldecode("- name: se\n- name: no")
  key   = "name"
}`)
	w.Fails("validate", "items[1].name is a bool", `quote it, as in "no"`)
}

func TestPasswordRecipe(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	w := tftest.Example(t, "functions/positions")
	w.Set("password", `"`+secret+`"`)
	plan := w.Plan().Expect(each(create, "terraform_data.user", "deploy", "backup"))
	expectNoSecret(t, plan.Text())
	plan.Settle()

	// The whole list would make the result sensitive.
	w.Write("function.tf", strings.Replace(w.Read("function.tf"), `[for user in local.users : user.name], "."`, `local.users, "name"`, 1))
	expectNoSecret(t, w.Fails("plan", "Invalid for_each argument"))
}
