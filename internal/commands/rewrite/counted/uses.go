package counted

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Lookup is list[count.index], or another way to write it.
type Lookup struct {
	// Node is the whole lookup, and Index the count.index within it.
	Node, Index hclsyntax.Expression
	List        hclsyntax.Expression
	// Target is the block whose instances the list holds, if it does.
	Target *Block
	// Splat is set if the lookup picks from a splat over List, as in List[*].id.
	Splat *hclsyntax.SplatExpr
	// Wraps is true if the list starts again after its end, through element or %.
	Wraps bool
	// Modulus is the right side of a %, unless that is the list's own length.
	Modulus hclsyntax.Expression
	// Choice is set if the index is either count.index or 0, by a condition.
	Choice *hclsyntax.ConditionalExpr
	// Padding is the x of element(concat(List, [x]), count.index), which is the old way to
	// write try(List[count.index], x).
	Padding hclsyntax.Expression
	// Optional is true if the lookup may be skipped, or may fail, with no error.
	Optional bool
	// Argument names the argument or object attribute that it is in.
	Argument string
	// Whole is true if it is all of an argument.
	Whole bool
}

// NumberUse is a count.index that is used as a number.
type NumberUse struct {
	// Index is the count.index, and Arithmetic the largest calculation around it.
	Index, Arithmetic hclsyntax.Expression
}

// Obstacle is a reason why a block can't be rewritten.
type Obstacle struct {
	At          hcl.Range
	Reason      string
	indexesList bool
}

// IsIndex reports whether a node is count.index.
func IsIndex(node hclsyntax.Node) bool { return source.NameIn(node, "count") == "index" }

// use is one count.index, with what is around it.
type use struct {
	index    hclsyntax.Expression
	parents  []hclsyntax.Node
	argument *hclsyntax.Attribute
	within   []*hclsyntax.Block
}

func (b *Block) readUses(blocks map[*source.Block]*Block) {
	source.EachArgument(b.Block.Block, func(argument *hclsyntax.Attribute, within []*hclsyntax.Block) {
		source.Walk(argument.Expr, func(node hclsyntax.Node, parents []hclsyntax.Node) bool {
			if index, ok := node.(hclsyntax.Expression); ok && IsIndex(node) {
				b.readUse(use{index, parents, argument, within}, blocks)
			}
			return true
		})
	})
}

func (b *Block) readUse(u use, blocks map[*source.Block]*Block) {
	lookup := u.lookup()
	switch {
	case u.inDestroyProvisioner():
		b.Obstacles = append(b.Obstacles, Obstacle{u.index.Range(), "a provisioner that runs on destroy uses count.index, and can't read a local in its place", false})
	case lookup != nil && !u.standsAlone(lookup.List):
		b.Obstacles = append(b.Obstacles, Obstacle{u.index.Range(), "count.index picks from a list that exists only within the block", true})
	case lookup != nil:
		b.identify(lookup, blocks)
		b.Lookups = append(b.Lookups, lookup)
	case u.computedInto() != nil:
		indexesList := b.Module.Instances(b.Module.Resolve(u.computedInto())) == nil
		b.Obstacles = append(b.Obstacles, Obstacle{u.index.Range(), "it calculates a position in a list from count.index, and no key can stand for that", indexesList})
	default:
		arithmetic, _ := u.climb(u.index, isArithmetic)
		b.Numbers = append(b.Numbers, NumberUse{u.index, arithmetic})
	}
}

// identify finds out whose instances or items a lookup picks from.
func (b *Block) identify(l *Lookup, blocks map[*source.Block]*Block) {
	m := b.Module
	if parts := source.Call(l.List, "concat"); len(parts) == 2 && l.Wraps && l.Modulus == nil && l.Choice == nil {
		if padding, ok := parts[1].(*hclsyntax.TupleConsExpr); ok && len(padding.Exprs) == 1 && isBlank(padding.Exprs[0]) {
			l.List, l.Padding, l.Wraps, l.Optional = source.Unwrap(parts[0]), padding.Exprs[0], false, true
		}
	}
	resolved := m.Resolve(l.List)
	l.Target = blocks[m.Instances(resolved)]
	if splat, ok := resolved.(*hclsyntax.SplatExpr); ok && (l.Target != nil || LengthIdentity(m, splat.Source) == b.Count.Identity) {
		l.List, l.Splat = splat.Source, splat
	}
	if l.Modulus == nil {
		return
	}
	listLength := LengthIdentity(m, l.List)
	if l.Target != nil {
		listLength = l.Target.Count.Identity
	}
	if ReadCount(m, l.Modulus).Identity == listLength {
		l.Modulus = nil
	}
}

// lookup returns the lookup of which the use is the index, or nil.
func (u use) lookup() *Lookup {
	l := &Lookup{Index: u.index}
	index, parent := u.climb(u.index, isWrapper)
	if op, ok := parent.(*hclsyntax.BinaryOpExpr); ok && op.Op == hclsyntax.OpModulo && op.LHS == index && u.standsAlone(op.RHS) {
		l.Wraps, l.Modulus = true, source.Unwrap(op.RHS)
		index, parent = u.climb(op, isWrapper)
	}
	if choice, ok := parent.(*hclsyntax.ConditionalExpr); ok && choice.Condition != index && u.standsAlone(choice.Condition) &&
		(isZero(choice.TrueResult) || isZero(choice.FalseResult)) {
		l.Choice = choice
		index, parent = u.climb(choice, isWrapper)
	}
	if l.List = indexedBy(parent, index); l.List == nil {
		return nil
	}
	l.Node, l.List = parent, source.Unwrap(l.List)
	l.Wraps = l.Wraps || source.Call(parent, "element") != nil
	l.Optional, l.Argument, l.Whole = u.optional(), u.argumentName(), source.Unwrap(u.argument.Expr) == parent
	return l
}

// computedInto returns the list in which a calculation on the use is a position, or nil.
func (u use) computedInto() hclsyntax.Expression {
	number, parent := u.climb(u.index, func(node hclsyntax.Node) bool {
		_, isChoice := node.(*hclsyntax.ConditionalExpr)
		return isChoice || isArithmetic(node) || source.Call(node, "floor", "ceil", "min", "max", "abs", "tonumber") != nil
	})
	if args := source.Call(parent, "slice"); len(args) > 0 {
		return args[0]
	}
	return indexedBy(parent, number)
}

// indexedBy returns the list in which a node looks up the given index, or nil.
func indexedBy(node, index hclsyntax.Expression) hclsyntax.Expression {
	if lookup, ok := node.(*hclsyntax.IndexExpr); ok && lookup.Key == index {
		return lookup.Collection
	}
	if args := source.Call(node, "element"); len(args) == 2 && args[1] == index {
		return args[0]
	}
	return nil
}

// climb goes outwards from an expression while the nodes match. It returns the last
// that did, and the first that didn't, if there is one.
func (u use) climb(from hclsyntax.Expression, matches func(hclsyntax.Node) bool) (last, parent hclsyntax.Expression) {
	parents := u.parents
	if at := slices.IndexFunc(parents, func(node hclsyntax.Node) bool { return is(node, from) }); at >= 0 {
		parents = parents[:at]
	}
	for _, node := range slices.Backward(parents) {
		parent, ok := node.(hclsyntax.Expression)
		if !ok || !matches(parent) {
			return from, parent
		}
		from = parent
	}
	return from, nil
}

// standsAlone reports whether an expression would mean the same outside the block.
func (u use) standsAlone(expr hclsyntax.Expression) bool {
	inner := []string{"count", "self"}
	for _, block := range u.within {
		if iterator := source.Argument(block.Body, "iterator"); block.Type == "dynamic" && iterator != nil {
			inner = append(inner, hcl.ExprAsKeyword(iterator))
		} else if block.Type == "dynamic" {
			inner = append(inner, block.Labels...)
		}
	}
	for _, parent := range u.parents {
		switch parent := parent.(type) {
		case *hclsyntax.ForExpr:
			inner = append(inner, parent.KeyVar, parent.ValVar)
		case *hclsyntax.SplatExpr:
			if parent.Each.Range().ContainsOffset(u.index.Range().Start.Byte) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(expr.Variables(), func(steps hcl.Traversal) bool { return slices.Contains(inner, steps.RootName()) })
}

func (u use) optional() bool {
	return slices.ContainsFunc(u.within, func(block *hclsyntax.Block) bool { return block.Type == "content" }) ||
		slices.ContainsFunc(u.parents, func(parent hclsyntax.Node) bool {
			choice, ok := parent.(*hclsyntax.ConditionalExpr)
			return source.Call(parent, "try", "can") != nil || (ok && !choice.Condition.Range().ContainsOffset(u.index.Range().Start.Byte))
		})
}

func (u use) argumentName() string {
	name := u.argument.Name
	for _, parent := range u.parents {
		if object, ok := parent.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				if key, ok := source.StringLiteral(item.KeyExpr); ok && item.ValueExpr.Range().ContainsOffset(u.index.Range().Start.Byte) {
					name = key
				}
			}
		}
	}
	return name
}

func (u use) inDestroyProvisioner() bool {
	return slices.ContainsFunc(u.within, func(block *hclsyntax.Block) bool {
		when := source.Argument(block.Body, "when")
		return block.Type == "provisioner" && when != nil && hcl.ExprAsKeyword(when) == "destroy"
	})
}

// is compares a node with an expression. Not every kind of node can be compared with ==.
func is(node hclsyntax.Node, expr hclsyntax.Expression) bool {
	other, ok := node.(hclsyntax.Expression)
	return ok && other == expr
}

func isZero(expr hclsyntax.Expression) bool {
	n, ok := source.Integer(expr)
	return ok && n == 0
}

// isBlank reports whether an expression is "" or null.
func isBlank(expr hclsyntax.Expression) bool {
	v, diags := expr.Value(nil)
	return !diags.HasErrors() && (v.IsNull() || v.RawEquals(cty.StringVal("")))
}

func isWrapper(node hclsyntax.Node) bool {
	switch node.(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		return true
	}
	return false
}

func isArithmetic(node hclsyntax.Node) bool {
	switch node := node.(type) {
	case *hclsyntax.BinaryOpExpr:
		return node.Op != hclsyntax.OpLogicalAnd && node.Op != hclsyntax.OpLogicalOr
	case *hclsyntax.UnaryOpExpr, *hclsyntax.ParenthesesExpr:
		return true
	}
	return false
}
