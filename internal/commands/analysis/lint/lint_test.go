package lint_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/lint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

var common = map[string]string{
	"common.tf": `
variable "names" { type = list(string) }
variable "zones" { type = list(string) }
variable "groups" { type = list(object({ name = string, teams = list(string) })) }
variable "tags" { type = map(string) }
variable "untyped" {}
locals {
  total    = var.on ? length(var.names) : 0
  crossed  = provider::keyed::cross_by({ host = [for i, n in var.names : { name = n, rank = i }], zone = var.zones }, "{host.name}-{zone}")
  doubtful = { for key, item in var.untyped : key => item }
  by_index = { for position, name in var.names : position => name }
}
resource "x" "optional" { count = var.on ? 1 : 0 }
resource "x" "plain" { count = var.replicas }
# keyed:ignore
# It is in order.
resource "x" "listed" { count = length(var.others) }
`,
	"rule/main.tf": `
variable "priority" {}
resource "x" "rule" { priority = var.priority }
`,
	"label/main.tf": `
variable "name" {}
output "id" { value = "prod-${var.name}" }
`,
	".terraform/modules/modules.json": `{"Modules": [{"Key": "net", "Source": "acme/net/x", "Dir": ".terraform/modules/net"}]}`,
	".terraform/modules/net/main.tf": `
variable "zones" { type = list(string) }
variable "extra" {
  type    = list(string)
  default = []
}
resource "x" "subnet" {
  count = length(var.zones)
  zone  = var.zones[count.index]
}
resource "x" "table" { count = length(var.zones) }
resource "x" "unused" {
  count = length(var.extra)
  zone  = element(var.zones, count.index)
}
`,
}

// check returns the findings in a main.tf, in which "; " stands for a line break.
func check(t *testing.T, main string) []lint.Finding {
	t.Helper()
	files := fstest.MapFS{"main.tf": {Data: []byte(strings.ReplaceAll(main, "; ", "\n") + "\n")}}
	for name, content := range common {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	reader := source.NewReader(files)
	root, err := reader.Read(".")
	if err != nil || reader.Errors.HasErrors() {
		t.Fatal(err, reader.Errors)
	}
	return lint.Check(position.Analyze(root))
}

// expectRule checks that each body of a resource breaks a rule and no other. An uncertain
// finding has a "?" after its rule.
func expectRule(t *testing.T, rule string, bodies ...string) {
	t.Helper()
	for _, body := range bodies {
		t.Run(body, func(t *testing.T) {
			var got []string
			for _, f := range check(t, `resource "x" "tested" {; `+body+"; }") {
				got = append(got, f.Rule+map[bool]string{true: "?"}[f.Uncertain])
			}
			if strings.Join(got, " ") != rule {
				t.Errorf("got %q, want %q", got, rule)
			}
		})
	}
}

func TestCountOverList(t *testing.T) {
	expectRule(t, "count_over_list",
		`count = length(var.names)`,
		`count = "${length(var.names)}"`,
		`count = local.total`,
		`count = min(length(var.names), 3)`,
		`count = var.single ? 1 : length(var.names)`,
		`count = length(var.names) * length(var.zones)`,
		`count = sum([for group in var.groups : length(group.teams)])`,
		`count = length(x.listed)`,
	)
	expectRule(t, "",
		`count = var.on ? 1 : 0; a = var.names[count.index]`,
		`count = length(var.names) > 0 ? 1 : 0`,
		`count = length(var.names) > 0 ? var.n : 0`,
		`count = min(length(var.names), 1)`,
		`count = signum(length(var.names))`,
		`count = length(x.optional); a = x.optional[count.index].id`,
	)
}

func TestCountIndexesList(t *testing.T) {
	expectRule(t, "count_indexes_list",
		`count = var.n; a = var.names[count.index]`,
		`count = 3; a = element(var.names, count.index + 1)`,
		`count = 3; a = [for group in var.groups : group.teams[count.index]]`,
	)
	expectRule(t, "count_indexes_list?", `count = 3; a = mystery(var.names, count.index)`)
	expectRule(t, "", `count = 3; a = "web-${count.index}"`, `count = 3; a = lookup(var.tags, count.index)`)
}

func TestCountFollowsBlock(t *testing.T) {
	expectRule(t, "count_follows_block", `count = var.n; a = x.listed[count.index].id`, `count = 5; a = element(x.listed.*.id, count.index)`)
	expectRule(t, "", `count = var.replicas; a = element(x.plain[*].id, count.index)`)
}

func TestForEachByIndex(t *testing.T) {
	expectRule(t, "for_each_by_index",
		`for_each = local.by_index`,
		`for_each = local.by_index; a = each.key`,
		`for_each = toset([for n in range(length(var.names)) : tostring(n)])`,
		`for_each = zipmap(range(length(var.names)), var.names)`,
		`for_each = merge([for j, g in var.groups : { for t in g.teams : "${j}.${t}" => t }]...)`,
		`for_each = { for p in flatten([for j, g in var.groups : [for t in g.teams : { key = "${j}.${t}" }]]) : p.key => p }`,
		`for_each = { for name in var.names : "${index(var.names, name)}-${name}" => name }`,
	)
	expectRule(t, "for_each_by_index?",
		`for_each = { for i, item in var.untyped : "${item.name}-${i}" => item }`,
		`for_each = { for key, item in var.untyped : key => item }`,
		`for_each = { for i, name in var.names : mystery(i) => name }`,
		`for_each = { for i, name in var.names : "${name}-${var.zones[i]}" => name }`,
		`for_each = { for name, text in var.tags : name => text if contains([for key, item in var.untyped : item if key != var.skipped], text) }`,
	)
	expectRule(t, "",
		`for_each = { for i, name in var.names : name => i }`,
		`for_each = { for i, name in var.names : var.untyped[i] => name }`,
		`for_each = { for i, text in var.tags : i => text }`,
		`for_each = merge([for g in var.groups : { for t in g.teams : "${g.name}.${t}" => t }]...)`,
		`for_each = toset([for n in range(3) : "web-${n}"])`,
	)
}

func TestPositionInValue(t *testing.T) {
	expectRule(t, "position_in_value",
		`for_each = var.tags; priority = 100 + index(keys(var.tags), each.key)`,
		`for_each = { for j, n in var.names : n => cidrhost(var.range, j) }; address = each.value`,
		`for_each = { for j, n in var.names : n => element(var.zones, j) }; zone = each.value`,
		`for_each = var.tags; subnet = x.listed[each.value.subnet_index].id`,
		`count = 2; a = index(var.names, "web")`,
		`dynamic "rule" {; for_each = var.names; content { priority = rule.key }; }`,
	)
	expectRule(t, "position_in_value",
		`for_each = local.crossed; a = each.value.host.rank`,
	)
	expectRule(t, "position_in_value?", `for_each = { for j, n in var.names : n => var.zones[j] }; zone = each.value`)
	expectRule(t, "",
		`for_each = { for j, n in var.names : n => { rank = j, name = n } }; name = each.value.name`,
		`for_each = { for j, n in var.names : n => var.names[j] }; name = each.value`,
		`a = x.listed[0].id`,
		`a = x.listed[*].id`,
	)
}

func TestFunctionInForEach(t *testing.T) {
	expectRule(t, "function_in_for_each", `for_each = var.on ? provider::keyed::key_by(var.names, ".") : {}`)
	expectRule(t, "", `for_each = toset(var.names)`)
}

func TestWhichBlockIsReported(t *testing.T) {
	const data = `data "d" "each" {; count = length(var.names); name = var.names[count.index]; }; `
	const pickedByData = data + `data "d" "next" {; count = length(var.names); parent = data.d.each[count.index].id; }; `
	const rule = `module "m" {; source = "./rule"; `
	const label = `module "label" {; source = "./label"; count = length(var.names); name = var.names[count.index]; }; `
	const net = `module "net" {; source = "acme/net/x"; `
	for main, want := range map[string][]string{
		data + `output "all" { value = data.d.each[*].id }`:                                        nil,
		data + `resource "x" "y" { a = data.d.each[*].id }`:                                        nil,
		data + `resource "x" "y" { a = data.d.each[1].id }`:                                        {"count_over_list data.d.each", "position_in_value x.y"},
		data + `resource "x" "y" {; count = length(var.names); a = data.d.each[count.index].id; }`: {"count_over_list data.d.each", "count_over_list x.y"},
		pickedByData + `resource "x" "y" { a = data.d.next[*].id }`:                                nil,
		pickedByData + `resource "x" "y" { a = data.d.next[1].id }`:                                {"count_over_list data.d.next", "position_in_value x.y"},

		`resource "x" "a" { for_each = local.doubtful }; resource "x" "b" { for_each = local.doubtful }`:                 {"for_each_by_index x.a"},
		`# keyed:ignore; resource "x" "a" { for_each = local.doubtful }; resource "x" "b" { for_each = local.doubtful }`: {"for_each_by_index x.b"},

		rule + `priority = index(var.names, "web"); }`:                      {"position_in_value module.m.x.rule"},
		"# keyed:ignore; " + rule + `priority = index(var.names, "web"); }`: nil,
		rule + `count = length(var.names); priority = count.index; }`:       {"count_over_list module.m"},
		rule + `count = 3; priority = count.index; }`:                       nil,
		rule + `for_each = local.by_index; priority = each.key; }`:          {"for_each_by_index module.m"},

		label + `resource "x" "y" { for_each = toset(module.label[*].id) }`: nil,
		label + `resource "x" "y" { a = module.label[1].id }`:               {"count_over_list module.label", "position_in_value x.y"},

		net + `zones = var.zones; }`:                                                             {"count_over_list module.net"},
		"# keyed:ignore; " + net + `zones = var.zones; }`:                                        nil,
		net + `zones = keyed_order.z.result; }; resource "keyed_order" "z" { keys = var.zones }`: nil,
	} {
		t.Run(main, func(t *testing.T) {
			var got []string
			for _, f := range check(t, main) {
				got = append(got, f.Rule+" "+f.Address)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnInstalledModuleIsReportedOnItsCall(t *testing.T) {
	got := check(t, `; module "net" {; source = "acme/net/x"; zones = var.zones; }`)[0]
	const want = "Its installed source has x.subnet. It is counted over var.zones, so removing an item shifts the instances after it. " +
		"The same rule finds x.table. If you can't change the module, pass its lists through keyed_order."
	if got.File != "main.tf" || got.Line != 2 || got.Message != want {
		t.Errorf("got %+v", got)
	}
}
