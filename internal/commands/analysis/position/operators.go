package position

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// operatorNames tells the operators apart in identities.
var operatorNames = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!", hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=", hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpNegate: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
}

func (e env) unary(op *hclsyntax.Operation, operand *value) *value {
	if op == hclsyntax.OpNegate && operand.isConstant && len(operand.all) == 0 {
		return e.constant("-" + operand.text)
	}
	return e.operation(op, e.constant("0"), operand)
}

func (e env) operation(op *hclsyntax.Operation, left, right *value) *value {
	if op == hclsyntax.OpEqual || op == hclsyntax.OpNotEqual {
		e.noteComparison(left, right)
		e.noteComparison(right, left)
	}
	v := opaque(scalar, left.all.and(right.all).calculatedWith(left.size.or(right.size)))
	switch {
	case op.Type == cty.Number:
		v = v.madeOf(left, right)
		v.size = left.size.or(right.size)
		v.size.atMostOne = v.size.atMostOne && op != hclsyntax.OpAdd && op != hclsyntax.OpSubtract
	case testsPresence(op, right):
		v = left.presence()
	case left.kind == null && len(left.all) == 0:
		v = right.presence()
	case left.isZeroOrOne() || right.isZeroOrOne():
		v = opaque(scalar, v.all.changed(func(t *trace) { t.inFirstTest = t.inFirstTest || t.isNumber() }))
	}
	v.id = e.of(operatorNames[op], left.id, right.id)
	return v
}

// testsPresence reports whether a comparison with a value gives the same for every
// position, as it does with null and in try(index(L, x), -1) >= 0.
func testsPresence(op *hclsyntax.Operation, with *value) bool {
	isNegative := with.isConstant && strings.HasPrefix(with.text, "-")
	return len(with.all) == 0 && (with.kind == null || isNegative || (with.isZero() && (op == hclsyntax.OpGreaterThanOrEqual || op == hclsyntax.OpLessThan)))
}

// presence returns the result of asking whether v is there at all. That depends neither
// on what is within it, nor on which position it is.
func (v *value) presence() *value {
	return opaque(scalar, slices.DeleteFunc(slices.Clone(v.whole), func(t trace) bool { return t.stage == exact }))
}
