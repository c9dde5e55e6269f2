package counted

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Kind is the form of a count.
type Kind int

const (
	// Switch is at most 1, as in c ? 1 : 0.
	Switch Kind = iota
	// Length is the length of a collection.
	Length
	// Number is a variable, or a number that is written out.
	Number
	// Formula is any other single expression, such as min(var.n, 3).
	Formula
	// Choice is one of several numbers, as in c ? 1 : length(L).
	Choice
)

// Count is a count argument, read through locals and through the blocks that it counts.
type Count struct {
	Kind Kind
	// Conditions must all hold, or the count is 0.
	Conditions []Condition
	// Size is the count while they hold.
	Size hclsyntax.Expression
	// List is the collection that a Length measures.
	List hclsyntax.Expression
	// Identity is equal for counts that have the same size by construction.
	Identity string
}

// Condition is the test of a conditional expression whose other result is 0.
type Condition struct {
	Test    hclsyntax.Expression
	Negated bool
}

// ReadCount reads an expression as a count.
func ReadCount(m *source.Module, expr hclsyntax.Expression) Count {
	return readCount(m, expr, source.MaxDepth)
}

func readCount(m *source.Module, expr hclsyntax.Expression, depth int) Count {
	resolved := m.Resolve(expr)
	count := Count{Kind: Formula, Size: source.Unwrap(expr), Identity: m.Identity(expr)}
	n, isLiteral := source.Integer(resolved)
	choice, isChoice := resolved.(*hclsyntax.ConditionalExpr)
	switch {
	case depth == 0:
	case isLiteral && n <= 1, source.Call(resolved, "signum") != nil, slices.ContainsFunc(source.Call(resolved, "min"), equals(m, 1)):
		count.Kind = Switch
	case isLiteral:
		// Two blocks that each say 3 need have nothing in common.
		count.Kind, count.Identity = Number, resolved.Range().String()
	case isChoice:
		return readChoice(m, choice, count, depth-1)
	case source.IsLength(resolved):
		list := source.Unwrap(source.Call(resolved, "length")[0])
		if block := m.Instances(m.Resolve(list)); block != nil {
			return readCount(m, source.Argument(block.Body, "count"), depth-1)
		}
		count.Kind, count.List, count.Identity = Length, list, LengthIdentity(m, list)
	case source.Traversal(resolved) != nil && source.Traversal(resolved).RootName() == "var":
		count.Kind = Number
	}
	return count
}

func readChoice(m *source.Module, choice *hclsyntax.ConditionalExpr, whole Count, depth int) Count {
	result, other, negated := choice.TrueResult, choice.FalseResult, false
	if equals(m, 0)(result) {
		result, other, negated = other, result, true
	}
	count := readCount(m, result, depth)
	switch {
	case equals(m, 0)(other):
		count.Conditions = append([]Condition{{source.Unwrap(choice.Condition), negated}}, count.Conditions...)
		return count
	case count.Kind == Switch && readCount(m, other, depth/2).Kind == Switch:
		whole.Kind = Switch
	default:
		whole.Kind = Choice
	}
	return whole
}

// LengthIdentity returns the identity of a count that is the length of a list.
func LengthIdentity(m *source.Module, list hclsyntax.Expression) string {
	return "length(" + m.Identity(list) + ")"
}

func equals(m *source.Module, want int) func(hclsyntax.Expression) bool {
	return func(expr hclsyntax.Expression) bool {
		n, ok := source.Integer(m.Resolve(expr))
		return ok && n == want
	}
}

// Lengths returns the counts of the form length(L) that can be part of a count's size.
// Those that are only tested are not among them.
func (c Count) Lengths(m *source.Module) []Count {
	if c.Kind == Length {
		return []Count{c}
	}
	return lengthsIn(m, c.Size, source.MaxDepth)
}

func lengthsIn(m *source.Module, size hclsyntax.Expression, depth int) (lengths []Count) {
	if choice, ok := m.Resolve(size).(*hclsyntax.ConditionalExpr); ok && depth > 0 {
		return append(lengthsIn(m, choice.TrueResult, depth/2), lengthsIn(m, choice.FalseResult, depth/2)...)
	}
	m.Contains(size, func(node hclsyntax.Node) bool {
		if call, ok := node.(hclsyntax.Expression); ok && source.IsLength(node) {
			if count := ReadCount(m, call); count.Kind == Length {
				lengths = append(lengths, count)
			}
		}
		return false
	})
	return lengths
}
