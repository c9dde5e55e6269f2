package advice_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// Only the names that count the machines are the same, and what holds them shows that the list was reordered.
func TestAHolderShowsThatNewKeysComeWithANewOrder(t *testing.T) {
	t.Parallel()
	const (
		counted = "count = length(var.list)\ninput = { name = \"node-${count.index}\" }"
		keyed   = "for_each = { for i, name in var.list : name => i }\ninput = { name = \"node-${each.value}\" }"
		byIndex = "zipmap(var.list, terraform_data.vm[*].id)"
		byKey   = "{ for name, vm in terraform_data.vm : name => vm.id }"
	)
	for name, holder := range map[string]string{
		"an output":  `output "ids" { value = local.ids }`,
		"a resource": "resource \"terraform_data\" \"record\" {\nfor_each = toset(var.list)\ninput = local.ids[each.key]\n}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, fmt.Sprintf("resource \"terraform_data\" \"vm\" {\n%s\n}\nlocals { ids = %s }\n%s", counted, byIndex, holder),
				listOf("oak elm ash"), listOf("ash elm oak"))
			w.Edit(counted, keyed)
			w.Edit(byIndex, byKey)
			tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, "1 moved block", "ambiguous whether terraform_data.vm[0]")
			w.Set("list", listOf("oak elm ash"))
			tftest.ExpectPhrases(t, w.Command(0, "moved").Stderr, "3 moved blocks")
		})
	}
}

func TestALookalikeSecretDoesNotPairUnlikeHolders(t *testing.T) {
	t.Parallel()
	blocks := func(block, repetition, key, identifier string) string {
		return fmt.Sprintf(`
resource "standin_object" %[1]q {
  %[2]s
  size = 24
}
resource "terraform_data" %[1]q {
  %[2]s
  input = { identifier = %[4]s, hash = md5(standin_object.%[1]s%[3]s.id) }
}`, block, repetition, key, identifier)
	}
	for name, config := range map[string]func(item string) string{
		"single blocks": func(item string) string { return blocks(item, "", "", strconv.Quote(item)) },
		"the same keys": func(item string) string {
			return blocks(item, `for_each = toset(["dev", "prod"])`, "[each.key]", `"`+item+`-${each.key}"`)
		},
		"module calls": func(item string) string { return fmt.Sprintf("module %q {\nsource = \"./m\"\nitem = %[1]q\n}", item) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, config("legacy"))
			w.Write("m/main.tf", `variable "item" {}`+blocks("this", "", "", "var.item"))
			w.Run("get")
			w.Apply()
			w.Config(config("ratelimit"))
			w.Run("get")
			w.Plan().ExpectFindings()
			expectNoRemedy(t, w.Command(2, "moved"), "ambiguous")
		})
	}
}

func TestASecretDoesNotOutliveItsOnlyHolder(t *testing.T) {
	t.Parallel()
	config := func(block, name string) string {
		return fmt.Sprintf(`
resource "standin_object" %[1]q { size = 16 }
resource "standin_user" %[1]q {
  name  = %[2]q
  owner = standin_object.%[1]s.id
}`, block, name)
	}
	w := newWorkspace(t, config("grafana", "grafana"))
	w.Apply()
	w.Config(config("kibana", "kibana"))
	tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, "0 moved blocks", "ambiguous whether standin_object.grafana becomes standin_object.kibana")
	w.Config(config("dashboards", "grafana"))
	tftest.ExpectPhrases(t, w.Command(0, "moved").Stderr, "2 moved blocks")
}

// The filter has two items before and after, so the plan has no change to the keys at all.
func TestAFilterOfAListThatShifts(t *testing.T) {
	t.Parallel()
	w := edited(t, volumes+`
locals { secured = [for name in var.list : name if name != "bb"] }
resource "standin_secret" "key" { count = length(local.secured) }`, listOf("aa bb cc"), listOf("cc bb aa"))
	expectNoRemedy(t, w.Command(2, "realign"), "standin_secret.key", "comes from the same list")
	before := owners(t, w, "aa cc", "key")
	w.Shell(w.Command(0, "realign", "--indexes", "standin_secret.key=1,0").Stdout)
	if changed := changedOwners(t, w, before, "cc aa", "key"); len(changed) > 0 {
		t.Errorf("these have another object: %v", changed)
	}
}

func TestNumbersThatStayDontOutweighATextThatPasses(t *testing.T) {
	t.Parallel()
	w := edited(t, countedBlock("queue", "length(var.list)", "input = var.list[count.index]"),
		`[{ queue = "mail", ttl = 30 }, { queue = "bill", ttl = 60 }, { queue = "scan", ttl = 90 }]`,
		`[{ queue = "bill", ttl = 30 }, { queue = "sms", ttl = 60 }, { queue = "scan", ttl = 90 }]`)
	expectNoRemedy(t, w.Command(2, "realign"), "terraform_data.queue", "--indexes")
}

// Until the tokens are moved, the plan knows only the names that count the workers.
func TestAnUnknownValueMayShowThatPositionsHaveOtherItems(t *testing.T) {
	t.Parallel()
	config := func(repetition, index, name, key string) string {
		return fmt.Sprintf(`
resource "terraform_data" "token" { %[1]s }
resource "terraform_data" "worker" {
  %[1]s
  input = { name = "worker-${%[2]s}", script = base64encode("${%[3]s} ${terraform_data.token[%[4]s].id}") }
}`, repetition, index, name, key)
	}
	counted := config("count = length(var.list)", "count.index", "var.list[count.index]", "count.index")
	w := edited(t, counted, listOf("gpu batch edge"), listOf("batch edge spot"))
	w.Edit(counted, config("for_each = { for i, name in var.list : name => i }", "each.value", "each.key", "each.key"))
	tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, "0 moved blocks", "ambiguous whether terraform_data.worker[0]")
}

// Each module gets the size that the other had.
func TestTheNamesOfCallsOutweighEqualValues(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "module \"orders\" {\nsource = \"./m\"\nsize = 16\n}\nmodule \"billing\" {\nsource = \"./m\"\nsize = 24\n}")
	w.Write("m/main.tf", "variable \"size\" {}\nresource \"standin_object\" \"db\" { size = var.size }")
	w.Run("get")
	w.Apply()
	w.Config("module \"db\" {\nsource = \"./m\"\nfor_each = { orders = 24, billing = 32 }\nsize = each.value\n}")
	w.Run("get")
	tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, "0 moved blocks",
		`whether module.billing.standin_object.db becomes module.db["billing"].standin_object.db`,
		`whether module.orders.standin_object.db becomes module.db["orders"].standin_object.db`)
}

// The last disk goes, and the one before it grows to that size.
func TestKeysThatHoldObjectsOutweighEqualValues(t *testing.T) {
	t.Parallel()
	const (
		counted = "count = length(var.list)\ninput = { size = var.list[count.index].size }"
		byIndex = "{ for i, disk in var.list : disk.id => terraform_data.disk[i].id }"
	)
	for name, holder := range map[string]string{
		"an output":  `output "ids" { value = local.ids }`,
		"a resource": "resource \"terraform_data\" \"backup\" {\nfor_each = toset(var.list[*].id)\ninput = local.ids[each.key]\n}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, fmt.Sprintf("resource \"terraform_data\" \"disk\" {\n%s\n}\nlocals { ids = %s }\n%s", counted, byIndex, holder),
				`[{ id = "tmp", size = 20 }, { id = "logs", size = 50 }, { id = "data", size = 100 }]`, `[{ id = "tmp", size = 20 }, { id = "logs", size = 100 }]`)
			expectNoRemedy(t, w.Command(2, "realign"), "keys that say otherwise", "terraform_data.disk=0,1")

			w.Edit(counted, "for_each = { for disk in var.list : disk.id => disk }\ninput = { size = each.value.size }")
			w.Edit(byIndex, "{ for id, disk in terraform_data.disk : id => disk.id }")
			tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, `whether terraform_data.disk[1] becomes terraform_data.disk["logs"]`)
		})
	}
}

func TestAKeyThatIsOnlyPartOfAnOldItemsName(t *testing.T) {
	t.Parallel()
	config := func(repetition, name, key string) string {
		return fmt.Sprintf(`
resource "terraform_data" "suffix" { %[1]s }
resource "terraform_data" "bucket" {
  %[1]s
  input = { name = "${%[2]s}-${terraform_data.suffix[%[3]s].id}" }
}`, repetition, name, key)
	}
	counted := config("count = length(var.list)", "var.list[count.index]", "count.index")
	w := edited(t, counted, listOf("acme-eu bolt"), listOf("acme bolt"))
	w.Edit(counted, config("for_each = toset(var.list)", "each.key", "each.key"))
	tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, "2 moved blocks", "ambiguous whether terraform_data.bucket[0]")
}

func TestARepairGoesAheadUnderAGuardThatStopsTheShift(t *testing.T) {
	t.Parallel()
	const guard = `
resource "keyed_guard" "volumes" {
  ids       = zipmap(var.list, module.disks.ids)
  removable = ["bb"]
}`
	w := newWorkspace(t, workdir.RequiredProviders+inModule("disks")+guard)
	w.Write("m/main.tf", "variable \"list\" {}\noutput \"ids\" { value = standin_object.volume[*].id }\n"+volumes)
	w.Run("get")
	w.Set("list", listOf("aa bb cc"))
	w.Apply()
	before := owners(t, w, "aa bb cc", "volume")
	w.Set("list", listOf("aa cc"))
	w.Fails("plan", "keyed_guard.volumes")

	renamed := w.Fork(t)
	renamed.Edit("disks", "disks_2")
	renamed.Run("get")
	renamed.Write("moved.tf", renamed.Command(0, "moved").Stdout)
	w.Shell(w.Command(0, "realign").Stdout)
	for _, repaired := range []*tftest.Workspace{w, renamed} {
		if changed := changedOwners(t, repaired, before, "aa cc", "volume"); len(changed) > 0 {
			t.Errorf("these have another object: %v", changed)
		}
	}
}

// The keys hide the new order, and the plan has no change to the passwords.
func TestHalfAFamilyGetsKeys(t *testing.T) {
	t.Parallel()
	const counted = "count = length(var.list)\ninput = { name = var.list[count.index] }"
	w := edited(t, countedBlock("password", "length(var.list)", "")+"resource \"terraform_data\" \"mailbox\" {\n"+counted+"\n}",
		listOf("sales info hr"), listOf("hr info sales"))
	w.Edit(counted, "for_each = toset(var.list)\ninput = { name = each.key }")
	tftest.ExpectPhrases(t, w.Command(2, "moved").Stderr, "terraform_data.password: nothing shows whether its items have moved", "3 moved blocks")
	w.Set("list", listOf("sales info hr"))
	tftest.ExpectPhrases(t, w.Command(0, "moved", "--indexes", "terraform_data.password=0,1,2").Stderr, "3 moved blocks")
}

func TestASecretDoesNotPassToAHolderOfAnotherType(t *testing.T) {
	t.Parallel()
	config := func(item, holder string) string {
		return fmt.Sprintf(`
resource "standin_secret" %[1]q { size = 24 }
resource %[2]q %[1]q { %[3]s = md5(standin_secret.%[1]s.id) }
output "secret" { value = standin_secret.%[1]s.id }`, item, holder, map[string]string{"terraform_data": "input", "standin_object": "owner"}[holder])
	}
	w := newWorkspace(t, config("cache", "terraform_data"))
	w.Apply()
	w.Config(config("search", "standin_object"))
	expectNoRemedy(t, w.Plan().ExpectFindings().Command(2, "moved"), "ambiguous whether standin_secret.cache becomes")
}

func TestAnEqualTeamDoesNotPairALeaverWithANewcomer(t *testing.T) {
	t.Parallel()
	config := func(key string) string {
		return fmt.Sprintf(`
locals { people = { for person in var.list : person.%s => person } }
resource "terraform_data" "password" { for_each = local.people }
resource "terraform_data" "user" {
  for_each = local.people
  input    = { email = each.value.email, password = terraform_data.password[each.key].id }
}
resource "terraform_data" "member" {
  for_each = local.people
  input    = { team = each.value.team, user = terraform_data.user[each.key].id }
}`, key)
	}
	const ann = `{ id = "p1", email = "ann@example.com", team = "ops" }`
	w := edited(t, config("id"), `[`+ann+`, { id = "p2", email = "bob@example.com", team = "dev" }]`, `[`+ann+`, { id = "p3", email = "di@example.com", team = "dev" }]`)
	w.Edit(config("id"), config("email"))
	result := w.Command(2, "moved")
	tftest.ExpectPhrases(t, result.Stderr, "3 moved blocks", `ambiguous whether terraform_data.password["p2"] becomes`)
}

// The first disk waits for its undecided key, so nothing has shown yet that index 0 goes.
func TestAPositionDoesNotLeadToAKeyThatAnotherIndexGets(t *testing.T) {
	t.Parallel()
	config := func(repetition, key, index string) string {
		return fmt.Sprintf(`
resource "standin_secret" "key" { %[1]s }
resource "standin_user" "node" {
  %[1]s
  name = "node-${%[3]s}"
}
resource "standin_object" "disk" {
  %[1]s
  size  = var.list[%[3]s].size
  owner = standin_secret.key[%[2]s].id
}`, repetition, key, index)
	}
	counted := config("count = length(var.list)", "count.index", "count.index")
	w := edited(t, counted, `[{ id = "logs", size = 40 }, { id = "db", size = 20 }, { id = "mq", size = 50 }]`,
		`[{ id = "db", size = 20 }, { id = "mq", size = 50 }, { id = "cache", size = 30 }]`)
	w.Edit(counted, config("for_each = { for i, item in var.list : item.id => i }", "each.key", "each.value"))
	if blocks := w.Command(2, "moved").Stdout; strings.Contains(blocks, "\n  from = standin_user.node[0]") {
		t.Errorf("the dropped item's node goes to another:\n%s", blocks)
	}
}

// The plan creates one key and destroys another. It doesn't show that the new key gets a token which is in use.
func TestAHolderThatIgnoresChangesHidesAShift(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ count, value, after, indexes string }{
		"by index":      {"length(var.list)", "terraform_data.token[index(var.list, each.key)].id", "blog crm wiki", "new,0,2"},
		"encoded":       {"length(var.list)", "md5(zipmap(var.list, terraform_data.token[*].id)[each.key])", "blog crm wiki", "new,0,2"},
		"out of a pool": {"4", "terraform_data.token[index(var.list, each.key)].id", "blog crm shop wiki", "3,0,1,2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, countedBlock("token", c.count, "")+`
resource "terraform_data" "db" {
  for_each = toset(var.list)
  input    = { name = each.key, token = `+c.value+` }
  lifecycle { ignore_changes = [input] }
}`, listOf("crm shop wiki"), listOf(c.after))
			had := owners(t, w, "crm shop wiki spare", "token")
			expectNoRemedy(t, w.Command(2, "realign"), "terraform_data.token", "--indexes")
			w.Command(2, "moved")
			// A plan alone doesn't show ignore_changes, so with a PLAN the shift in a pool goes unseen, as the guide says.
			if c.count != "4" {
				expectNoRemedy(t, w.Plan().Command(2, "realign"), "terraform_data.token", "--indexes")
			}
			w.Shell(w.Command(0, "realign", "--indexes", "terraform_data.token="+c.indexes).Stdout)
			if changed := changedOwners(t, w, had, c.after, "token"); len(changed) > 0 {
				t.Errorf("these have another object: %v", changed)
			}
		})
	}
}
