package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// holderKeys returns the keys under which an old object is held: those of the objects
// that refer to it and stay, and those that lead to it in an output.
func (m *matching) holderKeys(s *plan.Instance) (keys []string) {
	for _, child := range s.Children {
		if child.Stays() {
			keys = append(keys, label(child))
		}
	}
	if m.outputKeys == nil {
		m.outputKeys = map[string][]string{}
		for _, e := range m.plan.OutputEntries() {
			m.outputKeys[e.Before] = append(m.outputKeys[e.Before], e.Keys...)
		}
	}
	for _, l := range s.Before.Leaves {
		if l.Kind == plan.Text && !s.Block.Sets(l.Column) {
			keys = append(keys, m.outputKeys[l.Value]...)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" || isIndex(key) })
}

// isHeldForAnother reports whether what holds s knows it by the key of another target than t.
func (m *matching) isHeldForAnother(s, t *plan.Instance) bool {
	keys := m.holderKeys(s)
	return len(keys) > 0 && !slices.Contains(keys, label(t)) &&
		slices.ContainsFunc(t.Block.Instances, func(other *plan.Instance) bool { return other.Created() && slices.Contains(keys, label(other)) })
}

// mayChangeHolder reports whether a vanished block's only object has no name, and what held it
// speaks against a new block being its own. Either all its holders are gone, and the new block
// may serve their successors, or one of them now holds an object that exists already.
func (m *matching) mayChangeHolder(s *plan.Instance) bool {
	if len(s.Block.Instances) > 1 || slices.ContainsFunc(s.Before.Leaves, func(l plan.Leaf) bool { return l.Column.IsName() }) {
		return false
	}
	return m.isChildless(s) || (label(s) == "" && slices.ContainsFunc(s.Children, func(reader *plan.Instance) bool {
		return slices.ContainsFunc(reader.Links, func(l plan.Link) bool {
			return l.Parent == s && !l.ByName && reader.Changes(l.Column) && reader.After.At(l.Column).Kind != plan.Absent
		})
	}))
}
