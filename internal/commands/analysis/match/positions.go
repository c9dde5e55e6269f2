package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// support says what the values that two objects share may rest on.
type support uint8

const (
	// ownValues means that some value tells the objects apart which no position gives.
	ownValues support = iota
	// samePositions means that only positions do, in a list that keeps its length.
	samePositions
	// shiftedPositions means the same in one that doesn't. Any item may then be the
	// one that came or went.
	shiftedPositions
)

func supportFor(s, t *plan.Instance) support {
	sources := slices.DeleteFunc(slices.Clone(s.Block.Instances), func(x *plan.Instance) bool { return !x.Removed() })
	positional, resized := positionalColumns(sources, t)
	hasOwn := slices.ContainsFunc(t.After.Leaves, func(l plan.Leaf) bool {
		differs := func(x *plan.Instance) bool { return x.Before.At(l.Column) != s.Before.At(l.Column) }
		return !slices.Contains(positional, l.Column) && slices.ContainsFunc(sources, differs)
	})
	switch {
	case len(positional) == 0 || hasOwn:
		return ownValues
	case len(resized) > 0:
		return shiftedPositions
	default:
		return samePositions
	}
}

// positionalColumns returns the columns whose values may come from a position: they
// are a sequence before, and the same sequence after. In the resized ones, it has
// lost or gained some at its end. The objects that stay may fill the gaps in it.
func positionalColumns(sources []*plan.Instance, t *plan.Instance) (all, resized []*plan.Column) {
	targets := slices.DeleteFunc(slices.Clone(t.Block.Instances), func(x *plan.Instance) bool { return !x.Created() })
	staying := slices.DeleteFunc(slices.Clone(t.Block.Instances), func(x *plan.Instance) bool { return !x.Stays() })
	for _, l := range t.After.Leaves {
		found, isResized := keepsSequence(sources, targets, l.Column)
		if !found && len(staying) > 0 {
			found, isResized = keepsSequence(slices.Concat(sources, staying), slices.Concat(targets, staying), l.Column)
		}
		if !found || !t.Block.MayComeFromPosition(l.Column) {
			continue
		}
		all = append(all, l.Column)
		if isResized {
			resized = append(resized, l.Column)
		}
	}
	return all, resized
}

// keepsSequence reports whether the old values in a column are a sequence, and the planned ones the same but for its length.
func keepsSequence(old, planned []*plan.Instance, c *plan.Column) (kept, resized bool) {
	holders := slices.DeleteFunc(slices.Clone(old), func(s *plan.Instance) bool { return s.Before.At(c).Kind == plan.Absent })
	before := sortedValues(holders, c, func(x *plan.Instance) plan.Values { return x.Before })
	if _, isSequence := plan.AsSequence(before); !isSequence {
		return false, false
	}
	after := sortedValues(planned, c, func(x *plan.Instance) plan.Values { return x.After })
	shared := min(len(before), len(after))
	return slices.Equal(before[:shared], after[:shared]), len(before) != len(after)
}

// byPosition pairs objects that only positions tell apart, as when an allocator takes
// over from count.index. That is right only if the list has kept its order, so no
// other block and no output may speak against it, and a for_each key must be part of the new one.
func (m *matching) byPosition(p *pool) {
	for _, c := range m.candidates(p, m.open) {
		old := label(c.source)
		keysAgree := isIndex(old) || related(old, label(c.target))
		if c.support != samePositions || !keysAgree || mayHideItsItem(c.source, c.target) {
			continue
		}
		if !m.fates().contradict(c.source, c.target) && !m.disputed(c) {
			m.pair(p, c.source, c.target)
		}
	}
}

// mayHideItsItem reports whether the target is given a value that the plan doesn't know, and that
// may say which item it is. One that was only another object's id says nothing.
func mayHideItsItem(s, t *plan.Instance) bool {
	return slices.ContainsFunc(s.Before.Leaves, func(l plan.Leaf) bool {
		isParents := func(parent *plan.Instance) bool {
			return slices.ContainsFunc(parent.Before.Leaves, func(theirs plan.Leaf) bool { return theirs.Value == l.Value })
		}
		return !t.After.Knows(l.Column) && t.Block.Sets(l.Column) && !slices.ContainsFunc(s.Parents, isParents)
	})
}

// disputed reports whether the values of another block over the same list would give
// the candidate's old key another new one.
func (m *matching) disputed(c candidate) bool {
	fates := m.fates()
	if len(fates.proposed) == 0 {
		for _, p := range m.pools {
			for _, other := range m.candidates(p, m.open) {
				key := fates.key(other.source, other.target.Block)
				if fates.proposed[key] == nil {
					fates.proposed[key] = map[string]bool{}
				}
				fates.proposed[key][label(other.target)] = true
			}
		}
	}
	return len(fates.proposed[fates.key(c.source, c.target.Block)]) > 1
}

// byOwnValues pairs objects that are alike but for values that come from their
// position. Those show when a list changes its length: they are a sequence before,
// and the same sequence after, less or plus some at the end.
func (m *matching) byOwnValues(p *pool) {
	if !slices.ContainsFunc(p.sources, m.parentsDecided) {
		return
	}
	positional := map[*plan.Block][]*plan.Column{}
	gs := m.group(p, func(t *plan.Instance) (view, bool) {
		if _, seen := positional[t.Block]; !seen {
			_, positional[t.Block] = positionalColumns(p.sources, t)
		}
		return view{t.Block, slices.Concat(t.After.Unknown, positional[t.Block])}, len(positional[t.Block]) > 0
	})
	for _, s := range p.sources {
		if t := gs.sole(s); t != nil && m.parentsDecided(s) && !m.fates().contradict(s, t) && !m.titlesDisagree(p, s, t) {
			m.pair(p, s, t)
		}
	}
}
