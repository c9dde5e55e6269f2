package acceptance_test

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// Here terraform_data stands in for subnets and rules, which a new value replaces.
const (
	subnet = "terraform_data.subnet"
	rule   = "terraform_data.rule"
	cidrs  = "keyed_cidrs.x"
)

func TestTiersGrowToASecondZone(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "zones" { default = ["a"] }
locals {
  keys = [for pair in setproduct(["app", "db"], var.zones) : join("/", pair)]
}
resource "terraform_data" "stock" {
  for_each         = toset(local.keys)
  triggers_replace = cidrsubnet("10.0.0.0/16", 8, index(local.keys, each.key))
}
resource "keyed_cidrs" "x" {
  keys          = local.keys
  ranges        = ["10.0.0.0/16"]
  prefix_length = 24
}
resource "terraform_data" "subnet" {
  for_each         = toset(local.keys)
  triggers_replace = keyed_cidrs.x.result[each.key]
}`)
	w.Apply()
	w.Set("zones", `["a", "b"]`)
	w.Plan().
		Expect(each(replace, "terraform_data.stock", "db/a").And(
			each(create, "terraform_data.stock", "app/b", "db/b"), each(create, subnet, "app/b", "db/b"), actions{cidrs: update})).
		ExpectAfter(cidrs, "result", `{"app/a":"10.0.0.0/24","app/b":"10.0.2.0/24","db/a":"10.0.1.0/24","db/b":"10.0.3.0/24"}`).
		Settle()
}

func TestRangeFromAnAddressManager(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "keys" { default = ["a", "b"] }
variable "range" { default = "10.0.0.0/23" }
resource "terraform_data" "pool" { input = var.range }
resource "keyed_cidrs" "x" {
  keys          = var.keys
  ranges        = [terraform_data.pool.output]
  prefix_length = 24
}
resource "terraform_data" "subnet" {
  for_each         = keyed_cidrs.x.result
  triggers_replace = each.value
}
output "result" { value = keyed_cidrs.x.result }`)
	w.Plan().
		Expect(each(create, subnet, "a", "b").And(actions{"terraform_data.pool": create, cidrs: create})).
		ExpectAfter(cidrs, "result", `{"a":"?","b":"?"}`).
		Settle()

	w.Set("keys", `["c", "a", "b"]`)
	w.Set("range", `"10.0.0.0/22"`)
	plan := w.Plan().
		Expect(each(create, subnet, "c").And(actions{"terraform_data.pool": update, cidrs: update})).
		ExpectAfter(cidrs, "result", `{"a":"10.0.0.0/24","b":"10.0.1.0/24","c":"?"}`)
	tftest.ExpectPhrases(t, plan.Warnings, `"ranges" is not known yet`, "2 live keys")
	plan.Settle()

	w.Set("range", `"10.0.0.0/23"`)
	w.Fails("apply -auto-approve", `"c" would have to move from 10.0.2.0/24: that is outside the ranges`)
	w.Set("range", `"10.0.0.0/22"`)
	w.Step(actions{"terraform_data.pool": update, cidrs: update})
	w.ExpectOutput("result", `{"a":"10.0.0.0/24","b":"10.0.1.0/24","c":"10.0.2.0/24"}`)

	w.Edit("keys          = var.keys", "keys = concat(var.keys, [timestamp()])")
	w.Fails("plan", "keys is not known until apply")
}

func TestCountedSubnetsAdoptTheAllocators(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "names" { default = ["x", "y", "z"] }
variable "zones" { default = ["b", "c"] }
resource "terraform_data" "subnet" {
  count            = length(var.names)
  triggers_replace = [cidrsubnet("10.0.0.0/16", 8, count.index), element(var.zones, count.index)]
}`)
	w.Apply()
	w.Set("zones", `["a", "b", "c"]`)
	w.Plan().Expect(actions{subnet + "[0]": replace, subnet + "[1]": replace, subnet + "[2]": replace})
	w.Set("zones", `["b", "c"]`)

	w.Config(`
variable "names" { default = ["x", "y", "z"] }
variable "zones" { default = ["b", "c"] }
resource "keyed_cidrs" "x" {
  keys          = var.names
  ranges        = ["10.0.0.0/16"]
  prefix_length = 24
}
resource "keyed_placement" "x" {
  keys    = var.names
  targets = var.zones
}
resource "terraform_data" "subnet" {
  for_each         = toset(var.names)
  triggers_replace = [keyed_cidrs.x.result[each.key], keyed_placement.x.result[each.key]]
}`)
	w.Write("moved.tf", tftest.Moved(subnet+"[0]", subnet+`["x"]`)+tftest.Moved(subnet+"[1]", subnet+`["y"]`)+tftest.Moved(subnet+"[2]", subnet+`["z"]`))
	w.Step(actions{cidrs: create, "keyed_placement.x": create})

	// A new zone at the front of the list moves no subnet.
	w.Set("zones", `["a", "b", "c"]`)
	w.Step(actions{"keyed_placement.x": update})

	w.Set("names", `["x", "z"]`)
	w.Step(each(destroy, subnet, "y").And(actions{cidrs: update, "keyed_placement.x": update}))
}

func TestInsertedRule(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "order" { default = ["deny-x", "allow-all"] }
resource "terraform_data" "stock" {
  for_each         = toset(var.order)
  triggers_replace = 100 + index(var.order, each.key)
}
resource "keyed_priorities" "x" { order = var.order }
resource "terraform_data" "rule" {
  for_each         = toset(var.order)
  triggers_replace = keyed_priorities.x.result[each.key]
}`)
	w.Apply()
	w.Set("order", `["deny-x", "deny-y", "allow-all"]`)
	w.Plan().
		Expect(each(replace, "terraform_data.stock", "allow-all").And(
			each(create, "terraform_data.stock", "deny-y"), each(create, rule, "deny-y"), actions{"keyed_priorities.x": update})).
		ExpectAfter("keyed_priorities.x", "result", `{"allow-all":200,"deny-x":100,"deny-y":150}`).
		Settle()

	w.Set("order", `["allow-all", "deny-x", "deny-y"]`)
	w.Fails("apply -auto-approve", `"allow-all" would have to move from 200`, `before "deny-x" (100)`)
	w.Edit("order = var.order", "\norder = var.order\nmovable = [\"allow-all\"]\n")
	w.Step(each(replace, "terraform_data.stock", "allow-all", "deny-x", "deny-y").And(
		each(replace, rule, "allow-all"), actions{"keyed_priorities.x": update}))
}

func TestDiskNumbers(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	w := tftest.Example(t, "disk-numbers")
	w.Apply()
	w.Set("disks", `{ vm1 = ["logs", "data"], vm2 = ["new", "data"] }`)
	w.Step(each(destroy, "terraform_data.attachment", "vm1/cache").And(
		each(create, "terraform_data.attachment", "vm2/new"), each(update, "keyed_slots.lun", "vm1", "vm2")))
	w.ExpectOutput("luns", `{"vm1/data":2,"vm1/logs":0,"vm2/data":0,"vm2/new":1}`)
}

func TestLostStateIsRecoveredWithFixed(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "keys" { default = ["a", "b", "c"] }
variable "fixed" { default = {} }
resource "keyed_slots" "x" {
  keys  = var.keys
  fixed = var.fixed
}
resource "terraform_data" "rule" {
  for_each         = toset(var.keys)
  triggers_replace = keyed_slots.x.result[each.key]
}`)
	w.Apply()
	w.Set("keys", `["a", "c"]`)
	w.Apply()
	w.Plan("-replace", "keyed_slots.x").Expect(each(replace, rule, "c").And(actions{"keyed_slots.x": replace}))

	w.Run("state", "rm", "keyed_slots.x")
	w.Set("fixed", `{ a = 0, c = 2 }`)
	w.Step(actions{"keyed_slots.x": create})
	w.Set("fixed", `{}`)
	w.Step(actions{"keyed_slots.x": update})
}

func TestValidateCatchesBadAllocators(t *testing.T) {
	t.Parallel()
	tftest.New(t, `
variable "later" { type = string }
resource "keyed_cidrs" "ranges" {
  keys          = [var.later, "a", "b", "a"]
  ranges        = [var.later, "10.0.0.0", "10.1.0.1/16", "10.2.0.0/16", "10.2.3.0/24"]
  prefix_length = 24.5
}
resource "keyed_cidrs" "sizes" {
  keys           = ["a", "b"]
  ranges         = [var.later]
  prefix_lengths = { a = 24, bb = 24 }
}
resource "keyed_placement" "x" {
  keys     = ["", null]
  targets  = ["x", "y", "x"]
  capacity = 0
  reuse    = "later"
}
resource "keyed_priorities" "x" {
  order = ["a"]
  min   = 60000
}
resource "keyed_slots" "x" {
  keys  = ["a", "b"]
  fixed = { a = 1, b = 1 }
}`).Fails("validate",
		`Duplicate key "a": it is at keys[1] and keys[3]`, "ranges[1] is malformed", `ranges[2] is not aligned`,
		"10.2.0.0/16 and 10.2.3.0/24 overlap", "prefix_length is out of range. Give a whole number",
		`prefix_lengths names "bb"`, `"b" has no size`,
		"keys[0] is blank", "keys[1] is null", `Duplicate target "x"`, "capacity is out of range", "reuse value must be one of",
		"min (60000) is above max (50000)", `"b" can't be fixed at 1: "a" has that`)
}

func TestRepeatedTargetsStartAsARotation(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "keys" { default = ["a", "b", "c", "d"] }
locals { zones = ["x", "x", "y"] }
resource "terraform_data" "stock" {
  for_each         = toset(var.keys)
  triggers_replace = element(local.zones, index(var.keys, each.key))
}
resource "keyed_placement" "x" {
  keys          = var.keys
  targets       = local.zones
  allow_repeats = true
}
resource "terraform_data" "subnet" {
  for_each         = toset(var.keys)
  triggers_replace = keyed_placement.x.result[each.key]
}`)
	w.Apply()
	w.Set("keys", `["a", "c", "d"]`)
	w.Plan().
		Expect(each(replace, "terraform_data.stock", "c", "d").And(
			each(destroy, "terraform_data.stock", "b"), each(destroy, subnet, "b"), actions{"keyed_placement.x": update})).
		ExpectAfter("keyed_placement.x", "result", `{"a":"x","c":"y","d":"x"}`).
		Settle()
}
