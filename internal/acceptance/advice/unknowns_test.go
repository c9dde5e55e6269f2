package advice_test

import (
	"fmt"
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
