package position

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// env is a scope with the names that are bound around an expression.
type env struct {
	*scope
	bound *binding
	// template holds the variables of the template file that the expression is in, if it is in one.
	template *value
	// mayFail is true within try and can, where a use says nothing about a value's kind.
	mayFail bool
	// picksInstance is true within the key that picks among a block's instances.
	picksInstance bool
}

// binding gives a name a value, as a loop does, or count and each.
type binding struct {
	name  string
	value *value
	outer *binding
}

// splatItem is the name under which a splat binds its item. No source can spell it.
const splatItem = "*"

func (s *scope) env() env { return env{scope: s} }

func (e env) bind(name string, v *value) env {
	e.bound = &binding{name, v.named(e.fresh()), e.bound}
	return e
}

func (e env) lookup(name string) *value {
	for b := e.bound; b != nil; b = b.outer {
		if b.name == name {
			return b.value
		}
	}
	if e.template != nil {
		return e.attribute(e.template, name)
	}
	return nil
}

// begin returns a position where it starts.
func (s *scope) begin(start *Start, at hcl.Range, text string) *value {
	start.Caller = s.call
	return opaque(scalar, traces{{state{start: start}, stepAt(at, text)}})
}

// through returns v after its positions have passed through what the words name.
func (v *value) through(at hcl.Range, words ...string) *value {
	if len(v.all) == 0 {
		return v
	}
	return v.along(stepAt(at, "passes through "+strings.Join(words, "")))
}

// evaluate returns the value of an expression, which always has an identity.
func (e env) evaluate(expr hclsyntax.Expression) *value {
	if result := e.chosen[expr]; result != nil {
		return e.evaluate(result)
	}
	v := e.evaluateNode(expr)
	switch {
	case v.id != 0:
		return v
	case e.marks != nil && e.readsBoundName(expr):
		return v.named(e.freshKey())
	}
	return v.named(e.fresh())
}

// readsBoundName reports whether an expression reads count, each or the variable of a loop around it.
func (e env) readsBoundName(expr hclsyntax.Expression) bool {
	return e.bound != nil && slices.ContainsFunc(expr.Variables(), func(steps hcl.Traversal) bool { return e.lookup(steps.RootName()) != nil })
}

func (e env) evaluateNode(expr hclsyntax.Expression) *value {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.literal(expr.Val)
	case *hclsyntax.ParenthesesExpr:
		return e.evaluate(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.evaluate(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return e.text(expr)
	case *hclsyntax.TemplateJoinExpr:
		lines := e.evaluate(expr.Tuple)
		return opaque(scalar, lines.all.written()).madeOf(lines)
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(expr)
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.evaluate(expr.Source), expr.Source.Range(), expr.Traversal)
	case *hclsyntax.IndexExpr:
		items, inKey := e.evaluate(expr.Collection), e
		inKey.picksInstance = e.picksInstance || (items.kind == mapping && len(items.order.blocks) > 0)
		return e.index(items, inKey.evaluate(expr.Key), expr.Collection.Range(), false)
	case *hclsyntax.SplatExpr:
		return e.splat(expr)
	case *hclsyntax.AnonSymbolExpr:
		return e.lookup(splatItem)
	case *hclsyntax.UnaryOpExpr:
		return e.unary(expr.Op, e.evaluate(expr.Val))
	case *hclsyntax.BinaryOpExpr:
		return e.operation(expr.Op, e.evaluate(expr.LHS), e.evaluate(expr.RHS))
	case *hclsyntax.ConditionalExpr:
		test, yes, no := e.evaluate(expr.Condition), e.evaluate(expr.TrueResult), e.evaluate(expr.FalseResult)
		return either(yes, no).unifiedWith(yes, no).named(e.of("?", test.id, e.of(":", yes.id, no.id))).dependingOn(test.all.calculated())
	case *hclsyntax.TupleConsExpr:
		return e.tuple(expr)
	case *hclsyntax.ObjectConsExpr:
		return e.object(expr)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return e.constant(name)
		}
		return e.evaluate(expr.Wrapped)
	case *hclsyntax.ForExpr:
		return e.loop(expr)
	case *hclsyntax.FunctionCallExpr:
		return e.callFunction(expr)
	}
	// A later HCL may have other expressions.
	var positions traces
	for _, steps := range expr.Variables() {
		positions = positions.and(e.reference(&hclsyntax.ScopeTraversalExpr{Traversal: steps, SrcRange: steps.SourceRange()}).all)
	}
	return opaque(unknown, positions.lostIn("an expression of a new kind"))
}

func (e env) literal(v cty.Value) *value {
	switch {
	case v.IsNull():
		return nothing
	case v.Type() == cty.String:
		return e.constant(v.AsString())
	case v.Type() == cty.Bool:
		return e.constant(strconv.FormatBool(v.True()))
	}
	if n, isWhole := source.IntegerValue(v); isWhole {
		return e.constant(strconv.Itoa(n))
	}
	return opaque(scalar, nil)
}

// constant returns a string, or a number or a bool as Terraform converts it to one.
func (a *analysis) constant(text string) *value {
	v := a.texts[text]
	if v == nil {
		v = &value{kind: scalar, id: a.fresh(), text: text, isConstant: true, size: size{atMostOne: text == "0" || text == "1"}}
		a.texts[text] = v
	}
	return v
}

func (e env) text(expr *hclsyntax.TemplateExpr) *value {
	if len(expr.Parts) == 1 && expr.IsStringLiteral() {
		return e.evaluate(expr.Parts[0])
	}
	var positions traces
	var id identity
	parts := make([]*value, len(expr.Parts))
	for i, part := range expr.Parts {
		parts[i] = e.evaluate(part)
		positions, id = positions.and(parts[i].all), e.of("text", id, parts[i].id)
	}
	return opaque(scalar, positions.written()).named(id).madeOf(parts...)
}

func (e env) reference(expr *hclsyntax.ScopeTraversalExpr) *value {
	root := expr.Traversal.RootName()
	if bound := e.lookup(root); bound != nil {
		v := e.traverse(bound, expr.Traversal[0].SourceRange(), expr.Traversal[1:])
		if len(v.all) > 0 && (root == "count" || root == "each" || e.template != nil) {
			v = v.through(expr.Range(), e.source.Excerpt(expr.Range()))
		}
		return v
	}
	v, rest := e.resolve(expr.Traversal)
	return e.traverse(v, expr.Traversal[:len(expr.Traversal)-len(rest)].SourceRange(), rest)
}

func (e env) tuple(expr *hclsyntax.TupleConsExpr) *value {
	items := make([]part, len(expr.Exprs))
	for i, item := range expr.Exprs {
		items[i] = part{strconv.Itoa(i), e.evaluate(item)}
	}
	v := collection(list, items, nil)
	return v.inOrder(order{fixed: v.isPadding() || e.source.Installed})
}

func (e env) object(expr *hclsyntax.ObjectConsExpr) *value {
	var named []part
	var rest *value
	var keys traces
	for _, item := range expr.Items {
		if key, v := e.evaluate(item.KeyExpr), e.evaluate(item.ValueExpr); key.isConstant && len(key.all) == 0 {
			named = append(named, part{key.text, v})
		} else {
			rest, keys = either(rest, v), keys.and(key.all)
		}
	}
	v := collection(mapping, named, rest)
	v.order.fixed, v.hasAllNamed = e.source.Installed && rest == nil, true
	return v.keyedBy(keys)
}
