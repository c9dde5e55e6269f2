package acceptance_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// pairs is templates and groups over the same keys.
func pairs(createBeforeDestroy bool, templateEdit, groupEdit int) string {
	return fmt.Sprintf(`
variable "keys" {}
resource "terraform_data" "lt" {
  for_each         = toset(var.keys)
  triggers_replace = %d
}
resource "terraform_data" "asg" {
  for_each         = toset(var.keys)
  triggers_replace = [terraform_data.lt[each.key].id, %d]
  lifecycle { create_before_destroy = %t }
}`, templateEdit, groupEdit, createBeforeDestroy)
}

// cyclingEdits make a cycle if a key is removed at the same time.
var cyclingEdits = map[string]struct {
	before, after string
	// replaced is the resources whose remaining instance the edit replaces.
	replaced []string
}{
	"create_before_destroy added":   {pairs(false, 0, 0), pairs(true, 0, 1), []string{"asg"}},
	"create_before_destroy removed": {pairs(true, 0, 0), pairs(false, 1, 0), []string{"lt", "asg"}},
}

func inPair(action tftest.Action, module, key string, resources ...string) actions {
	all := actions{}
	for _, name := range resources {
		all = all.And(each(action, module+"terraform_data."+name, key))
	}
	return all
}

var targetCommand = regexp.MustCompile(`(?m)^(terraform|tofu) apply -target=.*$`)

func TestPrintedCommandResolvesTheCycle(t *testing.T) {
	t.Parallel()
	for name, c := range cyclingEdits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := tftest.New(t, c.before)
			w.Set("keys", `["a", "b, it's \"$${x}\" (destroy)"]`)
			w.Apply()
			w.Config(c.after)
			w.Set("keys", `["a"]`)

			w.Write("boxed.log", w.Exec(w.Dir.CLI.Path, "plan", "-out", tftest.PlanFile).Output())
			w.Write("json.log", w.Exec(w.Dir.CLI.Path, "plan", "-json").Output())
			command := targetCommand.FindString(w.Command(0, "cycle", "boxed.log").Stdout)
			for _, args := range [][]string{{"cycle", "json.log"}, {"cycle", "--plan", tftest.PlanFile, "boxed.log"}} {
				if other := w.Command(0, args...).Stdout; targetCommand.FindString(other) != command || command == "" {
					t.Fatalf("%v printed\n%s\nwant %s", args, other, command)
				}
			}
			w.Shell(command + " -auto-approve")
			w.Step(inPair(replace, "", "a", c.replaced...))
		})
	}
}

// TestCycleAfterTarget has a -target that leaves out the groups, from which the
// templates and pins inherit create_before_destroy, so that state loses it.
func TestCycleAfterTarget(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "items")
	f.Edit("input    = local.versions[each.key]", "input = local.versions[each.key]\nlifecycle { create_before_destroy = true }")
	f.Apply()
	f.Apply("-target", pins)
	f.Set("images", `{ a = "1" }`)
	f.Write("plan.log", f.Fails("plan", "Cycle"))
	tftest.ExpectPhrases(t, f.Command(0, "cycle", "plan.log").Stdout, "If that cycles too, put the keys back")

	f.Set("images", `{ a = "1", b = "1" }`)
	f.Apply()
	f.Set("images", `{ a = "1" }`)
	f.Step(each(destroy, template, "b").And(each(destroy, group, "b"), actions{pins: update}))
}

func TestNetworkCycle(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
module "network" {
  source  = "./network"
  subnets = module.network.subnet_ids
}`)
	w.Write("network/main.tf", `
variable "subnets" {}
resource "terraform_data" "subnet" { count = length(var.subnets) }
output "subnet_ids" { value = terraform_data.subnet[*].id }`)
	w.Run("get")
	w.Write("plan.log", w.Fails("plan", "Cycle"))
	tftest.ExpectPhrases(t, w.Command(0, "cycle", "plan.log").Stdout, `The output "subnet_ids" of module.network feeds its own input "subnets"`)
}

// TestPairedTeardownWithPins removes a key from groups that are created before
// they are destroyed, as Auto Scaling groups usually are.
func TestPairedTeardownWithPins(t *testing.T) {
	t.Parallel()
	forEachItemsArgument(t, func(t *testing.T, argument string) {
		f := newFleet(t, argument)
		f.Edit("input    = local.versions[each.key]",
			"triggers_replace = [terraform_data.template[each.key].id, local.versions[each.key]]\nlifecycle { create_before_destroy = true }")
		f.Apply()
		f.Set("images", `{ a = "1" }`)
		f.churn()
		f.Step(each(destroy, template, "b").And(each(destroy, group, "b"), each(update, template, "a"), actions{pins: update}))
	})
}

func TestOtherRemediesAvoidTheCycle(t *testing.T) {
	t.Parallel()
	for name, c := range cyclingEdits {
		t.Run("two applies, "+name, func(t *testing.T) {
			t.Parallel()
			w := tftest.New(t, c.before)
			w.Set("keys", `["a", "b"]`)
			w.Apply()
			w.Set("keys", `["a"]`)
			w.Step(inPair(destroy, "", "b", "lt", "asg"))
			w.Config(c.after)
			w.Step(inPair(replace, "", "a", c.replaced...))
		})
		t.Run("one module per key, "+name, func(t *testing.T) {
			t.Parallel()
			w := tftest.New(t, `
variable "keys" {}
module "pair" {
  source   = "./pair"
  for_each = toset(var.keys)
  keys     = ["only"]
}`)
			w.Write("pair/main.tf", c.before)
			w.Run("get")
			w.Set("keys", `["a", "b"]`)
			w.Apply()
			w.Write("pair/main.tf", c.after)
			w.Set("keys", `["a"]`)
			w.Step(inPair(destroy, `module.pair["b"].`, "only", "lt", "asg").And(inPair(replace, `module.pair["a"].`, "only", c.replaced...)))
		})
	}
}
