package match

import (
	"hash/maphash"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// An object's shape is the columns that its configuration fills. Many blocks of
// one type may hold the same names and keys, and shapes tell which became which.

// sameShape reports whether the configuration that made s could have been t's.
func sameShape(s, t *plan.Instance) bool {
	lost := func(l plan.Leaf) bool {
		return !l.IsZero() && t.After.Knows(l.Column) && t.After.At(l.Column).Kind == plan.Absent && s.Block.Sets(l.Column)
	}
	added := func(l plan.Leaf) bool {
		return !l.IsZero() && s.Before.At(l.Column).Kind == plan.Absent && t.Block.Sets(l.Column)
	}
	addedUnknown := func(c *plan.Column) bool {
		return t.Block.Sets(c) && !slices.ContainsFunc(s.Before.Leaves, func(l plan.Leaf) bool { return l.Column.Within([]*plan.Column{c}) })
	}
	return !slices.ContainsFunc(s.Before.Leaves, lost) && !slices.ContainsFunc(t.After.Leaves, added) && !slices.ContainsFunc(t.After.Unknown, addedUnknown)
}

// shapeOf hashes a target's shape.
func shapeOf(t *plan.Instance) (sum uint64) {
	for _, l := range t.After.Leaves {
		sum += maphash.Comparable(seed, l.Column)
	}
	for _, c := range t.After.Unknown {
		if t.Block.Sets(c) {
			sum += 3 * maphash.Comparable(seed, c)
		}
	}
	return sum
}

// fits reports whether the pool lets s become t, as far as their shapes go. If
// only one block has vanished and only one gains objects, it may have been edited too.
func (p *pool) fits(s, t *plan.Instance) bool {
	return !p.mixed || sameShape(s, t)
}
