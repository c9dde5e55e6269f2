package plan

import (
	"encoding/json"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Module is an instance of a module.
type Module struct {
	Parent *Module
	Path   address.Address
	// Existed and Remains tell whether it holds any object before and after the plan.
	Existed, Remains bool
}

// Step returns the module call's name and this instance's key.
func (m *Module) Step() address.Step {
	return m.Path.Last()
}

// Action is what a plan does to an instance.
type Action string

// The actions. Replace covers both orders, and forgetting the old object.
const (
	NoOp    Action = "no-op"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Forget  Action = "forget"
	// Read is only for a data source, which is a [Record] and never an [Instance].
	Read Action = "read"
)

var updateActions = tfjson.Actions{tfjson.ActionUpdate}

func actionOf(actions tfjson.Actions) Action {
	if len(actions) > 1 {
		return Replace
	}
	return Action(actions[0])
}

// Change is the values at one place before and after the plan. Before is empty
// for a new object, and After for a removed one.
type Change struct {
	Action        Action
	Before, After Values
}

// Created reports whether the place is new.
func (c *Change) Created() bool { return c.Action == Create }

// Removed reports whether the place is given up.
func (c *Change) Removed() bool { return c.Action == Delete || c.Action == Forget }

// Replaced reports whether a new object takes the old one's place.
func (c *Change) Replaced() bool { return c.Action == Replace }

// Stays reports whether the place is in use both before and after.
func (c *Change) Stays() bool { return !c.Created() && !c.Removed() }

// Kept reports whether the old object outlives the plan.
func (c *Change) Kept() bool { return c.Stays() && !c.Replaced() }

// Changes reports whether the place is known to get another value in a column.
func (c *Change) Changes(column *Column) bool {
	return c.Stays() && c.After.Knows(column) && c.Before.At(column) != c.After.At(column)
}

// Keeps reports whether the place is known to keep its value in a column.
func (c *Change) Keeps(column *Column) bool {
	return c.Stays() && c.After.Knows(column) && c.Before.At(column) == c.After.At(column)
}

// Gives reports whether the place has a value in a column that it won't keep.
func (c *Change) Gives(column *Column) bool {
	return (c.Removed() || c.Changes(column)) && c.Before.At(column).Kind != Absent
}

// Takes reports whether the place gets a value in a column that it didn't have.
func (c *Change) Takes(column *Column) bool {
	return (c.Created() || c.Changes(column)) && c.After.At(column).Kind != Absent
}

// Instance is one address of a block.
type Instance struct {
	Change
	// Address is spelt as the plan spells it.
	Address string
	// PreviousAddress is set if a moved block brings the object here.
	PreviousAddress string
	// Imported means that the plan imports the object, so state doesn't have it yet.
	Imported bool
	// Origin is set in the plan of a rehearsal, if the remedy moved the object here. It is
	// the object as the first plan shows it.
	Origin *Instance

	Block  *Block
	Module *Module
	Step   address.Step

	// Links are the values by which the old object refers to others.
	Links []Link
	// Parents are the objects that it is linked to, and Children those linked to it.
	Parents, Children []*Instance

	raw    *tfjson.Change
	stored json.RawMessage
}

// Path returns the instance's address.
func (x *Instance) Path() address.Address {
	return x.Module.Path.Child(x.Step)
}

// Repeated reports whether the instance, or a module around it, has a key.
func (x *Instance) Repeated() bool {
	return x.Step.Key.Kind != address.Single || slices.ContainsFunc(x.Module.Path, func(s address.Step) bool { return s.Key.Kind != address.Single })
}

// IsSecret reports whether the plan marks a column of the instance's block as sensitive.
func (x *Instance) IsSecret(c *Column) bool {
	_, visible := x.Block.visible(c)
	return !visible
}

// SpellSecrets names those of the columns that are sensitive.
func (x *Instance) SpellSecrets(columns []*Column) (names []string) {
	for _, c := range columns {
		if x.IsSecret(c) {
			names = append(names, x.Block.Spell(c))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
