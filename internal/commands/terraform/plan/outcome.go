package plan

import (
	"fmt"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Totals counts a plan's actions as the CLI's last line does.
type Totals struct {
	Add, Change, Destroy int
}

func (t Totals) String() string {
	return fmt.Sprintf("%d to add, %d to change, %d to destroy", t.Add, t.Change, t.Destroy)
}

// Totals counts what the plan does.
func (p *Plan) Totals() (t Totals) {
	for _, x := range p.Instances {
		switch x.Action {
		case Create:
			t.Add++
		case Update:
			t.Change++
		case Replace:
			t.Add, t.Destroy = t.Add+1, t.Destroy+1
		case Delete:
			t.Destroy++
		}
	}
	return t
}

// Remedy says what a remedy means to do with the old objects of a plan.
type Remedy struct {
	// Moved gives the new address of each surviving object that moves.
	Moved map[*Instance]address.Address
	// Dropped holds the objects whose items have left their list.
	Dropped map[*Instance]bool
}

// Effect is what a plan does to an object once a remedy is in place.
type Effect struct {
	Address string
	Action  Action
	// Attributes are those that force the replacement, or else those that change.
	Attributes []string
}

// Outcome is the result of a rehearsal.
type Outcome struct {
	Before, After Totals
	// Harmed lists the surviving objects that the first plan keeps and the second doesn't.
	Harmed []Effect
	// Changed lists the other objects that the second plan changes, of those that
	// move and those that the first plan leaves alone.
	Changed []Effect
	// Unseen lists the objects that the second plan didn't get to, since it failed.
	Unseen []string
}

// Judge compares a plan with the one that was made with the remedy in place.
func (r Remedy) Judge(first, second *Plan) Outcome {
	outcome := Outcome{Before: first.Totals(), After: second.Totals()}
	byPath := second.ByPath()
	for _, x := range first.Instances {
		if x.Created() || r.Dropped[x] {
			continue
		}
		path, moved := r.Moved[x]
		if !moved {
			path = x.Path()
		}
		switch y := byPath[path.String()]; {
		case !moved && !x.Kept():
		case y == nil:
			outcome.Unseen = append(outcome.Unseen, path.String())
		case x.Kept() && !y.Kept():
			outcome.Harmed = append(outcome.Harmed, y.effect())
		case y.Action != NoOp && (moved || x.Action == NoOp):
			outcome.Changed = append(outcome.Changed, y.effect())
		}
	}
	return outcome
}

// ByPath returns the instances by their address, as [address.Address] spells it.
func (p *Plan) ByPath() map[string]*Instance {
	byPath := make(map[string]*Instance, len(p.Instances))
	for _, x := range p.Instances {
		byPath[x.Path().String()] = x
	}
	return byPath
}

func (x *Instance) effect() Effect {
	forcing := map[string]bool{}
	for _, path := range x.raw.ReplacePaths {
		if name, ok := elementOf(asList(path), 0).(string); ok {
			forcing[name] = true
		}
	}
	var names []string
	for _, c := range x.ChangedColumns() {
		if len(forcing) == 0 || forcing[c.Attribute()] {
			names = append(names, x.Block.Spell(c))
		}
	}
	slices.Sort(names)
	return Effect{x.Address, x.Action, slices.Compact(names)}
}

// ChangedColumns returns the columns that get another value, and the configured
// ones that become unknown.
func (x *Instance) ChangedColumns() (columns []*Column) {
	if !x.Stays() || x.Action == NoOp {
		return nil
	}
	for _, l := range x.Before.Leaves {
		if x.After.At(l.Column).Kind == Absent && !l.IsZero() && (x.After.Knows(l.Column) || x.Block.Sets(l.Column)) {
			columns = append(columns, l.Column)
		}
	}
	for _, l := range x.After.Leaves {
		if !l.Same(x.Before.At(l.Column)) {
			columns = append(columns, l.Column)
		}
	}
	return columns
}
