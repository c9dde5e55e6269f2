package planscan

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// matching pairs the objects that a plan destroys, its sources, with those that
// it creates in the same block, its targets.
type matching struct {
	blocks []*blockMatch
	// moves is source → target, and taken holds the targets.
	moves map[*instance]*instance
	taken map[*instance]bool
	// evidence holds the columns in which a source's key was found, if it was.
	evidence map[*instance][]*column
	// gone holds the sources that are really removed.
	gone map[*instance]bool
	// modules is old module instance → new, and claimed holds the new ones.
	modules map[*module]*module
	claimed map[*module]bool
}

// blockMatch is a block that loses instances and doesn't vanish.
type blockMatch struct {
	*block
	sources, targets []*instance
	// keyedWith is how many modules were paired when keys were last looked for.
	keyedWith int
}

// match tries the kinds of evidence from the strongest down, and starts again
// whenever one decides something, since that is evidence about its neighbours.
// It never pairs by elimination: the last of each may be one removed and one added.
func (p *Plan) match() *matching {
	m := &matching{
		moves: map[*instance]*instance{}, taken: map[*instance]bool{}, evidence: map[*instance][]*column{},
		gone: map[*instance]bool{}, modules: map[*module]*module{p.root: p.root}, claimed: map[*module]bool{p.root: true},
	}
	for _, b := range p.blocks {
		bm := &blockMatch{block: b}
		for _, x := range b.instances {
			if x.deleted() {
				bm.sources = append(bm.sources, x)
			} else if x.created() {
				bm.targets = append(bm.targets, x)
			}
			for mod := x.module; mod != nil; mod = mod.parent {
				if mod.existed && mod.remains {
					m.modules[mod], m.claimed[mod] = mod, true
				}
			}
		}
		if len(bm.sources) > 0 && len(bm.sources) < len(b.instances) {
			m.blocks = append(m.blocks, bm)
		}
	}
	rules := []func(*blockMatch){
		m.byKey, m.dropOrphans, m.byNeighbours,
		func(b *blockMatch) { m.byAttributes(b, m.parentsDecided) },
		m.byModule, m.dropUnlike,
		func(b *blockMatch) { m.byAttributes(b, m.open) },
		m.dropChildless,
	}
	for i := 0; i < len(rules); i++ {
		moved, gone := len(m.moves), len(m.gone)
		for _, b := range m.blocks {
			if slices.ContainsFunc(b.sources, func(s *instance) bool { return m.moves[s] == nil }) {
				rules[i](b)
			}
		}
		if len(m.moves) != moved || len(m.gone) != gone {
			i = -1
		}
	}
	return m
}

// open reports whether x is a source whose fate is undecided.
func (m *matching) open(x *instance) bool {
	return x.deleted() && m.moves[x] == nil && !m.gone[x]
}

// parentsDecided reports whether s is open and has no open parent in a block
// that could still give it one.
func (m *matching) parentsDecided(s *instance) bool {
	return m.open(s) && !slices.ContainsFunc(s.parents, func(parent *instance) bool {
		return m.open(parent) && slices.ContainsFunc(m.blocks, func(b *blockMatch) bool { return b.block == parent.block })
	})
}

// scope returns the innermost new module instance that x is known to belong in.
// A source can only match a target of the same scope.
func (m *matching) scope(x *instance) *module {
	for mod := x.module; ; mod = mod.parent {
		if x.created() && m.claimed[mod] {
			return mod
		} else if paired := m.modules[mod]; paired != nil && !x.created() {
			return paired
		}
	}
}

// pair records a match, and so pairs the modules around it, unless an earlier
// match has ruled it out.
func (m *matching) pair(s, t *instance) bool {
	if m.moves[s] != nil || m.taken[t] || m.scope(s) != m.scope(t) {
		return false
	}
	m.moves[s], m.taken[t] = t, true
	delete(m.gone, s)
	for from, to := s.module, t.module; m.modules[from] == nil; from, to = from.parent, to.parent {
		m.modules[from], m.claimed[to] = to, true
	}
	return true
}

// byKey matches on the attributes that spell out a target's key. The user chose
// that as its identity, so other attributes may have been edited.
func (m *matching) byKey(b *blockMatch) {
	if b.keyedWith == len(m.modules) {
		return
	}
	b.keyedWith = len(m.modules)
	filled := map[*column]int{}
	for _, t := range b.targets {
		for _, l := range t.after.leaves {
			filled[l.column]++
		}
	}
	// A column that few have, such as a tag named for the key, would be a view each.
	common := func(c *column) bool { return 2*filled[c] >= len(b.targets) }
	likeness := m.compare(b, func(t *instance) (view, bool) {
		if m.taken[t] {
			return view{}, false
		}
		unexplained := t.address()[len(m.scope(t).address):].Keys()
		if len(unexplained) == 0 || unexplained[0].Kind != address.Named {
			return view{}, false
		}
		columns := keyColumns(t.after, unexplained[0].Name, common)
		return view{columns: columns, only: true}, len(columns) > 0
	})
	for _, s := range b.sources {
		if t := likeness.sole(s); t != nil && m.pair(s, t) {
			m.evidence[s] = likeness[s][0].view.columns
		}
	}
}

// alike compares on all that is known of each target.
func (m *matching) alike(b *blockMatch) likeness {
	return m.compare(b, func(t *instance) (view, bool) { return view{columns: t.after.unknown}, true })
}

// byAttributes matches the ready sources that alone have a target's attributes.
func (m *matching) byAttributes(b *blockMatch, ready func(*instance) bool) {
	if !slices.ContainsFunc(b.sources, ready) {
		return
	}
	likeness := m.alike(b)
	for _, s := range b.sources {
		if t := likeness.sole(s); t != nil && ready(s) {
			m.pair(s, t)
		}
	}
}

// byModule moves what is left in a paired module instance to the same place in
// the new one, whatever its attributes.
func (m *matching) byModule(b *blockMatch) {
	type place struct {
		module *module
		key    address.Key
	}
	targets := make(map[place]*instance, len(b.targets))
	for _, t := range b.targets {
		targets[place{t.module, t.step.Key}] = t
	}
	for _, s := range b.sources {
		if t := targets[place{m.modules[s.module], s.step.Key}]; t != nil {
			m.pair(s, t)
		}
	}
}

// dropOrphans gives up the sources whose parent is gone. Their other attributes
// may well match a new object's, which hangs on a new parent.
func (m *matching) dropOrphans(b *blockMatch) {
	for _, s := range b.sources {
		if m.open(s) && slices.ContainsFunc(s.parents, m.isGone) {
			m.gone[s] = true
		}
	}
}

// dropUnlike gives up the sources that no free target resembles.
func (m *matching) dropUnlike(b *blockMatch) {
	if !slices.ContainsFunc(b.sources, m.parentsDecided) {
		return
	}
	likeness := m.alike(b)
	for _, s := range b.sources {
		if m.parentsDecided(s) && !slices.ContainsFunc(likeness[s], func(g *group) bool { return g.free > 0 }) {
			m.gone[s] = true
		}
	}
}

// dropChildless gives up the undecided sources that only gone objects used.
func (m *matching) dropChildless(b *blockMatch) {
	for _, s := range b.sources {
		if m.open(s) && len(s.children) > 0 && !slices.ContainsFunc(s.children, func(child *instance) bool { return !m.gone[child] }) {
			m.gone[s] = true
		}
	}
}

func (m *matching) isGone(x *instance) bool {
	return m.gone[x]
}
