package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// doubts returns the unpaired sources that may yet be some free targets. Those that look the
// same come first. The others look different, but the plan suggests that they are only edited.
func (m *matching) doubts() []group {
	var found []group
	listed := map[*plan.Instance]bool{}
	add := func(sources, targets []*plan.Instance) {
		sources = slices.DeleteFunc(slices.Clone(sources), func(s *plan.Instance) bool { return listed[s] || m.paired(s) })
		targets = slices.DeleteFunc(slices.Clone(targets), func(t *plan.Instance) bool { return m.taken[t] })
		if len(sources) == 0 || len(targets) == 0 {
			return
		}
		for _, s := range sources {
			listed[s] = true
		}
		found = append(found, group{old: sources, targets: targets})
	}
	unsettled := slices.DeleteFunc(slices.Clone(m.pools), func(p *pool) bool {
		return !p.final() || !slices.ContainsFunc(p.sources, func(s *plan.Instance) bool { return !m.paired(s) })
	})
	// A title makes the best guess, so it comes first.
	for _, p := range unsettled {
		for _, s := range slices.DeleteFunc(slices.Clone(p.sources), m.paired) {
			add([]*plan.Instance{s}, m.keyedByTitle(p, s))
		}
	}
	for _, g := range m.ambiguities() {
		add(g.old, g.targets)
	}
	for _, p := range unsettled {
		compared := m.alike(p)
		add(p.sources, slices.DeleteFunc(slices.Clone(p.targets), func(t *plan.Instance) bool { return len(compared[t]) > 0 }))
		m.eachNamesake(p, add)
		m.eachLeftBehind(p, add)
		m.eachUnmatchedBlock(p, add)
	}
	passing := m.passingKeys()
	for _, s := range m.plan.Instances {
		// Another object of its type with nothing to show but the key may be its own new self.
		add([]*plan.Instance{s}, slices.DeleteFunc(passing[s], func(t *plan.Instance) bool {
			return !sameShape(s, t) || (len(m.agreeingNames(s, t)) == 0 && !looksTheSame(s, t))
		}))
	}
	return found
}

func looksTheSame(s, t *plan.Instance) bool {
	return !slices.ContainsFunc(t.After.Leaves, func(l plan.Leaf) bool { return !l.Same(s.Before.At(l.Column)) })
}

// eachNamesake visits the sources that alone have a target's name, and that something kept from it,
// such as another object in their modules whose name differs.
func (m *matching) eachNamesake(p *pool, visit func(sources, targets []*plan.Instance)) {
	gs := m.byNames(p)
	for _, s := range p.sources {
		if t := gs.sole(s); t != nil && m.isToldByName(p, s, gs[t][0].view) {
			visit([]*plan.Instance{s}, []*plan.Instance{t})
		}
	}
}

// eachLeftBehind visits the sources whose key goes on in the other blocks over the same list, each with the target of that new key.
func (m *matching) eachLeftBehind(p *pool, visit func(sources, targets []*plan.Instance)) {
	var successors []*plan.Block
	byLabel := map[string][]*plan.Instance{}
	for _, t := range p.targets {
		byLabel[label(t)] = append(byLabel[label(t)], t)
		if !slices.Contains(successors, t.Block) {
			successors = append(successors, t.Block)
		}
	}
	fates := m.findFates()
	for _, s := range p.sources {
		if m.paired(s) || label(s) == "" {
			continue
		}
		for _, successor := range successors {
			var targets []*plan.Instance
			for newLabel := range fates.becomes[fates.key(s, successor)] {
				targets = append(targets, byLabel[newLabel]...)
			}
			slices.SortFunc(targets, func(a, b *plan.Instance) int { return plan.Naturally(a.Address, b.Address) })
			visit([]*plan.Instance{s}, slices.DeleteFunc(targets, func(t *plan.Instance) bool { return t.Block != successor || m.scope(p, t) != m.scope(p, s) }))
		}
	}
}

// eachUnmatchedBlock visits the blocks that lose every object, while their own new instances or
// a new block of their type get none. That is likelier a new address and an edit than all new items.
func (m *matching) eachUnmatchedBlock(p *pool, visit func(sources, targets []*plan.Instance)) {
	matched := map[*plan.Block]bool{}
	for _, x := range slices.Concat(p.old, p.targets, p.bystanders) {
		matched[x.Block] = matched[x.Block] || m.paired(x) || m.taken[x] || x.Stays()
	}
	targets := slices.DeleteFunc(slices.Clone(p.targets), func(t *plan.Instance) bool { return matched[t.Block] })
	for i, s := range p.sources {
		if matched[s.Block] || (i > 0 && p.sources[i-1].Block == s.Block) {
			continue
		}
		sources := slices.DeleteFunc(slices.Clone(p.sources), func(x *plan.Instance) bool { return x.Block != s.Block })
		visit(sources, slices.DeleteFunc(slices.Clone(targets), func(t *plan.Instance) bool {
			// One object with another name, or one key in place of another, is just another item.
			if len(sources) == 1 && (m.names.differ(s, t) || m.gone[s] == parentGone) && (label(s) == "" || label(s) != label(t)) {
				return p.renamed || sameKindsOfKeys(s, t)
			}
			return (p.renamed && !p.fits(s, t)) || (!p.renamed && sameKindsOfKeys(s, t) && len(sources) == 1)
		}))
	}
}

func sameKindsOfKeys(s, t *plan.Instance) bool {
	return slices.EqualFunc(s.Path(), t.Path(), func(a, b address.Step) bool { return a.Key.Kind == b.Key.Kind })
}
