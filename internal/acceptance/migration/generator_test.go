package migration_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// generator writes blocks that all go with one list of items.
type generator struct {
	*rand.Rand
	source strings.Builder
	// module is the name of the module that has the blocks: "" for the root.
	module  string
	items   []string
	objects bool
	// zones is the list of a rotation.
	zones []string
	// live lists the blocks that have an instance for each item, and products those that
	// have one for each item and role, with the format of their keys.
	live     []string
	products map[string]string
}

func generate(seed uint64, module string, withHazards bool) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), module: module, zones: []string{"a", "b"}, products: map[string]string{}}
	g.items, g.objects = []string{"zulu", "alpha", `say "${hi}"`, "mike", "bravo"}[:3+g.IntN(3)], g.IntN(2) == 0
	g.source.WriteString(`variable "on" { default = true }
variable "devices" { default = ["f", "g", "h", "i", "j", "k", "l"] }
variable "racks" { default = [{ name = "r1", row = 1 }, { name = "r2", row = 2 }] }
variable "tiers" { default = ["gold", "gold"] }
variable "roles" { default = ["read", "write"] }
variable "none" { default = [] }
locals {
  how_many = length(var.items)
  names    = [for item in var.items : try(item.name, item)]
}
resource "terraform_data" "zone" {
  count            = length(var.zones)
  triggers_replace = var.zones[count.index]
}
`)
	for i := range 2 + g.IntN(5) {
		switch name, kind := fmt.Sprint("b", i), g.IntN(8); {
		case kind == 0:
			g.product(name)
		case kind == 1:
			g.numbered(name)
		case kind < 4 && withHazards:
			g.hazard(name)
		default:
			g.block("terraform_data." + name)
		}
	}
	// A fixed pick from a list is taken to be meant, unless some block has an instance for each item.
	if len(g.live)+len(g.products) == 0 {
		g.block("terraform_data.last")
	}
	return g
}

func (g *generator) resource(name, repetition string, values ...string) {
	// An object that is updated in place keeps its id, which hides a shift from those that read it.
	argument := g.pick("triggers_replace", "triggers_replace", "input")
	fmt.Fprintf(&g.source, "resource \"terraform_data\" %q {\n  %s\n  %s = [\n    %s\n  ]\n}\n", name, repetition, argument, strings.Join(values, ",\n    "))
}

func (g *generator) product(name string) {
	item, role, keys := "floor(count.index / length(var.roles))", "count.index % length(var.roles)", "%[1]s/%[2]s"
	// The blocks of one product must agree on which factor changes faster.
	if len(g.items)%2 == 0 {
		item, role, keys = "count.index % length(var.items)", "floor(count.index / length(var.items))", "%[2]s/%[1]s"
	}
	values := []string{"var.items[" + item + "]", fmt.Sprintf(g.pick("var.roles[%s]", "element(var.roles, %s)"), role), g.pick("0", "count.index", "1 + "+item, role, "var.sizes["+item+"]")}
	if len(g.live) > 0 {
		values = append(values, g.pick(g.live...)+"["+item+"].id")
	}
	g.resource(name, "count = "+g.pick("length(var.items) * length(var.roles)", "var.on ? length(var.roles) * local.how_many : 0"), values...)
	g.products["terraform_data."+name] = keys
}

func (g *generator) numbered(name string) {
	g.resource(name, "count = "+g.pick("7", "var.on ? 8 : 0"), `"vm-${count.index}"`, g.pick(
		"element(var.zones, count.index)", "element(terraform_data.zone[*].id, count.index)", "element(var.racks, count.index).row", "element(var.tiers, count.index)"))
}

// hazard writes a form in which a position would survive a careless rewrite.
func (g *generator) hazard(name string) {
	const counted, own = "count = length(var.items)", "local.names[count.index]"
	other := "terraform_data.zone"
	if len(g.live) > 0 {
		other = g.pick(g.live...)
	}
	switch g.IntN(6) {
	case 0:
		fmt.Fprintf(&g.source, "module %q {\n  source = \"./pick\"\n  %s\n  names = local.names\n  index = count.index\n}\n", name, counted)
	case 1:
		g.resource(name, "for_each = { for i, name in local.names : name => 10 + i }", "each.value")
	case 2:
		g.resource(name, "", g.pick("terraform_data.zone[1].id", "resource.terraform_data.zone[1].id",
			"sort(local.names)[1]", `{ for name in local.names : "all" => name... }["all"][1]`, "jsondecode(jsonencode(local.names))[1]"))
	case 3:
		g.resource(name, "for_each = { for i, name in local.names : i => name }", "each.value")
	default:
		g.resource(name, counted, own, g.pick(
			`templatefile("${path.module}/pick.tftpl", { names = local.names, index = count.index })`,
			"element("+other+"[*].id, lookup({}, "+own+", count.index))", "element("+other+"[*].id, count.index + 1)", "element(compact("+other+"[*].id), count.index)",
			"index(local.names, "+own+")", "sort(var.labels)[count.index]", "count.index == length(var.items) - 1",
			"[element(var.zones, count.index), element(local.names, count.index + 1)]", `[for each in [1] : "${each}${`+own+`}"]`,
		))
		g.live = append(g.live, "terraform_data."+name)
	}
}

func (g *generator) pick(forms ...string) string { return forms[g.IntN(len(forms))] }

func (g *generator) block(address string) {
	item := g.pick("var.items[count.index]", "var.items[count.index]", "element(var.items, count.index)", `"${var.items[count.index]}"`)
	counts := []string{"length(var.items)", `"${length(var.items)}"`, "local.how_many", "var.total", "var.total",
		"(!var.on ? 1 : length(var.items))", "max(length(var.none), length(var.items))"}
	var values []string
	if len(g.live) > 0 {
		other := g.pick(g.live...)
		counts = append(counts, "length("+other+")", "length("+other+".*.id)")
		values = append(values, fmt.Sprintf(g.pick("%s[count.index].id", "resource.%s[count.index].id", "%s.*.id[count.index]", "element(%s[*].id, count.index)", "element(%s, count.index).id"), other))
	}
	// Only a plain index shows that a number counts this very list.
	count := g.pick(counts...)
	if count == "var.total" {
		item = "var.items[count.index]"
	}
	if g.objects {
		item = fmt.Sprintf(g.pick("%s.name", `%s["name"]`, `lookup(%s, "name", "")`), "("+item+")")
	}
	if count == "var.total" || g.IntN(3) > 0 {
		values = append(values, item)
	}
	for range g.IntN(5) {
		values = append(values, g.pick(
			"var.sizes[count.index]", "element(var.labels, count.index)", "var.on ? var.sizes[count.index] : 0", `try(var.none[count.index], "")`,
			"element(var.zones, count.index)", "var.zones[count.index % length(var.zones)]", "var.devices[count.index]", "var.devices[count.index % 2]",
			`element(concat(var.labels, [""]), count.index)`, "element(var.racks, count.index).row", "element(terraform_data.zone[*].id, count.index)",
			"element(var.tiers, count.index)", "upper(local.names[count.index])",
			`"node-${count.index + 1}"`, `cidrsubnet("10.0.0.0/16", 8, count.index)`, "count.index + length(var.items)", "count.index == 1",
		))
	}
	form := g.pick("%s", "%s", "%s", "var.on ? %s : 0", "!var.on ? 0 : %s", "!var.on ? %s : 0")
	if form != "!var.on ? %s : 0" {
		g.live = append(g.live, address)
	}
	g.resource(strings.TrimPrefix(address, "terraform_data."), "count = "+fmt.Sprintf(form, count), values...)
	fmt.Fprintf(&g.source, "output %q { value = %s }\n", strings.TrimPrefix(address, "terraform_data."),
		fmt.Sprintf(g.pick("%s[*].id", "%s.*.id", "length(%s)", "try(%s[0].id, null)", "[for each in %s : each.id]"), address))
}

func (g *generator) writeSource(w *tftest.Workspace) {
	w.Write(path.Join(g.module, "main.tf"), g.source.String())
	w.Write(path.Join(g.module, "pick.tftpl"), "${names[index]}")
	w.Write(path.Join(g.module, "pick/main.tf"), `variable "names" {}
variable "index" {}
resource "terraform_data" "picked" { triggers_replace = var.names[var.index] }
`)
	if g.module != "" {
		w.Write(g.module+".tf", fmt.Sprintf("module %[1]q { source = \"./%[1]s\" }\noutput %[1]q { value = module.%[1]s }\n", g.module))
	}
}

// writeLists writes the items, and the lists and the number that go with them.
func (g *generator) writeLists(t *testing.T, w *tftest.Workspace) {
	t.Helper()
	var items, sizes, labels []any
	for _, name := range g.items {
		var item any = name
		if g.objects {
			item = map[string]any{"name": name, name[:1]: len(name)}
		}
		items, sizes, labels = append(items, item), append(sizes, 10*len(name)), append(labels, name[:1])
	}
	var variables strings.Builder
	for name, value := range map[string]any{"items": items, "sizes": sizes, "labels": labels, "total": len(items), "zones": g.zones} {
		encoded, err := json.Marshal(value)
		tftest.Check(t, err)
		fmt.Fprintf(&variables, "variable %q { default = %s }\n", name, escape(string(encoded)))
	}
	w.Write(path.Join(g.module, "lists.tf"), variables.String())
}

func escape(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// drop removes any item but the last, whose removal shifts nothing even with count.
func (g *generator) drop() tftest.Actions {
	at := g.IntN(len(g.items) - 1)
	actions := g.actions(tftest.Delete, g.items[at])
	g.items = slices.Delete(g.items, at, at+1)
	return actions
}

func (g *generator) insert() tftest.Actions {
	g.items = slices.Insert(g.items, g.IntN(len(g.items)), "new")
	return g.actions(tftest.Create, "new")
}

// reorder also puts a new zone in front of the rotation's list.
func (g *generator) reorder() tftest.Actions {
	g.Shuffle(len(g.items), func(i, j int) { g.items[i], g.items[j] = g.items[j], g.items[i] })
	g.zones = []string{"c", "b", "a"}
	return tftest.Each(tftest.Create, g.address("terraform_data.zone"), "c")
}

func (g *generator) address(block string) string {
	if g.module == "" {
		return block
	}
	return "module." + g.module + "." + block
}

// actions returns one action for each instance that belongs to an item.
func (g *generator) actions(action tftest.Action, item string) tftest.Actions {
	actions := tftest.Actions{}
	for _, block := range g.live {
		actions = actions.And(tftest.Each(action, g.address(block), escape(item)))
	}
	for block, keys := range g.products {
		actions = actions.And(tftest.Each(action, g.address(block), fmt.Sprintf(keys, escape(item), "read"), fmt.Sprintf(keys, escape(item), "write")))
	}
	return actions
}
