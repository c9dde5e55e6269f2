package planscan

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// Move is a change of address, for a resource instance or a module instance.
type Move struct {
	From, To address.Address
}

// Ambiguity is objects that can't be told apart, and the places they might go.
type Ambiguity struct {
	From, To []string
}

// Migration is how to keep the objects that a plan would destroy and create anew.
type Migration struct {
	Moves     []Move
	Ambiguous []Ambiguity
	// Destroyed and Created are the addresses that match nothing.
	Destroyed, Created []string
}

// Migrate matches the instances that the plan destroys with those it creates.
func (p *Plan) Migrate() Migration {
	m := p.match()
	var migration Migration
	undecided := map[*instance]bool{}
	for _, g := range m.ambiguities() {
		var a Ambiguity
		for _, s := range g.old {
			a.From, undecided[s] = append(a.From, s.Address), true
		}
		for _, t := range g.targets {
			a.To, undecided[t] = append(a.To, t.Address), true
		}
		migration.Ambiguous = append(migration.Ambiguous, a)
	}

	whole := m.wholeModules(p)
	emitted := map[*module]bool{}
	for _, x := range p.instances {
		var outermost *module
		for mod := x.module; mod != nil; mod = mod.parent {
			if whole[mod] {
				outermost = mod
			}
		}
		switch {
		case outermost != nil && !emitted[outermost]:
			emitted[outermost] = true
			migration.Moves = append(migration.Moves, Move{outermost.address, m.modules[outermost].address})
		case outermost != nil || undecided[x]:
		case m.moves[x] != nil:
			migration.Moves = append(migration.Moves, Move{x.address(), m.moves[x].address()})
		case x.deleted():
			migration.Destroyed = append(migration.Destroyed, x.Address)
		case x.created() && !m.taken[x]:
			migration.Created = append(migration.Created, x.Address)
		}
	}
	return migration
}

// ambiguities returns the groups of undecided sources and free targets.
func (m *matching) ambiguities() (groups []group) {
	for _, b := range m.blocks {
		if !slices.ContainsFunc(b.sources, m.open) {
			continue
		}
		likeness, seen := m.alike(b), map[*group]bool{}
		for _, s := range b.sources {
			for _, g := range likeness[s] {
				if m.open(s) && g.free > 0 && !seen[g] {
					seen[g] = true
					groups = append(groups, group{
						old:     slices.DeleteFunc(slices.Clone(g.old), func(x *instance) bool { return !m.open(x) }),
						targets: slices.DeleteFunc(slices.Clone(g.targets), func(t *instance) bool { return m.taken[t] }),
					})
				}
			}
		}
	}
	return groups
}

// wholeModules returns the module instances that get a new key while all within
// them keeps its place, so that one block moves them.
func (m *matching) wholeModules(p *Plan) map[*module]bool {
	whole := map[*module]bool{}
	for from, to := range m.modules {
		whole[from] = from != to && from.step().Key != to.step().Key
	}
	for _, x := range p.instances {
		t := m.moves[x]
		kept := t != nil && t.step == x.step
		for mod := x.module; mod != p.root; mod = mod.parent {
			whole[mod] = whole[mod] && kept
			kept = kept && mod.step() == m.modules[mod].step()
		}
	}
	return whole
}
