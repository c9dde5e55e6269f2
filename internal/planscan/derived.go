package planscan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// derivedShifts finds, under for_each, the values that pass from key to key
// because they are derived from a position: device names, ranges, priorities.
func (p *Plan) derivedShifts() (found []takeover) {
	for _, f := range p.families(address.Named) {
		places := map[*instance]int{}
		for _, c := range f.passing() {
			for _, t := range f.derivedShift(c) {
				i, seen := places[t.taker.instance]
				if !seen {
					places[t.taker.instance], found = len(found), append(found, t)
				} else if found[i].giver == t.giver {
					found[i].columns = append(found[i].columns, c)
				}
			}
		}
	}
	return found
}

// derivedShift returns the takeovers in a column, if they are a shift.
//
// Positions run from 0 with no gaps, so a shift only deals the same values out
// anew, less or plus some at the end. Edits that happen to reuse a value don't.
func (f family) derivedShift(c *column) (found []takeover) {
	givers := map[leaf][]member{}
	given, taken := 0, 0
	var moved []member
	for _, m := range f {
		if m.gives(c) {
			givers[m.before.at(c)], given = append(givers[m.before.at(c)], m), given+1
		}
		if m.changes(c) {
			moved = append(moved, m)
		}
	}
	for _, m := range f {
		if !m.takes(c) {
			continue
		}
		taken++
		if queue := givers[m.after.at(c)]; len(queue) > 0 {
			found, givers[m.after.at(c)] = append(found, takeover{m, queue[0], []*column{c}}), queue[1:]
		}
	}
	anchored := slices.ContainsFunc(found, func(t takeover) bool { return t.anchored() && (t.taker.survives() || t.giver.survives()) })
	switch {
	case len(found) < min(given, taken):
		return nil
	case !anchored:
		// A reordering. In place, it can't be told from swapping two settings.
		if len(found) == given && given == taken && moved[0].replaced() && f.distinct(c) {
			return found
		}
		return nil
	case len(moved) > 1 && moved[0].replaced():
		return found
	case f.distinct(c) && f.keepsRank(c) && (moved[0].replaced() || inSequence(moved[0].before.at(c), moved[0].after.at(c))):
		return found
	default:
		return nil
	}
}

// inSequence reports whether two values could be steps of one sequence: numbers,
// or texts that are mostly the same.
func inSequence(a, b leaf) bool {
	x, y := a.value, b.value
	for x != "" && y != "" && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for x != "" && y != "" && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return !a.isText() || 2*len(x) <= len(a.value)
}

// keepsRank reports whether the survivors keep their order in a column, and only
// the highest values come or go.
func (f family) keepsRank(c *column) bool {
	var before, after []string
	var survivors []member
	for _, m := range f {
		if !m.created() {
			before = append(before, m.before.at(c).value)
		}
		if !m.deleted() {
			after = append(after, m.after.at(c).value)
		}
		if m.survives() {
			survivors = append(survivors, m)
		}
	}
	slices.SortFunc(before, naturally)
	slices.SortFunc(after, naturally)
	slices.SortFunc(survivors, func(a, b member) int { return naturally(a.before.at(c).value, b.before.at(c).value) })
	shared := min(len(before), len(after))
	return slices.Equal(before[:shared], after[:shared]) &&
		slices.IsSortedFunc(survivors, func(a, b member) int { return naturally(a.after.at(c).value, b.after.at(c).value) })
}

// naturally orders the values of one sequence, which differ in a single number or
// letter: 10.0.9.0/24 comes before 10.0.10.0/24, and sdz before sdaa.
func naturally(a, b string) int {
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}
