package acceptance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// servers has the same list under count, under for_each and in a counted module.
func servers(t *testing.T) *tftest.Workspace {
	t.Helper()
	w := tftest.New(t, `
variable "list" {}
variable "image" { default = "v1" }
variable "owner" { default = "ops" }
locals {
  list = [for s in var.list : { name = s[0], size = s[1], type = s[2], owner = var.owner, total = length(var.list) }]
}
resource "terraform_data" "counted" {
  count            = length(local.list)
  input            = local.list[count.index]
  triggers_replace = var.image
}
resource "terraform_data" "keyed" {
  for_each         = { for s in local.list : s.name => s }
  input            = each.value
  triggers_replace = var.image
}
resource "terraform_data" "dependant" {
  for_each         = terraform_data.keyed
  triggers_replace = each.value.id
}
module "server" {
  source = "./server"
  count  = length(local.list)
  server = local.list[count.index]
}`)
	w.Write("server/main.tf", `
variable "server" {}
resource "terraform_data" "machine" { input = { name = var.server.name } }
resource "terraform_data" "disk" {
  input            = var.server.size
  triggers_replace = terraform_data.machine.id
}`)
	w.Run("get")
	w.Set("list", `[["web", 50, "small"], ["db", 60, "medium"], ["mq", 80, "large"]]`)
	w.Apply()
	return w
}

func TestCheckIsCleanOnOrdinaryPlans(t *testing.T) {
	t.Parallel()
	applied := servers(t)
	for name, edit := range map[string][2]string{
		"no edit":                     {"owner", `"ops"`},
		"a tag on all":                {"owner", `"platform"`},
		"all replaced":                {"image", `"v2"`},
		"all removed":                 {"list", `[]`},
		"append":                      {"list", `[["web", 50, "small"], ["db", 60, "medium"], ["mq", 80, "large"], ["new", 60, "small"]]`},
		"drop the last":               {"list", `[["web", 50, "small"], ["db", 60, "medium"]]`},
		"replace the last":            {"list", `[["web", 50, "small"], ["db", 60, "medium"], ["new", 80, "large"]]`},
		"grow to a neighbour's size":  {"list", `[["web", 60, "small"], ["db", 60, "medium"], ["mq", 80, "large"]]`},
		"each takes the next size up": {"list", `[["web", 60, "medium"], ["db", 80, "large"], ["mq", 100, "huge"]]`},
		"swap two settings":           {"list", `[["web", 60, "medium"], ["db", 50, "small"], ["mq", 80, "large"]]`},
		"drop the last and grow":      {"list", `[["web", 80, "large"], ["db", 60, "medium"]]`},
		"drop the last and grow next": {"list", `[["web", 50, "small"], ["db", 80, "large"]]`},
		"append and grow":             {"list", `[["web", 90, "huge"], ["db", 60, "medium"], ["mq", 80, "large"], ["new", 50, "small"]]`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			w.Set(edit[0], edit[1])
			w.Plan().ExpectFindings()
		})
	}
}

func TestCheckFindsShiftsWithinCount(t *testing.T) {
	t.Parallel()
	applied := servers(t)
	for name, c := range map[string]struct {
		list    string
		shifted []string
	}{
		"removal":            {`[["web", 50, "small"], ["mq", 80, "large"]]`, []string{"[1]"}},
		"removal and edit":   {`[["web", 50, "small"], ["mq", 99, "large"]]`, []string{"[1]"}},
		"insertion":          {`[["web", 50, "small"], ["db", 60, "medium"], ["new", 5, "tiny"], ["mq", 80, "large"]]`, []string{"[3]"}},
		"swap":               {`[["db", 60, "medium"], ["web", 50, "small"], ["mq", 80, "large"]]`, []string{"[0]", "[1]"}},
		"removal and append": {`[["db", 60, "medium"], ["mq", 80, "large"], ["new", 5, "tiny"]]`, []string{"[0]", "[1]"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			w.Set("list", c.list)
			var want []string
			for _, index := range c.shifted {
				want = append(want, "shift terraform_data.counted"+index, "shift module.server"+index+".terraform_data.machine")
				if name != "removal and edit" {
					want = append(want, "shift module.server"+index+".terraform_data.disk")
				}
			}
			w.Plan().ExpectFindings(want...)
		})
	}
}

func TestCheckFindsValuesDerivedFromPositions(t *testing.T) {
	t.Parallel()
	applied := tftest.New(t, `
variable "names" {}
resource "terraform_data" "device" {
  for_each         = toset(var.names)
  triggers_replace = ["/dev/sdf", "/dev/sdg", "/dev/sdh", "/dev/sdi"][index(var.names, each.key)]
}
resource "terraform_data" "lun" {
  for_each = toset(var.names)
  input    = index(var.names, each.key)
}`)
	applied.Set("names", `["logs", "cache", "data"]`)
	applied.Apply()
	both := func(keys ...string) (findings []string) {
		for _, key := range keys {
			findings = append(findings, `shift terraform_data.device["`+key+`"]`, `shift terraform_data.lun["`+key+`"]`)
		}
		return findings
	}
	for names, want := range map[string][]string{
		`["logs", "data"]`:                 both("data"),
		`["cache", "data"]`:                both("cache", "data"),
		`["logs", "cache", "new", "data"]`: both("new"),
		`["cache", "logs", "data"]`:        {`shift terraform_data.device["cache"]`, `shift terraform_data.device["logs"]`},
		`["logs", "cache"]`:                nil,
		`["logs", "cache", "data", "new"]`: nil,
	} {
		t.Run(names, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			w.Set("names", names)
			w.Plan().ExpectFindings(want...)
		})
	}
}

// TestCheckOnLookalikes has edits that are near the line, on either side of it.
func TestCheckOnLookalikes(t *testing.T) {
	t.Parallel()
	const (
		numbered = "count = length(var.x)\ninput = { name = \"web-${count.index}\" }\ntriggers_replace = var.x[count.index]"
		byHand   = "for_each = var.x\ninput = each.value"
	)
	for name, c := range map[string]struct {
		body, before, after string
		shifted             []string
	}{
		"each gets the next image":       {numbered, `["v1", "v2"]`, `["v2", "v3"]`, nil},
		"all get the dropped one's size": {numbered, `["small", "small", "large"]`, `["large", "large"]`, nil},
		"releases are promoted":          {byHand, `{ prod = "v1", test = "v2", dev = "v3" }`, `{ prod = "v2", test = "v3" }`, nil},
		"sizes are dealt anew":           {byHand, `{ a = "small", b = "large" }`, `{ a = "large", c = "small" }`, nil},
		"a user goes and one comes": {
			"count = length(var.x)\ninput = { username = var.x[count.index] }", `["ci", "cron", "ops"]`, `["ci", "ops", "web"]`, []string{"[1]"},
		},
		"falling priorities": {
			"for_each = toset(var.x)\ntriggers_replace = 100 - index(var.x, each.key)", `["a", "b", "c", "d"]`, `["a", "c", "d"]`, []string{`["c"]`, `["d"]`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := tftest.New(t, "variable \"x\" {}\nresource \"terraform_data\" \"x\" {\n"+c.body+"\n}")
			w.Set("x", c.before)
			w.Apply()
			w.Set("x", c.after)
			var want []string
			for _, key := range c.shifted {
				want = append(want, "shift terraform_data.x"+key)
			}
			w.Plan().ExpectFindings(want...)
		})
	}
}

func TestCheckExplainsAndKeepsSecrets(t *testing.T) {
	t.Parallel()
	w := withSecret(t, `
variable "names" {}
resource "terraform_data" "group" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
  input = {
    password = "${var.secret}-${var.names[count.index]}"
    tokens   = { (var.secret) = "token-${var.names[count.index]}" }
  }
}
resource "terraform_data" "copy" {
  count = length(var.names)
  input = nonsensitive("${var.secret}-${var.names[count.index]}")
}`)
	w.Set("names", `["rg-0", "rg-1", "a|`+"`"+`b\n"]`)
	w.Apply()
	w.Set("names", `["rg-0", "a|`+"`"+`b\n"]`)
	plan := w.Plan()

	// A saved plan is shown through the CLI.
	text := w.Command(2, "check", tftest.PlanFile).Stdout
	tftest.ExpectPhrases(t, text,
		"shift: terraform_data.group[1] is replaced to take over from terraform_data.group[2].",
		`triggers_replace: "rg-1" -> "a|`+"`"+`b\n"`, "input.password: (sensitive value) -> (sensitive value)",
		"Destroyed although still configured: terraform_data.group[2]", "Next step: Switch to for_each")
	markdown := plan.Command(2, "check", "--format", "markdown").Stdout
	tftest.ExpectPhrases(t, markdown, "- `triggers_replace`: `\"rg-1\"` -> `` \"a|`b\\n\" ``")
	expectNoSecret(t, strings.Join([]string{text, markdown, plan.Command(2, "check", "--format=json").Output(), plan.Command(0, "realign").Output()}, ""))
}

func TestOtherFilesAreNotTakenForPlans(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `resource "terraform_data" "x" {}`)
	w.Write("events.json", w.Run("plan", "-json"))
	w.Apply()
	w.Write("shown.json", w.Run("show", "-json"))
	w.Write("damaged.tfplan", "PK\x03\x04")
	for file, want := range map[string]string{
		"events.json":       "it is the event stream",
		"terraform.tfstate": "it is a state, not a plan",
		"shown.json":        "it is a state, not a plan",
		"damaged.tfplan":    "neither terraform nor tofu on PATH could show it",
	} {
		tftest.ExpectPhrases(t, w.Command(1, "check", file).Stderr, want, "terraform show -json")
	}
	tftest.ExpectPhrases(t, w.Command(0).Stdout, "Available Commands")
}
