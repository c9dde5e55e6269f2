package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Ambiguity is objects that can't be told apart, and the places they might go.
type Ambiguity struct {
	From, To []string
}

// Result is how to keep the objects that a plan would destroy and create anew.
type Result struct {
	// Moves are the moved blocks. One may move a whole module instance.
	Moves []plan.Move
	plan.Remedy
	Ambiguous []Ambiguity
	// Destroyed and Created are the addresses that match nothing.
	Destroyed, Created []string
	// Renames are the entries that keyed resources need, to follow the new keys.
	Renames []Renames
}

// Match pairs the instances that the plan destroys with those that it creates.
func Match(p *plan.Plan) Result {
	m := matchAll(p)
	r := Result{Remedy: plan.Remedy{Moved: map[*plan.Instance]address.Address{}}, Renames: m.missingRenames(true)}
	undecided := map[*plan.Instance]bool{}
	for _, g := range m.ambiguities() {
		var a Ambiguity
		for _, s := range g.old {
			a.From, undecided[s] = append(a.From, s.Address), true
		}
		for _, t := range g.targets {
			a.To, undecided[t] = append(a.To, t.Address), true
		}
		r.Ambiguous = append(r.Ambiguous, a)
	}

	whole := m.wholeModules()
	written := map[*plan.Module]bool{}
	for _, x := range p.Instances {
		if m.paired(x) {
			r.Moved[x] = m.pairs[x].target.Path()
		}
		var outermost *plan.Module
		for module := x.Module; module != nil; module = module.Parent {
			if whole[module] {
				outermost = module
			}
		}
		switch {
		case outermost != nil && !written[outermost]:
			written[outermost] = true
			r.Moves = append(r.Moves, plan.Move{From: outermost.Path, To: m.modules[outermost].Path})
		case outermost != nil || undecided[x]:
		case m.paired(x):
			r.Moves = append(r.Moves, plan.Move{From: x.Path(), To: r.Moved[x]})
		case x.Action == plan.Delete:
			r.Destroyed = append(r.Destroyed, x.Address)
		case x.Created() && !m.taken[x]:
			r.Created = append(r.Created, x.Address)
		}
	}
	return r
}

// ambiguities returns the groups of open sources and free targets that look the same.
func (m *matching) ambiguities() (found []group) {
	for _, p := range m.pools {
		if p.final() && slices.ContainsFunc(p.sources, m.open) {
			found = append(found, m.undecided(p, m.alike(p))...)
		}
	}
	return found
}

// wholeModules returns the module instances that get a new address while all
// within them keeps its place, so that one block moves them.
func (m *matching) wholeModules() map[*plan.Module]bool {
	whole := map[*plan.Module]bool{}
	for from, to := range m.modules {
		whole[from] = from != to && from.Step() != to.Step()
	}
	for _, x := range m.plan.Instances {
		t := m.pairs[x].target
		kept := t != nil && t.Step == x.Step && t.Module == m.modules[x.Module]
		for module := x.Module; module != m.plan.Root; module = module.Parent {
			whole[module] = whole[module] && kept
			kept = kept && module.Step() == m.modules[module].Step()
		}
	}
	return whole
}

// Wanted returns the objects that the plan destroys although their items are
// still configured, or may be, under another address.
func Wanted(p *plan.Plan) map[*plan.Instance]bool {
	m := matchAll(p)
	wanted := map[*plan.Instance]bool{}
	for s := range m.pairs {
		wanted[s] = true
	}
	for _, g := range m.ambiguities() {
		for _, s := range g.old {
			wanted[s] = true
		}
	}
	return wanted
}
