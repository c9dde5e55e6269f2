package shift

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// rotated is a member that gets another value of a rotation, although its own stays in use.
type rotated struct {
	member
	column *plan.Column
}

// rotations finds the values that are dealt out in turn, as by element(hosts, count.index),
// and that are dealt anew because the list of them changes.
func (l *list) rotations() (found []rotated) {
	for _, g := range l.groups {
		if !slices.ContainsFunc(g, func(m member) bool { return m.Stays() && m.Action != plan.NoOp }) {
			continue
		}
		for _, leaf := range slices.SortedFunc(slices.Values(g[0].Before.Leaves), func(a, b plan.Leaf) int { return plan.ByPath(a.Column, b.Column) }) {
			if leaf.Kind == plan.Text && g.block().Sets(leaf.Column) {
				found = append(found, g.rotatedIn(leaf.Column)...)
			}
		}
	}
	return found
}

func (g group) rotatedIn(c *plan.Column) (found []rotated) {
	before := g.oldValues(c)
	var after []string
	for _, m := range g {
		if !m.Removed() {
			after = append(after, m.After.At(c).Value)
		}
	}
	was, is := period(before), period(after)
	if was < 2 || was == len(before) || is < 2 {
		return nil
	}
	for _, m := range g {
		if m.Stays() && !m.Keeps(c) && slices.Contains(after[:is], m.Before.At(c).Value) {
			found = append(found, rotated{m, c})
		}
	}
	// With no repeat left, one change is as well an edit to that instance.
	if len(found) == 1 && is == len(after) {
		return nil
	}
	return found
}

// period returns how many different values there are if they repeat in turn, and otherwise 0.
func period(values []string) int {
	seen := map[string]bool{}
	for _, v := range values {
		seen[v] = true
	}
	for i, v := range values {
		if v != values[i%len(seen)] {
			return 0
		}
	}
	return len(seen)
}
