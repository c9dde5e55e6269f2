package decide

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// splitProduct finds the factors of a group whose count is a product, and gives each factor
// the lookups that go by it: the outer one those by floor(count.index / n), and the inner
// one those by count.index % n, where n is the inner one's size.
func splitProduct(f *folder, g *Group) {
	g.Form = Crossed
	outer, inner, found := orient(f, g)
	if !found {
		f.leaveGroup(g, "its count is a product, but it doesn't pick from the factors by division and remainder")
		return
	}
	g.Outer, g.Inner = f.decided.groupFor(outer), f.decided.groupFor(inner)
	if g.Outer.Count.Kind == facts.Product || g.Inner.Count.Kind == facts.Product {
		g.Outer, g.Inner = nil, nil
		f.leaveGroup(g, "its count is a product of more than two factors")
		return
	}
	g.Outer.Users = append(g.Outer.Users, g.Members...)
	if g.Inner != g.Outer {
		g.Inner.Users = append(g.Inner.Users, g.Members...)
	} else {
		f.leaveGroup(g, "its count multiplies a length by itself")
	}
	for _, b := range g.Members {
		for _, l := range b.lookups {
			owner := g
			switch {
			case l.Choice != nil:
				owner = nil
			case l.Divisor != nil && isSize(f, l.Divisor, inner) && (l.Modulus == nil || isSize(f, l.Modulus, outer)):
				owner = g.Outer
			case l.Divisor != nil:
				owner = nil
			case repeatsAfter(f, l, inner):
				owner = g.Inner
			case repeatsAfter(f, l, outer):
				// The inner factor changes at every step, so this pairs items by chance.
				owner = nil
			}
			if owner == nil {
				f.leave(b, l.Node.Range(), calculatesPosition)
				continue
			}
			if owner != g {
				l.Wraps, l.Modulus = source.Call(l.Node, "element") != nil, nil
			}
			owner.lookups = append(owner.lookups, &Lookup{l, b})
		}
	}
}

// orient returns the factors in the order that the members' lookups show.
func orient(f *folder, g *Group) (outer, inner facts.Count, found bool) {
	for _, b := range g.Members {
		for _, l := range b.lookups {
			for at, factor := range g.Count.Factors {
				if l.Divisor != nil && isSize(f, l.Divisor, factor) {
					return g.Count.Factors[1-at], factor, true
				}
				if l.Divisor == nil && !found && repeatsAfter(f, l, factor) {
					outer, inner, found = g.Count.Factors[1-at], factor, true
				}
			}
		}
	}
	return outer, inner, found
}

// isSize reports whether an expression is a factor. Within one product, a number that is
// written out twice is the same number.
func isSize(f *folder, expr hclsyntax.Expression, factor facts.Count) bool {
	return facts.ReadCount(f.Module.Module, expr).Identity == factor.Identity || f.Identity(expr) == f.Identity(factor.Size)
}

// repeatsAfter reports whether a lookup starts again after as many steps as a factor has items.
func repeatsAfter(f *folder, l facts.Lookup, factor facts.Count) bool {
	if l.Modulus != nil {
		return isSize(f, l.Modulus, factor)
	}
	return l.Wraps && l.LengthIdentity(f.Module.Module) == factor.Identity
}

// crossKeys gives a product the keys of its factors, combined.
func crossKeys(f *folder, g *Group) {
	if g.Form != Crossed || !g.Outer.isSettled() || !g.Inner.isSettled() {
		return
	}
	g.Keys = map[*facts.Instance][]string{}
	for _, i := range f.Instances {
		for _, outer := range g.Outer.Keys[i] {
			for _, inner := range g.Inner.Keys[i] {
				g.Keys[i] = append(g.Keys[i], outer+KeySeparator+inner)
			}
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(g.Keys[i]))); len(distinct) < len(g.Keys[i]) {
			f.leaveGroup(g, "two of its combinations would have one key, because the items hold %q", KeySeparator)
		}
	}
}

// isSettled reports whether a group has its keys. It has none while a question is open.
func (g *Group) isSettled() bool { return g != nil && g.Keys != nil }

// longestRange is the most numbers that Terraform's range function gives.
const longestRange = 1024

// keepNumbers settles that a group's instances keep their numbers.
func keepNumbers(f *folder, g *Group) {
	g.Form, g.List, g.Keys = Numbered, nil, map[*facts.Instance][]string{}
	for _, i := range f.Instances {
		if f.size(i, g) > longestRange {
			f.leaveGroup(g, "it has more than %d instances, which is the most that range can number", longestRange)
			return
		}
		for number := range f.size(i, g) {
			g.Keys[i] = append(g.Keys[i], strconv.Itoa(number))
		}
	}
}

// bindFactorNumber settles a use of count.index that works out the position in one factor, as
// count.index % n does. It reports whether the use is one.
func bindFactorNumber(f *folder, b *Member, use facts.NumberUse) bool {
	g := b.Group
	var position hclsyntax.Expression
	var factor *Group
	byInner := func(expr hclsyntax.Expression, op *hclsyntax.Operation) bool {
		operation, ok := source.Unwrap(expr).(*hclsyntax.BinaryOpExpr)
		return ok && operation.Op == op && source.Unwrap(operation.LHS) == use.Index &&
			(isSize(f, operation.RHS, g.Inner.Count) || g.Inner.hasSize(facts.ReadCount(f.Module.Module, operation.RHS).Identity))
	}
	hasOtherSize := false
	source.Walk(use.Arithmetic, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		expr, _ := node.(hclsyntax.Expression)
		switch rounded := source.Call(node, "floor"); {
		case expr == nil:
		case expr == source.Unwrap(expr) && byInner(expr, hclsyntax.OpModulo):
			position, factor = expr, g.Inner
		case len(rounded) == 1 && byInner(rounded[0], hclsyntax.OpDivide):
			position, factor = expr, g.Outer
		case expr.Range().Overlaps(use.Index.Range()):
			return true
		default:
			hasOtherSize = hasOtherSize || usesSize(f, expr)
		}
		return false
	})
	switch {
	case factor == nil || hasOtherSize:
		return false
	case factor.Form == Numbered:
		f.decided.Uses[position] = Use{Kind: FactorNumber, In: b, Group: factor}
	default:
		if len(factor.Runs) == 0 {
			factor.Runs = []Run{{Group: factor}}
		}
		f.decided.Uses[position] = Use{Kind: Slot, In: b, Group: factor}
	}
	return true
}
