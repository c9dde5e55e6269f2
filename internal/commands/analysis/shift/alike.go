package shift

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Several items may share a name, as the web servers of two zones do. That the names
// stay then shows nothing about the order of those items.

// marksAnItem reports whether a trait would go with its item to another index.
func (t trait) marksAnItem() bool {
	return (t.ownItem || t.name) && !t.positional && !t.mayBeLink && !t.holdsIndex
}

// mark adds each member's value in a column that stays to the marks of its index.
func (l *list) mark(g group, c *plan.Column) {
	for _, m := range g {
		values := m.Before
		if m.Created() {
			values = m.After
		}
		l.marks[m.key.Index] += values.At(c).Value + "\x00"
	}
}

// passesAmongAlike reports whether a value passes between two indexes that have the same marks.
func (l *list) passesAmongAlike() bool {
	for i, g := range l.groups {
		byMarks := map[string]group{}
		for _, m := range g {
			marks := l.marks[m.key.Index]
			byMarks[marks] = append(byMarks[marks], m)
		}
		for _, alike := range byMarks {
			if slices.ContainsFunc(l.differing[i], alike.passesIn) {
				return true
			}
		}
	}
	return false
}
