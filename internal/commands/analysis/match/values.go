package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// byValues pairs the ready sources that alone have all that is known of a target.
//
// Values can come from a position, and then pass to another item when the list
// changes. So a pairing must not contradict what is known of the same list from
// other blocks, and one that only positions support waits for [matching.byPosition].
func (m *matching) byValues(p *pool, ready func(*plan.Instance) bool) {
	for _, c := range m.candidates(p, ready) {
		if c.support == ownValues && !m.fates().contradict(c.source, c.target) {
			m.pair(p, c.source, c.target)
		}
	}
}

// candidate is a source and the one target that has its values.
type candidate struct {
	source, target *plan.Instance
	support        support
}

func (m *matching) candidates(p *pool, ready func(*plan.Instance) bool) (found []candidate) {
	if !slices.ContainsFunc(p.sources, ready) {
		return nil
	}
	gs, supports := m.alike(p), map[[2]*plan.Block]support{}
	for _, s := range p.sources {
		t := gs.sole(s)
		if t == nil || !ready(s) || (p.renamed && !setsSomething(t)) || onlyConstantsAgree(p, s, t) || m.titlesDisagree(p, s, t) {
			continue
		}
		// Values that tell a block's objects apart are no chance likeness.
		if len(s.Block.Instances) == 1 && m.isSuspect(s) {
			continue
		}
		blocks := [2]*plan.Block{s.Block, t.Block}
		if _, seen := supports[blocks]; !seen {
			supports[blocks] = supportFor(s, t)
		}
		found = append(found, candidate{s, t, supports[blocks]})
	}
	return found
}

// setsSomething reports whether the configuration gives a target any known text
// or number. Without one, it looks like every object of its type.
func setsSomething(t *plan.Instance) bool {
	return slices.ContainsFunc(t.After.Leaves, func(l plan.Leaf) bool { return l.Kind != plan.Bool && !l.IsZero() && t.Block.Sets(l.Column) })
}

// onlyConstantsAgree reports whether a block's one object gives way to one under
// another key, and the configuration would give any key the same values.
func onlyConstantsAgree(p *pool, s, t *plan.Instance) bool {
	isKey := func(label string) bool { return label != "" && !isIndex(label) }
	return !p.renamed && len(p.old) == 1 && isKey(label(s)) && isKey(label(t)) && !slices.ContainsFunc(t.After.Leaves, func(l plan.Leaf) bool {
		return t.Block.Sources(l.Column, 0).MayReadList()
	})
}
