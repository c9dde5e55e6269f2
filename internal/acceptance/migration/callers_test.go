package migration_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

var modules = flag.Uint64("modules", 2, "how many modules TestUnseenCallers publishes")

const mostItems = 4

const publishedInputs = `
variable "create" { type = bool }
variable "names" { type = list(string) }
variable "rules" { type = list(object({ name = string, port = number })) }
variable "sizes" { type = list(string) }
variable "labels" { type = list(string) }
variable "prefixes" { type = list(string) }
variable "zones" { type = list(string) }
variable "total" { type = number }
`

// publishedForms are what a block of a published module takes from its position.
var publishedForms = []string{
	"var.sizes[count.index]",
	`try(var.labels[count.index], "none")`,
	`element(concat(var.prefixes, [""]), count.index)`,
	"element(var.zones, count.index)",
	"var.zones[count.index % length(var.zones)]",
	`length(var.zones) > 0 ? element(var.zones, count.index) : null`,
	`cidrsubnet("10.0.0.0/16", 8, count.index)`,
	`"node-${count.index + 1}"`,
}

// publishedBlocks each go with a block "first" that is counted over var.names. CONDITION stands for a switch.
var publishedBlocks = []string{
	"count = CONDITION length(var.names) ELSE\ntriggers_replace = element(terraform_data.first[*].id, count.index)",
	"count = length(terraform_data.first)\ntriggers_replace = [terraform_data.first[count.index].id, FORM]",
	"count = length(var.rules)\ntriggers_replace = [var.rules[count.index].port, 100 + count.index]",
	"count = CONDITION length(var.rules) ELSE\ntriggers_replace = [var.rules[count.index].port, length(var.names) > 0 ? element(terraform_data.first[*].id, count.index) : null]",
	"count = var.total\ntriggers_replace = [element(var.names, count.index), FORM]",
	"count = max(length(var.names), length(var.prefixes))\ntriggers_replace = [try(var.names[count.index], \"\"), 7 + count.index]",
	"count = CONDITION length(var.names) ELSE\ntriggers_replace = [var.names[count.index], length(var.names) + count.index]",
}

// caller is what one call passes to a published module.
type caller struct {
	create                                       bool
	names, rules, sizes, labels, prefixes, zones []string
	total                                        int
}

// randomCaller returns lists that the module took under count. Those that go with the names are
// as long as they, or longer, or shorter where the module allows that.
func randomCaller(r *rand.Rand) caller {
	distinct := func(n int) []string {
		all := []string{"web", "db", "cache", "mail", "queue", "logs"}
		r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		return all[:n]
	}
	repeating := func(n int) (items []string) {
		for range n {
			items = append(items, []string{"x", "y", "z"}[r.IntN(3)])
		}
		return items
	}
	n := r.IntN(mostItems + 1)
	c := caller{
		create: r.IntN(5) > 0, names: distinct(n), rules: distinct(r.IntN(mostItems + 1)), sizes: repeating(mostItems + r.IntN(2)),
		labels: repeating(r.IntN(mostItems + 2)), prefixes: repeating(r.IntN(mostItems + 1)), zones: repeating(1 + r.IntN(mostItems)),
	}
	if n > 0 {
		c.total = r.IntN(mostItems + 1)
	}
	return c
}

func (c caller) call(name string) string {
	list := func(items []string) string {
		return strings.TrimSuffix(strings.ReplaceAll(fmt.Sprintf("%q", items), " ", ", "), "]") + "]"
	}
	return fmt.Sprintf(`module %q {
  source   = "../module"
  create   = %t
  total    = %d
  names    = %s
  rules    = [for name in %s : { name = name, port = length(name) }]
  sizes    = %s
  labels   = %s
  prefixes = %s
  zones    = %s
}
`, name, c.create, c.total, list(c.names), list(c.rules), list(c.sizes), list(c.labels), list(c.prefixes), list(c.zones))
}

func randomModule(r *rand.Rand) string {
	form := func() string { return publishedForms[r.IntN(len(publishedForms))] }
	blocks := map[string]string{"first": "count = CONDITION length(var.names) ELSE\ntriggers_replace = [var.names[count.index], FORM, FORM]"}
	for _, at := range r.Perm(len(publishedBlocks))[:3] {
		blocks[fmt.Sprint("block_", at)] = publishedBlocks[at]
	}
	condition := strings.NewReplacer("CONDITION ", "", " ELSE", "")
	if r.IntN(2) == 0 {
		condition = strings.NewReplacer("CONDITION", "var.create ?", "ELSE", ": 0")
	}
	text := []string{publishedInputs}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		body := condition.Replace(blocks[name])
		for strings.Contains(body, "FORM") {
			body = strings.Replace(body, "FORM", form(), 1)
		}
		text = append(text, fmt.Sprintf("resource \"terraform_data\" %q {\n%s\n}\n", name, body))
	}
	return strings.Join(append(text, `output "ids" { value = terraform_data.first[*].id }`), "\n")
}

// TestUnseenCallers migrates a module with --slots from an example that has no state, and then
// upgrades callers that the command never saw.
func TestUnseenCallers(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	first := tftest.Seed(t)
	for seed := first; seed < first+*modules; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 0))
			w := tftest.Empty(t)
			w.Write("module/main.tf", randomModule(r))
			defer func() {
				if t.Failed() {
					t.Log(w.Read("module/main.tf"), w.Read("callers/main.tf"))
				}
			}()

			three := []string{"a", "b", "c"}
			tidy := caller{true, three, three, []string{"s", "s", "l"}, three, three, []string{"x", "y"}, len(three)}
			calls := []string{tidy.call("tidy"), `output "ids" { value = [module.tidy, module.c0, module.c1, module.c2, module.c3] }`}
			for i := range 4 {
				calls = append(calls, randomCaller(r).call(fmt.Sprint("c", i)))
			}
			unfit, cause := unfitCaller(r, tidy)
			for folder, text := range map[string]string{"example": tidy.call("example"), "callers": strings.Join(calls, "\n"), "unfit": unfit} {
				w.In(folder).Config(text)
				w.In(folder).Run("get")
			}
			callers := w.In("callers")
			callers.Apply()
			w.In("unfit").Apply()

			flags := []string{"--slots", fmt.Sprint(mostItems), "--parallel", "var.names"}
			// The block that a number counts may be asked what names its instances.
			if strings.Contains(w.Read("module/main.tf"), "block_4") {
				flags = append(flags, "--key", "module.example.terraform_data.block_4=var.names")
			}
			report := w.In("example").Migrate(0, flags...)
			tftest.ExpectPhrases(t, report, "For the module's upgrade notes", "Terraform 1.8 or OpenTofu 1.9", "Edit no list in the same apply")

			w.In("unfit").Config(strings.Replace(unfit, `"known"`, "uuid()", 1))
			w.In("unfit").Fails("plan", cause)
			callers.Plan().ExpectOnlyNewAllocators().Apply()

			rest := caller{true, three[1:], three[1:], tidy.sizes[1:], three[1:], three[1:], tidy.zones, 2}
			callers.Edit(tidy.call("tidy"), rest.call("tidy"))
			plan := callers.Plan()
			for address, action := range plan.Actions {
				if !strings.Contains(address, ".keyed_") && (action != tftest.Delete || !strings.HasSuffix(address, `["0"]`)) {
					t.Errorf("without the first item, %s is planned to %s", address, action)
				}
			}
			if plan.Actions[`module.tidy.terraform_data.first["0"]`] != tftest.Delete {
				t.Errorf("the first item stays: %v", plan.Actions)
			}
		})
	}
}

// unfitCaller returns a call that count took but static moves can't serve, and what its plan must say.
func unfitCaller(r *rand.Rand, c caller) (call, cause string) {
	c.sizes = slices.Repeat([]string{"s"}, mostItems+1)
	switch r.IntN(4) {
	case 0:
		c.names = []string{"a", "b", "c", "d", "e"}
		return c.call("unfit"), "moved blocks for only 4 items of var.names"
	case 1:
		c.names = []string{"a", "b", "a"}
		return c.call("unfit"), `Duplicate key "a"`
	case 2:
		c.names = []string{"a", "known"}
		return c.call("unfit"), "cannot be determined until apply"
	}
	c.names = []string{"a", "secret"}
	return strings.Replace(c.call("unfit"), `"secret"`, `sensitive("secret")`, 1), "var.names holds sensitive values"
}

// A new resource in a module puts off the data sources that wait for it, whatever the resource is.
func TestACallerThatWaitsForTheModule(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.Write("module/main.tf", users)
	example, caller := w.In("example"), w.In("caller")
	example.Config(`module "team" { source = "../module" }`)
	example.Run("get")
	caller.Write("providers.tf", workdir.RequiredProviders)
	caller.Config(`module "team" { source = "../module" }

data "keyed_map" "later" {
  items      = ["a"]
  key        = "."
  depends_on = [module.team]
}

resource "terraform_data" "server" { triggers_replace = data.keyed_map.later.result }`)
	caller.Run("get")
	caller.Apply()

	tftest.ExpectPhrases(t, example.Migrate(0, "--slots", "3"), "first apply with -target on the module")
	caller.Plan().Expect(tftest.Actions{"module.team.keyed_slots.name": tftest.Create, "terraform_data.server": tftest.Replace})
	caller.Step(tftest.Actions{"module.team.keyed_slots.name": tftest.Create}, "-target=module.team")
}
