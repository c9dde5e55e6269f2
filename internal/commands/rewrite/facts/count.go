package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Kind is the form of a count.
type Kind int

const (
	// Switch is a count that the position model shows to be at most 1, as in c ? 1 : 0.
	Switch Kind = iota
	// Length is the length of a collection.
	Length
	// Number is a variable, or a number that is written out.
	Number
	// Formula is any other single expression, such as min(var.n, 3).
	Formula
	// Choice is one of several numbers, as in c ? 1 : length(L).
	Choice
	// Product is a length times another length, or times a number.
	Product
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
	// Factors holds the two factors of a Product.
	Factors []Count
	// Counted lists the blocks whose number of instances it is, or is a multiple of.
	Counted []*source.Block
	// Measures is true for a factor that is given as a number, but comes from a list's length.
	Measures bool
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
	_, isLiteral := source.Integer(resolved)
	choice, isChoice := resolved.(*hclsyntax.ConditionalExpr)
	product, isOperation := resolved.(*hclsyntax.BinaryOpExpr)
	switch {
	case depth == 0:
	case isLiteral:
		// Two blocks that each say 3 need have nothing in common.
		count.Kind, count.Identity = Number, resolved.Range().String()
	case isChoice:
		return readChoice(m, choice, count, depth-1)
	case isOperation && product.Op == hclsyntax.OpMultiply:
		a, b := readCount(m, product.LHS, source.Branch(depth)), readCount(m, product.RHS, source.Branch(depth))
		isFactor := func(c Count) bool { return c.Kind == Length || c.Kind == Number }
		if isFactor(a) && isFactor(b) && (a.Kind == Length || b.Kind == Length) {
			count.Kind, count.Factors, count.Conditions = Product, []Count{a, b}, slices.Concat(a.Conditions, b.Conditions)
			count.Counted = slices.Concat(a.Counted, b.Counted)
			count.Identity = min(a.Identity, b.Identity) + " * " + max(a.Identity, b.Identity)
		}
	case source.IsLength(resolved):
		list := source.Unwrap(source.Call(resolved, "length")[0])
		if block := m.Instances(m.Resolve(list)); block != nil {
			count = readCount(m, source.Argument(block.Body, "count"), depth-1)
			count.Counted = []*source.Block{block}
			return count
		}
		count.Kind, count.List, count.Identity = Length, list, LengthIdentity(m, list)
	case source.Traversal(resolved) != nil && source.Traversal(resolved).RootName() == "var":
		count.Kind = Number
	}
	return count
}

func readChoice(m *source.Module, choice *hclsyntax.ConditionalExpr, whole Count, depth int) Count {
	result, other, negated := choice.TrueResult, choice.FalseResult, false
	if isZero(m.Resolve(result)) {
		result, other, negated = other, result, true
	}
	if !isZero(m.Resolve(other)) {
		if !isLesserOfTwo(m, choice) {
			whole.Kind = Choice
		}
		return whole
	}
	count := readCount(m, result, depth)
	count.Conditions = append([]Condition{{source.Unwrap(choice.Condition), negated}}, count.Conditions...)
	return count
}

// CountedOnly returns the blocks whose instances the block counts, and doesn't otherwise refer to.
// The count alone then makes it wait for them.
func (b *Block) CountedOnly() []*source.Block {
	return slices.DeleteFunc(slices.Clone(b.Count.Counted), func(counted *source.Block) bool {
		isNamed := func(steps hcl.Traversal) bool { return b.Module.Reference(steps).Block == counted }
		// A data source doesn't wait for what it reaches through a local.
		waits := b.Type != "data" || slices.ContainsFunc(b.CountExpr().Variables(), isNamed)
		return !waits || b.refersTo(counted)
	})
}

// refersTo reports whether an argument other than the count names a block, also through locals.
func (b *Block) refersTo(other *source.Block) (refers bool) {
	namesIt := func(node hclsyntax.Node) bool { return b.Module.Reference(source.Traversal(node)).Block == other }
	source.EachArgument(b.Block.Block, func(argument *hclsyntax.Attribute, _ []*hclsyntax.Block) {
		refers = refers || (argument.Expr != b.CountExpr() && b.Module.Contains(argument.Expr, namesIt))
	})
	return refers
}

// LengthIdentity returns the identity of a count that is the length of a list.
func LengthIdentity(m *source.Module, list hclsyntax.Expression) string {
	return "length(" + m.Identity(list) + ")"
}

// Lengths returns the counts of the form length(L) that can be part of a count's size.
// Those that are only tested are not among them.
func (c Count) Lengths(m *source.Module) []Count {
	return slices.DeleteFunc(c.Parts(m), func(part Count) bool { return part.Kind != Length })
}

// Parts is [Count.Lengths], and also has the counts of the blocks whose instances it counts.
func (c Count) Parts(m *source.Module) []Count {
	switch c.Kind {
	case Length:
		return []Count{c}
	case Product:
		return slices.Concat(c.Factors[0].Parts(m), c.Factors[1].Parts(m))
	}
	return lengthsIn(m, c.Size, source.MaxDepth)
}

func lengthsIn(m *source.Module, size hclsyntax.Expression, depth int) (lengths []Count) {
	if choice, ok := m.Resolve(size).(*hclsyntax.ConditionalExpr); ok && depth > 0 {
		return append(lengthsIn(m, choice.TrueResult, source.Branch(depth)), lengthsIn(m, choice.FalseResult, source.Branch(depth))...)
	}
	m.Contains(size, func(node hclsyntax.Node) bool {
		if call, ok := node.(hclsyntax.Expression); ok && source.IsLength(node) {
			lengths = append(lengths, ReadCount(m, call))
		}
		return false
	})
	return lengths
}

// Without returns those of all the conditions that are not among the others, each once.
func (m *Module) Without(all, others []Condition) (rest []Condition) {
	for _, c := range all {
		if !slices.ContainsFunc(slices.Concat(others, rest), func(o Condition) bool { return o.Negated == c.Negated && m.Identity(o.Test) == m.Identity(c.Test) }) {
			rest = append(rest, c)
		}
	}
	return rest
}

// Implies reports whether the wanted conditions are all among the given ones.
func (m *Module) Implies(given, wanted []Condition) bool { return len(m.Without(wanted, given)) == 0 }

// IsAtMost reports whether the source shows that a count never exceeds a length, unless
// the list is empty and the count is 1.
func (c Count) IsAtMost(m *source.Module, length Count) bool {
	return isAtMost(m, c.Size, length, source.MaxDepth)
}

func isAtMost(m *source.Module, size hclsyntax.Expression, length Count, depth int) bool {
	within := func(part hclsyntax.Expression) bool {
		return depth > 0 && isAtMost(m, part, length, source.Branch(depth))
	}
	resolved := m.Resolve(size)
	if choice, ok := resolved.(*hclsyntax.ConditionalExpr); ok {
		if isLesserOfTwo(m, choice) {
			return within(choice.TrueResult) || within(choice.FalseResult)
		}
		return within(choice.TrueResult) && within(choice.FalseResult)
	}
	n, isLiteral := source.Integer(resolved)
	return (isLiteral && n <= 1) || ReadCount(m, size).Identity == length.Identity || slices.ContainsFunc(source.Call(resolved, "min"), within)
}

// isLesserOfTwo reports whether a choice is min written out, as a > b ? b : a is.
func isLesserOfTwo(m *source.Module, choice *hclsyntax.ConditionalExpr) bool {
	test, ok := m.Resolve(choice.Condition).(*hclsyntax.BinaryOpExpr)
	if !ok {
		return false
	}
	lesser, greater := test.LHS, test.RHS
	switch test.Op {
	case hclsyntax.OpGreaterThan, hclsyntax.OpGreaterThanOrEqual:
		lesser, greater = greater, lesser
	case hclsyntax.OpLessThan, hclsyntax.OpLessThanOrEqual:
	default:
		return false
	}
	return m.Identity(choice.TrueResult) == m.Identity(lesser) && m.Identity(choice.FalseResult) == m.Identity(greater)
}
