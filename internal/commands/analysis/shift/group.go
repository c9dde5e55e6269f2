package shift

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

type series struct {
	parent *plan.Module
	name   string
}

func (s series) at(key address.Key) address.Address {
	return s.parent.Path.Child(address.Step{Name: s.name, Key: key})
}

// member is an instance with its key in one series. For a nested block, it is
// the block's change, with its index as the key.
type member struct {
	*plan.Change
	instance *plan.Instance
	series   series
	key      address.Key
}

// memberships returns x as a member of each series that it is in.
func memberships(x *plan.Instance) (members []member) {
	if x.Step.Key.Kind != address.Single {
		members = append(members, member{&x.Change, x, series{x.Module, x.Step.Name}, x.Step.Key})
	}
	for m := x.Module; m.Parent != nil; m = m.Parent {
		if step := m.Step(); step.Key.Kind != address.Single {
			members = append(members, member{&x.Change, x, series{m.Parent, step.Name}, step.Key})
		}
	}
	return members
}

type group []member

// groups returns those whose keys are of one kind. Counted members are in the
// order of their indexes.
func groups(p *plan.Plan, kind address.KeyKind) (found []group) {
	type identity struct {
		series series
		rest   string
	}
	for _, b := range p.Blocks {
		places := map[identity]int{}
		for _, x := range b.Instances {
			for _, m := range memberships(x) {
				if m.key.Kind != kind {
					continue
				}
				id := identity{m.series, x.Path()[len(m.series.parent.Path)+1:].String()}
				if _, seen := places[id]; !seen {
					places[id], found = len(found), append(found, nil)
				}
				found[places[id]] = append(found[places[id]], m)
			}
		}
	}
	for _, g := range found {
		slices.SortStableFunc(g, byIndex)
	}
	return found
}

func byIndex(a, b member) int {
	return a.key.Index - b.key.Index
}

func (g group) block() *plan.Block {
	return g[0].instance.Block
}

// at returns the member of a counted group that has an index.
func (g group) at(index int) (member, bool) {
	i, ok := slices.BinarySearchFunc(g, index, func(m member, index int) int { return m.key.Index - index })
	if !ok {
		return member{}, false
	}
	return g[i], true
}

// passing returns the columns in which some value passes from one member to
// another, and a member that stays is involved. Bools say too little to count.
func (g group) passing() (columns []*plan.Column) {
	if !slices.ContainsFunc(g, func(m member) bool { return m.Stays() && m.Action != plan.NoOp }) {
		return nil
	}
	given, changed := map[plan.Leaf]bool{}, map[*plan.Column]bool{}
	for _, m := range g {
		for _, l := range m.Before.Leaves {
			if m.Gives(l.Column) {
				given[l], changed[l.Column] = true, changed[l.Column] || m.Stays()
			}
		}
	}
	seen := map[*plan.Column]bool{}
	for _, m := range g {
		for _, l := range m.After.Leaves {
			if c := l.Column; !seen[c] && l.Kind != plan.Bool && given[l] && m.Takes(c) && (changed[c] || m.Stays()) {
				seen[c], columns = true, append(columns, c)
			}
		}
	}
	slices.SortFunc(columns, plan.ByPath)
	return columns
}

// oldValues returns what each old member has in a column.
func (g group) oldValues(c *plan.Column) []string {
	values := make([]string, 0, len(g))
	for _, m := range g {
		if !m.Created() {
			values = append(values, m.Before.At(c).Value)
		}
	}
	return values
}

// plannedValues returns what each member that is not removed gets in a column.
func (g group) plannedValues(c *plan.Column) []string {
	values := make([]string, 0, len(g))
	for _, m := range g {
		if !m.Removed() {
			values = append(values, m.After.At(c).Value)
		}
	}
	return values
}

// distinct reports whether every old member has a value of its own in a column.
func (g group) distinct(c *plan.Column) bool {
	seen := make(map[string]bool, len(g))
	for _, m := range g {
		if l := m.Before.At(c); !m.Created() {
			if l.Kind == plan.Absent || seen[l.Value] {
				return false
			}
			seen[l.Value] = true
		}
	}
	return true
}

// comesToRepeat reports whether each old member has a value of its own in a column, and a new member gets one
// that an old one keeps. That is how an insertion looks under ignore_changes.
func (g group) comesToRepeat(c *plan.Column) bool {
	kept := map[plan.Leaf]bool{}
	for _, m := range g {
		if m.Keeps(c) {
			kept[m.Before.At(c)] = true
		}
	}
	return g.distinct(c) && slices.ContainsFunc(g, func(m member) bool { return m.Created() && kept[m.After.At(c)] })
}

func (g group) holdsText(c *plan.Column) bool {
	return slices.ContainsFunc(g, func(m member) bool { return m.Before.At(c).Kind == plan.Text })
}
