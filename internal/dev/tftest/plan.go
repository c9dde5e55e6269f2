package tftest

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
)

// Action is what a plan does to one address.
type Action string

// The actions. Replace covers both orders.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	// Forget takes an object out of the state, as a removed block does.
	Forget Action = "remove"
)

// Actions is address → action, for every address that a plan changes.
type Actions map[string]Action

// Each returns one action for the instances of a resource with the given keys.
func Each(action Action, resource string, keys ...string) Actions {
	actions := Actions{}
	for _, key := range keys {
		actions[fmt.Sprintf("%s[%q]", resource, key)] = action
	}
	return actions
}

// And returns the actions of a and the others.
func (a Actions) And(others ...Actions) Actions {
	all := Actions{}
	for _, actions := range append(others, a) {
		maps.Copy(all, actions)
	}
	return all
}

// PlanFile is where a workspace keeps its latest plan.
const PlanFile = "saved.tfplan"

// Plan is a workspace's latest saved plan.
type Plan struct {
	// Actions is what the plan does to managed resources.
	Actions Actions
	// Warnings is the summary and detail of each warning.
	Warnings string

	w     *Workspace
	shown string
}

// Plan saves a plan, which must succeed. The actions come from the CLI's event
// stream, because showing the plan takes nearly as long as making it.
func (w *Workspace) Plan(args ...string) *Plan {
	w.t.Helper()
	p := &Plan{w: w, Actions: Actions{}}
	for line := range strings.Lines(w.Run(append([]string{"plan", "-json", "-out", PlanFile}, args...)...)) {
		var event struct {
			Type   string
			Change struct {
				Resource struct{ Addr string }
				Action   Action
			}
			Diagnostic tfjson.Diagnostic
		}
		Check(w.t, json.Unmarshal([]byte(line), &event))
		switch action := event.Change.Action; {
		case event.Type == "diagnostic":
			p.Warnings += event.Diagnostic.Summary + ": " + event.Diagnostic.Detail + "\n"
		case event.Type == "planned_change" && action != "read" && action != "open" && action != "move":
			p.Actions[event.Change.Resource.Addr] = action
		}
	}
	return p
}

// Text returns the plan as a user reads it.
func (p *Plan) Text() string {
	p.w.t.Helper()
	return p.w.Run("show", "-no-color", PlanFile)
}

// JSON returns the plan as show -json prints it.
func (p *Plan) JSON() string {
	p.w.t.Helper()
	if p.shown == "" {
		p.shown = p.w.Run("show", "-json", PlanFile)
	}
	return p.shown
}

// Expect checks that the plan has the wanted actions and no others.
func (p *Plan) Expect(want Actions) *Plan {
	p.w.t.Helper()
	if diff := cmp.Diff(want.And(), p.Actions); diff != "" {
		p.w.t.Fatalf("planned actions (-want +got):\n%s\n%s", diff, p.Text())
	}
	return p
}

// Apply applies the plan.
func (p *Plan) Apply() {
	p.w.t.Helper()
	p.w.Run("apply", "-no-color", PlanFile)
}

// Settle applies the plan and checks that the next one is empty.
func (p *Plan) Settle() {
	p.w.t.Helper()
	p.Apply()
	p.w.ExpectEmptyPlan()
}

// After returns the planned value of an address's attribute as compact JSON, in
// which "?" stands for what is unknown.
func (p *Plan) After(address, attribute string) string {
	p.w.t.Helper()
	var plan tfjson.Plan
	plan.UseJSONNumber(true)
	Check(p.w.t, json.Unmarshal([]byte(p.JSON()), &plan))
	for _, rc := range plan.ResourceChanges {
		if rc.Address == address {
			after, _ := withUnknowns(rc.Change.After, rc.Change.AfterUnknown).(map[string]any)
			encoded, err := json.Marshal(after[attribute])
			Check(p.w.t, err)
			return string(encoded)
		}
	}
	p.w.t.Fatalf("the plan has no %s", address)
	return ""
}

// ExpectAfter checks the result of [Plan.After].
func (p *Plan) ExpectAfter(address, attribute, want string) *Plan {
	p.w.t.Helper()
	if got := p.After(address, attribute); got != want {
		p.w.t.Fatalf("%s.%s is planned as\n%s\nwant\n%s", address, attribute, got, want)
	}
	return p
}

// withUnknowns merges the two JSON trees in which a plan gives a value.
func withUnknowns(known, unknown any) any {
	switch unknown := unknown.(type) {
	case bool:
		if unknown {
			return "?"
		}
	case map[string]any:
		if attributes, ok := known.(map[string]any); ok {
			for name, within := range unknown {
				attributes[name] = withUnknowns(attributes[name], within)
			}
		}
	}
	return known
}
