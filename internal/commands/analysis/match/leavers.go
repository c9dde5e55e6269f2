package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// An email or a path says which item an object is as well as a name does, although it may also just be
// edited. Where one goes, an equal group or size in a linked object must not hand the item to a newcomer.

// isLeaver reports whether s is an unpaired source whose own text goes, or is linked to one through others.
func (m *matching) isLeaver(s *plan.Instance) bool {
	if m.leavers != nil {
		return m.leavers[s]
	}
	m.leavers = map[*plan.Instance]bool{}
	var queue []*plan.Instance
	for _, p := range m.pools {
		if p.final() {
			queue = append(queue, p.losingTheirTexts()...)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if x := queue[0]; !m.leavers[x] && x.Removed() && x.Repeated() && !m.paired(x) {
			m.leavers[x], queue = true, append(append(queue, x.Parents...), x.Children...)
		}
	}
	return m.leavers[s]
}

// losingTheirTexts returns the sources with a text that no planned object has, in a column
// that tells the old objects apart, and in which another's text lives on.
func (p *pool) losingTheirTexts() []*plan.Instance {
	if p.losing != nil {
		return p.losing
	}
	p.losing = []*plan.Instance{}
	planned, unknown := map[plan.Leaf]bool{}, map[*plan.Column]bool{}
	for _, x := range slices.Concat(p.targets, p.old) {
		for _, l := range x.After.Leaves {
			planned[l] = true
		}
		for _, c := range x.After.Unknown {
			unknown[c] = true
		}
	}
	holders := map[blockColumn][]*plan.Instance{}
	for _, x := range p.old {
		for _, l := range x.Before.Leaves {
			if l.Kind == plan.Text && !unknown[l.Column] {
				holders[blockColumn{x.Block, l.Column}] = append(holders[blockColumn{x.Block, l.Column}], x)
			}
		}
	}
	for at, old := range holders {
		losing := slices.DeleteFunc(slices.Clone(old), func(x *plan.Instance) bool { return planned[x.Before.At(at.column)] })
		if len(losing) == 0 || len(losing) == len(old) {
			continue
		}
		values := sortedValues(old, at.column, func(x *plan.Instance) plan.Values { return x.Before })
		if _, isSequence := plan.AsSequence(values); len(values) == len(old) && !isSequence {
			p.losing = append(p.losing, losing...)
		}
	}
	return p.losing
}
