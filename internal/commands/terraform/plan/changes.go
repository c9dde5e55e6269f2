package plan

import (
	"fmt"
	"slices"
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

// ByPath returns the instances by their address, as [Instance.Path] spells it.
func (p *Plan) ByPath() map[string]*Instance {
	byPath := make(map[string]*Instance, len(p.Instances))
	for _, x := range p.Instances {
		byPath[x.Path().String()] = x
	}
	return byPath
}

// ChangedAttributes names what forces the instance's replacement, or else what changes.
func (x *Instance) ChangedAttributes() []string {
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
	return slices.Compact(names)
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

// Rename is a name that changes in place.
type Rename struct {
	Address string
	Difference
}

// Renames returns one changed name for each object that is kept and has any.
func (p *Plan) Renames() (renames []Rename) {
	for _, x := range p.Instances {
		if x.Action != Update {
			continue
		}
		names := slices.DeleteFunc(x.ChangedColumns(), func(c *Column) bool { return !c.IsAnyName() || !x.Block.Sets(c) || x.Before.At(c).Kind == Absent })
		if len(names) > 0 {
			renames = append(renames, Rename{x.Address, Compare(x, x, slices.MinFunc(names, ByPath))})
		}
	}
	return renames
}
