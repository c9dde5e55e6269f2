package migration_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

var seeds = flag.Uint64("seeds", perWorkspace, "how many random configurations to migrate")

// perWorkspace configurations share a workspace, because starting the CLI is most of
// the cost. The first is the root module, and the others are its children.
const perWorkspace = 5

// TestRandomConfigurations migrates random combinations of the forms, and then drops,
// inserts and reorders items. Only the dropped or inserted item's resources may change.
func TestRandomConfigurations(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	firstSeed := tftest.Seed(t)
	for first := firstSeed; first < firstSeed+*seeds; first += perWorkspace {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			t.Parallel()
			w := tftest.Empty(t)
			all := []*generator{generate(first, "")}
			for seed := first + 1; seed < first+perWorkspace; seed++ {
				all = append(all, generate(seed, fmt.Sprint("seed_", seed)))
			}
			var flags []string
			for _, g := range all {
				if strings.Contains(g.source.String(), "var.labels") {
					flags = []string{"--parallel", "var.labels"}
				}
				g.writeSource(w)
				g.writeLists(t, w)
			}
			w.Run("get")
			w.Apply()
			w.Migrate(0, flags...)
			w.Plan().ExpectOnlyNewAllocators().Apply()

			// The moved blocks stay in place throughout, as they would for users.
			edit := func(change func(*generator) tftest.Actions) *tftest.Plan {
				want := tftest.Actions{}
				for _, g := range all {
					want = want.And(change(g))
					g.writeLists(t, w)
				}
				plan := w.Plan()
				for address, action := range plan.Actions {
					if strings.Contains(address, "keyed_") && action == tftest.Update {
						want[address] = action
					}
				}
				return plan.Expect(want)
			}
			edit((*generator).drop).Apply()
			edit((*generator).insert).Apply()
			edit((*generator).reorder)
		})
	}
}

// generator writes blocks that all go with one list of items.
type generator struct {
	*rand.Rand
	source strings.Builder
	// module is the name of the module that has the blocks: "" for the root.
	module  string
	items   []string
	objects bool
	// live lists the blocks that have instances.
	live []string
}

func generate(seed uint64, module string) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), module: module}
	g.items, g.objects = []string{"zulu", "alpha", `say "${hi}"`, "mike", "bravo"}[:3+g.IntN(3)], g.IntN(2) == 0
	g.source.WriteString(`variable "on" { default = true }
variable "zones" { default = ["a", "b"] }
variable "devices" { default = ["f", "g", "h", "i", "j", "k", "l"] }
variable "racks" { default = [{ name = "r1", row = 1 }, { name = "r2", row = 2 }] }
variable "none" { default = [] }
locals { how_many = length(var.items) }
resource "terraform_data" "zone" {
  count            = length(var.zones)
  triggers_replace = var.zones[count.index]
}
`)
	for i := range 2 + g.IntN(4) {
		g.block(fmt.Sprint("terraform_data.b", i))
	}
	return g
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
		values = append(values, fmt.Sprintf(g.pick("%s[count.index].id", "%s.*.id[count.index]", "element(%s[*].id, count.index)", "element(%s, count.index).id"), other))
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
			`"node-${count.index + 1}"`, `cidrsubnet("10.0.0.0/16", 8, count.index)`, "count.index + length(var.items)", "count.index == 0",
		))
	}
	form := g.pick("%s", "%s", "%s", "var.on ? %s : 0", "!var.on ? 0 : %s", "!var.on ? %s : 0")
	if form != "!var.on ? %s : 0" {
		g.live = append(g.live, address)
	}
	fmt.Fprintf(&g.source, "resource \"terraform_data\" %q {\n  count = %s\n  triggers_replace = [\n    %s\n  ]\n}\n",
		strings.TrimPrefix(address, "terraform_data."), fmt.Sprintf(form, count), strings.Join(values, ",\n    "))
	fmt.Fprintf(&g.source, "output %q { value = %s }\n", strings.TrimPrefix(address, "terraform_data."),
		fmt.Sprintf(g.pick("%s[*].id", "%s.*.id", "length(%s)", "try(%s[0].id, null)", "[for each in %s : each.id]"), address))
}

func (g *generator) writeSource(w *tftest.Workspace) {
	w.Write(path.Join(g.module, "main.tf"), g.source.String())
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
	for name, value := range map[string]any{"items": items, "sizes": sizes, "labels": labels, "total": len(items)} {
		encoded, err := json.Marshal(value)
		tftest.Check(t, err)
		fmt.Fprintf(&variables, "variable %q { default = %s }\n", name, escape(string(encoded)))
	}
	w.Write(path.Join(g.module, "variables.tf"), variables.String())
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

func (g *generator) reorder() tftest.Actions {
	g.Shuffle(len(g.items), func(i, j int) { g.items[i], g.items[j] = g.items[j], g.items[i] })
	return nil
}

// actions returns one action for an item's instance of each live block.
func (g *generator) actions(action tftest.Action, item string) tftest.Actions {
	actions := tftest.Actions{}
	for _, block := range g.live {
		if g.module != "" {
			block = "module." + g.module + "." + block
		}
		actions = actions.And(tftest.Each(action, block, escape(item)))
	}
	return actions
}
