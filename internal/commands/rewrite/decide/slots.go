package decide

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

const calculatesWithLength = "it calculates with both count.index and a length, and a slot can't stand for a position there"

// bindNumbers settles what replaces each count.index that is used as a number.
func bindNumbers(f *folder, g *Group) {
	if !g.isSettled() {
		return
	}
	for _, b := range g.Members {
		for _, use := range b.Numbers {
			if (g.Form == Crossed && bindFactorNumber(f, b, use)) || bindFirstTest(f, b, use) {
				continue
			}
			switch withSize, list := usesSize(f, use.Arithmetic), guardedList(f, b, use); {
			case hasFirstTestElsewhere(f, b, use):
				f.leave(b, use.Index.Range(), "count.index goes on to a test for the first item, which must agree with a pick of that item. Make the test here, and pass on its result")
			case list != nil:
				f.decided.Uses[source.Unwrap(use.Arithmetic)] = Use{Kind: HasItems, In: b, Group: g, Lookup: list}
			case !withSize && use.WithLength && !f.Contains(use.Arithmetic, source.IsLength):
				// It meets the length in a module or a template.
				f.leave(b, use.Index.Range(), calculatesWithLength)
			case !withSize && g.Form != Numbered:
				useSlot(f, b, use.Index)
			case withSize && (g.Form == Numbered || !bindOffset(f, b, innermostWithSize(f, use))):
				f.leave(b, use.Index.Range(), calculatesWithLength)
			}
		}
	}
}

// guardedList returns a lookup in M if a use is the test count.index < length(M), and M is
// empty or has an item for every instance. The test is then whether M has any.
func guardedList(f *folder, b *Member, use facts.NumberUse) *Lookup {
	test, ok := source.Unwrap(use.Arithmetic).(*hclsyntax.BinaryOpExpr)
	if !ok || (test.Op != hclsyntax.OpLessThan && test.Op != hclsyntax.OpGreaterThan) {
		return nil
	}
	index, length := source.Unwrap(test.LHS), f.Resolve(test.RHS)
	if test.Op == hclsyntax.OpGreaterThan {
		index, length = source.Unwrap(test.RHS), f.Resolve(test.LHS)
	}
	if index != use.Index || !source.IsLength(length) {
		return nil
	}
	if g := b.Group; g.Form == Keyed && f.Identity(g.List) == f.Identity(source.Call(length, "length")[0]) {
		return &Lookup{Lookup: facts.Lookup{List: g.List}, In: b}
	}
	for _, binding := range b.Group.Bindings {
		if binding.Direct && binding.Target == nil && binding.Modulus == nil && (binding.Kind == SideMap || binding.Kind == Placement) &&
			f.Identity(binding.List()) == f.Identity(source.Call(length, "length")[0]) {
			return binding.Lookups[0]
		}
	}
	return nil
}

func useSlot(f *folder, b *Member, index hclsyntax.Expression) {
	if len(b.Group.Runs) == 0 {
		b.Group.Runs = []Run{{Group: b.Group}}
	}
	f.decided.Uses[index] = Use{Kind: Slot, In: b, Group: b.Group}
}

// usesSize reports whether an expression can change when a key goes: it depends on the
// size of a group with keys, or on the length of any list that can be edited.
func usesSize(f *folder, expr hclsyntax.Expression) bool {
	isSize := func(identity string) bool {
		g := f.decided.groupOfSize(identity)
		return g != nil && (g.Form != Numbered || len(g.Users) > len(g.Members))
	}
	return f.Contains(expr, func(node hclsyntax.Node) bool {
		if source.IsLength(node) {
			measured := source.Call(node, "length")[0]
			list := f.List(measured)
			return (!list.Read && !list.Fixed) || list.Positional || isSize(facts.LengthIdentity(f.Module.Module, measured)) ||
				f.Module.Instances(f.Resolve(measured)) != nil
		}
		return source.Traversal(node) != nil && (isSize(f.Text(node.Range())) || f.Measuring[f.Text(node.Range())])
	})
}

// innermostWithSize returns the smallest calculation that holds count.index and all the sizes.
func innermostWithSize(f *folder, use facts.NumberUse) hclsyntax.Expression {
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
		if usesSize(f, other) {
			return expr
		}
		expr = source.Unwrap(inner)
	}
}

// bindOffset settles a sum of count.index, the sizes of groups and constants. It
// reports whether the expression is one.
func bindOffset(f *folder, b *Member, sum hclsyntax.Expression) bool {
	var before []*Group
	var addends []hclsyntax.Expression
	indexes := 0
	for _, term := range termsOf(f, sum, source.MaxDepth) {
		groups := sizesIn(f, b.Group, term)
		switch {
		case facts.IsIndex(term):
			indexes++
		case len(groups) > 0:
			before = append(before, groups...)
		case usesSize(f, term) || f.Contains(term, facts.IsIndex):
			return false
		default:
			addends = append(addends, term)
		}
	}
	if indexes != 1 || len(before) == 0 {
		return false
	}
	owner, run := before[0], len(before)
	for at, wanted := range append(before, b.Group) {
		switch {
		case at < len(owner.Runs) && owner.Runs[at].Group != wanted:
			return false
		case at == len(owner.Runs) && at == 0:
			owner.Runs = []Run{{Group: wanted}}
		case at == len(owner.Runs):
			owner.Runs = append(owner.Runs, Run{wanted, numberedPrefix(at)})
		}
	}
	prefix := b.Labels[len(b.Labels)-1] + KeySeparator
	if owner.Runs[run].Prefix == numberedPrefix(run) && !slices.ContainsFunc(owner.Runs, func(r Run) bool { return r.Prefix == prefix }) {
		owner.Runs[run].Prefix = prefix
	}
	f.decided.Uses[sum] = Use{Kind: Slot, In: b, Group: owner, Run: run, Addends: addends}
	return true
}

// numberedPrefix is for a run that no block lends its name.
func numberedPrefix(run int) string { return strconv.Itoa(run+1) + KeySeparator }

// sizesIn reads a term as the size of a group, or as a small multiple of it, and
// returns that group as many times.
func sizesIn(f *folder, g *Group, term hclsyntax.Expression) []*Group {
	const mostRuns = 16
	times := 1
	if product, ok := f.Resolve(term).(*hclsyntax.BinaryOpExpr); ok && product.Op == hclsyntax.OpMultiply {
		if times, ok = source.Integer(product.LHS); ok {
			term = product.RHS
		} else if times, ok = source.Integer(product.RHS); ok {
			term = product.LHS
		}
	}
	count := facts.ReadCount(f.Module.Module, term)
	sized := f.decided.groupOfSize(count.Identity)
	// A group that is switched off has no keys, and so takes no numbers.
	if sized == nil || sized.Form == Numbered || times < 1 || times > mostRuns || !f.Implies(g.Conditions, slices.Concat(sized.Conditions, count.Conditions)) {
		return nil
	}
	return slices.Repeat([]*Group{sized}, times)
}

// termsOf splits a sum, and any local within it that is a sum of sizes.
func termsOf(f *folder, expr hclsyntax.Expression, depth int) []hclsyntax.Expression {
	if expr = source.Unwrap(expr); usesSize(f, expr) {
		expr = f.Resolve(expr)
	}
	if sum, ok := expr.(*hclsyntax.BinaryOpExpr); ok && sum.Op == hclsyntax.OpAdd && depth > 0 {
		return append(termsOf(f, sum.LHS, depth-1), termsOf(f, sum.RHS, source.Branch(depth))...)
	}
	return []hclsyntax.Expression{expr}
}
