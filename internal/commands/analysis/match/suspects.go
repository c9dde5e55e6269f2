package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Any two passwords of one length look the same. If a database goes and an unlike one comes,
// that likeness must not hand the old password to the new database, and the database after it.

// isSuspect reports whether s is of a vanished block that goes with one which no new block resembles.
func (m *matching) isSuspect(s *plan.Instance) bool {
	if m.suspects == nil {
		m.suspects = m.findSuspects()
	}
	return m.suspects[s.Block]
}

// findSuspects spreads from the unlike blocks to those that share a dependency or a vanished
// module with them. It stops at a block of which some object is paired, as by its name.
func (m *matching) findSuspects() map[*plan.Block]bool {
	suspects := map[*plan.Block]bool{}
	queue := append(m.unlikeBlocks(), m.forsakenBlocks()...)
	if len(queue) == 0 {
		return suspects
	}
	linked, inModule := map[*plan.Block][]*plan.Block{}, map[*plan.Module][]*plan.Block{}
	for _, b := range m.plan.Blocks {
		if !b.Vanished() || slices.ContainsFunc(b.Instances, m.paired) {
			continue
		}
		for _, other := range b.Dependencies() {
			linked[b], linked[other] = append(linked[b], other), append(linked[other], b)
		}
		if module := b.Instances[0].Module; m.modules[module] == nil {
			inModule[module] = append(inModule[module], b)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		if suspects[b] || !b.Vanished() || slices.ContainsFunc(b.Instances, m.paired) {
			continue
		}
		module := b.Instances[0].Module
		suspects[b], queue = true, append(append(queue, linked[b]...), inModule[module]...)
		delete(inModule, module)
	}
	return suspects
}

// unlikeBlocks returns the vanished blocks none of whose objects is like a new one, although some of
// their type are free. A counted list is left out, since a shift may change all of its objects.
func (m *matching) unlikeBlocks() (blocks []*plan.Block) {
	for _, p := range m.pools {
		if !p.anyModule || !slices.ContainsFunc(p.targets, func(t *plan.Instance) bool { return !m.taken[t] }) {
			continue
		}
		gs := m.alike(p)
		mayLiveOn := func(s *plan.Instance) bool {
			isAlike := !m.refuted[s] && slices.ContainsFunc(gs[s], func(g *group) bool { return g.free > 0 })
			return isAlike || m.paired(s) || (isIndex(label(s)) && len(s.Block.Instances) > 1)
		}
		for _, s := range p.sources {
			if s == s.Block.Instances[0] && !slices.ContainsFunc(s.Block.Instances, mayLiveOn) {
				blocks = append(blocks, s.Block)
			}
		}
	}
	return blocks
}

// forsakenBlocks returns the vanished blocks that only served others, of whose types nothing new comes.
func (m *matching) forsakenBlocks() (blocks []*plan.Block) {
	served, mayStillServe := map[*plan.Block]bool{}, map[*plan.Block]bool{}
	for _, b := range m.plan.Blocks {
		for _, other := range b.Dependencies() {
			served[other], mayStillServe[other] = true, mayStillServe[other] || !b.Vanished() || m.pooled[b.Instances[0]]
		}
	}
	return slices.DeleteFunc(slices.Clone(m.plan.Blocks), func(b *plan.Block) bool { return !b.Vanished() || !served[b] || mayStillServe[b] })
}
