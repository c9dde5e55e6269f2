package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
)

// when writes an expression that is the value while the conditions hold, and otherwise
// empty. It nests them, because a later test may fail while an earlier one is false.
func (w *writer) when(all []facts.Condition, value, empty string) string {
	for i, c := range slices.Backward(all) {
		if i < len(all)-1 {
			value = "(" + value + ")"
		}
		if c.Negated {
			value = fmt.Sprintf("%s ? %s : %s", w.operand(c.Test), empty, value)
		} else {
			value = fmt.Sprintf("%s ? %s : %s", w.operand(c.Test), value, empty)
		}
	}
	return value
}

// test writes the conditions as one expression.
func (w *writer) test(all []facts.Condition) string {
	parts := make([]string, len(all))
	for i, c := range all {
		parts[i] = w.operand(c.Test)
		if _, isOperation := c.Test.(*hclsyntax.BinaryOpExpr); isOperation && (c.Negated || len(all) > 1) {
			parts[i] = "(" + parts[i] + ")"
		}
		if c.Negated {
			parts[i] = "!" + parts[i]
		}
	}
	return strings.Join(parts, " && ")
}

// operand writes an expression so that it can stand anywhere in a conditional one.
func (w *writer) operand(expr hclsyntax.Expression) string {
	text := w.text(expr)
	_, isChoice := expr.(*hclsyntax.ConditionalExpr)
	_, isOperation := expr.(*hclsyntax.BinaryOpExpr)
	if isChoice || (isOperation && strings.Contains(text, "\n")) {
		return "(" + text + ")"
	}
	return text
}
