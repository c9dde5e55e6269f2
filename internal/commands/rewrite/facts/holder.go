package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Holder is where the items of a list are written, and so where a user would edit it.
type Holder struct {
	Name
	// Path leads to the list through the attributes of the named value.
	Path  []string
	Kind  position.Kind
	Order position.Order
	// Value is the expression that defines the name, which is in ValueIn. A variable of the root has none.
	Value   hclsyntax.Expression
	ValueIn *source.Module
	// MadeFrom lists the names from which that may take its items.
	MadeFrom []Name
}

// Name is a local, a variable of the root module, or an input of a module call.
type Name struct {
	Module *source.Module
	// Call is set for an input.
	Call *source.Block
	// Local is true for a local.
	Local bool
	Label string
}

// holder goes back from an expression for as long as the model shows the same order.
func (r reader) holder(s *source.Scope, expr hclsyntax.Expression, order position.Order, depth int) (found *Holder) {
	source.Walk(expr, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		reference, ok := node.(*hclsyntax.ScopeTraversalExpr)
		if !ok || found != nil || depth == 0 {
			return found == nil
		}
		if shape := r.model.Shape(s, reference); shape.Order == order && (shape.Kind != position.Other || source.Unwrap(expr) == hclsyntax.Expression(reference)) {
			found = r.holderOf(s, reference, shape, depth-1)
		}
		return true
	})
	return found
}

func (r reader) holderOf(s *source.Scope, expr *hclsyntax.ScopeTraversalExpr, shape position.Shape, depth int) *Holder {
	reference := s.Reference(expr.Traversal)
	name, named := nameOf(s, reference)
	h, in := &Holder{Name: name, Kind: shape.Kind, Order: shape.Order}, s
	for _, step := range reference.Rest {
		h.Path = append(h.Path, source.StepName(step))
	}
	switch {
	case !named || slices.Contains(h.Path, ""):
		return nil
	case name.Local && s.UnsupportedFileWith("locals."+name.Label) != "":
		return nil
	case name.Local:
		h.Value = reference.Local
	case name.Call == nil:
		return h
	case s.Passed(name.Label) != nil:
		h.Value, in = s.Passed(name.Label), s.Parent
	default:
		h.Value = s.Fallback(reference)
	}
	if h.ValueIn = in.Module; h.Value == nil {
		return nil
	}
	if earlier := r.holder(in, extended(h.Value, reference.Rest), shape.Order, depth); earlier != nil {
		return earlier
	}
	if _, writtenOut := source.Unwrap(h.Value).(*hclsyntax.TupleConsExpr); !writtenOut {
		in.Follow(h.Value, h.noteSource)
	}
	return h
}

func (h *Holder) noteSource(in *source.Scope, node hclsyntax.Node) bool {
	reference := in.Reference(source.Traversal(node))
	if name, named := nameOf(in, reference); named {
		h.MadeFrom = append(h.MadeFrom, name)
	}
	return true
}

func nameOf(s *source.Scope, r source.Reference) (Name, bool) {
	if r.Variable != nil && s.Call != nil {
		return Name{Module: s.Parent.Module, Call: s.Call, Label: r.Name}, true
	}
	return Name{Module: s.Module, Local: r.Local != nil, Label: r.Name}, r.Local != nil || r.Variable != nil
}

// extended returns a reference with more steps, or any other expression as it is.
func extended(expr hclsyntax.Expression, steps hcl.Traversal) hclsyntax.Expression {
	if reference := source.Traversal(source.Unwrap(expr)); reference != nil && !slices.ContainsFunc(reference, func(step hcl.Traverser) bool { return source.StepName(step) == "" }) {
		return &hclsyntax.ScopeTraversalExpr{Traversal: slices.Concat(reference, steps), SrcRange: expr.Range()}
	}
	return expr
}
