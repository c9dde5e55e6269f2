package planscan

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// series is a resource or a module call that has count or for_each, in one
// instance of its parent module.
type series struct {
	parent *module
	name   string
}

func (s series) at(key address.Key) address.Address {
	return append(slices.Clip(s.parent.address), address.Step{Name: s.name, Key: key})
}

// member is an instance, with its key in one series.
type member struct {
	*instance
	series series
	key    address.Key
}

// memberships returns x as a member of each series that it is in.
func (x *instance) memberships() (members []member) {
	if x.step.Key.Kind != address.Single {
		members = append(members, member{x, series{x.module, x.step.Name}, x.step.Key})
	}
	for mod := x.module; mod.parent != nil; mod = mod.parent {
		if step := mod.step(); step.Key.Kind != address.Single {
			members = append(members, member{x, series{mod.parent, step.Name}, step.Key})
		}
	}
	return members
}

// family is instances whose addresses differ only in their key in one series.
type family []member

// families returns those with keys of one kind.
func (p *Plan) families(kind address.KeyKind) (families []family) {
	type identity struct {
		series series
		rest   string
	}
	for _, b := range p.blocks {
		places := map[identity]int{}
		for _, x := range b.instances {
			for _, m := range x.memberships() {
				if m.key.Kind != kind {
					continue
				}
				id := identity{m.series, x.address()[len(m.series.parent.address)+1:].String()}
				if _, seen := places[id]; !seen {
					places[id], families = len(families), append(families, nil)
				}
				families[places[id]] = append(families[places[id]], m)
			}
		}
	}
	return families
}

// changes reports whether x is known to get another value in a column.
func (x *instance) changes(c *column) bool {
	return x.survives() && x.after.knows(c) && x.before.at(c) != x.after.at(c)
}

// gives reports whether x has a value in a column that it won't keep.
func (x *instance) gives(c *column) bool {
	return (x.deleted() || x.changes(c)) && x.before.at(c).kind != absent
}

// takes reports whether x gets a value in a column that it didn't have.
func (x *instance) takes(c *column) bool {
	return (x.created() || x.changes(c)) && x.after.at(c).kind != absent
}

// passing returns the columns in which some value passes from one member to
// another, and a survivor is involved. Bools say too little to count.
func (f family) passing() (columns []*column) {
	if !slices.ContainsFunc(f, func(m member) bool { return m.replaced() || m.Change.Actions.Update() }) {
		return nil
	}
	given, changed := map[leaf]bool{}, map[*column]bool{}
	for _, m := range f {
		for _, l := range m.before.leaves {
			if m.gives(l.column) {
				given[l], changed[l.column] = true, changed[l.column] || m.survives()
			}
		}
	}
	seen := map[*column]bool{}
	for _, m := range f {
		for _, l := range m.after.leaves {
			if c := l.column; !seen[c] && l.kind != boolean && given[l] && m.takes(c) && (changed[c] || m.survives()) {
				seen[c], columns = true, append(columns, c)
			}
		}
	}
	slices.SortFunc(columns, byPath)
	return columns
}

// distinct reports whether every old member has a value of its own in a column.
func (f family) distinct(c *column) bool {
	seen := make(map[string]bool, len(f))
	for _, m := range f {
		if l := m.before.at(c); !m.created() {
			if l.kind == absent || seen[l.value] {
				return false
			}
			seen[l.value] = true
		}
	}
	return true
}

// takeover is one member getting the values that another had.
type takeover struct {
	taker, giver member
	columns      []*column
}

// anchored reports whether the takeover comes of the list growing or shrinking.
func (t takeover) anchored() bool {
	return t.taker.created() || t.giver.deleted()
}
