package advice_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

func TestAnEditToOneOfSeveralListsIsAShift(t *testing.T) {
	t.Parallel()
	applied := edited(t, `
variable "zones" { default = ["a", "b", "c", "d"] }
locals { subnets = length(var.list) }
resource "standin_object" "subnet" {
  count  = local.subnets <= length(var.zones) ? local.subnets : 0
  range  = var.list[count.index]
  device = element(var.zones, count.index)
  name   = "public-${element(var.zones, count.index)}"
}
resource "terraform_data" "subnet" {
  count = length(var.list)
  input = { range = var.list[count.index], tags = { Name = "public-${var.zones[count.index]}" } }
}`, `["10.0.1.0/24", "10.0.2.0/24", "10.0.3.0/24"]`, "[]")
	for name, c := range map[string]struct {
		list    string
		shifted []string
	}{
		"remove": {`["10.0.1.0/24", "10.0.3.0/24"]`, []string{"[1]"}},
		"insert": {`["10.0.1.0/24", "10.0.9.0/24", "10.0.2.0/24", "10.0.3.0/24"]`, []string{"[2]", "[3]"}},
		"swap":   {`["10.0.2.0/24", "10.0.1.0/24", "10.0.3.0/24"]`, []string{"[0]", "[1]"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			w.Set("list", c.list)
			var want []string
			for _, index := range c.shifted {
				want = append(want, "shift standin_object.subnet"+index, "shift terraform_data.subnet"+index)
			}
			// Moving a subnet would only give it another zone.
			expectNoRemedy(t, w.Plan().ExpectFindings(want...).Command(2, "realign"), "would get another name")
		})
	}
}

func TestRulesThatDifferOnlyInAPortAreSwapped(t *testing.T) {
	t.Parallel()
	w := edited(t, `
resource "terraform_data" "replaced" {
  count            = length(var.list)
  triggers_replace = { protocol = "tcp", port = var.list[count.index] }
}
resource "standin_object" "updated" {
  count = length(var.list)
  size  = var.list[count.index]
}`, `[80, 443, 22]`, `[443, 80, 22]`)
	w.Plan().ExpectFindings("shift terraform_data.replaced[0]", "shift terraform_data.replaced[1]",
		"shift standin_object.updated[0]", "shift standin_object.updated[1]").Realign()
	w.ExpectEmptyPlan()
}

func TestMovedAcrossBlocksAndModules(t *testing.T) {
	t.Parallel()
	single := func(block, name string) string {
		return `resource "standin_object" "` + block + `" { name = "` + name + `" }` + "\n"
	}
	const (
		countedPair = "resource \"standin_object\" \"old\" {\ncount = 2\nname = [\"web\", \"db\"][count.index]\n}\n"
		keyedPair   = "resource \"standin_object\" \"new\" {\nfor_each = toset([\"web\", \"db\"])\nname = each.key\n}\n"
		modulePair  = "module \"host\" {\nsource = \"./host\"\nfor_each = toset([\"web\", \"db\"])\nname = each.key\n}\n"
		held        = "resource \"standin_object\" \"old\" {}\nresource \"standin_object\" \"user\" { parent = standin_object.old.id }\n"
	)
	for name, c := range map[string]struct {
		before, after string
		rekeyed       []string
	}{
		"a block is renamed":                 {single("old", "web"), single("new", "web"), []string{"standin_object.old"}},
		"one with no values is renamed":      {held, strings.ReplaceAll(held, "old", "new"), []string{"standin_object.old"}},
		"several become one":                 {single("a", "web") + single("b", "db"), keyedPair, []string{"standin_object.a", "standin_object.b"}},
		"for_each under a new name":          {countedPair, keyedPair, []string{"standin_object.old[0]", "standin_object.old[1]"}},
		"into a module for each key":         {countedPair, modulePair, []string{"standin_object.old[0]", "standin_object.old[1]"}},
		"out of a module":                    {modulePair, keyedPair, []string{`module.host["web"].standin_object.this`, `module.host["db"].standin_object.this`}},
		"a module is renamed":                {modulePair, strings.Replace(modulePair, `"host"`, `"node"`, 1), []string{`module.host["web"].standin_object.this`, `module.host["db"].standin_object.this`}},
		"one goes and another comes":         {single("old", "web"), single("new", "db"), nil},
		"the same, where nothing has values": {`resource "terraform_data" "old" {}`, `resource "terraform_data" "new" {}`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, c.before)
			w.Write("host/main.tf", "variable \"name\" {}\nresource \"standin_object\" \"this\" { name = var.name }")
			w.Run("get")
			w.Apply()
			w.Config(c.after)
			w.Run("get")
			var want []string
			for _, address := range c.rekeyed {
				want = append(want, "rekey "+address)
			}
			plan := w.Plan().ExpectFindings(want...)
			if c.rekeyed == nil {
				expectNoRemedy(t, w.TryCommand("moved", "plan.json"), "0 moved blocks")
				return
			}
			tftest.ExpectPhrases(t, plan.AddMovedBlocks(0).Stderr, "not rehearsed")
			w.Step(nil)
		})
	}
}

func TestNewKeysNeedRenamesToo(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, workdir.RequiredProviders+`
variable "dash" { default = "-" }
locals {
  hosts  = { for name in ["app-01", "app-02", "app-03"] : replace(name, "-", var.dash) => name }
  ranges = keyed_cidrs.hosts.result
}
resource "keyed_cidrs" "hosts" {
  keys          = keys(local.hosts)
  ranges        = ["10.0.0.0/16"]
  prefix_length = 24
}
resource "standin_object" "host" {
  for_each = local.hosts
  name     = each.value
  range    = local.ranges[each.key]
}`)
	w.Apply()
	w.Set("dash", `""`)
	const host = "standin_object.host"
	result := w.Plan().ExpectFindings("rekey "+host+`["app-01"]`, "rekey "+host+`["app-02"]`, "rekey "+host+`["app-03"]`).AddMovedBlocks(2)
	tftest.ExpectPhrases(t, w.Plan().ExpectFindings("rekey keyed_cidrs.hosts").Command(2, "check").Stdout, `"app-02" = "app02"`)

	_, renames, found := strings.Cut(result.Stderr, "keyed_cidrs.hosts remembers the old keys. Add this to it, so that each key keeps what it had:")
	if !found {
		t.Fatalf("there is no remark on renames:\n%s", result.Stderr)
	}
	w.Edit("prefix_length = 24", "prefix_length = 24"+renames)
	w.Plan().ExpectFindings().Expect(actions{"keyed_cidrs.hosts": update}).Settle()
}

func TestNestedBlocksShift(t *testing.T) {
	t.Parallel()
	disks := func(device string) string {
		return `resource "terraform_data" "server" {
  input = { disks = [for i, disk in var.list : { device_name = ` + device + `, size = disk[1], type = "gp3" }] }
}`
	}
	const three, byPosition = `[["f", 10], ["g", 20], ["h", 30]]`, `"/dev/sd${["f", "g", "h"][i]}"`
	for name, c := range map[string]struct {
		device, after string
		want          []string
	}{
		"the first is dropped":  {byPosition, `[["g", 20], ["h", 30]]`, []string{"nested_shift terraform_data.server"}},
		"the last is dropped":   {byPosition, `[["f", 10], ["g", 20]]`, nil},
		"two sizes are swapped": {byPosition, `[["f", 20], ["g", 10], ["h", 30]]`, nil},
		"names move along":      {`"/dev/sd${disk[0]}"`, `[["g", 20], ["h", 30]]`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			edited(t, disks(c.device), three, c.after).Plan().ExpectFindings(c.want...)
		})
	}
}
