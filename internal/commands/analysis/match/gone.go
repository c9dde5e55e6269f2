package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// dropOrphans gives up the sources whose parent is gone. Their other attributes
// may well match a new object's, which hangs on a new parent. A parent that they
// all shared says nothing about any one of them.
func (m *matching) dropOrphans(p *pool) {
	for _, s := range p.sources {
		if m.open(s) && slices.ContainsFunc(s.Parents, func(parent *plan.Instance) bool { return m.isGone(parent) && parent.Repeated() }) {
			m.gone[s] = m.rule
		}
	}
}

// dropUnlike gives up the sources that no free target resembles.
func (m *matching) dropUnlike(p *pool) {
	if !p.final() || !slices.ContainsFunc(p.sources, m.parentsDecided) {
		return
	}
	gs := m.alike(p)
	for _, s := range p.sources {
		if m.parentsDecided(s) && !slices.ContainsFunc(gs[s], func(g *group) bool { return g.free > 0 }) {
			m.gone[s] = m.rule
		}
	}
}

// dropChildless gives up the undecided sources that only gone objects used.
func (m *matching) dropChildless(p *pool) {
	for _, s := range p.sources {
		if m.open(s) && m.isChildless(s) {
			m.gone[s] = m.rule
		}
	}
}

// isChildless reports whether some objects used s, and all of them are gone.
func (m *matching) isChildless(s *plan.Instance) bool {
	return len(s.Children) > 0 && !slices.ContainsFunc(s.Children, func(child *plan.Instance) bool { return !m.isGone(child) })
}

func (m *matching) isGone(x *plan.Instance) bool {
	return m.gone[x] != ""
}
