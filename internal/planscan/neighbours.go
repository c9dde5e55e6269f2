package planscan

import "slices"

// clue is the new key of an object that a source refers to, or that refers to it.
type clue struct {
	label string
	// targets are those with that label if exact, and otherwise a related one.
	targets []*instance
	exact   bool
	// followed means that the neighbour is a parent that moves.
	followed bool
}

func (c clue) fits(t *instance) bool {
	return t.label() == c.label || (!c.exact && related(t.label(), c.label))
}

// byNeighbours matches dependants. A new object's references are unknown, so
// they can't be compared. But the old object's are known, and the attachment of
// the volume that becomes "data" is the one whose key is, or holds, "data".
func (m *matching) byNeighbours(b *blockMatch) {
	if !slices.ContainsFunc(b.sources, func(s *instance) bool { return m.open(s) && len(s.parents)+len(s.children) > 0 }) {
		return
	}
	indexes := map[*module]*labelIndex{}
	for _, t := range b.targets {
		scope := m.scope(t)
		if indexes[scope] == nil {
			indexes[scope] = &labelIndex{}
		}
		indexes[scope].instances = append(indexes[scope].instances, t)
	}
	likeness := m.alike(b)

	// Sources that are like their target come first. An unlike one was edited, or
	// has values that came from its position. It needs its parent's very key, and
	// no other target that it alone is like: it may refer to a peer, not its own.
	for _, edited := range []bool{false, true} {
		suitors := map[*instance][]*instance{}
		for _, s := range b.sources {
			index := indexes[m.scope(s)]
			if !m.open(s) || index == nil {
				continue
			}
			clues := m.clues(s, index)
			twin := likeness.sole(s)
			if edited && ((twin != nil && !m.taken[twin]) || !slices.ContainsFunc(clues, func(c clue) bool { return c.followed && c.exact })) {
				continue
			}
			if t := m.soleFit(clues, func(t *instance) bool { return edited || likeness.same(s, t) }); t != nil {
				suitors[t] = append(suitors[t], s)
			}
		}
		for _, t := range b.targets {
			if len(suitors[t]) == 1 {
				m.pair(suitors[t][0], t)
			}
		}
	}
}

// clues returns what the neighbours of s say about its new key.
func (m *matching) clues(s *instance, index *labelIndex) (clues []clue) {
	add := func(now *instance, followed bool) {
		if label := now.label(); label != "" {
			if targets, exact := index.lookup(label); len(targets) > 0 {
				clues = append(clues, clue{label, targets, exact, followed})
			}
		}
	}
	for _, parent := range s.parents {
		// A parent that stays as it is has a known id, which is compared as usual.
		if now := m.moves[parent]; now != nil {
			add(now, true)
		} else if parent.replaced() {
			add(parent, false)
		}
	}
	for _, child := range s.children {
		if now := m.moves[child]; now != nil {
			add(now, false)
		} else if child.survives() {
			add(child, false)
		}
	}
	return clues
}

// soleFit returns the one free target that fits every clue, if there is just one.
func (m *matching) soleFit(clues []clue, acceptable func(*instance) bool) (sole *instance) {
	if len(clues) == 0 {
		return nil
	}
	narrowest := slices.MinFunc(clues, func(a, b clue) int { return len(a.targets) - len(b.targets) })
	for _, t := range narrowest.targets {
		if t == sole || m.taken[t] || !acceptable(t) || slices.ContainsFunc(clues, func(c clue) bool { return !c.fits(t) }) {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = t
	}
	return sole
}
