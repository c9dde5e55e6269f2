package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// findSizes adds the places where the size of a list reaches a resource as a number. It may
// stand for the end of the positions there, as in a range of ports or a number of shards.
func (r reader) findSizes() {
	// handled holds the expressions in which a size is no such number. One in a calculation
	// with count.index is rewritten along with that, if the counter is.
	handled, counts := map[hclsyntax.Expression]bool{}, map[*source.Module][]string{}
	counters := map[hclsyntax.Expression]*source.Block{}
	for _, m := range r.Modules {
		for _, b := range m.Counted {
			for _, use := range b.Numbers {
				counters[use.Arithmetic] = b.Block
			}
			if b.Shifts && b.Count.Kind == Number {
				counts[m.Module] = append(counts[m.Module], b.Count.Identity)
			}
		}
	}
	scopes := map[string]*source.Scope{}
	for _, s := range r.Config.Scopes {
		scopes[s.Dir+" "+s.Address] = s
		for _, b := range s.Blocks {
			handled[source.Argument(b.Body, "count")] = true
		}
	}
	for _, b := range r.model.Blocks {
		if b.Source.Type != "resource" {
			continue
		}
		caller := ""
		if b.Caller != nil {
			caller = b.Caller.Address
		}
		var counter *source.Block
		var visit source.Visitor
		visit = func(in *source.Scope, node hclsyntax.Node) bool {
			expr, isExpression := node.(hclsyntax.Expression)
			if !isExpression {
				return true
			} else if handled[expr] {
				return false
			}
			if counters[expr] != nil && counter == nil {
				counter = counters[expr]
				in.Follow(expr, visit)
				counter = nil
				return false
			}
			add := func(size hclsyntax.Expression) {
				p := placeIn(b, Size, size.Range())
				p.Loose, p.Counter, p.From = true, counter, []position.Order{r.model.Shape(in, size).Order}
				r.Places = append(r.Places, p)
			}
			isCount := func(node hclsyntax.Node) bool {
				return source.NameIn(node, "var") != "" && slices.Contains(counts[in.Module], in.Text(node.Range()))
			}
			if source.IsLength(node) || isCount(node) {
				add(expr)
				return false
			}
			// The model follows the range of a length, but takes that of a plain number to be fixed.
			for _, end := range source.Call(node, "range") {
				in.Contains(end, func(node hclsyntax.Node) bool {
					if size, ok := node.(hclsyntax.Expression); ok && isCount(node) {
						add(size)
					}
					return false
				})
			}
			for _, part := range partsThatAreNoValues(expr) {
				handled[part] = true
			}
			// Another resource's arguments get their own turn.
			target := in.Reference(source.Traversal(node)).Block
			return target == nil || target.Type != "resource"
		}
		source.EachArgument(b.Source.Block, func(argument *hclsyntax.Attribute, within []*hclsyntax.Block) {
			isCondition := slices.ContainsFunc(within, func(block *hclsyntax.Block) bool { return block.Type == "lifecycle" })
			if s := scopes[b.Source.Module.Dir+" "+caller]; s != nil && !isCondition && !slices.Contains([]string{"count", "for_each", "depends_on"}, argument.Name) {
				s.Follow(argument.Expr, visit)
			}
		})
	}
}

// partsThatAreNoValues returns the parts of an expression that only test a size, or pick by it.
func partsThatAreNoValues(expr hclsyntax.Expression) []hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.BinaryOpExpr:
		if expr.Op.Type == cty.Bool {
			return []hclsyntax.Expression{expr.LHS, expr.RHS}
		}
	case *hclsyntax.IndexExpr:
		return []hclsyntax.Expression{expr.Key}
	}
	if arguments := source.Call(expr, "element", "slice", "substr", "chunklist"); len(arguments) > 0 {
		return arguments[1:]
	}
	return source.Call(expr, "range")
}
