// Package plantest writes small plans for tests that run no CLI.
package plantest

import (
	"encoding/json"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Change is what a plan does to one resource instance.
type Change struct {
	Address string
	Action  plan.Action
	// Before and After are JSON objects. An empty one stands for null.
	Before, After string
	// PreviousAddress is set if a moved block brings the object here.
	PreviousAddress string
	// ReplacedFor names the attribute that forces a replacement, if the plan says.
	ReplacedFor string
	// Sensitive names an attribute that is marked as sensitive.
	Sensitive string
	// Unknown names an attribute that is not known until apply.
	Unknown string
}

// Keep leaves an object as it is.
func Keep(address, object string) Change {
	return Change{Address: address, Action: plan.NoOp, Before: object, After: object}
}

// Create makes a new object.
func Create(address, object string) Change {
	return Change{Address: address, Action: plan.Create, After: object}
}

// Update changes an object in place.
func Update(address, before, after string) Change {
	return Change{Address: address, Action: plan.Update, Before: before, After: after}
}

// Replace destroys an object and makes another.
func Replace(address, before, after string) Change {
	return Change{Address: address, Action: plan.Replace, Before: before, After: after}
}

// Delete destroys an object.
func Delete(address, object string) Change {
	return Change{Address: address, Action: plan.Delete, Before: object}
}

// Plan is a plan that has no configuration.
type Plan struct {
	Changes []Change
	// Unplanned lists the objects in state that the plan says nothing about.
	Unplanned           []string
	Errored, Incomplete bool
}

// Of returns a whole plan that didn't fail.
func Of(changes ...Change) Plan {
	return Plan{Changes: changes}
}

// JSON returns the plan as "terraform show -json" would print it.
func (p Plan) JSON(tb testing.TB) []byte {
	tb.Helper()
	shown := struct {
		FormatVersion string                   `json:"format_version"`
		Changes       []*tfjson.ResourceChange `json:"resource_changes"`
		PriorState    tfjson.State             `json:"prior_state"`
		Errored       bool                     `json:"errored"`
		Complete      bool                     `json:"complete"`
	}{FormatVersion: "1.2", Changes: []*tfjson.ResourceChange{}, Errored: p.Errored, Complete: !p.Incomplete}
	for _, c := range p.Changes {
		shown.Changes = append(shown.Changes, c.asShown(tb))
	}
	var state tfjson.StateModule
	for _, address := range p.Unplanned {
		state.Resources = append(state.Resources, &tfjson.StateResource{Address: address, Mode: tfjson.ManagedResourceMode})
	}
	shown.PriorState.Values = &tfjson.StateValues{RootModule: &state}
	text, err := json.Marshal(shown)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

// Decode returns the model of the plan.
func (p Plan) Decode(tb testing.TB) *plan.Plan {
	tb.Helper()
	decoded, err := plan.Decode(p.JSON(tb))
	if err != nil {
		tb.Fatal(err)
	}
	return decoded
}

func (c Change) asShown(tb testing.TB) *tfjson.ResourceChange {
	tb.Helper()
	path, err := address.Parse(c.Address)
	if err != nil {
		tb.Fatal(err)
	}
	rc := &tfjson.ResourceChange{
		Address: c.Address, PreviousAddress: c.PreviousAddress, ModuleAddress: path.Module().String(), Mode: tfjson.ManagedResourceMode,
		Change: &tfjson.Change{Actions: tfjson.Actions{tfjson.Action(c.Action)}, Before: raw(c.Before), After: raw(c.After)},
	}
	rc.Type, rc.Name, _ = strings.Cut(path.Last().Name, ".")
	switch key := path.Last().Key; key.Kind {
	case address.Counted:
		rc.Index = key.Index
	case address.Named:
		rc.Index = key.Name
	}
	if c.Action == plan.Replace {
		rc.Change.Actions = tfjson.Actions{tfjson.ActionDelete, tfjson.ActionCreate}
	}
	if c.Sensitive != "" {
		rc.Change.BeforeSensitive, rc.Change.AfterSensitive = map[string]bool{c.Sensitive: true}, map[string]bool{c.Sensitive: true}
	}
	if c.Unknown != "" {
		rc.Change.AfterUnknown = map[string]bool{c.Unknown: true}
	}
	if c.ReplacedFor != "" {
		rc.Change.ReplacePaths = []any{[]string{c.ReplacedFor}}
	}
	return rc
}

func raw(object string) json.RawMessage {
	if object == "" {
		return nil
	}
	return json.RawMessage(object)
}
