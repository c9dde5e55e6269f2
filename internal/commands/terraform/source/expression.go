package source

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"
)

// MaxDepth bounds a chain of definitions, so that one which refers to itself ends.
const MaxDepth = 64

// Branch returns the depth that is left for one of several branches. It is halved, so that
// definitions which each use the one before twice can't take exponential time.
func Branch(depth int) int { return depth / 2 }

// Text returns the source of a range.
func (m *Module) Text(r hcl.Range) string {
	return string(r.SliceBytes(m.files[r.Filename].Content))
}

// Identity returns a text that is equal for two ways to write one value: it sees
// through locals, wrappers, spacing and tolist.
func (m *Module) Identity(expr hclsyntax.Expression) string {
	expr = m.Resolve(expr)
	if args := Call(expr, "tolist"); len(args) == 1 {
		expr = m.Resolve(args[0])
	}
	text := m.Text(expr.Range())
	if _, plain := expr.(*hclsyntax.ScopeTraversalExpr); plain {
		return text
	}
	return string(hclwrite.Format([]byte(text)))
}

// Unwrap removes the parentheses and the "${…}" around an expression.
func Unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	for {
		switch wrapper := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			expr = wrapper.Expression
		case *hclsyntax.TemplateWrapExpr:
			expr = wrapper.Wrapped
		default:
			return expr
		}
	}
}

// Resolve unwraps an expression and, while it is a whole local, takes its definition.
func (m *Module) Resolve(expr hclsyntax.Expression) hclsyntax.Expression {
	for range MaxDepth {
		expr = Unwrap(expr)
		reference := m.Reference(Traversal(expr))
		// An override file may give the local another definition.
		if reference.Local == nil || len(reference.Rest) > 0 || m.UnsupportedFileWith("locals."+reference.Name) != "" {
			break
		}
		expr = reference.Local
	}
	return expr
}

// Traversal returns the steps of a plain reference, or nil for any other node.
func Traversal(node hclsyntax.Node) hcl.Traversal {
	if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
		return reference.Traversal
	}
	return nil
}

// NameIn returns NAME if the node is exactly root.NAME, and otherwise "".
func NameIn(node hclsyntax.Node, root string) string {
	if steps := Traversal(node); len(steps) == 2 && steps.RootName() == root {
		return StepName(steps[1])
	}
	return ""
}

// StepName returns the name in a step of a reference, or "" for an index.
func StepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

// Instances returns the block whose instances an expression lists in order, as R,
// R[*].id and R.*.id do.
func (m *Module) Instances(expr hclsyntax.Expression) *Block {
	if splat, ok := expr.(*hclsyntax.SplatExpr); ok {
		expr = splat.Source
	}
	if block, rest := m.Target(Traversal(expr)); block != nil && len(rest) == 0 && Argument(block.Body, "count") != nil {
		return block
	}
	return nil
}

// Call returns the arguments of a call of one of the named functions, or nil.
func Call(node hclsyntax.Node, names ...string) []hclsyntax.Expression {
	if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && !call.ExpandFinal && slices.Contains(names, FunctionName(call)) {
		return call.Args
	}
	return nil
}

// FunctionName returns the name of a call, without the prefix that a built-in function may have.
func FunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// IsLength reports whether a node is a call of length.
func IsLength(node hclsyntax.Node) bool { return len(Call(node, "length")) == 1 }

// DeclaredType returns the type constraint of an expression that is a whole variable, or nil.
func (m *Module) DeclaredType(expr hclsyntax.Expression) hclsyntax.Expression {
	return Argument(m.variables[NameIn(m.Resolve(expr), "var")], "type")
}

// Integer returns the value of a whole number that is written out, in quotes or not.
func Integer(expr hclsyntax.Expression) (int, bool) {
	switch expr := Unwrap(expr).(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr:
		v, _ := expr.Value(nil)
		return IntegerValue(v)
	}
	return 0, false
}

// IntegerValue returns a value as a whole number, as Terraform would convert it.
func IntegerValue(v cty.Value) (n int, ok bool) {
	number, err := convert.Convert(v, cty.Number)
	ok = err == nil && number.IsKnown() && gocty.FromCtyValue(number, &n) == nil
	return n, ok
}

// OneLine returns source text with each run of spaces and line ends as one space.
func OneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// Walk calls visit for a node and, where it returns true, for the nodes within. The
// parents are in order from the outermost, and are valid only during the call.
func Walk(node hclsyntax.Node, visit func(node hclsyntax.Node, parents []hclsyntax.Node) bool) {
	_ = hclsyntax.Walk(node, &walker{visit: visit}) // A walker has no diagnostics.
}

type walker struct {
	visit   func(hclsyntax.Node, []hclsyntax.Node) bool
	parents []hclsyntax.Node
	skipped int
}

func (w *walker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if w.skipped > 0 || !w.visit(node, w.parents) {
		w.skipped++
	} else {
		w.parents = append(w.parents, node)
	}
	return nil
}

func (w *walker) Exit(hclsyntax.Node) hcl.Diagnostics {
	if w.skipped > 0 {
		w.skipped--
	} else {
		w.parents = w.parents[:len(w.parents)-1]
	}
	return nil
}

// Contains reports whether an expression, or a local that it uses, has a matching node.
func (m *Module) Contains(expr hclsyntax.Expression, matches func(hclsyntax.Node) bool) (found bool) {
	seen := map[hclsyntax.Expression]bool{}
	var visit func(hclsyntax.Node, []hclsyntax.Node) bool
	visit = func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		found = found || matches(node)
		if local := m.Reference(Traversal(node)).Local; local != nil && !seen[local] {
			seen[local] = true
			Walk(local, visit)
		}
		return !found
	}
	Walk(expr, visit)
	return found
}

// EachArgument calls visit for the arguments of a block, and then for those of its
// nested blocks, in the order of the source. It passes the blocks around the argument.
func EachArgument(block *hclsyntax.Block, visit func(argument *hclsyntax.Attribute, within []*hclsyntax.Block)) {
	var descend func(within []*hclsyntax.Block)
	descend = func(within []*hclsyntax.Block) {
		body := within[len(within)-1].Body
		for _, argument := range Arguments(body) {
			visit(argument, within)
		}
		for _, nested := range body.Blocks {
			descend(append(within, nested))
		}
	}
	descend([]*hclsyntax.Block{block})
}

// Arguments returns the arguments of a body in the order of the source.
func Arguments(body *hclsyntax.Body) []*hclsyntax.Attribute {
	arguments := slices.AppendSeq(make([]*hclsyntax.Attribute, 0, len(body.Attributes)), maps.Values(body.Attributes))
	slices.SortFunc(arguments, func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
	return arguments
}

// Argument returns the expression of a body's argument, or nil.
func Argument(body *hclsyntax.Body, name string) hclsyntax.Expression {
	if body == nil || body.Attributes[name] == nil {
		return nil
	}
	return body.Attributes[name].Expr
}

// StringLiteral returns the value of an expression that is a constant string.
func StringLiteral(expr hclsyntax.Expression) (string, bool) {
	if expr == nil {
		return "", false
	}
	v, diags := expr.Value(nil)
	if diags.HasErrors() || v.Type() != cty.String || v.IsNull() {
		return "", false
	}
	return v.AsString(), true
}

// Position gives "file:line".
func Position(r hcl.Range) string {
	return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line)
}

// TriedSplat returns the splat of try(R[*].id, …), where R is a counted block. That splat can't fail.
func (m *Module) TriedSplat(node hclsyntax.Node) *hclsyntax.SplatExpr {
	arguments := Call(node, "try")
	if len(arguments) == 0 {
		return nil
	}
	splat, ok := Unwrap(arguments[0]).(*hclsyntax.SplatExpr)
	if !ok || m.Instances(splat) == nil {
		return nil
	}
	if each, ok := splat.Each.(*hclsyntax.RelativeTraversalExpr); !ok || each.Source != splat.Item || len(each.Traversal) != 1 {
		return nil
	}
	return splat
}
