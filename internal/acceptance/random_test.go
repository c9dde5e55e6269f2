package acceptance_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

var steps = flag.Int("steps", 12, "how many steps TestRandomEdits takes")

// everything uses keying and every resource. A change to a template's revision
// or to the pool makes their values unknown until apply.
const everything = `
locals {
  in    = jsondecode(file("estate.json"))
  items = provider::keyed::key_by(local.in.Items, "Name")
  keys  = provider::keyed::ordered_keys(local.in.Items, "Name")
}
resource "terraform_data" "pool" {
  input = { range = "10.0.0.0/${local.in.Prefix}", max = 1000000 - local.in.Prefix }
}
resource "terraform_data" "template" {
  for_each         = local.items
  input            = each.value.Revision
  triggers_replace = each.value.Generation
  lifecycle { create_before_destroy = CREATE_FIRST }
}
resource "keyed_pins" "x" {
  ITEMS = {
    for key, template in terraform_data.template :
    key => { version = template.output, id = template.id, content = local.items[key].Image }
  }
  hold    = [for key, item in local.items : key if item.Held]
  renames = local.in.Renames
}
resource "keyed_slots" "x" {
  keys    = local.keys
  max     = terraform_data.pool.output.max
  fixed   = local.in.Fixed
  renames = local.in.Renames
}
resource "keyed_priorities" "x" {
  order   = local.keys
  max     = 9007199254740992
  step    = 1099511627776
  movable = local.in.Movable
  renames = local.in.Renames
}
resource "keyed_placement" "x" {
  keys    = local.keys
  targets = local.in.Zones
  renames = local.in.Renames
}
resource "keyed_cidrs" "x" {
  keys          = local.keys
  ranges        = [terraform_data.pool.output.range]
  prefix_length = 28
  reuse         = "never"
  renames       = local.in.Renames
}
resource "keyed_rollout" "x" {
  keys     = local.keys
  latest   = "${local.in.Latest} ${terraform_data.pool.output.range}"
  release  = local.in.Release
  promoted = [for key, item in local.items : key if item.Promoted]
  renames  = local.in.Renames
}
resource "keyed_guard" "x" {
  keys      = local.keys
  removable = local.in.Removable
}
resource "keyed_guard" "ids" {
  ids         = { for key, template in terraform_data.template : key => template.id }
  removable   = local.in.Removable
  replaceable = local.in.Replaceable
  renames     = local.in.Renames
}
resource "keyed_order" "x" {
  keys    = local.keys
  movable = local.in.PastTheEnd
  renames = local.in.Renames
}
resource "terraform_data" "counted" {
  count = length(keyed_order.x.result)
  input = keyed_order.x.result[count.index]
}
output "applied" { value = { IDs = keyed_guard.ids.ids, Order = keyed_order.x.result } }
locals {
  values = { for key in local.keys : key => [
    keyed_pins.x.versions[key], keyed_pins.x.pins[key].id, keyed_slots.x.result[key],
    keyed_priorities.x.result[key], keyed_placement.x.result[key], keyed_cidrs.x.result[key],
    keyed_rollout.x.result[key],
  ] }
}
resource "terraform_data" "consumer" {
  for_each         = keyed_guard.x.result
  triggers_replace = local.values[each.key]
  lifecycle { create_before_destroy = CREATE_FIRST }
}`

const consumer = "terraform_data.consumer"

type estateItem struct {
	Name                        string
	Image, Revision, Generation int
	Held, Promoted              bool
	// older means that the key was there before the current release, so it has
	// another value to run when it isn't promoted.
	older bool
	// pending means that a hold is keeping back a new image.
	pending bool
}

// estate is the input of [everything], and a model of what edits to it plan.
type estate struct {
	Items   []estateItem
	Prefix  int
	Zones   []string
	Renames map[string]string
	Fixed   map[string]int
	Movable []string
	// Removable holds the keys that the present step removes or renames.
	Removable []string
	// Replaceable keeps the entries of earlier steps, which must permit nothing.
	Replaceable map[string]string
	// PastTheEnd holds the keys whose index the present step cuts off the list.
	PastTheEnd      []string
	Latest, Release int

	// applied is the templates' ids and the order, after the last step.
	applied struct {
		IDs   map[string]string
		Order []string
	}
	replaced []string // keys whose template the present step replaces

	random  *rand.Rand
	serial  int
	removed []string // keys that may return
	// The present step: its moved blocks, what it must plan and what else it may.
	moved      string
	must, may  actions
	editedKeys map[string]bool
}

func (e *estate) next() int {
	e.serial++
	return e.serial
}

func (e *estate) expect(key string, templateAction, consumerAction tftest.Action) {
	for resource, action := range map[string]tftest.Action{template: templateAction, consumer: consumerAction} {
		if action != "" {
			e.must = e.must.And(each(action, resource, key))
		}
	}
}

func (e *estate) add() string {
	name := fmt.Sprint("k", e.next())
	if len(e.removed) > 0 && !e.editedKeys[e.removed[0]] && e.random.IntN(3) == 0 {
		name, e.removed = e.removed[0], e.removed[1:]
	}
	e.editedKeys[name] = true
	e.Items = slices.Insert(e.Items, e.random.IntN(len(e.Items)+1), estateItem{Name: name, Revision: e.next()})
	e.expect(name, create, create)
	return "add " + name
}

// startStep forgets the last step's edits. There is a newer value to roll out in
// every step, and now and then a new release that no key is promoted to yet.
func (e *estate) startStep() {
	e.Fixed, e.Movable, e.Removable, e.editedKeys = map[string]int{}, nil, nil, map[string]bool{}
	e.moved, e.must, e.may, e.replaced, e.PastTheEnd = "", nil, nil, nil, nil
	if e.Latest = e.next(); e.random.IntN(5) == 0 {
		e.Release = e.Latest
		for i := range e.Items {
			e.Items[i].Promoted, e.Items[i].older = false, true
		}
	}
}

// edit makes one edit, to a key that this step has not edited yet.
func (e *estate) edit() string {
	kinds := []string{"add", "add", "remove", "remove", "move", "rename", "image", "churn", "replace", "hold", "fix", "range", "zones", "promote", "promote"}
	kind := kinds[e.random.IntN(len(kinds))]
	if len(e.Items) < 3 || (kind == "add" && len(e.Items) < 8) {
		return e.add()
	}
	i := e.random.IntN(len(e.Items))
	item, name := &e.Items[i], e.Items[i].Name
	if e.editedKeys[name] {
		return "nothing"
	}
	e.editedKeys[name] = true
	switch kind {
	case "add", "remove":
		kind, e.Items, e.removed = "remove", slices.Delete(e.Items, i, i+1), append(e.removed, name)
		e.Removable = append(e.Removable, name)
		e.expect(name, destroy, destroy)
	case "move":
		moving := *item
		e.Items = slices.Insert(slices.Delete(e.Items, i, i+1), e.random.IntN(len(e.Items)), moving)
		e.Movable, e.may = append(e.Movable, name), e.may.And(each(replace, consumer, name))
	case "rename":
		item.Name = fmt.Sprint("k", e.next())
		e.Renames[name], e.editedKeys[item.Name], e.Removable = item.Name, true, append(e.Removable, name)
		for _, resource := range []string{template, consumer} {
			e.moved += tftest.Moved(fmt.Sprintf("%s[%q]", resource, name), fmt.Sprintf("%s[%q]", resource, item.Name))
		}
	case "image":
		item.Image, item.Revision, item.pending = e.next(), e.next(), item.Held
		e.expect(name, update, unless(item.Held, replace))
	case "churn":
		item.Revision = e.next()
		e.expect(name, update, "")
	case "replace":
		item.Generation, item.Held, item.pending = e.next(), false, false
		e.replaced = append(e.replaced, name)
		e.expect(name, replace, replace)
	case "hold":
		e.expect(name, "", unless(!item.pending, replace))
		item.Held, item.pending = !item.Held, false
	case "promote":
		if item.Promoted = !item.Promoted; item.older {
			e.expect(name, "", replace)
		} else {
			e.may = e.may.And(each(replace, consumer, name))
		}
	case "fix":
		e.Fixed[name] = 1000 + e.next()
		e.expect(name, "", replace)
	case "range":
		e.Prefix = 8 + e.random.IntN(8)
		e.may = e.may.And(actions{"terraform_data.pool": update})
	case "zones":
		e.Zones = append([]string{fmt.Sprint("z", e.next())}, e.Zones...)
	}
	return kind + " " + name
}

// expectOrder expects a change at only those indexes whose key has gone, or which
// the list gains or loses. It returns the keys that have to move.
func (e *estate) expectOrder() (pastTheEnd []string) {
	configured := func(key string) bool {
		return slices.ContainsFunc(e.Items, func(item estateItem) bool { return item.Name == key })
	}
	for i := range max(len(e.Items), len(e.applied.Order)) {
		address := fmt.Sprintf("terraform_data.counted[%d]", i)
		switch {
		case i >= len(e.applied.Order):
			e.must = e.must.And(actions{address: create})
		case i >= len(e.Items):
			e.must = e.must.And(actions{address: destroy})
			if key := cmp.Or(e.Renames[e.applied.Order[i]], e.applied.Order[i]); configured(key) {
				pastTheEnd = append(pastTheEnd, key)
			}
		case !configured(e.applied.Order[i]):
			e.must = e.must.And(actions{address: update})
		}
	}
	return pastTheEnd
}

// permit checks that the step is refused for each permission that it lacks, and then gives them.
func (e *estate) permit(t *testing.T, w *tftest.Workspace) {
	t.Helper()
	removable, pastTheEnd := e.Removable, e.expectOrder()
	var refusals []string
	for phrase, keys := range map[string][]string{"drops the protected key": removable, losesObject: e.replaced, "leaves a hole": pastTheEnd} {
		if len(keys) > 0 {
			refusals = append(refusals, phrase)
		}
	}
	if e.Removable = nil; len(refusals) > 0 {
		e.write(t, w)
		w.Fails("plan", refusals...)
	}
	e.Removable, e.PastTheEnd = removable, pastTheEnd
	for _, key := range e.replaced {
		e.Replaceable[key] = e.applied.IDs[key]
	}
}

func (e *estate) write(t *testing.T, w *tftest.Workspace) {
	t.Helper()
	input, err := json.Marshal(e)
	tftest.Check(t, err)
	w.Write("estate.json", string(input))
}

func unless(skip bool, action tftest.Action) tftest.Action {
	if skip {
		return ""
	}
	return action
}

// TestRandomEdits checks the promise itself: each step plans exactly the edited
// keys' resources, applies, and then plans nothing.
func TestRandomEdits(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.Functions)
	argument := "items"
	if tftest.CLI(t).Has(toolchain.WriteOnly) {
		argument = "items_wo"
	}
	// create_before_destroy spreads to all that a resource depends on, so each
	// setting gets a state of its own, and half of the steps. The templates set it
	// too, for the reason that TestRemovalAfterATemplateUpdate shows.
	for stream, createFirst := range []string{"false", "true"} {
		t.Run("create_before_destroy="+createFirst, func(t *testing.T) {
			t.Parallel()
			w := tftest.New(t, strings.NewReplacer("ITEMS", argument, "CREATE_FIRST", createFirst).Replace(everything))
			e := estate{Items: []estateItem{}, Prefix: 16, Zones: []string{"a", "b"}, Renames: map[string]string{}, Replaceable: map[string]string{}, random: rand.New(rand.NewPCG(tftest.Seed(t), uint64(stream)))}
			for step := range *steps / 2 {
				e.startStep()
				if step == 0 {
					e.must = actions{"terraform_data.pool": create}
				}
				var edits []string
				for range 1 + e.random.IntN(3) {
					edits = append(edits, e.edit())
				}
				t.Logf("step %d: %s", step, strings.Join(edits, ", "))
				w.Write("moved.tf", e.moved)
				e.permit(t, w)
				e.write(t, w)

				plan := w.Plan()
				maps.DeleteFunc(plan.Actions, func(address string, action tftest.Action) bool {
					return e.may[address] == action || (strings.HasPrefix(address, "keyed_") && (action == update || step == 0))
				})
				plan.Expect(e.must).Apply()
				// If only versions changed, items catches up with them a plan later.
				if argument == "items" && w.Plan().Actions["keyed_pins.x"] == update {
					w.Plan().Expect(actions{"keyed_pins.x": update}).Apply()
				}
				w.ExpectEmptyPlan()
				tftest.Check(t, json.Unmarshal([]byte(w.Output("applied")), &e.applied))
			}
		})
	}
}
