package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
)

// conditions must all hold for a block to have instances.
type conditions []counted.Condition

func (m *module) conditionIdentity(c counted.Condition) string {
	return fmt.Sprint(c.Negated, m.Identity(c.Test))
}

// without returns those of all that are not among others, each once.
func (m *module) without(all, others conditions) (rest conditions) {
	for _, c := range all {
		if !slices.ContainsFunc(slices.Concat(others, rest), func(o counted.Condition) bool { return m.conditionIdentity(o) == m.conditionIdentity(c) }) {
			rest = append(rest, c)
		}
	}
	return rest
}

// implies reports whether the wanted conditions are all among the given ones.
func (m *module) implies(given, wanted conditions) bool {
	return len(m.without(wanted, given)) == 0
}

// sharedConditions returns the conditions that every one of the blocks has.
func (m *module) sharedConditions(blocks []*counted.Block) conditions {
	shared := conditions(blocks[0].Count.Conditions)
	for _, b := range blocks {
		shared = m.without(shared, m.without(shared, b.Count.Conditions))
	}
	return shared
}

// when writes an expression that is the value while the conditions hold, and otherwise
// empty. It nests them, because a later test may fail while an earlier one is false.
func (m *module) when(all conditions, value, empty string) string {
	for i, c := range slices.Backward(all) {
		if i < len(all)-1 {
			value = "(" + value + ")"
		}
		if c.Negated {
			value = fmt.Sprintf("%s ? %s : %s", m.operand(c.Test), empty, value)
		} else {
			value = fmt.Sprintf("%s ? %s : %s", m.operand(c.Test), value, empty)
		}
	}
	return value
}

// test writes the conditions as one expression.
func (m *module) test(all conditions) string {
	parts := make([]string, len(all))
	for i, c := range all {
		parts[i] = m.operand(c.Test)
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
func (m *module) operand(expr hclsyntax.Expression) string {
	text := m.render(expr)
	_, isChoice := expr.(*hclsyntax.ConditionalExpr)
	_, isOperation := expr.(*hclsyntax.BinaryOpExpr)
	if isChoice || (isOperation && strings.Contains(text, "\n")) {
		return "(" + text + ")"
	}
	return text
}
