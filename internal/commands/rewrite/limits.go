package rewrite

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// findLimits settles counts such as var.single ? 1 : length(L) and max(length(L), length(M)).
// Where one gives an instance to each item of a list that it measures, its block joins
// that list's group, and the count becomes a limit on how many keys the block takes.
func (m *module) findLimits() {
	m.limits = map[*source.Block]hclsyntax.Expression{}
	for _, b := range m.remaining() {
		if b.Count.Kind != counted.Choice && b.Count.Kind != counted.Formula {
			continue
		}
		alike := slices.DeleteFunc(m.remaining(), func(other *counted.Block) bool { return other.Count.Identity != b.Count.Identity })
		length, found := m.matchingLength(alike)
		switch {
		case found:
			for _, b := range alike {
				m.limits[b.Block], length.Conditions = b.Count.Size, b.Count.Conditions
				b.Count = length
			}
		case m.isSingle(b):
			m.leave(b, countOf(b).Range(), "a condition gives it at most one instance here, so nothing shifts. Migrate it when it has one for each item")
		case b.Count.Kind == counted.Choice:
			m.leave(b, countOf(b).Range(), "a condition chooses its count, and no list has one item for each of its instances")
		}
	}
}

// matchingLength returns the length, among those in the blocks' count, that the count
// equals. It prefers that of a list which the blocks pick from.
func (m *module) matchingLength(blocks []*counted.Block) (counted.Count, bool) {
	count := blocks[0].Count
	least := 1
	if count.Kind == counted.Choice {
		// A single instance belongs to no one item, and must not go with the first.
		least = 2
	}
	lengths := slices.DeleteFunc(count.Lengths(m.Module), func(length counted.Count) bool {
		return m.flaw(length.List) != "" || m.isOther(length.List) || m.inAny(func(i Instance) bool {
			n, items := m.number(i, count.Size), m.number(i, length.Size)
			return n > items || (n > 1 && n < items)
		}) || !m.inAny(func(i Instance) bool { return m.number(i, count.Size) == max(least, m.number(i, length.Size)) })
	})
	if len(lengths) == 0 {
		return count, false
	}
	picked := map[string]bool{}
	for _, b := range blocks {
		for _, l := range b.Lookups {
			if l.Target != nil {
				picked[l.Target.Count.Identity] = true
			} else if !l.Wraps {
				picked[counted.LengthIdentity(m.Module, l.List)] = true
			}
		}
	}
	return lengths[max(0, slices.IndexFunc(lengths, func(length counted.Count) bool { return picked[length.Identity] }))], true
}

// isSingle reports whether a condition chooses a block's count, and chooses at most 1.
func (m *module) isSingle(b *counted.Block) bool {
	return b.Count.Kind == counted.Choice && !m.inAny(func(i Instance) bool { return m.count(i, b) > 1 })
}

func (m *module) sameLimit(a, b hclsyntax.Expression) bool {
	return a == b || (a != nil && b != nil && m.Identity(a) == m.Identity(b))
}

// keyAmong returns the key of the instance that a lookup picks. Where a limit leaves
// the wanted key out, a lookup that wraps around gets the first instance.
func (m *module) keyAmong(l blockLookup, key string) string {
	limit := m.limits[l.Target.Block]
	if limit == nil || !l.Wraps || l.Choice != nil || m.sameLimit(limit, m.limits[l.block.Block]) {
		return key
	}
	return fmt.Sprintf("contains(%[1]s, %[2]s) ? %[2]s : %[1]s[0]", m.blockKeys(l.Target.Block), key)
}

// cutToLength returns M if a list is slice(M, 0, n) for an n that depends on a length.
func (m *module) cutToLength(list hclsyntax.Expression) hclsyntax.Expression {
	args := source.Call(m.Resolve(list), "slice")
	if len(args) != 3 || !m.Contains(args[2], source.IsLength) {
		return nil
	}
	if from, ok := source.Integer(args[1]); !ok || from != 0 {
		return nil
	}
	return source.Unwrap(args[0])
}

// widenSlices makes a lookup in slice(M, 0, length(L)) one in M, where that picks the same
// items. The slice would lose its last item whichever key went.
func (m *module) widenSlices() {
	for _, b := range m.remaining() {
		for _, l := range b.Lookups {
			whole := m.cutToLength(l.List)
			if whole != nil && l.Target == nil && l.Modulus == nil && b.Count.Kind == counted.Length && counted.LengthIdentity(m.Module, l.List) != b.Count.Identity &&
				!m.inAny(func(i Instance) bool { return len(m.items(i, l.List)) != m.number(i, b.Count.Size) }) {
				l.List, l.Wraps = whole, false
			}
		}
	}
}
