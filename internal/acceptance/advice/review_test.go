package advice_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// withSlots applies some users, each of which has a number from an allocator.
func withSlots(t *testing.T, users string) *tftest.Workspace {
	t.Helper()
	w := newWorkspace(t, workdir.RequiredProviders+`
variable "list" {}
locals { numbers = keyed_slots.users.result }
resource "keyed_slots" "users" {
  keys = var.list
}
resource "standin_user" "user" {
  for_each = toset(var.list)
  name     = each.key
  device   = "uid-${local.numbers[each.key]}"
}
resource "standin_secret" "password" {
  for_each = { for name in var.list : "login/${name}" => name }
}`)
	w.Set("list", listOf(users))
	w.Apply()
	return w
}

func TestADeclaredRenameOutweighsAName(t *testing.T) {
	t.Parallel()
	w := withSlots(t, "ci cron web")
	w.Set("list", listOf("ci jobs web"))
	w.Plan().ExpectFindings()
	w.Edit("keys = var.list", "keys = var.list\nrenames = { cron = \"jobs\" }")
	plan := w.Plan().ExpectFindings(`rekey standin_user.user["cron"]`, `rekey standin_secret.password["login/cron"]`)
	tftest.ExpectPhrases(t, plan.Command(2, "check").Stdout, "Rule: declared_rename")
	result := w.Command(0, "moved")
	tftest.ExpectPhrases(t, result.Stderr, `get another name: standin_user.user["jobs"]: name: "cron" -> "jobs"`)
	w.Write("moved.tf", result.Stdout)
	w.Step(actions{"keyed_slots.users": update, `standin_user.user["jobs"]`: update})
}

func TestAnAllocatorLosesItsMemory(t *testing.T) {
	t.Parallel()
	w := withSlots(t, "ci cron web")
	w.Plan("-replace=keyed_slots.users").ExpectFindings()
	w.Set("list", listOf("ci web"))
	w.Apply()

	plan := w.Plan("-replace=keyed_slots.users").ExpectFindings("memory_lost keyed_slots.users")
	tftest.ExpectPhrases(t, plan.Command(2, "check").Stdout, "result.web: 2 -> 1", `Destroyed although still configured: standin_user.user["web"]`)
	tftest.ExpectPhrases(t, plan.Command(2, "moved").Stderr, "keyed_slots.users is replaced with no memory")

	w.Run("state", "rm", "keyed_slots.users")
	tftest.ExpectPhrases(t, w.Plan().ExpectFindings("memory_lost keyed_slots.users").Command(2, "check").Stdout, `"uid-2" -> "uid-1"`)
	w.Edit("keys = var.list", "keys = var.list\nfixed = { web = 2 }")
	w.Edit("name     = each.key", "name = each.key\nnote = \"edited\"")
	w.Plan().ExpectFindings()
}

func TestAKeyPassesBetweenBlocksThatStay(t *testing.T) {
	t.Parallel()
	users := func(block, list string) string {
		return strings.NewReplacer("BLOCK", block, "LIST", list).Replace(`
resource "standin_secret" "BLOCK" { for_each = toset(LIST) }
resource "standin_user" "BLOCK" {
  for_each = toset(LIST)
  name     = each.key
  team     = "BLOCK"
  password = md5(standin_secret.BLOCK[each.key].endpoint)
}
`)
	}
	modules := func(call, list string) string {
		return "module \"" + call + "\" {\nsource = \"./m\"\nlist = " + list + "\n}\n"
	}
	for name, c := range map[string]struct {
		spell    func(block, list string) string
		from, to string
		want     actions
	}{
		"blocks":  {users, "TYPE.member", "TYPE.admin", actions{`standin_user.admin["cron"]`: update}},
		"modules": {modules, "module.member.TYPE.this", "module.admin.TYPE.this", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, "variable \"list\" {}\n"+c.spell("member", "var.list[0]")+c.spell("admin", "var.list[1]"))
			w.Write("m/main.tf", "variable \"list\" {}\n"+users("this", "var.list"))
			w.Run("get")
			w.Set("list", `[["ci", "cron"], ["ops"]]`)
			w.Apply()
			w.Set("list", `[["ci"], ["cron", "ops"]]`)
			var findings []string
			for _, resourceType := range []string{"standin_user", "standin_secret"} {
				findings = append(findings, "rekey "+strings.Replace(c.from, "TYPE", resourceType, 1)+`["cron"]`)
			}
			w.Plan().ExpectFindings(findings...)
			w.Write("moved.tf", w.Command(0, "moved").Stdout)
			w.Step(c.want)
		})
	}
}

func TestARangePassesToAnotherBlock(t *testing.T) {
	t.Parallel()
	subnets := func(block string) string {
		return "resource \"standin_object\" \"" + block + "\" {\nfor_each = var.list." + block + "\nname = each.key\nrange = each.value\n}\n"
	}
	w := edited(t, subnets("public")+subnets("private"),
		`{ public = { a = "10.0.0.0/24" }, private = { db = "10.0.1.0/24" } }`,
		`{ public = { a = "10.0.0.0/24", b = "10.0.1.0/24" }, private = { db = "10.0.2.0/24" } }`)
	tftest.ExpectPhrases(t, w.Plan().ExpectFindings(`shift standin_object.public["b"]`).Command(2, "check").Stdout, `take over from standin_object.private["db"]`, "keyed_cidrs")
}

func TestARotationIsDealtAnew(t *testing.T) {
	t.Parallel()
	w := edited(t, `
resource "standin_object" "machine" {
  count  = 6
  name   = "vm-${count.index}"
  device = element(var.list, count.index)
}`, listOf("east west north"), listOf("east west north south"))
	plan := w.Plan().ExpectFindings("shift standin_object.machine[3]", "shift standin_object.machine[4]", "shift standin_object.machine[5]")
	tftest.ExpectPhrases(t, plan.Command(2, "check").Stdout, "keyed_placement")
	expectNoRemedy(t, w.Command(2, "realign"), "keyed_placement")
}

func TestMovedBlocksFromAnotherState(t *testing.T) {
	t.Parallel()
	const counted = "resource \"standin_object\" \"disk\" {\ncount = length(var.list)\nname = var.list[count.index]\n}"
	w := edited(t, counted, listOf("logs data"), listOf("logs data"))
	w.Edit(counted, "resource \"standin_object\" \"disk\" {\nfor_each = toset(var.list)\nname = each.key\n}")
	w.Write("moved.tf", tftest.Moved("standin_object.disk[0]", `standin_object.disk["data"]`)+tftest.Moved("standin_object.disk[1]", `standin_object.disk["logs"]`))
	wrong := []string{`moved block from standin_object.disk[0] to standin_object.disk["data"] is wrong`, `moved block from standin_object.disk[1] to standin_object.disk["logs"] is wrong`}
	tftest.ExpectPhrases(t, w.Plan().Command(2, "check").Stdout, wrong...)
	expectNoRemedy(t, w.Command(2, "moved"), wrong...)

	w.Write("moved.tf", "")
	w.Write("moved.tf", w.Command(0, "moved").Stdout)
	w.Step(nil)
}

func TestAnUpgradeToSlotsHidesADrop(t *testing.T) {
	t.Parallel()
	const counted = "resource \"standin_object\" \"disk\" {\ncount = length(var.list)\nname = var.list[count.index]\n}"
	w := edited(t, workdir.RequiredProviders+counted, listOf("logs cache data"), listOf("logs cache data"))
	w.Edit(counted, `
resource "keyed_slots" "disk" { keys = var.list }
locals { disks = { for name, slot in keyed_slots.disk.result : tostring(slot) => name } }
resource "standin_object" "disk" {
  for_each = local.disks
  name     = each.value
}
`+tftest.Moved("standin_object.disk[0]", `standin_object.disk["0"]`)+tftest.Moved("standin_object.disk[1]", `standin_object.disk["1"]`)+tftest.Moved("standin_object.disk[2]", `standin_object.disk["2"]`))
	w.Plan().ExpectFindings()
	w.Set("list", listOf("logs data"))
	tftest.ExpectPhrases(t, w.Plan().Command(2, "check").Stdout, `shift: standin_object.disk["1"]`, "Apply the upgrade first")
}

func TestABlockWithNoArgumentsIsRenamed(t *testing.T) {
	t.Parallel()
	const block = `resource "standin_object" "old" {}` + "\n"
	for name, reader := range map[string]string{
		"an output reads it":   `output "id" { value = standin_object.old.id }`,
		"a hash is made of it": `resource "standin_user" "reader" {` + "\nname = \"reader\"\nparent = md5(standin_object.old.id)\n}",
		"nothing reads it":     "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, block+reader)
			w.Apply()
			w.Edit("old", "new")
			// The blocks are appended to a file that has no final line break.
			w.Config(strings.TrimSpace(w.Read("main.tf")))
			if reader != "" {
				w.Config(w.Read("main.tf") + w.Command(0, "moved").Stdout)
				w.Step(nil)
				return
			}
			w.Config(w.Read("main.tf") + w.Command(2, "moved").Stdout)
			w.Plan().Expect(actions{"standin_object.old": destroy, "standin_object.new": create})
			w.Edit("# If these are one object, uncomment this block.", "")
			w.Edit("# ", "")
			w.Step(nil)
		})
	}
}

func TestRanksAreRenumberedOnPurpose(t *testing.T) {
	t.Parallel()
	w := edited(t, workdir.RequiredProviders+`
resource "keyed_priorities" "rules" {
  order   = var.list
  min     = 1
  max     = length(var.list)
  step    = 1
  reuse   = "immediately"
  movable = var.list
}
locals { ranks = keyed_priorities.rules.result }
resource "standin_object" "rule" {
  for_each = toset(var.list)
  name     = each.key
  size     = local.ranks[each.key]
}`, listOf("api shop blog"), listOf("api blog"))
	plan := w.Plan().ExpectFindings(`shift standin_object.rule["blog"]`)
	tftest.ExpectPhrases(t, plan.Command(2, "check").Stdout, "pass --allow standin_object.rule.")
	tftest.ExpectPhrases(t, plan.Command(0, "check", "--allow", "standin_object.rule").Stdout, "shift (allowed)", "1 finding (1 allowed).")
}
