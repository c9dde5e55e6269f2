package shift

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// derived is a takeover under for_each, of a value that is derived from a
// position: a device name, a range, a priority.
type derived struct {
	takeover
	rule string
}

func derivedShifts(p *plan.Plan) (found []derived) {
	for _, g := range groups(p, address.Named) {
		places := map[*plan.Instance]int{}
		for _, c := range g.passing() {
			takeovers, facts := g.deal(c)
			rule := decide(derivedRules, facts).nameIfYes()
			if rule == "" {
				continue
			}
			for _, t := range takeovers {
				i, seen := places[t.taker.instance]
				if !seen {
					places[t.taker.instance], found = len(found), append(found, derived{t, rule})
				} else if found[i].giver == t.giver {
					found[i].columns = append(found[i].columns, c)
				}
			}
		}
	}
	return found
}

// dealing describes how the values of one column pass between keys.
type dealing struct {
	// given and taken count the values, and passed those that one key has from another.
	given, taken, passed int
	// changed counts the keys that stay and get another value.
	changed            int
	anchored, replaces bool
	// distinct means that each key had a value of its own.
	distinct bool
	// ranked means that the keys keep their order by value, and only the highest
	// values come or go.
	ranked bool
	// similar means that a key's old and new value could be steps of one sequence.
	similar bool
	// names means that the values are names, and don't just count the keys.
	names bool
}

// derivedRules rest on this: positions run from 0 with no gaps, so a shift only
// deals the same values out anew, less or plus some at the end. Edits that happen
// to reuse a value don't.
var derivedRules = []rule[dealing]{
	// An item is what its name says, so the keys stand for places, as primary and secondary do.
	{namePasses, true, func(d dealing) bool { return d.names && d.distinct && d.passed > 0 }},
	{"new_values", false, func(d dealing) bool { return d.passed < min(d.given, d.taken) }},
	{"positions_exchanged", true, func(d dealing) bool {
		return !d.anchored && d.passed == d.given && d.given == d.taken && d.replaces && d.distinct
	}},
	// In place, a reordering can't be told from swapping two settings.
	{"settings_exchanged", false, func(d dealing) bool { return !d.anchored }},
	{"positions_dealt_anew", true, func(d dealing) bool {
		return (d.changed > 1 && d.replaces) || (d.distinct && d.ranked && (d.replaces || d.similar))
	}},
}

// deal returns the takeovers in a column, which must be a passing one.
func (g group) deal(c *plan.Column) (found []takeover, d dealing) {
	givers := map[plan.Leaf][]member{}
	for _, m := range g {
		if m.Gives(c) {
			givers[m.Before.At(c)], d.given = append(givers[m.Before.At(c)], m), d.given+1
		}
		if m.Changes(c) {
			d.changed++
			if d.changed == 1 {
				d.replaces, d.similar = m.Replaced(), similar(m.Before.At(c), m.After.At(c))
			}
		}
	}
	for _, m := range g {
		if !m.Takes(c) {
			continue
		}
		d.taken++
		if queue := givers[m.After.At(c)]; len(queue) > 0 {
			found, givers[m.After.At(c)] = append(found, takeover{m, queue[0], []*plan.Column{c}}), queue[1:]
		}
	}
	d.passed, d.distinct, d.ranked = len(found), g.distinct(c), g.keepsRank(c)
	_, isSequence := plan.AsSequence(slices.SortedFunc(slices.Values(g.oldValues(c)), plan.Naturally))
	// Any two numbers could be such steps, so a single change needs the others to bear that out.
	d.similar = d.similar && (g.holdsText(c) || isSequence || d.changed > 1)
	d.names = c.IsName() && !isSequence && g.block().Sets(c)
	d.anchored = slices.ContainsFunc(found, func(t takeover) bool { return t.anchored() && (t.taker.Stays() || t.giver.Stays()) })
	return found, d
}

// similar reports whether two values are numbers, or texts that are mostly the same.
func similar(a, b plan.Leaf) bool {
	x, y := a.Value, b.Value
	for x != "" && y != "" && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for x != "" && y != "" && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return a.Kind != plan.Text || 2*len(x) <= len(a.Value)
}

func (g group) keepsRank(c *plan.Column) bool {
	before, after, staying := g.oldValues(c), g.plannedValues(c), where(member.Stays, g...)
	slices.SortFunc(before, plan.Naturally)
	slices.SortFunc(after, plan.Naturally)
	slices.SortFunc(staying, func(a, b member) int { return plan.Naturally(a.Before.At(c).Value, b.Before.At(c).Value) })
	shared := min(len(before), len(after))
	return slices.Equal(before[:shared], after[:shared]) &&
		slices.IsSortedFunc(staying, func(a, b member) int { return plan.Naturally(a.After.At(c).Value, b.After.At(c).Value) })
}
