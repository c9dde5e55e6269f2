package decide

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// bindFirstTest settles a test such as count.index == 0, if something else asks for the
// group's first item. The two must go on meaning the same item, and slot 0 would not.
func bindFirstTest(f *folder, b *Member, use facts.NumberUse) bool {
	test, ok := source.Unwrap(use.Arithmetic).(*hclsyntax.BinaryOpExpr)
	if !ok || b.Group.Form == Numbered {
		return false
	}
	index, other, isMirrored := source.Unwrap(test.LHS), test.RHS, false
	if index != use.Index {
		index, other, isMirrored = source.Unwrap(test.RHS), test.LHS, true
	}
	n, isNumber := source.Integer(other)
	if index != use.Index || !isNumber || (isMirrored && test.Op != hclsyntax.OpEqual && test.Op != hclsyntax.OpNotEqual) {
		return false
	}
	type comparison struct {
		op   *hclsyntax.Operation
		with int
	}
	kind, isFirstTest := map[comparison]UseKind{
		{hclsyntax.OpEqual, 0}: IsFirst, {hclsyntax.OpLessThan, 1}: IsFirst, {hclsyntax.OpLessThanOrEqual, 0}: IsFirst,
		{hclsyntax.OpNotEqual, 0}: IsLater, {hclsyntax.OpGreaterThan, 0}: IsLater, {hclsyntax.OpGreaterThanOrEqual, 1}: IsLater,
	}[comparison{test.Op, n}]
	if !isFirstTest || !isFirstAskedFor(f, b.Group) {
		return false
	}
	f.decided.Uses[test] = Use{Kind: kind, In: b, Group: b.Group}
	return true
}

// hasFirstTestElsewhere reports whether a number goes on to such a test in a module or a template,
// where only a slot could stand for it.
func hasFirstTestElsewhere(f *folder, b *Member, use facts.NumberUse) bool {
	test, isOperation := source.Unwrap(use.Arithmetic).(*hclsyntax.BinaryOpExpr)
	return use.InFirstTest && (!isOperation || test.Op.Type != cty.Bool) && b.Group.Form != Numbered && isFirstAskedFor(f, b.Group)
}

// isFirstAskedFor reports whether anything takes item 0 of a group's lists or blocks, or its module
// hands them to a caller, which may.
func isFirstAskedFor(f *folder, g *Group) bool {
	lists := []hclsyntax.Expression{g.List}
	for _, b := range g.Bindings {
		if b.IsParallel() && b.Target == nil {
			lists = append(lists, b.List())
		}
	}
	isOwn := func(node hclsyntax.Node) bool {
		reference := f.Reference(source.Traversal(node))
		return f.decided.groupOf(reference.Block) == g || (reference.Name != "" && slices.ContainsFunc(lists, func(list hclsyntax.Expression) bool {
			return list != nil && f.Contains(list, func(part hclsyntax.Node) bool { return f.Reference(source.Traversal(part)).Name == reference.Name })
		}))
	}
	return facts.Overlap(ordersOf(f, g), f.FirstAsked) ||
		(f.Address != "" && slices.ContainsFunc(f.Outputs, func(name string) bool { return f.Output(name) != nil && f.Contains(f.Output(name), isOwn) }))
}
