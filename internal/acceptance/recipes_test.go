package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// recipe returns a recipe with the stock way beside it, so that one plan shows both.
func recipe(t *testing.T, name, stock string) *tftest.Workspace {
	t.Helper()
	t.Parallel()
	w := tftest.Example(t, "recipes/"+name)
	if strings.Contains(w.Read("main.tf"), "provider::") {
		tftest.Needs(t, toolchain.Functions)
	}
	w.Write("stock.tf", stock)
	return w
}

const stockResource = "terraform_data.stock"

func TestHostAddressesRecipe(t *testing.T) {
	w := recipe(t, "host-addresses", `
resource "terraform_data" "stock" {
  for_each         = toset(local.hosts)
  triggers_replace = cidrhost("10.0.1.0/24", index(local.hosts, each.key) + 4)
}`)
	w.Apply()
	w.Edit(`"mail", `, "")
	w.Step(each(destroy, "terraform_data.host", "mail").And(actions{"keyed_slots.hosts": update},
		each(destroy, stockResource, "mail"), each(replace, stockResource, "proxy")))
}

func TestChunksRecipe(t *testing.T) {
	w := recipe(t, "chunks", `
resource "terraform_data" "stock" {
  for_each = { for i, chunk in chunklist(var.ranges, 10) : i => chunk }
  input    = each.value
}`)
	var ranges []string
	for i := range 25 {
		ranges = append(ranges, fmt.Sprintf(`"10.%d.0.0/16"`, i))
	}
	w.Set("ranges", "["+strings.Join(ranges, ", ")+"]")
	w.Apply()
	want := each(update, "terraform_data.rule", "0").And(actions{"keyed_slots.ranges": update})
	w.Set("ranges", "["+strings.Join(ranges[1:], ", ")+"]")
	w.Step(want.And(each(update, stockResource, "0", "1", "2")))
	w.Set("ranges", "["+strings.Join(ranges[1:], ", ")+`, "192.168.0.0/16"]`)
	w.Plan().Expect(want.And(each(update, stockResource, "2")))
}

func TestShortNamesRecipe(t *testing.T) {
	w := recipe(t, "short-names", `
resource "terraform_data" "stock" {
  for_each         = toset(local.services)
  triggers_replace = "${substr(each.key, 0, 25)}-${index(local.services, each.key)}"
}`)
	w.Apply()
	const public, private = "payments-production-eu-west-1-public", "payments-production-eu-west-1-private"
	w.Edit(`"`+public+`", `, "")
	w.Step(each(destroy, "terraform_data.load_balancer", public).And(each(destroy, stockResource, public), each(replace, stockResource, private)))

	// The digests of these two keys start with the same six digits.
	w.Edit(`"`+private+`"`, `"payments-production-eu-west-1-5688", "payments-production-eu-west-1-7847"`)
	w.Fails("plan", "Duplicate key")
}

func TestIgnoreCaseRecipe(t *testing.T) {
	w := recipe(t, "ignore-case", `resource "terraform_data" "stock" { for_each = toset(local.list[*].email) }`)
	w.Apply()
	w.Edit("Ops@", "ops@")
	w.Step(each(destroy, stockResource, "Ops@example.com").And(each(create, stockResource, "ops@example.com")))
	w.Edit(`email = "audit@`, `email = "OPS@`)
	w.Fails("plan", `Duplicate key "ops@example.com"`)
}

func TestSlotsPerParentRecipe(t *testing.T) {
	w := recipe(t, "slots-per-parent", `
resource "terraform_data" "stock" {
  for_each         = local.disks
  triggers_replace = index(local.by_machine[each.value.machine][*].name, each.value.name)
}`)
	w.Apply()
	w.Edit(`{ machine = "db", name = "data" },`, "")
	w.Step(each(destroy, "terraform_data.attachment", "db/data").And(each(update, "keyed_slots.luns", "db"),
		each(destroy, stockResource, "db/data"), each(replace, stockResource, "db/logs")))
}

func TestSlotsAsKeysRecipe(t *testing.T) {
	const counted = `
resource "terraform_data" "%s" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}`
	w := recipe(t, "slots-as-keys", fmt.Sprintf(counted, "stock"))
	upgraded := w.Read("main.tf")
	w.Config(`variable "names" {}` + fmt.Sprintf(counted, "server"))
	w.Set("names", `["a", "b", "c"]`)
	w.Apply()
	w.Config(upgraded)
	w.Step(actions{"keyed_slots.servers": create})
	w.Set("names", `["a", "c"]`)
	w.Step(actions{server + `["1"]`: destroy, "keyed_slots.servers": update, stockResource + "[1]": replace, stockResource + "[2]": destroy})
}

func TestAnotherRootRecipe(t *testing.T) {
	w := recipe(t, "another-root", "")
	old := tftest.New(t, `
resource "keyed_slots" "hosts" { keys = ["proxy", "mail", "dns"] }
output "hosts" { value = jsonencode(keyed_slots.hosts) }`)
	old.Apply()
	old.Edit(`["proxy", "mail", "dns"]`, `["dns", "proxy"]`)
	old.Apply()
	id := old.Run("output", "-raw", "hosts")
	w.Write("hosts.json", id)

	_, block, _ := strings.Cut(w.Read("main.tf"), "\n}\n")
	unimported := w.Fork(t)
	unimported.Config(block)
	unimported.Plan().ExpectAfter("keyed_slots.hosts", "result", `{"dns":0,"proxy":1}`)

	if !tftest.CLI(t).Has(toolchain.Functions) {
		w.Config(block)
		w.Run("import", "keyed_slots.hosts", id)
	}
	w.Plan().ExpectAfter("keyed_slots.hosts", "result", `{"dns":2,"proxy":0}`).Settle()
}

func TestRetireANodeRecipe(t *testing.T) {
	const node, counted = "terraform_data.node", `
resource "terraform_data" "%s" {
  count            = %d
  triggers_replace = "node-${count.index}"
}`
	w := recipe(t, "retire-a-node", fmt.Sprintf(counted, "stock", 5))
	keyed, moves := w.Read("main.tf"), w.Read("moved.tf")
	w.Config(fmt.Sprintf(counted, "node", 5))
	w.Write("moved.tf", "")
	w.Apply()

	w.Write("stock.tf", fmt.Sprintf(counted, "stock", 4))
	w.Config(keyed)
	w.Write("moved.tf", moves)
	w.Step(actions{node + "[2]": destroy, stockResource + "[4]": destroy})
	w.Edit("retired = [2]", "retired = [0, 2]")
	w.Plan().Expect(each(destroy, node, "0"))
}

func TestSharedMapRecipe(t *testing.T) {
	const backend, urlMap, stockMap = "terraform_data.backend", "terraform_data.url_map", "terraform_data.stock_map"
	w := recipe(t, "shared-map", `
resource "terraform_data" "stock" { for_each = toset(keys(terraform_data.backend)) }
resource "terraform_data" "stock_map" { input = values(terraform_data.stock)[*].id }`)
	w.Apply()
	w.Edit(`"shop", `, "")
	w.Plan().Expect(each(destroy, backend, "shop").And(each(destroy, stockResource, "shop"), actions{urlMap: update, stockMap: update}))

	progress := w.Run("apply", "-no-color", tftest.PlanFile)
	for _, steps := range [][2]string{
		{urlMap + ": Modifications complete", backend + `["shop"]: Destroying`},
		{stockResource + `["shop"]: Destruction complete`, stockMap + ": Modifying"},
	} {
		if _, later, _ := strings.Cut(progress, steps[0]); !strings.Contains(later, steps[1]) {
			t.Errorf("want %q before %q in:\n%s", steps[0], steps[1], progress)
		}
	}
	w.ExpectEmptyPlan()
}

func TestNeighboursRecipe(t *testing.T) {
	const rule, position = "terraform_data.rule", "terraform_data.position"
	w := recipe(t, "neighbours", `
resource "terraform_data" "stock" {
  for_each = toset(local.order)
  input    = each.key == local.order[0] ? null : terraform_data.stock[local.previous[each.key]].id
}`)
	w.Write("plan.log", w.Fails("plan", "Cycle"))
	tftest.ExpectPhrases(t, w.Command(0, "cycle", "plan.log").Stdout, `the recipe "Rules that each name their neighbour"`)

	w.Write("stock.tf", "")
	w.Apply()
	w.Edit(`"allow-dns", `, `"allow-dns", "allow-ntp", `)
	w.Step(each(create, rule, "allow-ntp").And(each(create, position, "allow-ntp"), each(update, position, "allow-web")))
	w.Edit(`"allow-web", `, "")
	w.Plan().Expect(each(destroy, rule, "allow-web").And(each(destroy, position, "allow-web"), each(update, position, "allow-db")))
}

func TestGaplessRanksRecipe(t *testing.T) {
	const policy = "terraform_data.policy"
	w := recipe(t, "gapless-ranks", `
resource "terraform_data" "stock" {
  for_each = toset(local.policies)
  input    = index(local.policies, each.key) + 1
}`)
	w.Apply()
	w.Edit(`"guests", `, "")
	w.Step(each(destroy, policy, "guests").And(each(update, policy, "vendors"), actions{"keyed_order.policies": update},
		each(destroy, stockResource, "guests"), each(update, stockResource, "partners", "robots", "vendors")))
	w.ExpectOutput("ranks", `{"partners":3,"robots":4,"staff":1,"vendors":2}`)
}

func TestRenameAKeyRecipe(t *testing.T) {
	const renames = `renames = { web = "front" }`
	w := recipe(t, "rename-a-key", `resource "terraform_data" "stock" { for_each = toset(local.names) }`)
	renamed, move := w.Read("main.tf"), tftest.Moved(server+`["web"]`, server+`["front"]`)

	t.Log("web is on an older release than the canary")
	before := strings.NewReplacer(renames, "renames = {}", move, "", `"front"`, `"web"`).Replace(renamed)
	w.Config(strings.NewReplacer("ami-2", "ami-1", "2026-12", "2026-11").Replace(before))
	w.Apply()
	w.Config(before)
	w.Apply()

	t.Log("the guard refuses a rename that lacks the moved block, the allocator's entry or every entry")
	for _, c := range []struct{ part, rest, want string }{
		{move, "", losesObject},
		{"keys    = local.names\n  renames = local.renames", "keys = local.names", losesObject},
		{renames, "renames = {}", `drops the protected key "web"`},
	} {
		w.Config(renamed)
		w.Edit(c.part, c.rest)
		w.Fails("plan", c.want)
	}

	w.Config(renamed)
	w.Step(actions{"keyed_slots.servers": update, rollout: update, "keyed_guard.servers": update}.And(
		each(destroy, stockResource, "web"), each(create, stockResource, "front")))
}

func TestKeyToAnotherStateRecipe(t *testing.T) {
	const host, slots, hostsGuard = "terraform_data.host", "keyed_slots.hosts", "keyed_guard.hosts"
	w := recipe(t, "key-to-another-state", "")
	old := tftest.New(t, `
resource "keyed_slots" "hosts" {
  keys     = ["dns", "mail", "proxy"]
  reserved = []
}
resource "terraform_data" "host" {
  for_each = keyed_slots.hosts.result
  input    = each.value
}
resource "keyed_guard" "hosts" {
  ids       = { for name, host in terraform_data.host : name => host.id }
  removable = []
}
output "id" { value = try(terraform_data.host["mail"].id, null) }`)
	old.Apply()
	id := old.Output("id")
	old.Edit(`"mail", `, "")
	old.Edit("reserved = []", "reserved = [1]")
	old.Edit("removable = []", `removable = ["mail"]`)
	forgotten := actions{slots: update, hostsGuard: update}

	t.Log("moving only the configuration destroys the object, and makes another with another slot")
	old.Plan().Expect(forgotten.And(each(destroy, host, "mail")))
	pasted := w.Fork(t)
	pasted.Config(strings.Split(w.Read("main.tf"), "import {")[0])
	pasted.Edit("fixed = { mail = 1 }", "")
	pasted.Plan().Expect(each(create, host, "mail").And(actions{slots: create})).ExpectAfter(slots, "result", `{"mail":0}`)

	// An import can't read the stand-in's input back, as it would a real object's settings.
	w.Edit(`"id-of-mail"`, id)
	w.Plan().Expect(each(update, host, "mail").And(actions{slots: create})).
		ExpectAfter(host+`["mail"]`, "id", id).ExpectAfter(host+`["mail"]`, "input", "1").Settle()
	old.Run("state", "rm", host+`["mail"]`)
	old.Step(forgotten)
}
