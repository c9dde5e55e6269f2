package facts

import (
	"slices"
	"strings"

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
	// Divisor is the n of floor(count.index / n), by which a product picks from its outer list.
	Divisor hclsyntax.Expression
	// CutFrom is M if the list is slice(M, 0, n) for an n that depends on a length.
	CutFrom hclsyntax.Expression
	// Choice is set if the index is either count.index or 0, by a condition.
	Choice *hclsyntax.ConditionalExpr
	// Padding is the x of element(concat(List, [x]), count.index), which is the old way to
	// write try(List[count.index], x).
	Padding hclsyntax.Expression
	// Optional is true if the lookup may be skipped, or may fail, with no error.
	Optional bool
	// Path names the blocks, the argument and the object attributes that it is in, joined by
	// dots. Argument is the last of those.
	Path, Argument string
	// Attribute is the attribute of the item that is read right after the lookup, if one is.
	Attribute string
	// Feeds lists the arguments that the item reaches.
	Feeds []Feed
	// Whole is true if it is all of an argument.
	Whole bool
}

// NumberUse is a count.index that is used as a number.
type NumberUse struct {
	// Index is the count.index, and Arithmetic the largest calculation around it.
	Index, Arithmetic hclsyntax.Expression
	// Names is true if it may name the instance: it goes into a text, or on into a module.
	Names bool
	// WithLength is true if it meets the length of a list, here or further on.
	WithLength bool
	// InFirstTest is true if it is compared with 0 or 1, here or further on.
	InFirstTest bool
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
				if u := (use{index, parents, argument, within}); !slices.Contains(u.bound(), "count") {
					b.readUse(u, blocks)
				}
			}
			return true
		})
	})
}

// readUse records how a use is spelt. Where it leads is for the position model to say.
func (b *Block) readUse(u use, blocks map[*source.Block]*Block) {
	if u.isReadOnDestroy() {
		b.obstructKeys(u.index.Range(), "a provisioner that runs on destroy reads this count.index, and can't read a local in its place")
	}
	for _, name := range []string{"each", "local"} {
		if slices.Contains(u.bound(), name) {
			b.obstruct(u.index.Range(), "a loop around count.index has a variable called %s, which would hide what takes its place. Rename the variable", name)
		}
	}
	if lookup := u.lookup(); lookup != nil && u.standsAlone(lookup.List) {
		b.identify(lookup, blocks)
		b.Lookups = append(b.Lookups, lookup)
		return
	}
	arithmetic, _ := u.climb(u.index, isArithmetic)
	b.Numbers = append(b.Numbers, NumberUse{Index: u.index, Arithmetic: arithmetic, Names: u.isInText() || strings.Contains(strings.ToLower(u.path()), "name")})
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
	if b.Type == "data" {
		// A local is what keeps a data source from waiting for every instance of the block behind it.
		resolved = l.List
	}
	l.Target = blocks[m.Instances(resolved)]
	if splat, ok := resolved.(*hclsyntax.SplatExpr); ok && (l.Target != nil || LengthIdentity(m, splat.Source) == b.Count.Identity) {
		l.List, l.Splat = splat.Source, splat
	}
	if cut := source.Call(resolved, "slice"); len(cut) == 3 && isZero(cut[1]) && m.Contains(cut[2], source.IsLength) {
		l.CutFrom = source.Unwrap(cut[0])
	}
	if l.Modulus != nil && ReadCount(m, l.Modulus).Identity == l.LengthIdentity(m) {
		l.Modulus = nil
	}
}

// LengthIdentity returns the identity of a count that is the length of the lookup's list.
func (l *Lookup) LengthIdentity(m *source.Module) string {
	if l.Target != nil {
		return l.Target.Count.Identity
	}
	return LengthIdentity(m, l.List)
}

// lookup returns the lookup of which the use is the index, or nil.
func (u use) lookup() *Lookup {
	l := &Lookup{Index: u.index}
	index, parent := u.climb(u.index, isWrapper)
	if op, ok := parent.(*hclsyntax.BinaryOpExpr); ok && op.Op == hclsyntax.OpDivide && op.LHS == index && u.standsAlone(op.RHS) {
		if _, rounded := u.climb(op, isWrapper); source.Call(rounded, "floor") != nil {
			l.Divisor = source.Unwrap(op.RHS)
			index, parent = u.climb(rounded, isWrapper)
		}
	}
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
	_, reader := u.climb(parent, isWrapper)
	l.Attribute = attributeReadBy(reader)
	l.Wraps = l.Wraps || source.Call(parent, "element") != nil
	l.Optional, l.Path, l.Whole = u.optional(), u.path(), source.Unwrap(u.argument.Expr) == parent
	l.Argument = l.Path[strings.LastIndex(l.Path, ".")+1:]
	return l
}

// attributeReadBy returns the name in x.name, x["name"] or lookup(x, "name"), or else "".
func attributeReadBy(reader hclsyntax.Expression) (name string) {
	if steps, ok := reader.(*hclsyntax.RelativeTraversalExpr); ok {
		if index, isIndex := steps.Traversal[0].(hcl.TraverseIndex); isIndex && index.Key.Type() == cty.String {
			return index.Key.AsString()
		}
		return source.StepName(steps.Traversal[0])
	}
	if arguments := source.Call(reader, "lookup"); len(arguments) > 1 {
		name, _ = source.StringLiteral(arguments[1])
	}
	return name
}

// indexedBy returns the list in which a node looks up the given index, or nil.
func indexedBy(node, index hclsyntax.Expression) hclsyntax.Expression {
	if lookup, ok := node.(*hclsyntax.IndexExpr); ok && lookup.Key == index {
		return lookup.Collection
	}
	if args := source.Call(node, "element", "lookup"); len(args) >= 2 && args[1] == index {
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

// bound returns the names that the loops and the dynamic blocks around the use give a value.
func (u use) bound() (names []string) {
	for _, block := range u.within {
		if iterator := source.Argument(block.Body, "iterator"); block.Type == "dynamic" && iterator != nil {
			names = append(names, hcl.ExprAsKeyword(iterator))
		} else if block.Type == "dynamic" {
			names = append(names, block.Labels...)
		}
	}
	for _, parent := range u.parents {
		if loop, ok := parent.(*hclsyntax.ForExpr); ok && !u.isIn(loop.CollExpr) {
			names = append(names, loop.KeyVar, loop.ValVar)
		}
	}
	return names
}

func (u use) isIn(expr hclsyntax.Expression) bool {
	return expr.Range().ContainsOffset(u.index.Range().Start.Byte)
}

// standsAlone reports whether an expression would mean the same outside the block.
func (u use) standsAlone(expr hclsyntax.Expression) bool {
	for _, parent := range u.parents {
		if splat, ok := parent.(*hclsyntax.SplatExpr); ok && u.isIn(splat.Each) {
			return false
		}
	}
	inner := append(u.bound(), "count", "self")
	return !slices.ContainsFunc(expr.Variables(), func(steps hcl.Traversal) bool { return slices.Contains(inner, steps.RootName()) })
}

func (u use) isInText() bool {
	return slices.ContainsFunc(u.parents, func(parent hclsyntax.Node) bool {
		_, isTemplate := parent.(*hclsyntax.TemplateExpr)
		return isTemplate || source.Call(parent, "format", "join") != nil
	})
}

func (u use) optional() bool {
	return slices.ContainsFunc(u.within, func(block *hclsyntax.Block) bool { return block.Type == "content" }) ||
		slices.ContainsFunc(u.parents, func(parent hclsyntax.Node) bool {
			choice, ok := parent.(*hclsyntax.ConditionalExpr)
			return source.Call(parent, "try", "can") != nil || (ok && !u.isIn(choice.Condition))
		})
}

func (u use) path() string {
	var names []string
	for _, block := range u.within[1:] {
		if block.Type == "dynamic" {
			names = append(names, block.Labels...)
		} else if block.Type != "content" {
			names = append(names, block.Type)
		}
	}
	names = append(names, u.argument.Name)
	for _, parent := range u.parents {
		if object, ok := parent.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				if key, ok := source.StringLiteral(item.KeyExpr); ok && u.isIn(item.ValueExpr) {
					names = append(names, key)
				}
			}
		}
	}
	return strings.Join(names, ".")
}

// isReadOnDestroy reports whether the use is in a provisioner that runs on destroy, or in
// the connection that such a provisioner takes from its resource.
func (u use) isReadOnDestroy() bool {
	runsOnDestroy := func(block *hclsyntax.Block) bool {
		when := source.Argument(block.Body, "when")
		return block.Type == "provisioner" && when != nil && hcl.ExprAsKeyword(when) == "destroy"
	}
	return slices.ContainsFunc(u.within, runsOnDestroy) ||
		(len(u.within) > 1 && u.within[1].Type == "connection" && slices.ContainsFunc(u.within[0].Body.Blocks, runsOnDestroy))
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
	return source.Call(node, "floor", "ceil", "min", "max", "abs") != nil
}
