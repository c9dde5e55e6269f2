package advice_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// countedBlock spells a terraform_data block with a count.
func countedBlock(name, count, body string) string {
	return `resource "terraform_data" "` + name + "\" {\ncount = " + count + "\n" + body + "\n}\n"
}

// keyedBlock spells one with a for_each over var.list.
func keyedBlock(name, body string) string {
	return `resource "terraform_data" "` + name + "\" {\nfor_each = var.list\n" + body + "\n}\n"
}

var namedServers = countedBlock("server", "length(var.list.names)", "input = { name = var.list.names[count.index] }")

func TestOrdinaryEditsThatLookLikeMoves(t *testing.T) {
	t.Parallel()
	const three, two = `{ names = ["aa", "bb", "cc"], sizes = [10, 20, 30] }`, `{ names = ["aa", "bb"], sizes = [10, 30] }`
	for name, c := range map[string]struct{ config, before, after string }{
		"the last server goes, and the disk of another grows": {
			namedServers + countedBlock("disk", "length(var.list.sizes)", "input = var.list.sizes[count.index]\ntriggers_replace = terraform_data.server[count.index].id"),
			three, two,
		},
		"the same, where an identifier is the only name": {
			countedBlock("db", "length(var.list.names)", "input = { identifier = var.list.names[count.index], size = var.list.sizes[count.index] }"), three, two,
		},
		"the same, where a local hides that both have one count": {
			namedServers + "locals { disks = length(var.list.names) }\n" + countedBlock("disk", "local.disks", "input = { size = var.list.sizes[count.index] }"), three, two,
		},
		"priorities count down from the number of nodes": {countedBlock("node", "var.list", "input = var.list - count.index"), "3", "2"},
		"the primary and the replica change roles":       {countedBlock("db", "2", `input = count.index == var.list ? "primary" : "replica"`), "0", "1"},
		"a new user's home is as large as a removed one's": {
			keyedBlock("home", "input = each.value") + keyedBlock("user", "input = { name = each.key, home = terraform_data.home[each.key].id }"),
			`{ ci = 10, cron = 20 }`, `{ ci = 10, web = 20 }`,
		},
		"the largest home shrinks to the size of a removed one": {
			keyedBlock("home", "input = each.value"), `{ ci = 10, cron = 20, web = 50, db = 60 }`, `{ ci = 10, cron = 20, db = 50 }`,
		},
		"a new tenant takes a removed one's range": {
			keyedBlock("network", "input = each.value") + keyedBlock("bucket", `input = { bucket = "${each.key}-data" }`),
			`{ first = "10.1.0.0/16", kept = "10.2.0.0/16" }`, `{ second = "10.1.0.0/16", kept = "10.2.0.0/16" }`,
		},
		"the only password is for another user": {keyedBlock("password", "input = { length = 16 }"), `{ ci = true }`, `{ cron = true }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, c.config, c.before, c.after)
			// Where the plan doesn't show that the blocks go together, realign asks.
			exit := map[bool]int{true: 2}[strings.Contains(name, "hides")]
			expectNoRemedy(t, w.Plan().ExpectFindings().Command(exit, "realign"))
			expectNoRemedy(t, w.TryCommand("moved", "plan.json"), "0 moved blocks")
		})
	}
}

func TestShiftsThatHaveNoWholeRepair(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, before, after, reason string }{
		"only some servers have an address": {
			namedServers + countedBlock("address", "length(var.list.public)", "input = terraform_data.server[var.list.public[count.index]].id"),
			`{ names = ["aa", "bb", "cc", "dd"], public = [1, 2] }`, `{ names = ["aa", "cc", "dd"], public = [1] }`, "gains or loses as many instances",
		},
		"disks take their names from the zones": {
			namedServers + countedBlock("disk", "length(var.list.names)", `input = { name = ["east", "west", "north"][count.index], server = terraform_data.server[count.index].id }`),
			`{ names = ["aa", "bb", "cc"] }`, `{ names = ["aa", "cc"] }`, "go the same way as those of its family",
		},
		"one item goes, and the next may be renamed": {
			countedBlock("disk", "length(var.list)", `input = { name = var.list[count.index], description = "Disk of ${var.list[count.index]}" }`),
			`["tmp", "db", "web"]`, `["database", "web"]`, "edited as it moved",
		},
		"after an insertion, the last index has a known size and an unknown name": {
			countedBlock("suffix", "length(var.list)", "") + `resource "standin_object" "disk" {
  count   = length(var.list)
  name    = "${var.list[count.index].name}-${substr(md5(terraform_data.suffix[count.index].id), 0, 6)}"
  size    = var.list[count.index].size
  address = cidrhost("10.9.0.0/24", 10 + count.index)
}`,
			`[{ name = "web", size = 10 }, { name = "db", size = 20 }, { name = "logs", size = 30 }, { name = "mq", size = 40 }]`,
			`[{ name = "auth", size = 50 }, { name = "web", size = 10 }, { name = "db", size = 20 }, { name = "logs", size = 30 }, { name = "mq", size = 40 }]`,
			"standin_object.disk=new,0,1,2,3",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectNoRemedy(t, edited(t, c.config, c.before, c.after).Command(2, "realign"), c.reason)
		})
	}
}

func TestWhatSharesACountThroughALocalMovesToo(t *testing.T) {
	t.Parallel()
	w := edited(t, "locals { users = length(var.list) }\n"+countedBlock("password", "local.users", "")+
		countedBlock("user", "local.users", "input = { name = var.list[count.index], hash = sha256(terraform_data.password[count.index].id) }")+
		countedBlock("numbered", "local.users", "input = count.index"),
		`["aa", "bb", "cc"]`, `["aa", "cc"]`)
	result := w.Command(0, "realign")
	tftest.ExpectPhrases(t, result.Stderr, "terraform_data.numbered[1] is updated in place: input")
	w.Shell(result.Stdout)
	w.Step(actions{
		"terraform_data.password[3]": destroy, "terraform_data.user[3]": destroy,
		"terraform_data.numbered[1]": update, "terraform_data.numbered[3]": destroy,
	})
}

func TestRangesShiftUnderNamesFromALocal(t *testing.T) {
	t.Parallel()
	edited(t, "locals {\nranges = var.list\nzones = [\"east\", \"west\", \"north\"]\n}\n"+countedBlock("subnet", "length(local.ranges)",
		"triggers_replace = { range = local.ranges[count.index], zone = local.zones[count.index] }\ninput = { Name = local.zones[count.index] }"),
		`["10.0.1.0/24", "10.0.2.0/24", "10.0.3.0/24"]`, `["10.0.1.0/24", "10.0.3.0/24"]`).Plan().ExpectFindings("shift terraform_data.subnet[1]")
}

func TestCycleTargetsAnIndexOnlyIfTheRestIsAsItWas(t *testing.T) {
	t.Parallel()
	config := countedBlock("template", "length(var.list)", "triggers_replace = [var.list[count.index], 1]") +
		countedBlock("group", "length(var.list)", "triggers_replace = terraform_data.template[count.index].id\nlifecycle { create_before_destroy = true }")
	for list, want := range map[string]struct {
		exit int
		says string
	}{`["new"]`: {2, "The plan can't tell"}, `["first"]`: {0, "apply -target='terraform_data.group[1]' -target='terraform_data.template[1]'"}} {
		t.Run(list, func(t *testing.T) {
			t.Parallel()
			w := edited(t, config, `["first", "second"]`, list)
			w.Edit("create_before_destroy = true", "create_before_destroy = false")
			w.Edit(", 1]", ", 2]")
			w.Write("plan.log", w.Fails("plan -out=failed.tfplan", "Cycle"))
			tftest.ExpectPhrases(t, w.Command(want.exit, "cycle", "--plan", "failed.tfplan", "plan.log").Stdout, want.says)
		})
	}
}

func TestOneNameUnderTwoParentsIsTwoItems(t *testing.T) {
	t.Parallel()
	w := edited(t, `resource "terraform_data" "topic" { for_each = toset(["users", "orders"]) }
`+keyedBlock("subscription", "input = { name = each.value.name, topic = terraform_data.topic[each.value.topic].id }"),
		`{ "users/crm" = { topic = "users", name = "crm" }, "users/mail" = { topic = "users", name = "mail" } }`,
		`{ "orders/crm" = { topic = "orders", name = "crm" }, "users/mail" = { topic = "users", name = "mail" } }`)
	expectNoRemedy(t, w.Plan().ExpectFindings().Command(2, "moved"), "ambiguous")
}

func TestNumberedNamesAreNoShiftAfterTheirRepair(t *testing.T) {
	t.Parallel()
	config := func(suffix string) string {
		return countedBlock("address"+suffix, "length(var.list)", `input = { name = "nat-${count.index + 1}" }`) +
			countedBlock("gateway"+suffix, "length(var.list)", "triggers_replace = [var.list[count.index], terraform_data.address"+suffix+"[count.index].id]")
	}
	w := edited(t, config(""), listOf("east west north"), listOf("west north"))
	w.Edit(config(""), config("_2"))
	w.Write("moved.tf", w.Command(0, "moved").Stdout)
	w.Plan().ExpectFindings()
}

func TestPrioritiesAreNoShiftAfterTheirRepair(t *testing.T) {
	t.Parallel()
	w := edited(t, "locals { list = var.list }\n"+countedBlock("suffix", "length(local.list)", "")+
		countedBlock("group", "length(local.list)", `input = { name = "${local.list[count.index]}-${terraform_data.suffix[count.index].id}" }`)+
		countedBlock("rule", "length(local.list)", "input = { priority = 100 + count.index, target = terraform_data.group[count.index].id }"),
		listOf("billing search web"), listOf("auth billing web"))
	w.Shell(w.Command(0, "realign").Stdout)
	w.Plan().ExpectFindings()
}

func TestIDsThatPassAlongWithTheirOwnersAreNoShift(t *testing.T) {
	t.Parallel()
	for name, encoding := range map[string]string{"plain": "", "encoded": "md5"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, `variable "public" { default = ["ntp", "git"] }
`+countedBlock("vm", "length(var.list)", "input = { name = var.list[count.index] }")+
				countedBlock("address", "length(var.public)", "input = "+encoding+"(terraform_data.vm[index(var.list, var.public[count.index])].id)"),
				listOf("ldap ntp git"), listOf("ntp git"))
			expectNoRemedy(t, w.Command(2, "realign"), "terraform_data.address=0,1")
			w.Shell(w.Command(0, "realign", "--indexes", "terraform_data.address=0,1").Stdout)
			w.Step(actions{"terraform_data.vm[3]": destroy})
		})
	}
}

func TestTheNumberInAKeyIsNoPosition(t *testing.T) {
	t.Parallel()
	counted := countedBlock("app", "length(var.list)", `input = { name = "t${count.index}_${var.list[count.index]}" }`)
	w := edited(t, counted, listOf("app-01 app-02 app-03"), listOf("app-01 app-03 app-02"))
	w.Edit(counted, `resource "terraform_data" "app" {
  for_each = toset(var.list)
  input    = { name = "t${index(var.list, each.key)}_${each.key}" }
}`)
	w.Plan().AddMovedBlocks(0)
	w.Step(tftest.Each(update, "terraform_data.app", "app-02", "app-03"))
}

func TestNamesThatRepeatDontShowThatItemsStay(t *testing.T) {
	t.Parallel()
	servers := countedBlock("server", "length(var.list)", `input = { name = split("/", var.list[count.index])[0], zone = split("/", var.list[count.index])[1] }`) +
		countedBlock("token", "length(var.list)", "")
	const before = "web/a web/b db/a db/b"
	for name, c := range map[string]struct{ after, indexes string }{
		"two of a name change places": {"web/b web/a db/a db/b", "1,0,2,3"},
		"the last but one goes":       {"web/a web/b db/b", "0,1,3"},
		"one comes before the last":   {"web/a web/b db/a db/c db/b", "0,1,2,new,3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := edited(t, servers, listOf(before), listOf(c.after))
			had := owners(t, w, before, "server", "token")
			expectNoRemedy(t, w.Plan().Command(2, "realign"), "--indexes")
			expectNoRemedy(t, w.Command(2, "realign"), "--indexes")
			w.Shell(w.Command(0, "realign", "--indexes", "terraform_data.server="+c.indexes).Stdout)
			if changed := changedOwners(t, w, had, c.after, "server", "token"); len(changed) > 0 {
				t.Errorf("these have another object: %v", changed)
			}
		})
	}
	t.Run("two of different names exchange zones", func(t *testing.T) {
		t.Parallel()
		w := edited(t, servers, listOf("web/a web/c db/b db/c"), listOf("web/b web/c db/a db/c"))
		expectNoRemedy(t, w.Command(0, "realign"), "Nothing shifts")
	})
}
