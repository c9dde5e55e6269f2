package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// byReaders pairs the one object of a vanished block with the one of a new block, if they look the same and
// something that read the old one now reads the new one: an output, or a block that stays.
func (m *matching) byReaders(p *pool) {
	if !p.renamed {
		return
	}
	candidates := map[*plan.Instance][]*plan.Instance{}
	for _, g := range m.undecided(p, m.alike(p)) {
		isOneOfSeveral := func(x *plan.Instance) bool { return len(x.Block.Instances) > 1 }
		targets := slices.DeleteFunc(g.targets, isOneOfSeveral)
		for _, s := range slices.DeleteFunc(slices.DeleteFunc(g.old, isOneOfSeveral), m.isSuspect) {
			found := slices.DeleteFunc(slices.Clone(targets), func(t *plan.Instance) bool { return !m.takesReaders(s, t) })
			for _, t := range found {
				claim(candidates, s, t, len(found))
			}
		}
	}
	m.pairSoleCandidates(p, candidates)
}

func (m *matching) takesReaders(s, t *plan.Instance) bool {
	heldIt := func(o plan.Output) bool {
		return slices.ContainsFunc(s.Before.Leaves, func(l plan.Leaf) bool {
			return l.Kind == plan.Text && !t.After.Knows(l.Column) && slices.ContainsFunc(o.Before, func(held string) bool { return plan.IndexWords(held, l.Value) >= 0 })
		})
	}
	return slices.ContainsFunc(m.changedOutputs(), func(o plan.Output) bool { return o.Sources.Names(t.Block) && heldIt(o) }) ||
		slices.ContainsFunc(m.plan.Blocks, func(b *plan.Block) bool {
			return b.DependsOn(s.Block) && b.RefersTo(t.Block) && b.Instances[0].Stays()
		})
}
