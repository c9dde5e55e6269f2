package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Fork is a choice between two lists, on the way to a block's list. Modules often take a list
// as it is given, and work one out by position only if none is.
type Fork struct {
	// Node is a conditional expression, or a coalescelist of two lists.
	Node hclsyntax.Expression
	In   *source.Module
	// Results holds the two lists, and IsPlain says for each whether it stands as someone wrote it.
	Results [2]hclsyntax.Expression
	IsPlain [2]bool
	// Test is true for the first result. For a coalescelist it is that result, which then has items.
	Test hclsyntax.Expression
	// User is a block whose list it leads to.
	User *Block
}

// findForks finds those with one result that is not plain, and the root variables that they choose among.
func (r reader) findForks(scopes []*source.Scope, b *Block) {
	visit := func(in *source.Scope, node hclsyntax.Node) bool {
		reference := in.Reference(source.Traversal(node))
		if expr, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && reference.Variable != nil && in.Parent == nil && !r.origins.Of(in, expr).Ephemeral {
			b.inputs = append(b.inputs, Name{Module: in.Module, Label: reference.Name})
		}
		if fork, ok := r.forkAt(in, node); ok && !slices.ContainsFunc(r.forks, func(other Fork) bool { return other.Node == fork.Node }) {
			fork.User = b
			r.forks = append(r.forks, fork)
		}
		return !in.Installed && (reference.Block == nil || reference.Block.Type == "module")
	}
	for _, s := range scopes {
		for _, list := range b.lists() {
			s.Follow(list, visit)
		}
	}
}

func (r reader) forkAt(in *source.Scope, node hclsyntax.Node) (Fork, bool) {
	var fork Fork
	if choice, ok := node.(*hclsyntax.ConditionalExpr); ok {
		fork = Fork{Node: choice, Test: choice.Condition, Results: [2]hclsyntax.Expression{choice.TrueResult, choice.FalseResult}}
	} else if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(source.Call(node, "coalescelist")) == 2 {
		fork = Fork{Node: call, Test: call.Args[0], Results: [2]hclsyntax.Expression(call.Args)}
	}
	if fork.Node == nil || in.Installed || !in.StandsAlone(fork.Node) || r.origins.Of(in, fork.Node).Ephemeral {
		return Fork{}, false
	}
	fork.In = in.Module
	for i, result := range fork.Results {
		shape := r.model.Shape(in, result)
		// A choice between numbers is for the count to settle.
		if shape.Measures {
			return Fork{}, false
		}
		fork.IsPlain[i] = !shape.Positional && !shape.Cut && !shape.Sorted && !shape.Given && len(shape.Blocks) == 0
	}
	return fork, !fork.IsPlain[0] || !fork.IsPlain[1]
}

// resultIn returns which result a fork has in every instance of its module, if that is one and the same.
func (f Fork) resultIn(v Values) (result int, isSettled bool) {
	for at, i := range v.Instances {
		test, here := v.Value(i, f.Test), 1
		switch {
		case !test.IsKnown() || test.IsNull():
			return 0, false
		case test.RawEquals(cty.True) || len(v.Items(i, f.Test)) > 0:
			here = 0
		}
		if at > 0 && here != result {
			return 0, false
		}
		result = here
	}
	return result, len(v.Instances) > 0
}

// Narrowed returns the facts that hold while each fork has the result that it has in all the states,
// or nil if none has. It also returns the forks whose other result is not plain.
func (s *Source) Narrowed(states []State) (narrowed *Source, unsafe []Fork) {
	results := position.Chosen{}
	for _, fork := range s.forks {
		m := s.Modules[slices.IndexFunc(s.Modules, func(m *Module) bool { return m.Module == fork.In })]
		result, isSettled := fork.resultIn(m.In(states...))
		if isSettled {
			results[fork.Node] = fork.Results[result]
		}
		if isSettled && !fork.IsPlain[1-result] {
			unsafe = append(unsafe, fork)
		}
	}
	if len(results) == 0 {
		return nil, nil
	}
	narrowed = read(s.Config, position.AnalyzeChosen(results, s.Config.Roots...), position.TraceOrigins(results, s.Config.Roots...))
	// No probe has shown the values of a block with an obstacle, so it keeps that.
	for i, m := range narrowed.Modules {
		for j, b := range m.Counted {
			if wide := s.Modules[i].Counted[j]; len(wide.Obstacles) > 0 {
				b.Obstacles = wide.Obstacles
			}
		}
	}
	return narrowed, unsafe
}
