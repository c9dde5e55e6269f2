package advice_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// stored is an object in state. Its identity tells it from any other.
type stored struct {
	address, block, identity string
	key                      json.RawMessage
}

func storedIn(t *testing.T, w *tftest.Workspace) (objects []stored) {
	t.Helper()
	var state struct {
		Resources []struct {
			Module, Type, Name string
			Instances          []struct {
				Key        json.RawMessage `json:"index_key"`
				Attributes struct{ ID, Endpoint string }
			}
		}
	}
	tftest.Check(t, json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state))
	for _, r := range state.Resources {
		for _, x := range r.Instances {
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			if x.Key != nil {
				address += "[" + string(x.Key) + "]"
			}
			objects = append(objects, stored{address, r.Name, x.Attributes.ID + x.Attributes.Endpoint, x.Key})
		}
	}
	return objects
}

// owners returns the objects of some blocks, as "block item" → identity. The blocks have an
// instance for each of the items, which are separated by spaces.
func owners(t *testing.T, w *tftest.Workspace, items string, blocks ...string) map[string]string {
	t.Helper()
	objects := map[string]string{}
	for _, x := range storedIn(t, w) {
		if slices.Contains(blocks, x.block) {
			index, err := strconv.Atoi(string(x.key))
			tftest.Check(t, err)
			objects[x.block+" "+strings.Fields(items)[index]] = x.identity
		}
	}
	return objects
}

// changedOwners applies the plan, and lists the surviving items that then have another object than before.
func changedOwners(t *testing.T, w *tftest.Workspace, before map[string]string, items string, blocks ...string) (changed []string) {
	t.Helper()
	w.Plan().Settle()
	after := owners(t, w, items, blocks...)
	if len(after) != len(blocks)*len(strings.Fields(items)) {
		t.Fatalf("the state has %v", after)
	}
	for owner, object := range after {
		if old, survives := before[owner]; survives && old != object {
			changed = append(changed, owner)
		}
	}
	return changed
}

func listOf(items string) string {
	return `["` + strings.Join(strings.Fields(items), `", "`) + `"]`
}

func inModule(call string) string {
	return fmt.Sprintf("variable \"list\" {}\nmodule %q {\nsource = \"./m\"\nlist = var.list\n}", call)
}

const tenantRoles = `
resource "standin_user" "role" {
  count    = length(var.list)
  name     = var.list[count.index]
  password = PASSWORD
}
resource "standin_secret" "password" {
  count = COUNT
}
`

func roles(password, count string) string {
	return strings.NewReplacer("PASSWORD", password, "COUNT", count).Replace(tenantRoles)
}

const hashed = "md5(standin_secret.password[count.index].endpoint)"

// TestEveryObjectKeepsItsOwner makes each edit three times: with no remedy, with realign's
// script, and with a new name for the module call and its moved blocks.
func TestEveryObjectKeepsItsOwner(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config, after string
		blocks        []string
	}{
		"a role holds the hash of its password": {roles(hashed, "length(var.list)"), "acme cygnus dune", []string{"role", "password"}},
		"the count of the passwords is spelt differently": {
			"locals { names = [for name in var.list : upper(name)] }" + roles("base64encode(element(standin_secret.password[*].endpoint, count.index))", "true ? length(local.names) : 0"),
			"dune acme birch cygnus", []string{"role", "password"},
		},
		"a database's name holds its index": {
			roles("null", "0") + `resource "standin_object" "database" {
  count = length(var.list)
  name  = "t${count.index}_${var.list[count.index]}"
}`, "acme cygnus dune", []string{"role", "database"},
		},
		"names have a random suffix": {`
resource "standin_object" "suffix" { count = length(var.list) }
resource "standin_object" "bucket" {
  count = length(var.list)
  name  = "${var.list[count.index]}-${substr(standin_object.suffix[count.index].id, 4, 6)}"
}`, "birch cygnus dune", []string{"suffix", "bucket"}},
		"one map holds an item's values and a hash": {`
locals { pairs = setproduct(["dev"], var.list) }
resource "standin_secret" "password" { count = length(local.pairs) }
resource "terraform_data" "login" {
  count = length(local.pairs)
  input = { stage = local.pairs[count.index][0], app = local.pairs[count.index][1], hash = nonsensitive(sha256(standin_secret.password[count.index].endpoint)) }
}`, "acme cygnus dune", []string{"password", "login"}},
		"objects are known by their path": {`
resource "standin_file" "mount" {
  count = length(var.list)
  path  = "kv/${var.list[count.index]}"
}`, "acme cygnus dune elm", []string{"mount"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const items = "acme birch cygnus dune"
			applied := newWorkspace(t, inModule("tenants"))
			applied.Write("m/main.tf", "variable \"list\" {}\n"+c.config)
			applied.Run("get")
			applied.Set("list", listOf(items))
			applied.Apply()
			before := owners(t, applied, items, c.blocks...)
			applied.Set("list", listOf(c.after))

			stock, script, blocks := applied.Fork(t), applied.Fork(t), applied.Fork(t)
			tftest.ExpectPhrases(t, stock.Plan().Command(2, "check").Stdout, "shift: module.tenants.", "In m/main.tf:")
			if len(changedOwners(t, stock, before, c.after, c.blocks...)) == 0 {
				t.Error("the edit does no harm without a remedy")
			}

			script.Shell(script.Command(0, "realign").Stdout)
			blocks.Config(inModule("tenants_2"))
			blocks.Run("get")
			blocks.Write("moved.tf", blocks.Command(0, "moved").Stdout)
			for remedy, w := range map[string]*tftest.Workspace{"script": script, "blocks": blocks} {
				if changed := changedOwners(t, w, before, c.after, c.blocks...); len(changed) > 0 {
					t.Errorf("after the %s, these have another object: %q", remedy, changed)
				}
			}
		})
	}
}

func TestAFamilyMovesWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	t.Run("a plan alone can't show that a hash stays the same", func(t *testing.T) {
		t.Parallel()
		w := edited(t, roles(hashed, "length(var.list)"), listOf("a b c"), listOf("a c"))
		expectNoRemedy(t, w.Plan().Command(2, "realign"), "sensitive attributes might change", "standin_user.role: password", "with no PLAN")
	})
	t.Run("the passwords' own list was not edited", func(t *testing.T) {
		t.Parallel()
		w := edited(t, roles(`["one", "two", "three"][count.index]`, "0"), listOf("a b c"), listOf("a c"))
		tftest.ExpectPhrases(t, w.Command(2, "realign").Stderr, "one item may get another's secret", "standin_user.role[1] is updated in place: password")
	})
	t.Run("a plan doesn't show which entry of a map holds a hash", func(t *testing.T) {
		t.Parallel()
		w := edited(t, "locals { apps = var.list }\n"+countedBlock("key", "length(local.apps)", "")+
			countedBlock("login", "length(local.apps)", "input = { app = local.apps[count.index], hash = md5(terraform_data.key[count.index].id) }"), listOf("a b c"), listOf("c b a"))
		expectNoRemedy(t, w.Plan().Command(2, "realign"), "--indexes 'terraform_data.login=2,1,0'")
	})
	t.Run("only a part of the family is renamed", func(t *testing.T) {
		t.Parallel()
		w := edited(t, roles(hashed, "length(var.list)"), listOf("a b c"), listOf("a c"))
		w.Edit(`"role"`, `"login"`)
		expectNoRemedy(t, w.Command(2, "moved"), "have to move together", "shift at their own addresses", "standin_secret.password")
	})
}

func TestIndexesStateAnEdit(t *testing.T) {
	t.Parallel()
	applied := edited(t, `
resource "standin_object" "id" { count = var.list }
resource "standin_object" "node" {
  count  = var.list
  parent = md5(standin_object.id[count.index].id)
}`, "3", "2")
	before := owners(t, applied, "first second third", "id", "node")
	for flag, want := range map[string]string{
		"standin_object.id=0,0":    "has the index 0 twice",
		"standin_object.id=0,3":    "has the index 3, at which the state has no object",
		"standin_object.id=0,1,2":  "wrong number of entries: 3, for a count that is now 2",
		"standin_object.ids=0,2":   "names standin_object.ids, which is no resource or module call with a count, both before and after the edit. The plan has: standin_object.id and standin_object.node",
		"standin_object.id[0]=0,2": "which is no resource or module call with a count",
	} {
		expectNoRemedy(t, applied.Command(1, "realign", "--indexes", flag), want)
	}

	script, blocks := applied.Fork(t), applied.Fork(t)
	script.Shell(script.Command(0, "realign", "--indexes", "standin_object.id=0,2").Stdout)
	script.Plan().Expect(actions{"standin_object.id[3]": destroy, "standin_object.node[3]": destroy})
	if changed := changedOwners(t, script, before, "first third", "id", "node"); len(changed) > 0 {
		t.Errorf("these have another object: %q", changed)
	}
	if changed := changedOwners(t, blocks, before, "first third", "id", "node"); len(changed) != 2 {
		t.Errorf("with no remedy, these have another object: %q", changed)
	}
}

func TestARefusalPrintsTheFlagThatSettlesIt(t *testing.T) {
	t.Parallel()
	w := edited(t, `resource "standin_secret" "password" { count = length(var.list) }
output "passwords" {
  value     = zipmap(var.list, standin_secret.password[*].endpoint)
  sensitive = true
}`, listOf("a b c"), listOf("a c"))
	var before, after map[string]string
	tftest.Check(t, json.Unmarshal([]byte(w.Output("passwords")), &before))
	expectNoRemedy(t, w.Command(2, "realign"), "--indexes 'standin_secret.password=0,2'")
	w.Shell(w.Command(0, "realign", "--indexes", "standin_secret.password=0,2").Stdout)
	w.Step(actions{"standin_secret.password[3]": destroy})
	tftest.Check(t, json.Unmarshal([]byte(w.Output("passwords")), &after))
	if delete(before, "b"); !cmp.Equal(before, after) {
		t.Error("a password changed its owner")
	}
}

func TestIndexesDontOutweighNames(t *testing.T) {
	t.Parallel()
	w := edited(t, volumes, listOf("a b c"), listOf("a c"))
	for _, entries := range []string{"0,1", "2,1"} {
		expectNoRemedy(t, w.Command(2, "realign", "--indexes", "standin_object.volume="+entries), "one item would get another's object", "volume=0,2")
	}
}

func TestACountWithinACountedModule(t *testing.T) {
	t.Parallel()
	const config = `
variable "list" {}
module "site" {
  source = "./m"
  count  = length(var.list)
  name   = var.list[count.index][0]
  list   = slice(var.list[count.index], 1, length(var.list[count.index]))
}`
	applied := newWorkspace(t, config)
	applied.Write("m/main.tf", "variable \"name\" {}\nvariable \"list\" {}\nresource \"standin_object\" \"site\" { name = var.name }"+volumes)
	applied.Run("get")
	applied.Set("list", `[["east", "e1", "e2"], ["west", "logs", "cache", "data"]]`)
	applied.Apply()
	applied.Set("list", `[["west", "logs", "data"]]`)
	gone := func(site, west, cache string) actions {
		all := actions{site + ".standin_object.site": destroy}
		for _, block := range []string{".standin_object.volume", ".standin_object.attachment"} {
			all = all.And(actions{site + block + "[0]": destroy, site + block + "[1]": destroy, west + block + cache: destroy})
		}
		return all
	}

	script, blocks := applied.Fork(t), applied.Fork(t)
	first := script.Command(2, "realign")
	tftest.ExpectPhrases(t, first.Stderr, "Run this command again after the script")
	script.Shell(first.Stdout)
	script.Shell(script.Command(0, "realign").Stdout)
	script.Step(gone("module.site[2]", "module.site[0]", "[3]"))

	blocks.Edit(`module "site"`, `module "site_2"`)
	blocks.Run("get")
	blocks.Write("moved.tf", blocks.Command(0, "moved").Stdout)
	blocks.Step(gone("module.site[0]", "module.site[1]", "[1]"))
}

func TestWhatIgnoresChangesShowsNothingOfItsItem(t *testing.T) {
	t.Parallel()
	machines := func(ignored string) string {
		return "resource \"standin_object\" \"vm\" {\ncount = length(var.list)\nname = var.list[count.index]\nlifecycle { ignore_changes = " + ignored + " }\n}"
	}
	w := edited(t, machines("all"), listOf("a b c"), listOf("a c"))
	expectNoRemedy(t, w.Command(2, "realign"), "--indexes 'standin_object.vm=0,1' # This says that no item has moved.")
	w.Edit("= all", "= [name]")
	expectNoRemedy(t, w.Command(2, "realign"), "--indexes")
	w.Set("list", listOf("new a b c"))
	expectNoRemedy(t, w.Plan().Command(2, "realign"), "--indexes")
	w.Shell(w.Command(0, "realign", "--indexes", "standin_object.vm=new,0,1,2").Stdout)
	w.Step(actions{"standin_object.vm[0]": create})
}

func TestAPlanAloneShowsThatAMoveMayNotSaveAnObject(t *testing.T) {
	t.Parallel()
	w := edited(t, countedBlock("node", "length(var.list)", "triggers_replace = { name = var.list[count.index], number = count.index }"), listOf("a b c"), listOf("b c"))
	tftest.ExpectPhrases(t, w.Plan().Command(2, "realign").Stderr, "might still replace a moved object", "triggers_replace.number")
	w.Edit(`"node"`, `"host"`)
	tftest.ExpectPhrases(t, w.Plan().Command(2, "moved").Stderr, "seem to come from a position", "triggers_replace.number")
}

func TestValuesThatStayAnywayDontShowThatItemsStay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ body, before, after, guess string }{
		"they come from a second list": {`owner = var.list[count.index]` + "\n" + `team = ["red", "green", "blue"][count.index]`, listOf("a b c"), listOf("c b a"), "2,1,0"},
		"they need the index to differ": {
			`name = "${var.list[count.index][0]}-${count.index}"` + "\n" + `owner = var.list[count.index][1]`,
			`[["db", "a"], ["web", "b"], ["web", "c"]]`, `[["db", "a"], ["web", "c"]]`, "0,2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, "resource \"standin_object\" \"vm\" {\ncount = length(var.list)\n"+c.body+"\n}", c.before, c.after)
			expectNoRemedy(t, w.Command(2, "realign"), "--indexes 'standin_object.vm="+c.guess+"'")
			expectNoRemedy(t, w.Plan().Command(2, "realign"), "--indexes 'standin_object.vm="+c.guess+"'")
		})
	}
}

func TestMovedTakesIndexesAndAPlan(t *testing.T) {
	t.Parallel()
	applied := newWorkspace(t, inModule("pool"))
	applied.Write("m/main.tf", `
variable "list" {}
resource "standin_object" "network" { name = "main" }
resource "standin_secret" "password" { count = length(var.list) }`)
	applied.Run("get")
	applied.Set("list", listOf("a b c"))
	applied.Apply()
	applied.Set("list", listOf("c a"))
	applied.Config(inModule("pool_2"))
	applied.Run("get")

	const list = "module.pool_2.standin_secret.password"
	expectNoRemedy(t, applied.Command(2, "moved"), "--indexes '"+list+"=0,1'")
	blocks := applied.Command(0, "moved", "--indexes", list+"=2,0").Stdout
	tftest.ExpectPhrases(t, blocks, "from = module.pool.standin_secret.password[2] to = "+list+"[0]", "from = module.pool.standin_secret.password[0] to = "+list+"[1]")
	if fromPlan := applied.Plan().Command(0, "moved", "--indexes", list+"=2,0").Stdout; fromPlan != blocks {
		t.Errorf("with a plan, the blocks are:\n%s", fromPlan)
	}
	applied.Write("moved.tf", blocks)
	applied.Step(actions{"module.pool.standin_secret.password[1]": destroy})
}

func TestObjectsThatAreHandedOutInAnotherOrder(t *testing.T) {
	t.Parallel()
	w := edited(t, roles("null", "length(var.list)")+`
output "passwords" {
  value     = zipmap(sort(var.list), standin_secret.password[*].endpoint)
  sensitive = true
}`, listOf("dune acme cygnus birch"), listOf("acme cygnus birch"))
	const stays = "--indexes 'standin_secret.password=0,1,2'"
	expectNoRemedy(t, w.Command(2, "realign"), "in another order", stays)
	expectNoRemedy(t, w.Plan().Command(2, "realign"), stays)
	settled := w.Fork(t)
	settled.Shell(settled.Command(0, "realign", "--indexes", "standin_secret.password=0,1,2", "--indexes", "standin_user.role=1,2,3").Stdout)
	settled.Step(actions{"standin_secret.password[3]": destroy, "standin_user.role[4]": destroy})

	t.Log("an item at the end of the list may be the first in that order")
	w.Set("list", listOf("dune acme cygnus birch able"))
	expectNoRemedy(t, w.Command(2, "realign"), "--indexes 'standin_secret.password=")

	t.Log("only the source shows the order within a text")
	w.Edit("zipmap(sort(var.list), standin_secret.password[*].endpoint)", `join(",", [for i, name in sort(var.list) : "${name}:${standin_secret.password[i].endpoint}"])`)
	w.Set("list", listOf("acme cygnus birch"))
	expectNoRemedy(t, w.Command(2, "realign"), "in another order")
}

func TestAnItemPassesToAnotherCountedList(t *testing.T) {
	t.Parallel()
	stage := func(name string) string {
		return strings.NewReplacer("var.list", "var.list."+name, `"role"`, `"`+name+`"`, `"password"`, `"`+name+`"`, ".password[", "."+name+"[").Replace(roles(hashed, "length(var.list)"))
	}
	w := edited(t, stage("test")+stage("live"), `{ test = ["aa", "bb", "cc"], live = ["xx", "yy"] }`, `{ test = ["aa", "cc"], live = ["xx", "yy", "bb"] }`)
	result := w.Command(2, "realign")
	tftest.ExpectPhrases(t, result.Stderr, "standin_user.test[1] is destroyed, and standin_user.live[2] gets its name")
	w.Shell(result.Stdout)
	w.Write("moved.tf", w.Command(0, "moved").Stdout)
	w.Step(nil)
}

func TestNamesMoveAlongKeysThatAreRanks(t *testing.T) {
	t.Parallel()
	w := edited(t, keyedBlock("node", "input = { name = each.value }"), `{ first = "aa", second = "bb", third = "cc" }`, `{ first = "bb", second = "cc" }`)
	plan := w.Plan().ExpectFindings(`shift terraform_data.node["first"]`, `shift terraform_data.node["second"]`)
	expectNoRemedy(t, plan.Command(2, "moved"), "Key the block by name")
}

func TestAPoolWhoseCountNoEditChanges(t *testing.T) {
	t.Parallel()
	const pool = `resource "standin_object" "key" { count = 4 }` + "\n"
	users := func(key string) string {
		return "resource \"standin_user\" \"user\" {\ncount = length(var.list)\nname = var.list[count.index]\nowner = " + key + "\n}\n"
	}
	const file = `resource "standin_object" "file" { note = join(",", [for i, name in var.list : "${name}:${standin_object.key[i].id}"]) }`
	for name, config := range map[string]string{
		"each user holds a key":          users("standin_object.key[count.index].id"),
		"each holds a hash":              users("md5(element(standin_object.key[*].id, count.index))"),
		"one file pairs users with keys": users("null") + file,
		"there is only the file":         file,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, pool+config, listOf("aa bb cc"), listOf("aa cc"))
			before := owners(t, w, "aa bb cc spare", "key")
			expectNoRemedy(t, w.Command(2, "realign"), "--indexes 'standin_object.key=")
			expectNoRemedy(t, w.Plan().Command(2, "realign"), "--indexes 'standin_object.key=")
			if name == "each user holds a key" {
				tftest.ExpectPhrases(t, w.Command(2, "realign", "--indexes", "standin_object.key=0,1,2,3").Stderr, "would hold another object", "standin_user.user[1]")
			}
			w.Shell(w.Command(0, "realign", "--indexes", "standin_object.key=0,2,3,new").Stdout)
			if changed := changedOwners(t, w, before, "aa cc spare new", "key"); len(changed) > 0 {
				t.Errorf("these have another object: %q", changed)
			}
		})
	}
}

func TestNewKeysBesideAListThatIsReorderedInPlace(t *testing.T) {
	t.Parallel()
	const users = "count = length(var.list)\ninput = { name = var.list[count.index], key = terraform_data.key[count.index].id }"
	w := edited(t, countedBlock("key", "length(var.list)", "")+"resource \"terraform_data\" \"user\" {\n"+users+"\n}", listOf("aa bb cc"), listOf("cc aa bb"))
	w.Edit(users, "for_each = { for i, name in var.list : name => i }\ninput = { name = each.key, key = terraform_data.key[each.value].id }")
	tftest.ExpectPhrases(t, w.Plan().Command(2, "moved").Stderr, "seem to come from a position", "input.key")
	tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, "would hold another object")
}

func TestTwoCallsOfOneModuleAreRenamed(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, inModule("east")+"\n"+strings.TrimPrefix(inModule("west"), `variable "list" {}`))
	w.Write("m/main.tf", "variable \"list\" {}\n"+volumes)
	w.Run("get")
	w.Set("list", listOf("logs data"))
	w.Apply()
	w.Edit(`st"`+" {\n", `st_2"`+" {\n")
	w.Run("get")
	tftest.ExpectPhrases(t, w.Plan().Command(2, "check").Stdout, "rekey: module.east.standin_object.volume[0]", "Rule: name_comes_back")
}

func TestANewItemAtADroppedOnesIndexWhileOthersMove(t *testing.T) {
	t.Parallel()
	w := edited(t, volumes, listOf("dd bb cc aa"), listOf("aa ee dd cc"))
	const stated = "standin_object.volume=3,new,0,2"
	expectNoRemedy(t, w.Command(2, "realign"), "renamed or gives way to a new one", stated)
	w.Shell(w.Command(0, "realign", "--indexes", stated).Stdout)
	w.Step(actions{"standin_object.volume[1]": create, "standin_object.attachment[1]": create, "standin_object.volume[4]": destroy, "standin_object.attachment[4]": destroy})
}

func TestKeysThatAreMadeFromPositions(t *testing.T) {
	t.Parallel()
	w := edited(t, volumes+`
resource "standin_secret" "salt" {
  for_each = toset([for i in range(length(var.list)) : format("slot-%02d", i + 1)])
}`, listOf("aa bb cc"), listOf("aa cc"))
	expectNoRemedy(t, w.Command(2, "realign"), "standin_secret.salt", "key it by name")
}

func TestABlockTakesAnothersOldName(t *testing.T) {
	t.Parallel()
	config := func(cookie, token string) string {
		return fmt.Sprintf(`
resource "standin_object" %q { size = 6 }
resource "standin_object" %q { size = 6 }
resource "standin_user" "app" {
  name  = "app"
  owner = standin_object.%[1]s.id
  team  = standin_object.%[2]s.id
}`, cookie, token)
	}
	w := newWorkspace(t, config("key", "key2"))
	w.Apply()
	w.Config(config("key1", "key"))
	expectNoRemedy(t, w.Command(2, "moved"), "ambiguous whether standin_object.key2 becomes standin_object.key1")
}
