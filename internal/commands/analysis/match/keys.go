package match

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// byKey pairs on the attributes that spell out a target's key. The user chose
// that as its identity, so other attributes may have been edited.
func (m *matching) byKey(p *pool) {
	if p.keyedWith == len(m.modules) {
		return
	}
	p.keyedWith = len(m.modules)
	filled, targets := map[blockColumn]int{}, map[*plan.Block]int{}
	for _, t := range p.targets {
		targets[t.Block]++
		for _, l := range t.After.Leaves {
			filled[blockColumn{t.Block, l.Column}]++
		}
	}
	gs := m.group(p, func(t *plan.Instance) (view, bool) {
		unexplained := t.Path()[len(m.scope(p, t).Path):].Keys()
		if m.taken[t] || len(unexplained) == 0 || unexplained[0].Kind != address.Named {
			return view{}, false
		}
		// A column that few have, such as a tag named for the key, would be a view each.
		columns := keyColumns(t.After, unexplained[0].Name, func(c *plan.Column) bool { return 2*filled[blockColumn{t.Block, c}] >= targets[t.Block] })
		return view{columns: columns}, len(columns) > 0
	})
	for _, s := range p.sources {
		// Many blocks are keyed alike, so another block's key is no evidence unless the shape is the same.
		if t := gs.sole(s); t != nil && (!p.renamed || sameShape(s, t)) {
			m.pair(p, s, t, gs[t][0].view.columns...)
		}
	}
}

// keyColumns returns the columns that spell out a new instance's key: those that
// hold it, or else those that together make it up, as in "{tier}/{zone}".
func keyColumns(values plan.Values, key string, usable func(*plan.Column) bool) []*plan.Column {
	var holding, parts []*plan.Column
	rest := []byte(key)
	for _, l := range values.Leaves {
		if l.Kind == plan.Bool || !usable(l.Column) {
			continue
		}
		if plan.IndexWords(l.Value, key) >= 0 {
			holding = append(holding, l.Column)
		} else if i := plan.IndexWords(key, l.Value); i >= 0 {
			parts = append(parts, l.Column)
			clear(rest[i : i+len(l.Value)])
		}
	}
	switch {
	case len(holding) > 0:
		return holding
	case strings.ContainsFunc(string(rest), plan.IsWordRune):
		return nil
	default:
		return parts
	}
}

// byKeyInOldName pairs a target whose name is unknown, as one with a random suffix is, with the
// one source whose name holds its key.
func (m *matching) byKeyInOldName(p *pool) {
	if !slices.ContainsFunc(p.sources, m.open) {
		return
	}
	type place struct {
		scope *plan.Module
		key   string
	}
	targets := map[place][]*plan.Instance{}
	for _, t := range p.targets {
		if at := (place{m.scope(p, t), label(t)}); strings.ContainsFunc(at.key, unicode.IsLetter) {
			targets[at] = append(targets[at], t)
		}
	}
	// The names of one block have the same number of words around the key. More are part of another key.
	around, fewest := map[*plan.Instance]int{}, map[*plan.Block]int{}
	candidates := map[*plan.Instance][]*plan.Instance{}
	for _, s := range p.sources {
		found := map[*plan.Instance]bool{}
		for _, l := range s.Before.Leaves {
			if !l.Column.IsAnyName() {
				continue
			}
			for phrase := range phrases(l.Value) {
				for _, t := range targets[place{m.scope(p, s), phrase}] {
					if !t.After.Knows(l.Column) && t.Block.Sets(l.Column) && p.fits(s, t) {
						found[t], around[s] = true, len(wordsOf(l.Value))-len(wordsOf(phrase))
					}
				}
			}
		}
		for t := range found {
			claim(candidates, s, t, len(found))
		}
		if least, seen := fewest[s.Block]; len(found) == 1 && (!seen || around[s] < least) {
			fewest[s.Block] = around[s]
		}
	}
	maps.DeleteFunc(candidates, func(_ *plan.Instance, sources []*plan.Instance) bool {
		return around[sources[0]] > fewest[sources[0].Block]
	})
	m.pairSoleCandidates(p, candidates)
}

// byOldKey pairs objects that look the same and have the same key, but for case
// and punctuation. An index is such a key only if the whole list is there.
func (m *matching) byOldKey(p *pool) {
	if !slices.ContainsFunc(p.sources, m.parentsDecided) {
		return
	}
	for _, g := range m.undecided(p, m.alike(p)) {
		for _, pair := range pairByLabel(g.old, g.targets, plainLabels) {
			s, t := pair[0], pair[1]
			isKey := !isIndex(label(s)) || (p.renamed && len(s.Block.Instances) == len(t.Block.Instances))
			if isKey && m.parentsDecided(s) && !m.fates().contradict(s, t) && !m.isSuspect(s) {
				m.pair(p, s, t)
			}
		}
	}
}

// byKeyElsewhere gives a source the new key that its for_each key gets in the other
// blocks over the same keys. An index names no item, so it counts only between blocks of
// which one depends on the other, as a role does on the password whose hash it holds.
func (m *matching) byKeyElsewhere(p *pool) {
	if len(m.pairs) == 0 || !slices.ContainsFunc(p.sources, m.open) {
		return
	}
	type place struct {
		scope *plan.Module
		label string
	}
	var successors []*plan.Block
	targets := map[place][]*plan.Instance{}
	for _, t := range p.targets {
		at := place{m.scope(p, t), label(t)}
		targets[at] = append(targets[at], t)
		if len(successors) == 0 || successors[len(successors)-1] != t.Block {
			successors = append(successors, t.Block)
		}
	}
	fates, candidates := m.fates(), map[*plan.Instance][]*plan.Instance{}
	for _, s := range p.sources {
		byIndex := isIndex(label(s))
		if !m.open(s) || (!byIndex && !strings.ContainsFunc(label(s), unicode.IsLetter)) {
			continue
		}
		var found []*plan.Instance
		for _, successor := range successors {
			key := fates.key(s, successor)
			if byIndex && !slices.ContainsFunc(fates.shownBy[key], func(b *plan.Block) bool { return connected(b, s.Block) }) {
				continue
			}
			for newLabel := range fates.becomes[key] {
				found = append(found, slices.DeleteFunc(slices.Clone(targets[place{m.scope(p, s), newLabel}]), func(t *plan.Instance) bool {
					return t.Block != successor || m.taken[t] || (p.renamed && !sameShape(s, t)) || (byIndex && !looksTheSame(s, t))
				})...)
			}
		}
		for _, t := range found {
			claim(candidates, s, t, len(found))
		}
	}
	m.pairSoleCandidates(p, candidates)
}

// byModule moves what is left in a paired module instance to the same place in
// the new one, whatever its attributes.
func (m *matching) byModule(p *pool) {
	type place struct {
		module *plan.Module
		step   address.Step
	}
	targets := make(map[place]*plan.Instance, len(p.targets))
	for _, t := range p.targets {
		targets[place{t.Module, t.Step}] = t
	}
	for _, s := range p.sources {
		if t := targets[place{m.modules[s.Module], s.Step}]; t != nil {
			m.pair(p, s, t)
		}
	}
}
