package rewrite

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// group is the candidates of one module that get the same keys.
type group struct {
	blocks []*counted.Block
	// count decides the size. It is the length of a list, if any block's count is.
	count counted.Count
	// conditions are those that every block has.
	conditions conditions

	list hclsyntax.Expression
	// key is as key_by takes it, and keys has its results for each instance of the module.
	key  string
	keys [][]string
	// limited is true if the count takes only the first items of the key list.
	limited bool

	bindings []*binding
	// ranges lists the runs of numbers in the group's keyed_slots, if it needs one.
	ranges []slotRange
	names  groupNames
}

func (g *group) hasSize(identity string) bool {
	if g.list != nil && !g.limited && identity == counted.LengthIdentity(g.blocks[0].Module, g.list) {
		return true
	}
	return slices.ContainsFunc(g.blocks, func(b *counted.Block) bool { return b.Count.Identity == identity })
}

func (m *module) size(i Instance, g *group) int {
	return m.number(i, g.count.Size)
}

func (m *module) groupOfSize(identity string) *group {
	if at := slices.IndexFunc(m.groups, func(g *group) bool { return g.hasSize(identity) }); at >= 0 {
		return m.groups[at]
	}
	return nil
}

// formGroups groups the candidates by their counts. It then merges a group that is
// counted by a plain number into one of equal size that it goes with one by one.
func (m *module) formGroups() {
	for _, b := range m.remaining() {
		g := m.groupOfSize(b.Count.Identity)
		if g == nil {
			g = &group{count: b.Count}
			m.groups = append(m.groups, g)
		}
		g.blocks, m.groupOf[b.Block] = append(g.blocks, b), g
	}
	for _, b := range m.remaining() {
		for _, lookup := range b.Lookups {
			if lookup.Wraps && !m.flagged(m.selection.Parallel, lookup) {
				continue
			}
			own, other := m.groupOf[b.Block], m.groupNamedBy(lookup)
			switch {
			case other == nil || other == own || m.inAny(func(i Instance) bool { return m.size(i, own) != m.size(i, other) }):
			case own.count.Kind == counted.Number:
				m.merge(own, other)
			case other.count.Kind == counted.Number && len(other.lookups()) == 0:
				m.merge(other, own)
			}
		}
	}
	for _, g := range m.groups {
		g.conditions = m.sharedConditions(g.blocks)
	}
}

// groupNamedBy returns the group whose instances, or whose own list, a lookup picks from.
func (m *module) groupNamedBy(lookup *counted.Lookup) *group {
	switch {
	case lookup.Target != nil:
		return m.groupOf[lookup.Target.Block]
	case m.Origin(lookup.List).Read:
		// A number that equals the length of a data source's list does so by chance.
		return nil
	}
	return m.groupOfSize(counted.LengthIdentity(m.Module, lookup.List))
}

func (m *module) merge(from, into *group) {
	for _, b := range from.blocks {
		m.groupOf[b.Block] = into
	}
	into.blocks = slices.DeleteFunc(m.remaining(), func(b *counted.Block) bool { return m.groupOf[b.Block] != into })
	m.groups = slices.DeleteFunc(m.groups, func(g *group) bool { return g == from })
}

// blockLookup is a lookup with the block that it is in.
type blockLookup struct {
	*counted.Lookup
	block *counted.Block
}

func (g *group) lookups() (all []blockLookup) {
	for _, b := range g.blocks {
		for _, lookup := range b.Lookups {
			all = append(all, blockLookup{lookup, b})
		}
	}
	return all
}

// listName returns the name by which flags and messages know a lookup's list.
func (m *module) listName(lookup *counted.Lookup) string {
	if lookup.Target != nil {
		return lookup.Target.Name
	}
	return m.describe(lookup.List)
}

func (m *module) flagged(flags []string, lookup *counted.Lookup) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return sameList(m.Module, flag, m.listName(lookup)) })
}

// unusedSizes returns a note for each variable or list that no longer decides a count.
func (m *module) unusedSizes(g *group) (notes []string) {
	noted := map[string]bool{counted.LengthIdentity(m.Module, g.list): true}
	if g.limited {
		noted[g.count.Identity] = true
	}
	for _, binding := range g.bindings {
		noted[counted.LengthIdentity(m.Module, binding.first().List)] = true
	}
	for _, b := range g.blocks {
		_, isLiteral := source.Integer(b.Count.Size)
		if !noted[b.Count.Identity] && !isLiteral && (b.Count.List == nil || !m.related(b.Count.List, g.list)) {
			notes = append(notes, fmt.Sprintf("%s no longer decides how many %s there are: %s does.", m.describe(b.Count.Size), b.Address(), m.describe(g.list)))
		}
		noted[b.Count.Identity] = true
	}
	return notes
}

func (m *module) related(a, b hclsyntax.Expression) bool {
	return m.Origin(a).Related(m.Origin(b))
}
