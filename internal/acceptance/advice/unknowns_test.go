package advice_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// tenantModules applies a module call with the given for_each, and a module with one variable.
func tenantModules(t *testing.T, forEach, module, before string) *tftest.Workspace {
	t.Helper()
	w := newWorkspace(t, fmt.Sprintf("variable \"list\" {}\nmodule \"tenant\" {\nsource = \"./m\"\nfor_each = %s\nitem = each.value\n}", forEach))
	w.Write("m/main.tf", "variable \"item\" {}\n"+module)
	w.Run("get")
	w.Set("list", before)
	w.Apply()
	return w
}

func TestModulesAreNotPairedByElimination(t *testing.T) {
	t.Parallel()
	w := tenantModules(t, "toset(var.list)", `resource "standin_secret" "key" { size = 16 }`, listOf("acme zenith"))
	w.Set("list", listOf("acme nova"))
	expectNoRemedy(t, w.Command(2, "moved"), `ambiguous whether module.tenant["zenith"].standin_secret.key becomes`)
}

// The addresses of the two that change places are a sequence only together with those that stay.
func TestAPositionIsNoEvidenceAmongKeysThatStay(t *testing.T) {
	t.Parallel()
	w := tenantModules(t, `{ for i, name in var.list : "${i}-${name}" => i }`,
		`resource "standin_secret" "key" { address = cidrhost("10.9.0.0/24", 10 + var.item) }`, listOf("cache search mq auth db"))
	w.Set("list", listOf("cache auth mq search db"))
	expectNoRemedy(t, w.Command(2, "moved"), "ambiguous")
}

func TestARenamedListWhoseNamesAreUnknownNeedsARehearsal(t *testing.T) {
	t.Parallel()
	config := func(block string) string {
		return fmt.Sprintf(`
resource "standin_object" %[1]q { count = length(var.list) }
resource "standin_user" %[1]q {
  count = length(var.list)
  name  = "${var.list[count.index]}-${substr(md5(standin_object.%[1]s[count.index].id), 0, 6)}"
}`, block)
	}
	w := edited(t, config("old"), listOf("web db mq"), listOf("db mq web"))
	w.Edit(config("old"), config("new"))
	expectNoRemedy(t, w.Plan().Command(2, "moved"), "not known in this plan", "with no PLAN")
	blocks := w.Command(0, "moved").Stdout
	tftest.ExpectPhrases(t, blocks, "from = standin_user.old[0]", "from = standin_object.old[0]")
	w.Write("moved.tf", blocks)
	w.Step(nil)
}

// One item's first text is edited as it moves, and its second still shows which it is.
func TestAnyTextOfItsOwnShowsAnItem(t *testing.T) {
	t.Parallel()
	w := edited(t, countedBlock("site", "length(var.list)", "input = var.list[count.index]"),
		`[{ config = "one", path = "berlin" }, { config = "two", path = "paris" }, { config = "three", path = "oslo" }, { config = "four", path = "rome" }]`,
		`[{ config = "one", path = "berlin" }, { config = "edited", path = "oslo" }, { config = "four", path = "rome" }]`)
	w.Shell(w.Command(0, "realign").Stdout)
	w.Step(actions{"terraform_data.site[1]": update, "terraform_data.site[4]": destroy})
}

func TestAnEqualSizeDoesNotStandInForAnUnknownName(t *testing.T) {
	t.Parallel()
	config := func(repetition, key, name, size string) string {
		return fmt.Sprintf(`
resource "standin_object" "suffix" { %[1]s }
resource "standin_object" "disk" {
  %[1]s
  size = %[4]s
}
resource "standin_user" "cache" {
  %[1]s
  name = "${%[3]s}-${substr(md5(standin_object.suffix[%[2]s].id), 0, 6)}"
  size = %[4]s
}`, repetition, key, name, size)
	}
	keyed := config("for_each = var.list", "each.key", "each.key", "each.value")
	for name, before := range map[string]string{
		"from a key":    keyed,
		"from an index": config("count = length(var.list)", "count.index", "keys(var.list)[count.index]", "values(var.list)[count.index]"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, before, "{ sessions = 16, legacy = 70, jobs = 25 }", "{ sessions = 16, search = 70, jobs = 25 }")
			w.Edit(before, keyed)
			result := w.Command(2, "moved")
			if regexp.MustCompile(`(?m)^  to .*search`).MatchString(result.Stdout) {
				t.Errorf("the new item gets an old one's object:\n%s", result.Stdout)
			}
		})
	}
}

func TestARehearsalShowsWhetherAnUnknownNameIsTheSame(t *testing.T) {
	t.Parallel()
	call := func(block, name string) string {
		return fmt.Sprintf("module %q {\nsource = \"./m\"\nname = %q\n}", block, name)
	}
	w := newWorkspace(t, call("first", "legacy"))
	w.Write("m/main.tf", `variable "name" {}
resource "standin_object" "suffix" { size = 3 }
resource "standin_user" "cache" {
  name = "${var.name}-${substr(md5(standin_object.suffix.id), 0, 6)}"
  size = 64
}`)
	w.Run("get")
	w.Apply()

	w.Config(call("second", "search"))
	w.Run("get")
	expectNoRemedy(t, w.Command(2, "moved"), "ambiguous whether module.first.standin_user.cache becomes")
	tftest.ExpectPhrases(t, w.Plan().Command(2, "moved").Stderr, "may be other items", "with no PLAN")

	w.Config(call("second", "legacy"))
	w.Write("moved.tf", w.Command(0, "moved").Stdout)
	w.Step(nil)
}
