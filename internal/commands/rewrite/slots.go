package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// slotRange is one run of numbers in a keyed_slots, with one number for each key of
// a group.
//
// count.index + length(L) numbers a second run after the first. As a sum it would
// change for every key when L does, so both runs go into one allocator, which starts
// them at the same numbers and never gives a number out twice.
type slotRange struct {
	group *group
	// prefix tells its keys from those of the other runs. The first run has none.
	prefix string
}

// bindNumbers settles what replaces each count.index that is used as a number.
func (m *module) bindNumbers(g *group) {
	for _, b := range g.blocks {
		for _, use := range b.Numbers {
			if !m.usesSize(use.Arithmetic) {
				m.replaceBySlot(g, use.Index)
			} else if !m.bindOffset(g, b, m.innermostWithSize(use)) {
				m.leave(b, use.Index.Range(), "it calculates with both count.index and a length, so the result would still change for every item")
			}
		}
	}
}

func (m *module) replaceBySlot(g *group, index hclsyntax.Expression) {
	if len(g.ranges) == 0 {
		g.ranges = []slotRange{{group: g}}
	}
	m.replacements[index] = func() string { return m.slot(g, 0) }
}

// usesSize reports whether an expression can change when a key goes: it depends on the
// size of a group, or on the length of any list that is not a data source's.
func (m *module) usesSize(expr hclsyntax.Expression) bool {
	return m.Contains(expr, func(node hclsyntax.Node) bool {
		if source.IsLength(node) {
			list := source.Call(node, "length")[0]
			origin := m.Origin(list)
			return !origin.Read || origin.Positional || m.Instances(m.Resolve(list)) != nil || m.groupOfSize(counted.LengthIdentity(m.Module, list)) != nil
		}
		return source.Traversal(node) != nil && m.groupOfSize(m.Text(node.Range())) != nil
	})
}

// innermostWithSize returns the smallest calculation that holds count.index and all the sizes.
func (m *module) innermostWithSize(use counted.NumberUse) hclsyntax.Expression {
	expr := source.Unwrap(use.Arithmetic)
	for {
		operation, ok := expr.(*hclsyntax.BinaryOpExpr)
		if !ok {
			return expr
		}
		inner, other := operation.LHS, operation.RHS
		if !inner.Range().Overlaps(use.Index.Range()) {
			inner, other = other, inner
		}
		if m.usesSize(other) {
			return expr
		}
		expr = source.Unwrap(inner)
	}
}

// bindOffset settles a sum of count.index, the sizes of groups and constants. It
// reports whether the expression is one.
func (m *module) bindOffset(g *group, b *counted.Block, sum hclsyntax.Expression) bool {
	var before []*group
	var constants []hclsyntax.Expression
	indexes := 0
	for _, term := range m.terms(sum, source.MaxDepth) {
		groups := m.sizesIn(g, term)
		switch {
		case counted.IsIndex(term):
			indexes++
		case len(groups) > 0:
			before = append(before, groups...)
		case m.usesSize(term) || m.Contains(term, counted.IsIndex):
			return false
		default:
			constants = append(constants, term)
		}
	}
	if indexes != 1 || len(before) == 0 {
		return false
	}
	owner := before[0]
	for i, wanted := range append(before, g) {
		if i == len(owner.ranges) {
			owner.ranges = append(owner.ranges, slotRange{group: wanted})
		} else if owner.ranges[i].group != wanted {
			return false
		}
	}
	if own := &owner.ranges[len(before)]; own.prefix == "" {
		if prefix := b.Labels[len(b.Labels)-1] + "/"; !slices.ContainsFunc(owner.ranges, func(r slotRange) bool { return r.prefix == prefix }) {
			own.prefix = prefix
		}
	}
	m.replacements[sum] = func() string {
		parts := []string{m.slot(owner, len(before))}
		for _, constant := range constants {
			parts = append(parts, m.operand(constant))
		}
		return strings.Join(parts, " + ")
	}
	return true
}

// keyPrefix returns what the keys of one of a group's runs start with.
func (g *group) keyPrefix(run int) string {
	if run == 0 || g.ranges[run].prefix != "" {
		return g.ranges[run].prefix
	}
	return strconv.Itoa(run+1) + "/"
}

// sizesIn reads a term as the size of a group, or as a small multiple of it, and
// returns that group as many times.
func (m *module) sizesIn(g *group, term hclsyntax.Expression) []*group {
	const mostRuns = 16
	times := 1
	if product, ok := m.Resolve(term).(*hclsyntax.BinaryOpExpr); ok && product.Op == hclsyntax.OpMultiply {
		if times, ok = source.Integer(product.LHS); ok {
			term = product.RHS
		} else if times, ok = source.Integer(product.RHS); ok {
			term = product.LHS
		}
	}
	count := counted.ReadCount(m.Module, term)
	sized := m.groupOfSize(count.Identity)
	// A group that is switched off has no keys, and so takes no numbers.
	if sized == nil || times < 1 || times > mostRuns || !m.implies(g.conditions, slices.Concat(sized.conditions, count.Conditions)) {
		return nil
	}
	return slices.Repeat([]*group{sized}, times)
}

// terms splits a sum, and any local within it that is a sum of sizes.
func (m *module) terms(expr hclsyntax.Expression, depth int) []hclsyntax.Expression {
	if expr = source.Unwrap(expr); m.usesSize(expr) {
		expr = m.Resolve(expr)
	}
	if sum, ok := expr.(*hclsyntax.BinaryOpExpr); ok && sum.Op == hclsyntax.OpAdd && depth > 0 {
		return append(m.terms(sum.LHS, depth-1), m.terms(sum.RHS, depth/2)...)
	}
	return []hclsyntax.Expression{expr}
}
