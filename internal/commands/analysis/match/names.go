package match

import (
	"slices"
	"strings"
	"unicode"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// names answers questions about what objects are called. A known name that
// differs rules a pairing out, whatever else is the same.
type names struct {
	plan *plan.Plan
	// usable remembers which columns of a block hold real names.
	usable map[blockColumn]bool
	// contents is module instance → the objects directly in it, by their last step.
	contents map[*plan.Module]map[address.Step]*plan.Instance
	// positions remembers the answers of [placeOfPosition].
	positions map[succession]int
	verdicts  map[[2]*plan.Module]bool
}

type blockColumn struct {
	block  *plan.Block
	column *plan.Column
}

// isName reports whether the old objects of a block have names in a column. A name
// that only counts the instances, as "web-${count.index}" does, belongs to the
// position and not to the object.
func (n *names) isName(b *plan.Block, c *plan.Column) bool {
	if !c.IsName() {
		return false
	}
	usable, ok := n.usable[blockColumn{b, c}]
	if !ok {
		if n.usable == nil {
			n.usable = map[blockColumn]bool{}
		}
		usable = !numbered(b, c)
		n.usable[blockColumn{b, c}] = usable
	}
	return usable
}

// numbered reports whether the old names count up from 0 or 1 and are otherwise the
// same. They are real names even so if they are the objects' keys, or if they are
// not in the order of the objects' indexes.
func numbered(b *plan.Block, c *plan.Column) bool {
	var old []*plan.Instance
	for _, x := range b.Instances {
		if x.Created() {
			continue
		}
		if key := label(x); strings.ContainsFunc(key, unicode.IsLetter) && related(key, x.Before.At(c).Value) {
			return false
		}
		old = append(old, x)
	}
	values := sortedValues(old, c, func(x *plan.Instance) plan.Values { return x.Before })
	sequence, ok := plan.AsSequence(values)
	return ok && sequence.Numbered() && !slices.ContainsFunc(old, func(x *plan.Instance) bool {
		keys := x.Path().Keys()
		if len(keys) == 0 || keys[len(keys)-1].Kind != address.Counted {
			return false
		}
		i := keys[len(keys)-1].Index
		return i >= len(values) || values[i] != x.Before.At(c).Value
	})
}

// sortedValues returns the different values in a column, in the order of a sequence.
func sortedValues(instances []*plan.Instance, c *plan.Column, side func(*plan.Instance) plan.Values) []string {
	values := make([]string, len(instances))
	for i, x := range instances {
		values[i] = side(x).At(c).Value
	}
	slices.SortFunc(values, plan.Naturally)
	return slices.Compact(values)
}

func (n *names) differ(s, t *plan.Instance) bool {
	return slices.ContainsFunc(t.After.Leaves, func(planned plan.Leaf) bool {
		old := s.Before.At(planned.Column)
		if old.Kind == plan.Absent || old == planned || !n.isName(s.Block, planned.Column) {
			return false
		}
		of := succession{s.Block, t.Block, planned.Column}
		was, _ := n.ownPart(of, old.Value)
		is, _ := n.ownPart(of, planned.Value)
		return was != is
	})
}

// differWithin reports whether some resource has another name in the new module
// instance than in the old one.
func (n *names) differWithin(from, to *plan.Module) bool {
	if n.contents == nil {
		n.contents, n.verdicts = map[*plan.Module]map[address.Step]*plan.Instance{}, map[[2]*plan.Module]bool{}
		for _, x := range n.plan.Instances {
			if n.contents[x.Module] == nil {
				n.contents[x.Module] = map[address.Step]*plan.Instance{}
			}
			n.contents[x.Module][x.Step] = x
		}
	}
	verdict, ok := n.verdicts[[2]*plan.Module{from, to}]
	if !ok {
		for step, s := range n.contents[from] {
			// An index may stand for another item in the new module.
			if t := n.contents[to][step]; t != nil && (step.Key.Kind != address.Counted || n.contents[from][address.Step{Name: step.Name, Key: address.Index(1)}] == nil) {
				verdict = verdict || n.differ(s, t)
			}
		}
		n.verdicts[[2]*plan.Module{from, to}] = verdict
	}
	return verdict
}

// byNames groups on the names that are known of each target.
func (m *matching) byNames(p *pool) groups {
	return m.group(p, func(t *plan.Instance) (view, bool) {
		var columns []*plan.Column
		for _, l := range t.After.Leaves {
			if l.Column.IsName() && m.namedIn(p, l.Column) {
				columns = append(columns, l.Column)
			}
		}
		return view{columns: columns}, len(columns) > 0
	})
}

// namedIn reports whether the pool's sources have real names in a column.
func (m *matching) namedIn(p *pool, c *plan.Column) bool {
	named, ok := p.named[c]
	if !ok {
		if p.named == nil {
			p.named = map[*plan.Column]bool{}
		}
		named = slices.ContainsFunc(p.sources, func(s *plan.Instance) bool {
			return s.Before.At(c).Kind != plan.Absent && m.names.isName(s.Block, c)
		})
		p.named[c] = named
	}
	return named
}

// byName pairs objects that have the same name, whatever else was edited or came
// from a position. Where several share a name, as the nodes of one pool do, the
// part of the key that tells them apart must be the same too.
func (m *matching) byName(p *pool) {
	gs := m.byNames(p)
	for _, g := range m.undecided(p, gs) {
		s := g.old[0]
		switch {
		case !m.isToldByName(p, s, g.view):
		case gs.sole(s) != nil:
			if t := gs.sole(s); !losesAWord(s, t) || looksTheSame(s, t) {
				m.pair(p, s, t, g.view.columns...)
			}
		case len(g.old) > 1 && len(g.old) == len(g.targets):
			for _, pair := range pairByLabel(g.old, g.targets, distinguishingWords) {
				m.pair(p, pair[0], pair[1], g.view.columns...)
			}
		}
	}
}

// losesAWord reports whether the new keys have another word in place of one of the old keys',
// as "orders/crm" has for "users/crm". Then the name may be only a part of what the item is.
func losesAWord(s, t *plan.Instance) bool {
	keyWords := func(x *plan.Instance) (words []string) {
		for _, key := range x.Path().Keys() {
			words = append(words, wordsOf(strings.ToLower(key.Name))...)
		}
		return words
	}
	before, after := keyWords(s), keyWords(t)
	if len(before) != len(after) || len(before) < 2 {
		return false
	}
	return slices.ContainsFunc(before, func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsLetter) && !slices.Contains(after, word)
	})
}

// isToldByName reports whether a view of names has one that says which object s is.
func (m *matching) isToldByName(p *pool, s *plan.Instance, names view) bool {
	return slices.ContainsFunc(names.columns, func(c *plan.Column) bool { return m.names.isName(s.Block, c) && p.identifies(s, c) })
}

// identifies reports whether a name says which object s is. One that all of a block's
// instances share doesn't, and nor does one that an object of another block has too.
func (p *pool) identifies(s *plan.Instance, c *plan.Column) bool {
	if p.nameCounts == nil {
		p.nameCounts = map[plan.Leaf]int{}
		others := p.old
		if p.renamed {
			others = p.bystanders
		}
		for _, x := range others {
			for _, l := range x.Before.Leaves {
				if l.Column.IsName() {
					p.nameCounts[l]++
				}
			}
		}
	}
	name := s.Before.At(c)
	if p.renamed {
		return p.nameCounts[name] == 0
	}
	return p.nameCounts[name] < len(p.old) || related(name.Value, label(s))
}

// dropUnwantedNames gives up the sources whose name no target has, if every target's name is known.
func (m *matching) dropUnwantedNames(p *pool) {
	if !p.final() || !slices.ContainsFunc(p.sources, m.open) {
		return
	}
	gs := m.byNames(p)
	if slices.ContainsFunc(p.targets, func(t *plan.Instance) bool { return len(gs[t]) == 0 }) {
		return
	}
	for _, s := range p.sources {
		if m.open(s) && len(gs[s]) == 0 && len(p.targets) > 0 && m.names.differ(s, p.targets[0]) {
			m.gone[s] = m.rule
		}
	}
}
