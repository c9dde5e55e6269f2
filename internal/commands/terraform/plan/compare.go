package plan

import "slices"

// DiffersFrom names the attributes that an instance plans otherwise than it does in another
// plan. One that has become unknown counts only if the configuration may set it.
func (x *Instance) DiffersFrom(other *Instance) (names []string) {
	was := map[string]Leaf{}
	for _, l := range other.After.Leaves {
		if !l.IsZero() {
			was[l.Column.text] = l
		}
	}
	for _, l := range x.After.Leaves {
		earlier, had := was[l.Column.text]
		isSame := had && earlier.Value == l.Value
		wasUnknown := slices.ContainsFunc(other.After.Unknown, func(c *Column) bool { return c.Attribute() == l.Column.Attribute() })
		delete(was, l.Column.text)
		if !isSame && (had || (!l.IsZero() && !wasUnknown)) {
			names = append(names, x.Block.Spell(l.Column))
		}
	}
	for _, l := range was {
		isUnknown := slices.ContainsFunc(x.After.Unknown, func(c *Column) bool { return c.Attribute() == l.Column.Attribute() })
		if !isUnknown || other.Block.Sets(l.Column) {
			names = append(names, other.Block.Spell(l.Column))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// UpdatesOutput reports whether an output of the root module gets another value.
func (p *Plan) UpdatesOutput() bool {
	for _, change := range p.outputChanges {
		if change != nil && change.Actions.Update() {
			return true
		}
	}
	return false
}
