package source

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Origin says where a list comes from, through locals, variables and the outputs of
// local modules.
type Origin struct {
	// Applied names a resource or a remote module that gives the items some value.
	// For a new item, such a value is not known until apply.
	Applied string
	// Blocks lists the blocks that the items take values from.
	Blocks []*Block
	// Read is true if a data source decides which items there are.
	Read bool
	// Positional is true if the items are computed from their positions.
	Positional bool

	// inputs holds the references that decide which items there are.
	inputs map[input]bool
}

type input struct {
	module    *Module
	reference string
}

// Related reports whether two lists are made from a common one, as keys(M) and
// values(M) are.
func (o Origin) Related(other Origin) bool {
	for in := range o.inputs {
		if other.inputs[in] {
			return true
		}
	}
	return false
}

// Origin traces a list to its origin.
func (m *Module) Origin(list hclsyntax.Expression) Origin {
	o := Origin{inputs: map[input]bool{}}
	o.traceValues(m, list, map[hclsyntax.Expression]bool{})
	o.traceItems(m, list, map[hclsyntax.Expression]bool{})
	return o
}

// traceValues follows everything that gives the items their values.
func (o *Origin) traceValues(m *Module, expr hclsyntax.Expression, seen map[hclsyntax.Expression]bool) {
	if seen[expr] {
		return
	}
	seen[expr] = true
	Walk(expr, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		definitions := m.definitions(Traversal(node))
		if block, _ := m.Target(Traversal(node)); block != nil {
			o.Blocks = append(o.Blocks, block)
			if len(definitions) == 0 && block.Type != "data" {
				o.Applied = block.Address()
			}
		}
		for _, d := range definitions {
			o.traceValues(d.module, d.expr, seen)
		}
		return Call(node, "length") == nil
	})
}

// traceItems follows only what decides which items there are, and in what order.
func (o *Origin) traceItems(m *Module, expr hclsyntax.Expression, seen map[hclsyntax.Expression]bool) {
	if expr = Unwrap(expr); seen[expr] {
		return
	}
	seen[expr] = true
	var lists []hclsyntax.Expression
	switch expr := expr.(type) {
	case *hclsyntax.ConditionalExpr:
		lists = []hclsyntax.Expression{expr.TrueResult, expr.FalseResult}
	case *hclsyntax.SplatExpr:
		lists = []hclsyntax.Expression{expr.Source}
	case *hclsyntax.ForExpr:
		o.Positional = o.Positional || m.UsesPosition(expr, expr.ValExpr)
		lists = []hclsyntax.Expression{expr.CollExpr}
	case *hclsyntax.FunctionCallExpr:
		cut := Call(expr, "slice")
		o.Positional = o.Positional || expr.Name == "range" || expr.Name == "cidrsubnets" || (len(cut) == 3 && m.Contains(cut[2], IsLength))
		lists = listArguments(expr)
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		o.inputs[input{m, m.Text(expr.Range())}] = true
		o.Read = o.Read || slices.ContainsFunc(expr.Variables(), func(steps hcl.Traversal) bool { return steps.RootName() == "data" })
		// The definition of a larger value says nothing about one list within it.
		if steps := Traversal(expr); len(steps) == 2 || (len(steps) == 3 && steps.RootName() == "module") {
			for _, d := range m.definitions(steps) {
				o.traceItems(d.module, d.expr, seen)
			}
		}
	}
	for _, list := range lists {
		o.traceItems(m, list, seen)
	}
}

// listArguments returns the arguments from which a function takes its result's items.
func listArguments(call *hclsyntax.FunctionCallExpr) []hclsyntax.Expression {
	switch call.Name {
	case "concat", "coalesce", "coalescelist", "merge", "setproduct", "setunion", "try":
		return call.Args
	case "split", "formatlist":
		return call.Args[min(1, len(call.Args)):]
	case "lookup", "element", "range", "cidrsubnets":
		return nil
	}
	return call.Args[:min(1, len(call.Args))]
}

// IsLength reports whether a node is a call of length.
func IsLength(node hclsyntax.Node) bool { return len(Call(node, "length")) == 1 }

type definition struct {
	module *Module
	expr   hclsyntax.Expression
}

// definitions returns the expressions that give a reference its value.
func (m *Module) definitions(steps hcl.Traversal) (found []definition) {
	add := func(m *Module, expr hclsyntax.Expression) {
		if expr != nil {
			found = append(found, definition{m, expr})
		}
	}
	switch r := m.Reference(steps); {
	case r.Local != nil:
		add(m, r.Local)
	case r.Variable != nil:
		for _, call := range m.callers {
			add(call.Module, Argument(call.Body, r.Name))
		}
	case r.Block != nil && r.Block.Child != nil:
		add(r.Block.Child, r.Block.Child.Output(r.Attribute()))
	case r.Block != nil && r.Block.Type == "resource":
		add(m, Argument(r.Block.Body, r.Attribute()))
	}
	return found
}

// UsesPosition reports whether a part of a for expression uses the index of a list.
func (m *Module) UsesPosition(loop *hclsyntax.ForExpr, part hclsyntax.Expression) bool {
	uses := func(name string) bool {
		return slices.ContainsFunc(part.Variables(), func(steps hcl.Traversal) bool { return steps.RootName() == name })
	}
	if Call(m.Resolve(loop.CollExpr), "range") != nil && uses(loop.ValVar) {
		return true
	}
	if !uses(loop.KeyVar) {
		return false
	}
	if kind := m.Kind(loop.CollExpr); kind != "" {
		return kind == "list"
	}
	return slices.Contains([]string{"i", "idx", "index"}, loop.KeyVar)
}

// Kind returns "list", "set" or "map" if the source shows which one a value is.
func (m *Module) Kind(expr hclsyntax.Expression) string {
	expr = m.Resolve(expr)
	if declared := m.DeclaredType(expr); declared != nil && hcl.ExprAsKeyword(declared) != "any" {
		expr = declared
	} else if fallback := Argument(m.variables[NameIn(expr, "var")], "default"); fallback != nil {
		expr = fallback
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.SplatExpr:
		return "list"
	case *hclsyntax.ObjectConsExpr:
		return "map"
	case *hclsyntax.ForExpr:
		if expr.KeyExpr == nil {
			return "list"
		}
		return "map"
	case *hclsyntax.FunctionCallExpr:
		return resultKinds[expr.Name]
	}
	return ""
}

// resultKinds covers functions and the constructors of types.
var resultKinds = map[string]string{
	"list": "list", "tuple": "list", "tolist": "list", "concat": "list", "flatten": "list", "compact": "list", "distinct": "list",
	"slice": "list", "sort": "list", "split": "list", "keys": "list", "values": "list", "range": "list", "csvdecode": "list",
	"set": "set", "toset": "set", "setunion": "set", "setsubtract": "set", "setintersection": "set", "fileset": "set",
	"map": "map", "object": "map", "tomap": "map", "merge": "map", "zipmap": "map",
}

// DeclaredType returns the type constraint of an expression that is a whole variable, or nil.
func (m *Module) DeclaredType(expr hclsyntax.Expression) hclsyntax.Expression {
	return Argument(m.variables[NameIn(m.Resolve(expr), "var")], "type")
}
