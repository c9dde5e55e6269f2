package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// passage is what a source and a target share if a key passes from one block or module to another.
type passage struct {
	provider, providerConfig, resourceType string
	// label is empty for an index, which is another in each block.
	label string
}

func passageOf(x *plan.Instance) passage {
	p := passage{x.Block.Provider, x.Block.ProviderConfig(), x.Block.Type, label(x)}
	if isIndex(p.label) {
		p.label = ""
	}
	return p
}

// passingKeys returns the unpaired sources of the blocks that stay, each with the free
// targets of its type and key in other blocks or module instances.
func (m *matching) passingKeys() map[*plan.Instance][]*plan.Instance {
	type place struct {
		passage
		// name stands in for the key where there is none.
		name string
		// module is nil for all modules together.
		module *plan.Module
	}
	placeOf := func(x *plan.Instance, values plan.Values) (place, bool) {
		at := place{passage: passageOf(x)}
		if i := slices.IndexFunc(values.Leaves, func(l plan.Leaf) bool { return l.Column.IsName() }); i >= 0 && at.label == "" {
			at.name = values.Leaves[i].Value
		}
		return at, x.Repeated() && at.label+at.name != ""
	}
	targets := map[place][]*plan.Instance{}
	for _, t := range m.plan.Instances {
		if t.Created() && !m.taken[t] {
			if at, ok := placeOf(t, t.After); ok {
				targets[at] = append(targets[at], t)
				at.module = t.Module
				targets[at] = append(targets[at], t)
			}
		}
	}
	found := map[*plan.Instance][]*plan.Instance{}
	for _, s := range m.plan.Instances {
		if len(targets) == 0 || s.Action != plan.Delete || m.paired(s) || s.Block.Vanished() {
			continue
		}
		at, _ := placeOf(s, s.Before)
		// Many instances of one module have the same keys within them, so its own comes first.
		for _, module := range []*plan.Module{s.Module, nil} {
			at.module = module
			for _, t := range targets[at] {
				sameSeries := t.Block == s.Block && (t.Module == s.Module || !s.Module.Remains || !t.Module.Existed)
				if !sameSeries && !m.names.differ(s, t) {
					found[s] = append(found[s], t)
				}
			}
			if slices.ContainsFunc(found[s], func(t *plan.Instance) bool { return sameShape(s, t) }) {
				break
			}
			if module != nil {
				delete(found, s)
			}
		}
	}
	m.addCompanions(found)
	return found
}

// addCompanions adds the objects that have no name, but the very indexes of an object that passes to another list.
func (m *matching) addCompanions(found map[*plan.Instance][]*plan.Instance) {
	for _, passed := range m.plan.Instances {
		pair := m.pairs[passed]
		if pair.rule != keyPasses || !isIndex(label(passed)) {
			continue
		}
		var targets []*plan.Instance
		for _, t := range m.plan.Instances {
			if t.Created() && !m.taken[t] && t.Module == pair.target.Module && t.Step.Key == pair.target.Step.Key {
				targets = append(targets, t)
			}
		}
		for _, s := range m.plan.Instances {
			if s.Action != plan.Delete || m.paired(s) || s.Module != passed.Module || s.Step.Key != passed.Step.Key {
				continue
			}
			for _, t := range targets {
				if passageOf(s) == passageOf(t) && !m.names.differ(s, t) && !slices.Contains(found[s], t) {
					found[s] = append(found[s], t)
				}
			}
		}
	}
}

const keyPasses = "key_passes"

// byPassingKey pairs the objects whose key passes between two blocks or modules that both stay,
// if their name agrees, or if they go with an object whose name does. It reports whether it paired any.
func (m *matching) byPassingKey() bool {
	m.rule = keyPasses
	passing, paired := m.passingKeys(), len(m.pairs)
	// passed is a key → the pairs that take it to another block.
	passed := map[string][]*plan.Instance{}
	for s, pair := range m.pairs {
		if pair.rule == m.rule {
			passed[label(s)] = append(passed[label(s)], s)
		}
	}
	candidates := map[*plan.Instance][]*plan.Instance{}
	for s, targets := range passing {
		targets = slices.DeleteFunc(targets, func(t *plan.Instance) bool {
			return len(m.agreeingNames(s, t)) == 0 && !slices.ContainsFunc(passed[label(s)], func(other *plan.Instance) bool { return m.goesAlong(s, t, other) })
		})
		if len(targets) > 1 {
			targets = slices.DeleteFunc(targets, func(t *plan.Instance) bool { return !sameShape(s, t) })
		}
		if len(targets) == 1 {
			candidates[targets[0]] = append(candidates[targets[0]], s)
		}
	}
	for _, t := range m.plan.Instances {
		if len(candidates[t]) == 1 {
			m.pair(&pool{anyModule: true}, candidates[t][0], t, m.agreeingNames(candidates[t][0], t)...)
		}
	}
	return len(m.pairs) > paired
}

// agreeingNames returns the columns in which two objects have one name, or both spell out their key.
func (m *matching) agreeingNames(s, t *plan.Instance) (columns []*plan.Column) {
	for _, l := range t.After.Leaves {
		holdsKey := !isIndex(label(t)) && plan.IndexWords(l.Value, label(t)) >= 0
		if holdsKey && s.Before.At(l.Column) != l && l.Column.IsAnyName() {
			return nil
		} else if s.Before.At(l.Column) == l && (holdsKey || (isIndex(label(t)) && m.names.isName(s.Block, l.Column))) {
			columns = append(columns, l.Column)
		}
	}
	return columns
}

// goesAlong reports whether s stands to another source as t does to that one's target.
func (m *matching) goesAlong(s, t, other *plan.Instance) bool {
	target := m.pairs[other].target
	return (s.Step.Name == t.Step.Name && s.Module == other.Module && t.Module == target.Module) ||
		(connected(s.Block, other.Block) && connected(t.Block, target.Block))
}

func connected(a, b *plan.Block) bool {
	return a.DependsOn(b) || b.DependsOn(a)
}
