package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

const (
	pins     = "keyed_pins.p"
	template = "terraform_data.template"
	group    = "terraform_data.group"
)

func forEachItemsArgument(t *testing.T, test func(t *testing.T, argument string)) {
	t.Helper()
	for argument, release := range map[string]string{"items": "1.5.7", "items_wo": toolchain.WriteOnly} {
		t.Run(argument, func(t *testing.T) {
			t.Parallel()
			tftest.Needs(t, release)
			test(t, argument)
		})
	}
}

// fleet has a template and a group a key. A template's version is the revision,
// and is unknown in a plan that changes the revision.
type fleet struct {
	*tftest.Workspace
	revision int
}

func newFleet(t *testing.T, argument string) *fleet {
	t.Helper()
	f := &fleet{Workspace: tftest.New(t, `
variable "images" {}
variable "revision" {}
variable "controls" { default = {} }
variable "owner" { default = "ops" }

resource "terraform_data" "template" {
  for_each = var.images
  input    = var.revision
}
resource "keyed_pins" "p" {
  `+argument+` = {
    for key, template in terraform_data.template :
    key => { version = template.output, id = template.id, content = { image = var.images[key], owner = var.owner } }
  }
  ignore    = try(var.controls.ignore, null)
  initial   = try(var.controls.initial, null)
  renames   = try(var.controls.renames, null)
  hold      = try(var.controls.hold, null)
  overrides = try(var.controls.overrides, null)
}
locals { versions = keyed_pins.p.versions }
resource "terraform_data" "group" {
  for_each = var.images
  input    = local.versions[each.key]
}
output "versions" { value = local.versions }
output "pending" { value = keyed_pins.p.pending }`)}
	f.Set("images", `{ a = "1", b = "1" }`)
	f.churn()
	return f
}

// churn gives every template a new version, and returns the actions of that.
func (f *fleet) churn() actions {
	f.revision++
	f.Set("revision", fmt.Sprint(f.revision))
	return each(update, template, "a", "b")
}

// roll is the actions of a moved pin.
func roll(keys ...string) actions {
	return each(update, group, keys...).And(actions{pins: update})
}

func TestPinsFollowContentAndID(t *testing.T) {
	t.Parallel()
	forEachItemsArgument(t, func(t *testing.T, argument string) {
		f := newFleet(t, argument)
		f.Write("stock.tf", `
resource "terraform_data" "stock" {
  for_each = var.images
  input    = terraform_data.template[each.key].output
}`)
		f.Apply()
		f.Plan("-var", "revision=9").Expect(each(update, template, "a", "b").And(each(update, "terraform_data.stock", "a", "b")))
		f.Write("stock.tf", "")
		f.Apply()

		churn := f.churn()
		f.Plan().Expect(churn).Apply()
		f.ExpectOutput("versions", `{"a":"1","b":"1"}`)

		f.Set("images", `{ a = "1", b = "2" }`)
		f.churn()
		f.Plan().Expect(churn.And(roll("b"))).ExpectAfter(pins, "versions", `{"a":"1","b":"?"}`).Settle()
		f.ExpectOutput("versions", `{"a":"1","b":"3"}`)

		f.Step(each(replace, template, "a").And(roll("a")), "-replace", template+`["a"]`)
		f.ExpectOutput("versions", `{"a":"3","b":"3"}`)

		f.Set("images", `{ b = "2" }`)
		f.Step(each(destroy, template, "a").And(each(destroy, group, "a"), actions{pins: update}))
	})
}

func TestReplacedTemplateStartsAgain(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "items")
	f.Set("images", `{ alpha = "1" }`)
	f.Set("revision", "10")
	f.Apply()

	f.Set("revision", "1")
	f.Step(each(replace, template, "alpha").And(roll("alpha")), "-replace", template+`["alpha"]`)
	f.ExpectOutput("versions", `{"alpha":"1"}`)
}

func TestUnknownContentResolvesToTheOldPin(t *testing.T) {
	t.Parallel()
	forEachItemsArgument(t, func(t *testing.T, argument string) {
		f := newFleet(t, argument)
		f.Edit("image = var.images[key]", `image = key == "a" ? template.output > 0 : true`)
		f.Apply()
		churn := f.churn()
		f.Plan().Expect(churn.And(roll("a"))).ExpectAfter(pins, "versions", `{"a":"?","b":"1"}`).Settle()
		f.ExpectOutput("versions", `{"a":"1","b":"1"}`)
	})
}

func TestHoldAndOverrides(t *testing.T) {
	t.Parallel()
	forEachItemsArgument(t, func(t *testing.T, argument string) {
		f := newFleet(t, argument)
		f.Apply()

		f.Set("images", `{ a = "2", b = "2" }`)
		f.Set("controls", `{ hold = ["b"] }`)
		f.Step(f.churn().And(roll("a")))
		f.ExpectOutput("versions", `{"a":"2","b":"1"}`)
		f.ExpectOutput("pending", `["b"]`)
		f.Fails(`plan -replace terraform_data.template["b"]`, `hold names "b", whose id is unknown`)

		f.Set("controls", `{ overrides = { a = 1 } }`)
		f.Step(roll("a", "b"))
		f.ExpectOutput("versions", `{"a":"1","b":"2"}`)
		f.ExpectOutput("pending", `[]`)

		// The pin moves beneath the override, and shows when that goes.
		f.Set("images", `{ a = "3", b = "2" }`)
		f.Step(f.churn().And(roll()))
		f.Set("controls", `{}`)
		f.Step(roll("a"))
		f.ExpectOutput("versions", `{"a":"3","b":"2"}`)
	})
}

func TestInitialIgnoreAndRenames(t *testing.T) {
	t.Parallel()
	forEachItemsArgument(t, func(t *testing.T, argument string) {
		f := newFleet(t, argument)
		f.Apply("-target", template)
		f.churn()
		f.Set("controls", `{ initial = { a = 1, c = 1 } }`)
		f.Fails("plan", `initial names "c", which is not a key`)
		f.Set("controls", `{ initial = { a = 1, b = 1 } }`)
		f.Plan().ExpectAfter(pins, "versions", `{"a":"1","b":"1"}`).Settle()

		// From now on initial is not read.
		f.Set("controls", `{ initial = { gone = 7 }, ignore = ["owner"] }`)
		f.Step(roll())
		f.Set("owner", `"platform"`)
		churn := f.churn()
		f.Plan().Expect(churn).Apply()

		f.Write("moved.tf", tftest.Moved(template+`["b"]`, template+`["c"]`)+tftest.Moved(group+`["b"]`, group+`["c"]`))
		f.Set("images", `{ a = "1", c = "1" }`)
		f.Plan().Expect(roll("c"))
		f.Set("controls", `{ ignore = ["owner"], renames = { b = "c" } }`)
		f.Step(roll())
		f.ExpectOutput("versions", `{"a":"1","c":"1"}`)

		// A shorter ignore is a change of content.
		f.Set("controls", `{}`)
		f.Step(roll("a", "c"))
	})
}

func TestBadPinsLeaveStateAlone(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "items")
	f.Apply()
	before := f.Read("terraform.tfstate")
	for controls, want := range map[string]string{
		`{ hold = ["c"] }`:                   `hold names "c", which is not a key`,
		`{ hold = [null] }`:                  `hold[0] is null`,
		`{ overrides = { a = "" } }`:         `overrides["a"] is blank`,
		`{ ignore = ["tags["] }`:             `ignore[0], "tags[", is a malformed path`,
		`{ renames = { x = "y", y = "x" } }`: `renames has a cycle through "x" and "y"`,
		`{ renames = { a = "b" } }`:          `"a" is renamed to "b" but is still configured`,
	} {
		f.Set("controls", controls)
		f.Fails("apply -auto-approve", want)
	}
	f.Set("controls", `{}`)
	f.Edit("try(var.controls.renames, null)", `{ x = timestamp() }`)
	f.Fails("apply -auto-approve", "renames is not known until apply")
	if after := f.Read("terraform.tfstate"); after != before {
		t.Errorf("state was\n%s\nand is\n%s", before, after)
	}
}

func TestWriteOnlyNeedsItsRelease(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `resource "keyed_pins" "p" { items_wo = {} }`)
	if tftest.CLI(t).Has(toolchain.WriteOnly) {
		w.Step(actions{pins: create})
	} else {
		w.Fails("validate", "items_wo is write-only", "Use items on this release")
	}
}

func TestStockRecipe(t *testing.T) {
	t.Parallel()
	w := tftest.Example(t, "pin-without-keyed")
	w.Apply()
	w.Set("revision", "2")
	w.Set("images", `{ web = "ami-1", db = "ami-3" }`)
	w.Step(each(update, template, "web", "db").And(each(replace, "terraform_data.pin", "db"), each(update, group, "db")))
}

func TestLockFile(t *testing.T) {
	t.Parallel()
	for example, release := range map[string]string{"functions/resolve_pins": toolchain.Functions, "data-sources/keyed_pins": "1.5.7"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			tftest.Needs(t, release)
			w := tftest.Example(t, example)
			lock := func() { w.Write("pins.json", w.Run("output", "-json", "pins")) }
			churn := each(update, template, "web", "db")
			w.Apply()

			// With no lock file, groups follow the latest version as they do without us.
			w.Set("revision", "2")
			w.Step(churn.And(each(update, group, "web", "db")))

			lock()
			w.ExpectEmptyPlan()
			w.Set("revision", "3")
			w.Step(churn)

			w.Set("revision", "4")
			w.Set("images", `{ web = "ami-1", db = "ami-3" }`)
			w.Plan().Expect(churn.And(each(update, group, "db"))).ExpectAfter(group+`["web"]`, "input", `"2"`).Settle()

			lock()
			w.Set("revision", "5")
			w.Step(churn)

			w.Write("pins.json", `{"web": {"version": "2"}}`)
			w.Fails("plan", `previous["web"].fingerprint is missing`)
		})
	}
}
