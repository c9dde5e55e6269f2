package position_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// variables is part of every root module in these tests.
const variables = `
variable "names" { type = list(string) }
variable "zones" { type = list(string) }
variable "groups" { type = list(object({ name = string, members = list(string) })) }
variable "tags" { type = map(string) }
variable "users" { type = set(string) }
variable "n" { type = number }
variable "on" { type = bool }
variable "untyped" {}
`

// analyze returns the model of main.tf and of more files, given as name and content.
// A semicolon stands for a line break.
func analyze(t *testing.T, main string, more ...string) *position.Model {
	t.Helper()
	files := fstest.MapFS{"variables.tf": {Data: []byte(variables)}}
	for file := range slices.Chunk(append(more, "main.tf", main), 2) {
		files[file[0]] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(file[1], ";", "\n"))}
	}
	reader := source.NewReader(files)
	root, err := reader.Read(".")
	if err != nil || reader.Errors.HasErrors() {
		t.Fatal(err, reader.Errors)
	}
	return position.Analyze(root)
}

// describe spells each flow as its start and its end. One that doesn't shift is in parentheses.
func describe(model *position.Model) string {
	starts := map[position.StartKind]string{
		position.CountIndex: "count", position.LoopIndex: "loop", position.Search: "search",
		position.Range: "range", position.InOrder: "in order", position.Stored: "stored", position.Length: "length",
	}
	ends := map[position.EndKind]string{position.Unknown: "unknown", position.Pick: "pick", position.Number: "number", position.Key: "key"}
	var all []string
	for _, flow := range model.Flows {
		text := starts[flow.Start.Kind] + " -> " + ends[flow.End.Kind]
		if flow.Start.MayBeKey {
			text = "maybe " + text
		}
		if flow.End.Picked != nil {
			text += " from " + flow.End.Picked.List
		}
		if !flow.Shifts {
			text = "(" + text + ")"
		}
		if !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return strings.Join(all, ", ")
}

// expectFlows checks, for each body of a resource, the flows that end at it. Other blocks may follow a "|".
func expectFlows(t *testing.T, tests map[string]string, more ...string) {
	t.Helper()
	for text, want := range tests {
		t.Run(text, func(t *testing.T) {
			body, others, _ := strings.Cut(text, " | ")
			if got := describe(analyze(t, fmt.Sprintf("resource \"x\" \"tested\" {;%s;};%s;", body, others), more...)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestStarts(t *testing.T) {
	expectFlows(t, map[string]string{
		`count = length(var.names); a = count.index`:                                                         "count -> number",
		`count = var.n; a = count.index`:                                                                     "(count -> number)",
		`count = var.on ? 1 : 0; a = count.index`:                                                            "",
		`a = [for i, name in var.names : i]`:                                                                 "loop -> number",
		`a = "%{for i, name in var.names}${i}%{endfor}"`:                                                     "loop -> number",
		`dynamic "rule" {;for_each = var.names; content { a = rule.key };}`:                                  "loop -> number",
		`dynamic "rule" {;for_each = var.names; iterator = r; content { a = r.key };}`:                       "loop -> number",
		`dynamic "rule" {;for_each = var.names; content { a = rule.value };}`:                                "",
		`dynamic "rule" {;for_each = var.tags; content { a = rule.key };}`:                                   "",
		`a = index(var.names, "web")`:                                                                        "search -> number",
		`a = provider::keyed::positions(var.names, ".")["web"]`:                                              "search -> number",
		`a = data.keyed_map.m.positions.web | data "keyed_map" "m" {;items = var.names; key = ".";}`:         "search -> number",
		`a = [for i in range(length(var.names)) : i]`:                                                        "range -> number",
		`a = range(1, length(var.names) + 1)`:                                                                "range -> number",
		`a = range(3)`:                                                                                       "(range -> number)",
		`a = cidrsubnets("10.0.0.0/8", [for name in var.names : 8]...)`:                                      "in order -> number",
		`a = cidrsubnets("10.0.0.0/8", 8, 8)`:                                                                "",
		`a = chunklist(var.names, 2)`:                                                                        "in order -> number",
		`a = zipmap(var.names, slice(var.zones, 0, length(var.names)))`:                                      "in order -> pick from slice(var.zones, 0, length(var.names))",
		`a = zipmap(var.names, x.y[*].id) | resource "x" "y" { count = var.n }`:                              "in order -> pick from x.y[*].id",
		`a = zipmap(var.names, split(",", var.text))`:                                                        "",
		`a = zipmap(var.names, slice(split(",", var.text), 0, var.n))`:                                       `in order -> pick from slice(split(",", var.text), 0, var.n)`,
		`a = zipmap(var.names, split("", substr("fgh", 0, length(var.names))))`:                              `in order -> pick from split("", substr("fgh", 0, length(var.names)))`,
		`a = [for vm in var.untyped : zipmap(vm.disks, var.zones)]`:                                          "in order -> pick from var.zones",
		`a = [for vm in var.untyped : zipmap(vm.disks, vm.devices)]`:                                         "",
		`a = slice(split("/", var.text), 2, 4)`:                                                              "",
		`a = zipmap(concat(var.names, ["z"]), concat(["a"], var.names))`:                                     `in order -> pick from concat(["a"], var.names)`,
		`a = zipmap(var.names, concat(slice(var.names, 1, length(var.names)), ["z"]))`:                       `in order -> pick from concat(slice(var.names, 1, length(var.names)), ["z"])`,
		`a = zipmap(concat(var.names, var.zones), concat([for name in var.names : upper(name)], var.zones))`: "",
		`a = zipmap(concat(var.names, var.zones), var.untyped)`:                                              "in order -> pick from var.untyped",
		`a = zipmap([for n in var.names : n if n != "a"], var.zones)`:                                        "in order -> pick from var.zones",
		`a = zipmap([for n in var.names : n if n != "a"], [for n in var.names : upper(n) if n != "a"])`:      "",
		`a = zipmap([for n in var.names : n if n != "a"], [for n in var.names : n if n != "b"])`:             `in order -> pick from [for n in var.names : n if n != "b"]`,
		`a = cidrsubnet("10.0.0.0/8", 8, length(var.names) + 1)`:                                             "length -> number",
		`a = cidrsubnet("10.0.0.0/8", ceil(log(length(var.names), 2)), 0)`:                                   "length -> number",
		`a = [for i in range(core::max(core::length(var.names), 1)) : i]`:                                    "range -> number",
		`a = 2 * length(var.names)`:                                                                          "",
		`a = zipmap(var.names, var.zones)`:                                                                   "",
		`a = x.y[1].id | resource "x" "y" { count = length(var.names) }`:                                     "stored -> pick from x.y",
		`a = x.y[var.n].id | resource "x" "y" { count = length(var.names) }`:                                 "stored -> pick from x.y",
		`a = resource.x.y[1].id | resource "x" "y" { count = length(var.names) }`:                            "stored -> pick from resource.x.y",
		`a = values(x.y)[1].id | resource "x" "y" { for_each = var.tags }`:                                   "stored -> pick from values(x.y)",
		`a = [for n in var.names : x.y[n].id][1] | resource "x" "y" { for_each = var.tags }`:                 "stored -> pick from [for n in var.names : x.y[n].id]",
		`a = x.y[0].id | resource "x" "y" { count = length(var.names) }`:                                     "",
		`a = x.y[1].id | resource "x" "y" { count = 3 }`:                                                     "(stored -> pick from x.y)",
		`a = split("/", x.y[0].id)[1] | resource "x" "y" { count = length(var.names) }`:                      "",
		`a = [for i, z in keyed_order.z.result : i] | resource "keyed_order" "z" { keys = var.zones }`:       "(loop -> number)",
	})
}

func TestStartsWithoutAnIndex(t *testing.T) {
	const cut = "slice(var.zones, 0, 3)"
	const slots = ` | resource "keyed_slots" "s" {}`
	expectFlows(t, map[string]string{
		`for_each = var.tags; a = var.zones[each.value.zone_index]`:           "stored -> pick from var.zones",
		`a = { for i in [0, 1, 2] : i => var.zones[i] }`:                      "stored -> pick from var.zones",
		`a = element(var.untyped, var.n)`:                                     "stored -> pick from var.untyped",
		`a = var.zones[1]`:                                                    "",
		`a = var.zones[length(var.zones) - 1]`:                                "",
		`a = split("/", var.tags.path)[var.n]`:                                "",
		`a = var.zones[keyed_slots.s.result.web % length(var.zones)]` + slots: "stored -> pick from var.zones",
		`a = element(var.zones, keyed_slots.s.result.web)` + slots:            "stored -> pick from var.zones",
		`a = var.zones[keyed_slots.s.result.web]` + slots:                     "",
		`a = ` + cut: "",
		`a = slice(var.zones, 1, length(var.zones))`:                                                         "",
		`a = slice(var.zones, 1, 3)`:                                                                         "in order -> number",
		`a = contains(` + cut + `, "a")`:                                                                     "in order -> number",
		`a = setsubtract(var.zones, ` + cut + `)`:                                                            "in order -> number",
		`a = formatlist("%s-%s", var.names, ` + cut + `)`:                                                    "in order -> pick from " + cut,
		`a = formatlist("%s-%s", var.names, var.zones)`:                                                      "",
		`a = matchkeys(` + cut + `, var.names, ["web"])`:                                                     "in order -> pick from " + cut,
		`a = zipmap(slice(var.names, 0, 3), ` + cut + `)`:                                                    "",
		`a = values(zipmap(range(3), ` + cut + `))`:                                                          "in order -> pick from " + cut,
		`a = zipmap(var.names, x.y.result) | resource "x" "y" {}`:                                            "in order -> pick from x.y.result",
		`a = zipmap(x.y.names, x.y.ids) | resource "x" "y" {}`:                                               "",
		`a = zipmap(var.zones, module.m.ids) | module "m" { source = "a/b/c" }`:                              "",
		`a = templatestring(local.t, { names = var.names }) | locals { t = file("loop.tftpl") }`:             "loop -> number",
		`a = zipmap(var.names, local.l) | locals { l = [for i in range(8) : "x" if i < length(var.names)] }`: "(range -> number), in order -> pick from local.l",
	}, "loop.tftpl", "%{ for i, n in names }${i}%{ endfor }")
}

func TestTheKeyOfAMapIsNoPosition(t *testing.T) {
	expectFlows(t, map[string]string{
		`a = [for k, v in var.tags : k]`:                                                                                    "",
		`a = [for k, v in var.users : k]`:                                                                                   "",
		`a = [for k, v in toset(var.names) : k]`:                                                                            "",
		`a = [for k, v in keyed_slots.s.result : k] | resource "keyed_slots" "s" {}`:                                        "",
		`a = [for k, v in provider::keyed::key_by(var.names, ".") : k]`:                                                     "",
		`a = [for k, v in var.untyped : k]`:                                                                                 "maybe loop -> number",
		`a = [for k, v in x.y.things : k] | resource "x" "y" {}`:                                                            "maybe loop -> number",
		`a = [for k, v in merge(var.untyped) : k]`:                                                                          "",
		`a = [for k, v in try(var.untyped.rules, {}) : k]`:                                                                  "maybe loop -> number",
		`a = [for k, v in lookup(var.untyped, "rules", {}) : k]`:                                                            "maybe loop -> number",
		`a = [for k, v in merge({ rules = {} }, var.untyped).rules : k]`:                                                    "maybe loop -> number",
		`a = [for k, v in(var.on ? var.untyped : {}) : k]`:                                                                  "",
		`a = [for k, v in coalesce(var.untyped, {}) : k]`:                                                                   "",
		`a = [for o in var.o : [for k, v in o : k]] | variable "o" { type = object({ a = map(string), b = map(number) }) }`: "",
		`a = [for k, v in var.per_stage : k] | variable "per_stage" { default = {} }`:                                       "maybe loop -> number",
		`a = [for k, v in try(var.untyped.rules, []) : k]`:                                                                  "loop -> number",
		`a = [for k, v in var.untyped : k]; b = keys(var.untyped)`:                                                          "",
		`a = [for k, v in var.untyped : k]; b = try(keys(var.untyped), [])`:                                                 "maybe loop -> number",
		`a = [for k, v in var.untyped : k if k != "public"]`:                                                                "",
		`a = [for k, v in var.m : k] | variable "m" { default = {} }`:                                                       "",
		`a = [for k, v in var.l : k] | variable "l" { default = [] }`:                                                       "loop -> number",
		`a = [for k, v in var.l : k] | variable "l" { type = "list" }`:                                                      "loop -> number",
		`a = [for k, v in var.from_file : k] | variable "from_file" {}`:                                                     "loop -> number",
		`a = [for k, v in yamldecode(file("teams.yaml")).teams : k]`:                                                        "",
		`a = [for k, v in yamldecode(file("teams.yaml")).hosts : k]`:                                                        "loop -> number",
		`a = [for k, v in jsondecode(file("${path.module}/hosts.json")) : k]`:                                               "loop -> number",
		`a = [for k, v in yamldecode(file("missing.yaml")) : k]`:                                                            "maybe loop -> number",
	}, "teams.yaml", "teams: {web: 1};hosts: [a, b]", "hosts.json", `["a"]`, "terraform.tfvars", `from_file = ["a"]`, "stages/prod/prod.tfvars.json", `{"per_stage": ["a"]}`)
}

func TestListsThatAreSortedByThemselves(t *testing.T) {
	const keyed = ` | resource "x" "y" { for_each = toset(var.names) }`
	expectFlows(t, map[string]string{
		`a = zipmap(var.names, values(x.y))` + keyed:           "in order -> pick from values(x.y)",
		`a = zipmap(var.names, [for y in x.y : y.id])` + keyed: "in order -> pick from [for y in x.y : y.id]",
		`a = zipmap(var.names, sort(var.zones))`:               "in order -> pick from sort(var.zones)",
		`a = zipmap(keys(var.tags), values(var.untyped))`:      "in order -> pick from values(var.untyped)",
		`a = zipmap(keys(x.y), values(x.y))` + keyed:           "",
		`a = zipmap(sort(var.names), values(x.y))` + keyed:     "",
	})
}

func TestWhatKeepsTheOrderOfKeyedOrder(t *testing.T) {
	const kept, lost = "(count -> number)", "count -> number"
	for list, want := range map[string]string{
		`local.kept`:                             kept,
		`[for name in local.kept : upper(name)]`: kept,
		`concat(local.kept, [""])`:               kept,
		`sort(local.kept)`:                       lost,
		`reverse(local.kept)`:                    lost,
		`compact(local.kept)`:                    lost,
		`tolist(toset(local.kept))`:              lost,
		`concat(local.kept, local.kept)`:         lost,
		`setproduct(local.kept, range(2))`:       lost,
		`sort(x.y[*].id)`:                        lost,
	} {
		expectFlows(t, map[string]string{`count = length(` + list + `); a = count.index`: want},
			"kept.tf", `resource "keyed_order" "o" {};locals { kept = keyed_order.o.result };resource "x" "y" { count = length(local.kept) }`)
	}
}

func TestFlows(t *testing.T) {
	const numbered = ` | locals { items = [for i, name in var.names : { name = name, rank = i }] }`
	const number, key = "loop -> number", "loop -> key"
	expectFlows(t, map[string]string{
		// Locals, operators and templates.
		`a = local.b | locals {;b = local.c; c = index(var.names, "web");}`: "search -> number",
		`a = [for i, n in var.names : -(i + 1) * 10]`:                       number,
		`a = [for i, n in var.names : i == 0 ? "primary" : "replica"]`:      number,
		`a = [for i, n in var.names : n if i > 0]`:                          number,
		`a = [for i, n in var.names : "${n}-${i}"]`:                         number,
		`a = [for i, n in var.names : format("%02d", max(i, 1))]`:           number,
		`a = can(index(var.names, "web"))`:                                  "",
		`a = try(index(var.names, "web"), null) != null`:                    "",
		`a = try(index(var.names, "web"), -1) >= 0`:                         "",
		`a = try(index(var.names, "web"), -1) > 0`:                          "search -> number",

		// Collections keep their parts apart.
		`a = local.items[*].rank` + numbered:                                                                                           number,
		`a = local.items[*].name` + numbered:                                                                                           "",
		`a = [for item in local.items : item.name if item != null]` + numbered:                                                         "",
		`a = length(local.items)` + numbered:                                                                                           "",
		`a = jsonencode(local.items)` + numbered:                                                                                       number,
		`a = flatten([[], [local.items]])[0].rank` + numbered:                                                                          number,
		`a = concat(local.items, [{ name = "x" }])[*].name` + numbered:                                                                 "",
		`a = reverse(distinct(slice(local.items, 0, 2)))[*].rank` + numbered:                                                           number,
		`a = lookup(one(local.items), "rank", 0)` + numbered:                                                                           number,
		`a = lookup(one(local.items), "name", "")` + numbered:                                                                          "",
		`a = [for item in local.items : merge(item, { rank = 0 }).rank]` + numbered:                                                    "",
		`a = [for item in local.items : merge(item, var.on ? { rank = 0 } : {}).rank]` + numbered:                                      number,
		`a = [for pair in setproduct(local.items, var.zones) : pair[1]]` + numbered:                                                    "",
		`a = [for pair in setproduct(local.items, var.zones) : pair[0].rank]` + numbered:                                               number,
		`a = keys({ for item in local.items : item.name => item })` + numbered:                                                         "",
		`a = values({ for item in local.items : item.rank => item.name })` + numbered:                                                  "",
		`a = { for item in local.items : item.rank => item.name }["1"]` + numbered:                                                     number,
		`a = transpose({ for item in local.items : item.rank => [item.name] })` + numbered:                                             number,
		`a = formatlist("n%d", local.items[*].rank)` + numbered:                                                                        number,
		`for_each = { for item in local.items : item.name => item }; a = each.value.name` + numbered:                                   "",
		`for_each = { for item in local.items : item.name => item }; a = each.value.rank` + numbered:                                   number,
		`for_each = { for item in local.items : item.name => item... }; a = each.value[0].rank` + numbered:                             number,
		`for_each = toset(local.items[*].rank)` + numbered:                                                                             key,
		`for_each = zipmap(local.items[*].rank, var.names)` + numbered:                                                                 key,
		`for_each = provider::keyed::key_by(local.items, "name")` + numbered:                                                           "",
		`for_each = provider::keyed::key_by(local.items, "{name}-{rank}")` + numbered:                                                  key,
		`for_each = provider::keyed::zip_by({ name = var.names, rank = local.items[*].rank }, "name"); a = each.value.rank` + numbered: number,

		// Data sources and other blocks.
		`a = data.d.e.id | data "d" "e" { b = index(var.names, "web") }`:           "search -> unknown",
		`a = ephemeral.d.e.id | ephemeral "d" "e" { b = index(var.names, "web") }`: "search -> unknown",
		`a = 1 | data "d" "e" { b = index(var.names, "web") }`:                     "",
		`lifecycle {;precondition { condition = index(var.names, "web") < 3 };}`:   "",

		// The variables of templatefile.
		`count = length(var.names); a = templatefile("pick.tftpl", { names = var.zones, index = count.index })`: "count -> pick from names",
		`count = length(var.names); a = templatefile("say.tftpl", { index = count.index })`:                     "count -> number",
		`count = length(var.names); a = templatefile("say.tftpl", { index = 1, unused = count.index })`:         "",
		`a = templatefile("${path.module}/loop.tftpl", { names = var.names })`:                                  number,
	}, "pick.tftpl", "${names[index]}", "say.tftpl", "node ${index}", "loop.tftpl", "%{ for i, n in names }server.${i}=${n}%{ endfor }")
}

func TestEnds(t *testing.T) {
	const counted = "count = length(var.names); a = "
	expectFlows(t, map[string]string{
		counted + `var.names[count.index]`: "(count -> pick from var.names)",
		counted + `element(local.same, count.index) | locals { same = [for n in var.names : upper(n)] }`: "(count -> pick from local.same)",
		counted + `var.zones[count.index]`:                                                              "count -> pick from var.zones",
		counted + `var.names[count.index + 1]`:                                                          "count -> pick from var.names",
		counted + `sort(var.names)[count.index]`:                                                        "count -> pick from sort(var.names)",
		counted + `slice(var.names, 0, count.index)`:                                                    "count -> pick from var.names",
		counted + `var.zones[lookup(var.groups[count.index], "zone", count.index)]`:                     "count -> pick from var.zones, count -> pick from var.groups",
		counted + `index(var.names, var.names[count.index])`:                                            "search -> number, (count -> pick from var.names)",
		counted + `cidrsubnet("10.0.0.0/8", 8, count.index)`:                                            "count -> number",
		counted + `never_heard_of(count.index)`:                                                         "count -> unknown",
		counted + `provider::other::thing(count.index)`:                                                 "count -> unknown",
		counted + `templatefile(var.untyped, { index = count.index })`:                                  "count -> unknown",
		counted + `templatefile("self.tftpl", { index = count.index })`:                                 "count -> unknown",
		`count = 3; a = element(var.zones, count.index)`:                                                "count -> pick from var.zones",
		`count = 3; a = var.tags[count.index]`:                                                          "(count -> number)",
		`count = 3; a = never_heard_of(var.zones, count.index)`:                                         "count -> unknown",
		`count = 3; a = never_heard_of("web-${count.index}")`:                                           "(count -> unknown)",
		`count = 3; a = element(concat(x.y[*].id, [""]), count.index) | resource "x" "y" { count = 2 }`: `(count -> pick from concat(x.y[*].id, [""]))`,
		`for_each = { for i, n in var.names : "${n}-${i}" => n }`:                                       "loop -> key",
		`for_each = { for i, n in var.names : "${n}-${var.zones[i]}" => n }`:                            "loop -> pick from var.zones",
		`for_each = { for i, n in var.names : var.zones[i] => n }; a = each.key`:                        "",
		`for_each = { for i, n in var.names : var.zones[i] => n }; a = each.value`:                      "loop -> pick from var.zones",
		`for_each = provider::keyed::positions(var.groups[*].name, "."); a = var.groups[each.value]`:    "(search -> pick from var.groups)",
		`for_each = var.tags; a = values(var.tags)[index(keys(var.tags), each.key)]`:                    "(search -> pick from values(var.tags))",
	}, "self.tftpl", `${templatefile("self.tftpl", { index = index })}`)
}

func TestModules(t *testing.T) {
	const picker = `
variable "names" {}
variable "index" {}
resource "x" "inner" { a = var.names[var.index] }
output "ranks" { value = { for i, name in var.names : name => i } }
output "index" { value = var.index }
output "plain" { value = 1 }
`
	call := func(source, arguments string) string {
		return fmt.Sprintf(` | module "m" {;source = %q; names = var.names; %s;}`, source, arguments)
	}
	expectFlows(t, map[string]string{
		`a = 1` + call("./picker", "count = length(var.zones); index = count.index"):      "count -> pick from var.names",
		`a = 1` + call("./picker", "count = length(var.names); index = count.index"):      "(count -> pick from var.names)",
		`a = 1` + call("acme/picker/x", "count = length(var.zones); index = count.index"): "count -> pick from var.names",
		`a = module.m.ranks.web` + call("./picker", "index = 0"):                          "loop -> number",
		`a = module.m.ranks.web` + call("acme/picker/x", "index = 0"):                     "loop -> number",
		`a = module.m["k"].ranks` + call("./picker", "for_each = var.tags; index = 0"):    "loop -> number",
		`a = module.m.plain` + call("./picker", "index = 0"):                              "",
		`a = module.m.index` + call("./picker", "index = module.m.plain"):                 "",
		`a = 1 | module "other" {;source = "acme/other/x"; b = index(var.names, "web");}`: "search -> unknown",
		// What one call is given doesn't reach the outputs of another.
		`a = module.m.index` + call("./picker", "index = 0") + `;module "n" {;source = "./picker"; names = var.names; index = index(var.names, "web");}`: "(search -> pick from var.names)",
	}, "picker/main.tf", picker, ".terraform/modules/m/main.tf", picker,
		".terraform/modules/modules.json", `{"Modules": [{"Key": "m", "Source": "acme/picker/x", "Dir": ".terraform/modules/m"}]}`)
}

func TestEveryStepHasItsPlace(t *testing.T) {
	model := analyze(t, `locals {
  ranks = { for i, name in var.names : name => max(i, 1) }
}
module "m" {
  source = "./m"
  ranks  = local.ranks
}`, "m/main.tf", `variable "ranks" { type = map(number) }
resource "x" "rule" {
  for_each = var.ranks
  action { priority = each.value }
}`)
	var got []string
	for _, step := range model.Flows[0].Way.Steps() {
		got = append(got, source.Position(step.Range)+" "+step.Text)
	}
	want := []string{
		"main.tf:2 starts as i in a loop over var.names",
		"main.tf:2 passes through max",
		"main.tf:2 passes through local.ranks",
		"main.tf:6 passes through the input ranks of module.m",
		"m/main.tf:4 passes through each.value",
		"m/main.tf:4 ends in the action.priority of x.rule",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFamilies(t *testing.T) {
	model := analyze(t, `
locals {
  upper = [for name in var.names : upper(name)]
  total = var.on ? length(local.upper) : 0
}
resource "x" "direct" { count = length(var.names) }
resource "x" "spelt_otherwise" { count = local.total }
resource "x" "capped" { count = min(length(var.names), 5) }
resource "x" "by_block" { count = length(x.direct[*].id) }
resource "x" "picker" {; count = 4; a = x.direct[count.index].id; }
module "m" {; source = "./m"; size = length(var.names); }

resource "x" "zone" { count = length(var.zones) }
resource "x" "rotating" {; count = var.n; a = element(x.zone[*].id, count.index); }
resource "x" "beside_rotating" { count = var.n }

resource "x" "three" { count = 3 }
resource "x" "other_three" { count = 3 }
resource "x" "product" { count = length(var.names) * length(var.zones) }
resource "x" "switch" { count = length(var.names) > 0 ? 1 : 0 }
`, "m/main.tf", `variable "size" {};resource "x" "inner" { count = var.size }`)
	causes := map[position.Cause]string{position.Measures: " measures", position.Indexes: " indexes", position.Follows: " follows"}
	var got []string
	for _, family := range model.Families {
		var members []string
		for _, b := range family {
			members = append(members, b.Address+causes[b.Count.Cause])
		}
		got = append(got, strings.Join(members, ", "))
	}
	want := []string{
		"x.direct measures, x.spelt_otherwise measures, x.capped measures, x.by_block measures, x.picker follows, module.m.x.inner measures",
		"x.zone measures",
		"x.rotating follows, x.beside_rotating follows",
		"x.three", "x.other_three", "x.product measures",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCycles(t *testing.T) {
	for config, want := range map[string]string{
		`locals {;a = local.b; b = [local.a];};resource "x" "y" { c = local.a }`:                 "The value of local.a depends on itself",
		`resource "x" "y" { count = length(x.y) }`:                                               "The value of the count of x.y depends on itself",
		`module "m" {;source = "./m"; in = module.m.out;};resource "x" "y" { c = module.m.out }`: "The value of module.m.out depends on itself",
	} {
		cycles := analyze(t, config, "m/main.tf", `variable "in" {};output "out" { value = var.in }`).Cycles
		if len(cycles) != 1 || !strings.Contains(cycles[0].Detail, want) {
			t.Errorf("%s\ngot  %v\nwant %s", config, cycles, want)
		}
	}
}

// Without sharing, each of these would take 2^200 steps.
func TestLocalsThatUseTheOneBeforeTwice(t *testing.T) {
	for _, link := range []string{
		`"${PREVIOUS}${PREVIOUS}"`, `[PREVIOUS, PREVIOUS]`, `concat([PREVIOUS], [PREVIOUS])`, `merge({ a = PREVIOUS }, { b = PREVIOUS })`,
		`var.on ? { a = PREVIOUS, b = [PREVIOUS] } : { a = [PREVIOUS], b = PREVIOUS }`, `try(PREVIOUS.a, PREVIOUS)`, `min(PREVIOUS, PREVIOUS)`,
	} {
		var config strings.Builder
		config.WriteString(`resource "x" "y" { a = local.l200 };locals {;l0 = index(var.names, "web");`)
		for i := range 200 {
			fmt.Fprintf(&config, "l%d = %s;", i+1, strings.ReplaceAll(link, "PREVIOUS", fmt.Sprint("local.l", i)))
		}
		if got := describe(analyze(t, config.String()+"}")); got != "search -> number" {
			t.Errorf("%s gives %q", link, got)
		}
	}
}
