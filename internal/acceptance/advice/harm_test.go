package advice_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// The tests speak of actions on nearly every line.
type actions = tftest.Actions

const (
	create  = tftest.Create
	update  = tftest.Update
	replace = tftest.Replace
	destroy = tftest.Delete
)

// edited applies a configuration with one value of var.list, and then sets another.
func edited(t *testing.T, config, before, after string) *tftest.Workspace {
	t.Helper()
	w := newWorkspace(t, "variable \"list\" {}\n"+config)
	w.Set("list", before)
	w.Apply()
	w.Set("list", after)
	return w
}

func expectNoRemedy(t *testing.T, result workdir.Result, reasons ...string) {
	t.Helper()
	if tftest.ExpectPhrases(t, result.Stderr, reasons...); hasRemedy(result) {
		t.Errorf("there is a remedy:\n%s", result.Stdout)
	}
}

// hasRemedy reports whether a command printed anything but comments.
func hasRemedy(result workdir.Result) bool {
	return regexp.MustCompile(`(?m)^[^#\n]`).MatchString(result.Stdout)
}

func TestOnlyWhatRefersToAnIDFollowsIt(t *testing.T) {
	t.Parallel()
	w := edited(t, `
resource "standin_user" "user" {
  count = length(var.list)
  name  = var.list[count.index]
}
resource "standin_object" "database" {
  count = 2
  range = ["orders", "stock"][count.index]
  team  = ["web", "db"][count.index]
}`, `["web", "db"]`, `["db", "web"]`)
	w.Plan().Expect(actions{"standin_user.user[0]": update, "standin_user.user[1]": update}).Realign()
	w.ExpectEmptyPlan()
}

const volumes = `
resource "standin_object" "volume" {
  count = length(var.list)
  name  = var.list[count.index]
}
resource "standin_object" "attachment" {
  count  = length(var.list)
  parent = standin_object.volume[count.index].id
}`

func TestAPartialPlanGivesNoHalfRepair(t *testing.T) {
	t.Parallel()
	applied := edited(t, volumes, `["logs", "cache", "data", "tmp"]`, `["logs", "data", "tmp"]`)
	t.Run("targeted", func(t *testing.T) {
		t.Parallel()
		w := applied.Fork(t)
		plan := w.Plan("-target=standin_object.volume")
		expectNoRemedy(t, plan.Command(2, "realign"), "the plan is partial", "standin_object.attachment[2]")
		tftest.ExpectPhrases(t, plan.Command(2, "check").Stderr, "This plan is targeted")

		w.Config(strings.NewReplacer("count = length(var.list)", "for_each = toset(var.list)", "count  = length(var.list)", "for_each = toset(var.list)",
			"var.list[count.index]", "each.key", "count.index", "each.key").Replace(w.Read("main.tf")))
		expectNoRemedy(t, w.Command(2, "moved", "--", "-target=standin_object.volume"), "the plan is partial")
	})
	t.Run("stopped by prevent_destroy", func(t *testing.T) {
		t.Parallel()
		w := applied.Fork(t)
		w.Edit("name  = var.list[count.index]", "name = var.list[count.index]\nlifecycle { prevent_destroy = true }")
		w.Fails("plan -out=failed.tfplan", "prevent_destroy")
		for _, args := range [][]string{{"realign", "failed.tfplan"}, {"realign"}} {
			expectNoRemedy(t, w.Command(2, args...), "the plan is partial", "turn it off while you plan")
		}
	})
}

func TestAFailedPlanIsNotClean(t *testing.T) {
	t.Parallel()
	w := edited(t, strings.Replace(volumes, "name  = var.list[count.index]", "name = var.list[count.index]\nlifecycle { prevent_destroy = true }", 1), `["a", "b"]`, `["a"]`)
	expectNoRemedy(t, w.Command(1, "check"), "prevent_destroy", "can't be called clean")
}

func TestRealignKeepsTheOrderOfDestroys(t *testing.T) {
	t.Parallel()
	w := edited(t, volumes, `["logs", "cache", "data"]`, `["logs", "data"]`)
	w.Plan().Realign()
	w.Plan().Expect(actions{"standin_object.volume[3]": destroy, "standin_object.attachment[3]": destroy})
	log := w.Run("apply", "-no-color", tftest.PlanFile)
	detached, destroying := strings.Index(log, "attachment[3]: Destruction complete"), strings.Index(log, "volume[3]: Destroying")
	if detached < 0 || destroying < detached {
		t.Errorf("the volume didn't wait for its attachment:\n%s", log)
	}
	w.ExpectEmptyPlan()
}

func TestAnAddressStaysWithItsHolder(t *testing.T) {
	t.Parallel()
	const config = `
resource "standin_object" "address" {
  count = length(var.list)
}
resource "standin_object" "holder" {
  count = length(var.list)
  name  = var.list[count.index]
  owner = "https://${standin_object.address[count.index].endpoint}/"
}`
	applied := edited(t, config, `["a", "b", "c"]`, `["a", "c"]`)
	t.Run("realign", func(t *testing.T) {
		t.Parallel()
		w := applied.Fork(t)
		w.Plan().Realign()
		w.Step(actions{"standin_object.address[3]": destroy, "standin_object.holder[3]": destroy})
	})
	t.Run("moved", func(t *testing.T) {
		t.Parallel()
		w := applied.Fork(t)
		w.Edit("count = length(var.list)", "for_each = toset(var.list)")
		w.Edit("var.list[count.index]", "each.key")
		w.Edit("count.index", "each.key")
		w.Plan().AddMovedBlocks(0)
		w.Step(actions{"standin_object.address[1]": destroy, "standin_object.holder[1]": destroy})
	})
}

func TestARemedyThatCostsAKeptObjectIsWithheld(t *testing.T) {
	t.Parallel()
	const config = `
resource "standin_object" "disk" {
  count  = length(var.list)
  name   = var.list[count.index]
  device = "slot-${count.index}"
}`
	w := edited(t, config, `["a", "b", "c", "d"]`, `["a", "c", "d"]`)
	expectNoRemedy(t, w.Plan().Command(2, "realign"), "standin_object.disk: device", "run this command with no PLAN")
	expectNoRemedy(t, w.Command(2, "realign"), "Without the remedy: 0 to add, 2 to change, 1 to destroy", "With the remedy: 2 to add, 0 to change, 3 to destroy",
		"withheld", "standin_object.disk[1] is replaced: device")

	t.Log("an object that was lost anyway is no reason to withhold it, but needs a look")
	w.Set("list", `["a", "b", "d"]`)
	result := w.Command(2, "realign")
	tftest.ExpectPhrases(t, result.Stderr, "at their new addresses: standin_object.disk[2] is replaced: device")
	w.Shell(result.Stdout)
	w.Step(actions{"standin_object.disk[2]": replace, "standin_object.disk[4]": destroy})
}

func TestAReferenceThatThePlanHidesNeedsARehearsal(t *testing.T) {
	t.Parallel()
	w := edited(t, strings.Replace(volumes, "standin_object.volume[count.index].id", "md5(standin_object.volume[count.index].id)", 1), `["a", "b"]`, `["b", "a"]`)
	expectNoRemedy(t, w.Plan().Command(2, "realign"), "the plan doesn't show through which value")
	w.Shell(w.Command(0, "realign").Stdout)
	w.ExpectEmptyPlan()
}

func TestAnItemThatMayHaveBeenEditedIsNotDestroyed(t *testing.T) {
	t.Parallel()
	w := edited(t, `
resource "standin_object" "disk" {
  count = length(var.list)
  size  = var.list[count.index]
}`, `[10, 20, 30, 40]`, `[10, 31, 40]`)
	expectNoRemedy(t, w.Plan().Command(2, "realign"), "edited as it moved")
}

func TestCycleNeverTargetsAShiftedItem(t *testing.T) {
	t.Parallel()
	const config = `
resource "terraform_data" "template" {
  count            = length(var.list)
  triggers_replace = var.list[count.index]
}
resource "terraform_data" "group" {
  count            = length(var.list)
  triggers_replace = terraform_data.template[count.index].id
  lifecycle { create_before_destroy = true }
}`
	w := edited(t, config, `["old", "keep"]`, `["keep"]`)
	w.Edit("create_before_destroy = true", "create_before_destroy = false")
	w.Write("plan.log", w.Fails("plan -out=failed.tfplan", "Cycle"))
	without, with := w.Command(2, "cycle", "plan.log").Stdout, w.Command(0, "cycle", "--plan", "failed.tfplan", "plan.log").Stdout
	tftest.ExpectPhrases(t, without, "pass it with --plan")
	tftest.ExpectPhrases(t, with, "Run the realign command")
	if strings.Contains(without+with, "-target") {
		t.Errorf("a target was printed:\n%s%s", without, with)
	}
	w.Shell(w.Command(0, "realign", "failed.tfplan").Stdout)
	w.Step(actions{"terraform_data.template[2]": destroy, "terraform_data.group[2]": destroy})
}

func TestCycleNamesTheTrueCause(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		"module \"api\" {\nsource = \"./api\"\ncount = 2\nin = module.api[*].arn\n}":                                           "the whole of module.api feeds",
		"module \"api\" {\nsource = \"./api\"\nfor_each = toset([\"a\"])\nin = module.api[each.key].arn\n}":                    "by literal keys",
		"module \"api\" {\nsource = \"./api\"\nfor_each = toset([\"a\"])\nin = { for k, m in module.api : k => m.arn }\n}":     "into two calls",
		"resource \"terraform_data\" \"x\" {\nfor_each = { a = \"b\", b = \"a\" }\ninput = terraform_data.x[each.value].id\n}": "a block for each layer",
		"provider \"standin\" { token = standin_object.x.id }\nresource \"standin_object\" \"x\" {}":                           `standin"] is configured from a resource`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, config)
			w.Write("api/main.tf", `
variable "in" {}
resource "terraform_data" "api" {}
output "arn" { value = terraform_data.api.id }
output "unread" { value = var.in }`)
			w.Run("get")
			w.Write("plan.log", w.Fails("plan", "Cycle"))
			_, explanation, _ := strings.Cut(w.Command(0, "cycle", "plan.log").Stdout, "\n\n")
			if tftest.ExpectPhrases(t, explanation, want); strings.Contains(explanation, "unread") {
				t.Errorf("it blames an output that is never read:\n%s", explanation)
			}
		})
	}
}
