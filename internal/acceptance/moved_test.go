package acceptance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// repeated fills in a configuration for count or for for_each. In it, EACH
// repeats over var.items, ITEM is the item, and KEY indexes another resource.
func repeated(config string, keyed bool) string {
	if keyed {
		return strings.NewReplacer("EACH", "for_each = { for item in var.items : item.name => item }", "ITEM", "each.value", "KEY", "each.key").Replace(config)
	}
	return strings.NewReplacer("EACH", "count = length(var.items)", "ITEM", "var.items[count.index]", "KEY", "count.index").Replace(config)
}

// zones has objects that nothing tells apart but what they refer to (route), or
// what refers to them (address and table).
const zones = `
variable "items" {}
resource "terraform_data" "vpc" {}
resource "terraform_data" "subnet" {
  EACH
  triggers_replace = [terraform_data.vpc.id, ITEM.cidr]
}
resource "terraform_data" "address" {
  EACH
}
resource "terraform_data" "nat" {
  EACH
  triggers_replace = [terraform_data.subnet[KEY].id, terraform_data.address[KEY].id]
}
resource "terraform_data" "table" {
  EACH
  triggers_replace = terraform_data.vpc.id
}
resource "terraform_data" "route" {
  EACH
  triggers_replace = [terraform_data.table[KEY].id, terraform_data.nat[KEY].id]
}`

var zoneResources = []string{"subnet", "address", "nat", "table", "route"}

// items makes a list in which each name has a range of its own.
func items(names ...string) string {
	var b strings.Builder
	for _, name := range names {
		b.WriteString(`{ name = "` + name + `", cidr = "net` + strings.ToUpper(name[len(name)-1:]) + `" }, `)
	}
	return "[" + b.String() + "]"
}

func inEveryZoneResource(action tftest.Action, key string) actions {
	all := actions{}
	for _, name := range zoneResources {
		all["terraform_data."+name+key] = action
	}
	return all
}

func TestMovedFollowsDependants(t *testing.T) {
	t.Parallel()
	applied := tftest.New(t, repeated(zones, false))
	applied.Set("items", items("a", "b", "c"))
	applied.Apply()
	applied.Config(repeated(zones, true))

	t.Run("count to for_each, then new keys", func(t *testing.T) {
		t.Parallel()
		w := applied.Fork(t)
		plan := w.Plan()
		if len(plan.Actions) != 30 {
			t.Fatalf("without moved blocks: %v", plan.Actions)
		}
		tftest.ExpectPhrases(t, plan.Command(2, "check").Stdout, `rekey: terraform_data.route[2] is destroyed, and created again as terraform_data.route["c"]`)
		plan.AddMovedBlocks(0)
		w.Plan().ExpectFindings().Expect(nil).Settle()

		w.Write("moved.tf", "")
		w.Set("items", items(`it's \"$${x} $(touch pwned) a`, "`touch pwned` | %%{ b", `line\nbreak\\c`))
		w.Plan().AddMovedBlocks(0)
		w.Step(nil)
	})
	t.Run("with a removal and an addition", func(t *testing.T) {
		t.Parallel()
		w := applied.Fork(t)
		w.Set("items", items("d", "c", "a"))
		tftest.ExpectPhrases(t, w.Plan().AddMovedBlocks(0).Stderr, "10 moved blocks", "Still to be destroyed", "terraform_data.address[1]")
		w.Plan().ExpectFindings().Expect(inEveryZoneResource(destroy, "[1]").And(inEveryZoneResource(create, `["d"]`))).Settle()
	})
}

func TestMovedMatchesOnCombinationsAndKeys(t *testing.T) {
	t.Parallel()
	const config = `
variable "items" {}
resource "terraform_data" "grant" {
  EACH
  triggers_replace = { user = ITEM.user, role = ITEM.role }
  input            = ITEM.days
}`
	w := tftest.New(t, repeated(config, false))
	w.Set("items", `[
  { name = "1", user = "ci", role = "read", days = 1 }, { name = "2", user = "ci", role = "write", days = 1 },
  { name = "3", user = "cron", role = "read", days = 1 }, { name = "4", user = "cron", role = "write", days = 1 }]`)
	w.Apply()
	w.Config(repeated(config, true))
	w.Plan().AddMovedBlocks(0)
	w.Step(nil)

	// The new keys spell out the identity, so another attribute may change too.
	w.Write("moved.tf", "")
	w.Set("items", `[
  { name = "ci/read", user = "ci", role = "read", days = 7 }, { name = "ci/write", user = "ci", role = "write", days = 1 },
  { name = "web/read", user = "web", role = "read", days = 1 }]`)
	w.Plan().AddMovedBlocks(0)
	const grant = "terraform_data.grant"
	w.Step(each(update, grant, "ci/read").And(each(create, grant, "web/read"), each(destroy, grant, "3", "4")))
}

func TestMovedTrustsAttributesOverAPeersKey(t *testing.T) {
	t.Parallel()
	const config = `
variable "items" {}
resource "terraform_data" "vpc" {
  EACH
  input = ITEM.name
}
resource "terraform_data" "route" {
  EACH
  triggers_replace = { table = ITEM.table, peer = terraform_data.vpc[PEER].id }
}`
	w := tftest.New(t, strings.Replace(repeated(config, false), "PEER", "1 - count.index", 1))
	w.Set("items", `[{ name = "a", table = "t1", peer = "b" }, { name = "b", table = "t2", peer = "a" }]`)
	w.Apply()
	w.Config(strings.Replace(repeated(config, true), "PEER", "each.value.peer", 1))
	w.Plan().AddMovedBlocks(0)
	w.Step(nil)
}

func TestMovedReportsIdenticalInstances(t *testing.T) {
	t.Parallel()
	const config = `
variable "items" {}
resource "terraform_data" "disk" {
  EACH
  input = ITEM.cidr
}`
	w := tftest.New(t, repeated(config, false))
	w.Set("items", items("a1", "b1", "c2"))
	w.Apply()
	w.Config(repeated(config, true))
	plan := w.Plan().ExpectFindings("rekey terraform_data.disk[0]", "rekey terraform_data.disk[1]", "rekey terraform_data.disk[2]")
	result := plan.AddMovedBlocks(2)
	tftest.ExpectPhrases(t, result.Stderr, "ambiguous", `terraform_data.disk[0] terraform_data.disk[1] Each may be one of: terraform_data.disk["a1"] terraform_data.disk["b1"]`)
	w.Plan().Expect(each(create, "terraform_data.disk", "a1", "b1").And(actions{"terraform_data.disk[0]": destroy, "terraform_data.disk[1]": destroy}))
}

func TestMovedInModules(t *testing.T) {
	t.Parallel()
	const root = `
variable "items" {}
module "site" {
  source = "./site"
  EACH
  site = ITEM.cidr
}`
	const site = `
variable "site" {}
variable "items" { default = [{ name = "x" }, { name = "y" }] }
resource "terraform_data" "twin" { count = 2 }
resource "terraform_data" "gateway" { triggers_replace = var.site }
module "host" {
  source = "./host"
  EACH
  name = ITEM.name
}`
	applied := tftest.New(t, repeated(root, false))
	applied.Write("site/main.tf", repeated(site, false))
	applied.Write("site/host/main.tf", `
variable "name" {}
resource "terraform_data" "machine" { triggers_replace = var.name }
resource "terraform_data" "key" {}`)
	applied.Set("items", items("a", "b"))
	applied.Run("get")
	applied.Apply()

	for name, c := range map[string]struct {
		outer, inner bool
		want         string
	}{
		"outer": {true, false, tftest.Moved(`module.site[1]`, `module.site["b"]`)},
		"inner": {false, true, tftest.Moved(`module.site[1].module.host[0]`, `module.site[1].module.host["x"]`)},
		"both":  {true, true, tftest.Moved(`module.site[1].module.host[0]`, `module.site["b"].module.host["x"]`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			w.Config(repeated(root, c.outer))
			w.Write("site/main.tf", repeated(site, c.inner))
			if blocks := w.Plan().AddMovedBlocks(0).Stdout; !strings.Contains(blocks, c.want) {
				t.Errorf("want\n%s\nin\n%s", c.want, blocks)
			}
			w.Step(nil)
		})
	}
}
