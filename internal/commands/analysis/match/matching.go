package match

import (
	"slices"
	"sync"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// pairing is a source's target, with the evidence for it.
type pairing struct {
	target *plan.Instance
	rule   string
	// columns show it, if the rule went by particular ones.
	columns []*plan.Column
}

type matching struct {
	plan  *plan.Plan
	pools []*pool
	// pairs is by source, and taken holds the targets.
	pairs map[*plan.Instance]pairing
	taken map[*plan.Instance]bool
	// gone gives the rule that found a source gone.
	gone map[*plan.Instance]string
	// refuted holds the sources that a rehearsal has shown to be other items than they seem.
	refuted map[*plan.Instance]bool
	// pooled holds the sources that are in some pool, and so may yet be paired.
	pooled map[*plan.Instance]bool
	// modules is old module instance → new, and claimed holds the new ones.
	modules map[*plan.Module]*plan.Module
	claimed map[*plan.Module]bool

	names names
	// renames is old key → new key, as the keyed resources declare it.
	renames        map[string]string
	changedOutputs func() []plan.Output
	// outputTitles gives the names and keys that lead to each text in the old outputs.
	outputTitles map[string][]string
	oldCounts    map[*plan.Block]int
	// rule names the rule that is being tried.
	rule       string
	knownFates *fates
	// suspects and leavers remember the answers of [matching.isSuspect] and [matching.isLeaver] during that rule.
	suspects map[*plan.Block]bool
	leavers  map[*plan.Instance]bool
}

// rule is one kind of evidence. It pairs sources, or finds them gone.
type rule struct {
	name  string
	apply func(*matching, *pool)
}

const (
	declaredRename         = "declared_rename"
	keySpelledOut          = "key_spelled_out"
	sameName               = "same_name"
	sameNameButForPosition = "same_name_but_for_position"
	keyInOldName           = "key_in_old_name"
	parentGone             = "parent_gone"
	sameReaders            = "same_readers"
)

// rules are in order of strength.
var rules = []rule{
	{declaredRename, (*matching).byDeclaredRename},
	{keySpelledOut, (*matching).byKey},
	{sameName, (*matching).byName},
	{sameNameButForPosition, (*matching).byOwnPart},
	{keyInOldName, (*matching).byKeyInOldName},
	{"name_gone", (*matching).dropUnwantedNames},
	{parentGone, (*matching).dropOrphans},
	{"same_neighbours", (*matching).byNeighbours},
	{"same_key_elsewhere", (*matching).byKeyElsewhere},
	{"same_values", func(m *matching, p *pool) { m.byValues(p, m.parentsDecided) }},
	{"same_but_for_position", (*matching).byOwnValues},
	{"same_module", (*matching).byModule},
	{"nothing_alike", (*matching).dropUnlike},
	{"same_values", func(m *matching, p *pool) { m.byValues(p, m.open) }},
	{"same_position", (*matching).byPosition},
	{sameReaders, (*matching).byReaders},
	{"children_gone", (*matching).dropChildless},
	{"same_key", (*matching).byOldKey},
}

func matchAll(p *plan.Plan, refuted ...*plan.Instance) *matching {
	m := &matching{
		plan: p, pools: poolsOf(p), pairs: map[*plan.Instance]pairing{},
		taken: map[*plan.Instance]bool{}, gone: map[*plan.Instance]string{}, pooled: map[*plan.Instance]bool{},
		modules: map[*plan.Module]*plan.Module{p.Root: p.Root}, claimed: map[*plan.Module]bool{p.Root: true},
		names: names{plan: p}, renames: declaredRenames(p), changedOutputs: sync.OnceValue(p.ChangedOutputs),
		refuted: map[*plan.Instance]bool{},
	}
	for _, s := range refuted {
		m.refuted[s] = true
	}
	for _, pool := range m.pools {
		for _, s := range pool.sources {
			m.pooled[s] = len(pool.targets) > 0
		}
	}
	for _, x := range p.Instances {
		for module := x.Module; module != nil; module = module.Parent {
			if module.Existed && module.Remains {
				m.modules[module], m.claimed[module] = module, true
			}
		}
	}
	// A key leaves its block only if nothing within that block takes it.
	for again := true; again; again = m.byPassingKey() {
		m.tryRules()
	}
	return m
}

// tryRules tries the rules from the strongest down, and starts again whenever one
// decides something, since that is evidence about its neighbours.
func (m *matching) tryRules() {
	for i := 0; i < len(rules); i++ {
		paired, gone := len(m.pairs), len(m.gone)
		m.rule, m.knownFates, m.suspects, m.leavers = rules[i].name, nil, nil, nil
		for _, pool := range m.pools {
			if slices.ContainsFunc(pool.sources, func(s *plan.Instance) bool { return !m.paired(s) }) {
				rules[i].apply(m, pool)
			}
		}
		if len(m.pairs) != paired || len(m.gone) != gone {
			i = -1
		}
	}
}

func (m *matching) paired(x *plan.Instance) bool {
	return m.pairs[x].target != nil
}

func (m *matching) open(x *plan.Instance) bool {
	return x.Removed() && !m.paired(x) && !m.isGone(x)
}

// parentsDecided reports whether s is open and has no open parent that could still be paired.
func (m *matching) parentsDecided(s *plan.Instance) bool {
	return m.open(s) && !slices.ContainsFunc(s.Parents, func(parent *plan.Instance) bool { return m.pooled[parent] && m.open(parent) })
}

// scope returns the innermost new module instance that x is known to belong in.
// A source can only be paired with a target of the same scope.
func (m *matching) scope(p *pool, x *plan.Instance) *plan.Module {
	if p.anyModule {
		return m.plan.Root
	}
	for module := x.Module; ; module = module.Parent {
		if x.Created() && m.claimed[module] {
			return module
		} else if paired := m.modules[module]; paired != nil && !x.Created() {
			return paired
		}
	}
}

// pair records a pairing, unless an earlier one or a name rules it out.
func (m *matching) pair(p *pool, s, t *plan.Instance, columns ...*plan.Column) {
	if m.paired(s) || m.refuted[s] || m.names.differ(s, t) || (p.renamed && m.mayChangeHolder(s)) {
		return
	}
	if modules := m.modulesToPair(s, t); len(modules) == 0 || !m.names.differWithin(modules[0][0], modules[0][1]) {
		m.pairDespiteNames(p, s, t, columns...)
	}
}

func (m *matching) pairDespiteNames(p *pool, s, t *plan.Instance, columns ...*plan.Column) {
	// An object that the refresh found deleted still has its place in state.
	if !s.Removed() || m.paired(s) || m.taken[t] || m.scope(p, s) != m.scope(p, t) || t.DeletedOutside() {
		return
	}
	modules := m.modulesToPair(s, t)
	m.pairs[s], m.taken[t] = pairing{t, m.rule, columns}, true
	delete(m.gone, s)
	for _, pair := range modules {
		m.modules[pair[0]], m.claimed[pair[1]] = pair[1], true
	}
}

// claim notes that a source may be a target, which is one of several or its only one. A source with several
// is noted twice, so that [matching.pairSoleCandidates] gives none of them to it or to another.
func claim(candidates map[*plan.Instance][]*plan.Instance, s, t *plan.Instance, targets int) {
	candidates[t] = append(candidates[t], s)
	if targets > 1 {
		candidates[t] = append(candidates[t], s)
	}
}

// pairSoleCandidates pairs each target that just one source lays claim to.
func (m *matching) pairSoleCandidates(p *pool, candidates map[*plan.Instance][]*plan.Instance) {
	for _, t := range p.targets {
		if len(candidates[t]) == 1 {
			m.pair(p, candidates[t][0], t)
		}
	}
}

// modulesToPair returns the old and new module instances, innermost first, that
// are the same if s and t are. A resource that moves into or out of a module says
// nothing about the rest of that module.
func (m *matching) modulesToPair(s, t *plan.Instance) (pairs [][2]*plan.Module) {
	if s.Step.Name != t.Step.Name {
		return nil
	}
	from, to := s.Module, t.Module
	for ; m.modules[from] == nil && !m.claimed[to]; from, to = from.Parent, to.Parent {
		pairs = append(pairs, [2]*plan.Module{from, to})
	}
	if m.modules[from] != to {
		return nil
	}
	return pairs
}
