package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// clue is the new label of an object that a source is linked to.
type clue struct {
	// neighbour is that object at its new address.
	neighbour *plan.Instance
	isParent  bool
	label     string
	// targets are those with that label if exact, and otherwise with a related one.
	targets []*plan.Instance
	exact   bool
	// followed means that the neighbour moves, and had the source's very key before.
	followed bool
}

func (c clue) fits(p *pool, t *plan.Instance) bool {
	if p.renamed && !c.mayBeLinkedTo(t) {
		return false
	}
	return label(t) == c.label || (!c.exact && related(label(t), c.label))
}

// mayBeLinkedTo reports whether the new configuration lets a target have the neighbour.
func (c clue) mayBeLinkedTo(t *plan.Instance) bool {
	if c.isParent {
		return t.Block.MayDependOn(c.neighbour.Block)
	}
	return c.neighbour.Block.MayDependOn(t.Block)
}

// byNeighbours pairs objects through their links. A new object's references are
// unknown, so they can't be compared. But the old object's are known, and the
// attachment of the volume that becomes "data" is the one whose key is, or holds, "data".
func (m *matching) byNeighbours(p *pool) {
	if !slices.ContainsFunc(p.sources, func(s *plan.Instance) bool { return m.open(s) && len(s.Parents)+len(s.Children) > 0 }) {
		return
	}
	indexes := map[*plan.Module]*labelIndex{}
	for _, t := range p.targets {
		scope := m.scope(p, t)
		if indexes[scope] == nil {
			indexes[scope] = &labelIndex{}
		}
		indexes[scope].instances = append(indexes[scope].instances, t)
	}
	gs := m.alike(p)

	// Sources that are like their target come first. An unlike one was edited, or
	// has values that came from its position, and needs a clue that leaves no doubt.
	for _, unlike := range []bool{false, true} {
		candidates := map[*plan.Instance][]*plan.Instance{}
		for _, s := range p.sources {
			index := indexes[m.scope(p, s)]
			if !m.open(s) || index == nil {
				continue
			}
			clues := m.clues(p, s, index)
			if unlike && !slices.ContainsFunc(clues, func(c clue) bool { return c.followed && c.exact }) {
				continue
			}
			if t := m.soleFit(p, clues, func(t *plan.Instance) bool {
				return gs.same(s, t) || (unlike && (!p.renamed || sameShape(s, t)))
			}); t != nil {
				candidates[t] = append(candidates[t], s)
			}
		}
		m.pairSoleCandidates(p, candidates)
	}
}

// clues returns what the neighbours of s say about its new key.
func (m *matching) clues(p *pool, s *plan.Instance, index *labelIndex) (clues []clue) {
	add := func(old, now *plan.Instance, isParent bool) {
		// An object may refer to a peer, as a route does to the next network.
		isPeer := label(old) != label(s) && m.countOld(old.Block) == m.countOld(s.Block) && isIndex(label(old)) == isIndex(label(s)) && !related(label(old), label(s))
		// That neither has a key says something only if the block's name has changed.
		if isPeer || (label(now) == "" && (!p.renamed || label(s) != "")) {
			return
		}
		if targets, exact := index.lookup(label(now)); len(targets) > 0 {
			clues = append(clues, clue{now, isParent, label(now), targets, exact, old != now && label(old) == label(s)})
		}
	}
	for _, parent := range s.Parents {
		// A parent that stays as it is has a known id, which is compared as usual.
		if m.paired(parent) {
			add(parent, m.pairs[parent].target, true)
		} else if parent.Replaced() {
			add(parent, parent, true)
		}
	}
	for _, child := range s.Children {
		if m.paired(child) {
			add(child, m.pairs[child].target, false)
		} else if child.Stays() {
			add(child, child, false)
		}
	}
	return clues
}

// countOld returns how many old objects a block has.
func (m *matching) countOld(b *plan.Block) int {
	if m.oldCounts == nil {
		m.oldCounts = map[*plan.Block]int{}
		for _, x := range m.plan.Instances {
			if !x.Created() {
				m.oldCounts[x.Block]++
			}
		}
	}
	return m.oldCounts[b]
}

// soleFit returns the one free target that fits every clue, if there is just one.
func (m *matching) soleFit(p *pool, clues []clue, acceptable func(*plan.Instance) bool) (sole *plan.Instance) {
	if len(clues) == 0 {
		return nil
	}
	narrowest := slices.MinFunc(clues, func(a, b clue) int { return len(a.targets) - len(b.targets) })
	for _, t := range narrowest.targets {
		if t == sole || m.taken[t] || !acceptable(t) || slices.ContainsFunc(clues, func(c clue) bool { return !c.fits(p, t) }) {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = t
	}
	return sole
}
