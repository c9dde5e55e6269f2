package source

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Constant returns the text of an expression that is made of literals, paths, and the
// locals and variables that are made of those. A variable that is not passed has its fallback.
func (s *Scope) Constant(expr hclsyntax.Expression) (string, bool) {
	budget := MaxDepth
	v := s.constant(expr, &budget)
	if !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
		return "", false
	}
	return v.AsString(), true
}

// constant evaluates an expression, and follows references while the budget lasts.
func (s *Scope) constant(expr hclsyntax.Expression, budget *int) cty.Value {
	*budget--
	if expr == nil || *budget < 0 {
		return cty.DynamicVal
	}
	locals, variables := map[string]cty.Value{}, map[string]cty.Value{}
	for _, steps := range expr.Variables() {
		switch r := s.Reference(steps); {
		case r.Local != nil:
			locals[r.Name] = s.constant(r.Local, budget)
		case r.Variable != nil && s.Passed(r.Name) != nil:
			variables[r.Name] = s.Parent.constant(s.Passed(r.Name), budget)
		case r.Variable != nil:
			variables[r.Name] = s.constant(s.Fallback(r), budget)
		}
	}
	here := cty.UnknownVal(cty.String)
	if relative, err := filepath.Rel(s.tree.root, s.Dir); err == nil {
		here = cty.StringVal(filepath.ToSlash(relative))
	}
	v, diags := expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{
			"local": cty.ObjectVal(locals), "var": cty.ObjectVal(variables),
			"path": cty.ObjectVal(map[string]cty.Value{"module": here, "root": cty.StringVal("."), "cwd": cty.StringVal(".")}),
		},
		Functions: map[string]function.Function{"format": stdlib.FormatFunc},
	})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return v
}
