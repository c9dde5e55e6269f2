package rewrite_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// evaluate stands in for the plan that shows the probes, in one module instance and
// those below it. Every resource has an id and an output, and every data source has
// its arguments.
func evaluate(t *testing.T, m *source.Module, path address.Address, arguments map[string]cty.Value, probes map[string][]byte) (instances []*facts.Instance) {
	t.Helper()
	scope := moduleScope(m, arguments)
	if probe := probes[m.Dir]; probe != nil {
		file, diags := hclsyntax.ParseConfig(probe, "probe.tf", hcl.InitialPos)
		body, ok := file.Body.(*hclsyntax.Body)
		if !ok || diags.HasErrors() {
			t.Fatalf("%s\n%s", diags, probe)
		}
		instance := &facts.Instance{Dir: m.Dir, Address: path, Values: map[string]cty.Value{}, Sensitive: map[string]bool{}}
		for name, v := range valueOf(source.Argument(body.Blocks[0].Body, "input"), scope).AsValueMap() {
			instance.Sensitive[name] = v.ContainsMarked()
			if v, _ = v.UnmarkDeep(); v.IsKnown() && !v.IsNull() && v.Type().IsSetType() {
				v = cty.TupleVal(v.AsValueSlice())
			}
			instance.Values[name] = v
		}
		instances = append(instances, instance)
	}
	for _, call := range m.Blocks {
		if call.Child == nil {
			continue
		}
		for key, inner := range expand(call, scope) {
			instances = append(instances, evaluate(t, call.Child, path.Child(address.Step{Name: call.Name, Key: key}), argumentsOf(call, inner), probes)...)
		}
	}
	return instances
}

// moduleScope evaluates a module's names a few times over, so that each sees the others.
func moduleScope(m *source.Module, arguments map[string]cty.Value) *hcl.EvalContext {
	scope, names := &hcl.EvalContext{Functions: functions}, tree{}
	for range 6 {
		scope.Variables = names.value().AsValueMap()
		for _, file := range m.Files {
			for _, block := range file.Body.Blocks {
				switch block.Type {
				case "variable":
					v, given := arguments[block.Labels[0]]
					if !given {
						v = valueOf(source.Argument(block.Body, "default"), nil)
					}
					if source.Argument(block.Body, "sensitive") != nil {
						v = v.Mark("sensitive")
					}
					names["var."+block.Labels[0]] = v
				case "locals":
					for name, attribute := range block.Body.Attributes {
						names["local."+name] = valueOf(attribute.Expr, scope)
					}
				}
			}
		}
		for _, block := range m.Blocks {
			var objects []cty.Value
			for key, inner := range expand(block, scope) {
				attributes := argumentsOf(block, inner)
				attributes["id"], attributes["output"] = cty.StringVal(block.Name+key.String()), valueOf(source.Argument(block.Body, "input"), inner)
				attributes["outputs"] = valueOf(source.Argument(block.Body, "defaults"), inner)
				objects = append(objects, cty.ObjectVal(attributes))
			}
			switch {
			case source.Argument(block.Body, "for_each") != nil:
				names[block.Name] = cty.DynamicVal
			case source.Argument(block.Body, "count") != nil:
				names[block.Name] = cty.TupleVal(objects)
			default:
				names[block.Name] = objects[0]
			}
		}
	}
	return scope
}

// expand yields the key of each instance of a block, and its scope.
func expand(block *source.Block, scope *hcl.EvalContext) func(func(address.Key, *hcl.EvalContext) bool) {
	return func(yield func(address.Key, *hcl.EvalContext) bool) {
		count := source.Argument(block.Body, "count")
		if count == nil {
			yield(address.Key{}, scope)
			return
		}
		v, _ := valueOf(count, scope).Unmark()
		n, _ := source.IntegerValue(v)
		for i := range n {
			inner := scope.NewChild()
			inner.Variables = map[string]cty.Value{"count": cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(int64(i))})}
			yield(address.Index(i), inner)
		}
	}
}

func argumentsOf(block *source.Block, scope *hcl.EvalContext) map[string]cty.Value {
	arguments := map[string]cty.Value{}
	for name, attribute := range block.Body.Attributes {
		arguments[name] = valueOf(attribute.Expr, scope)
	}
	return arguments
}

func valueOf(expr hclsyntax.Expression, scope *hcl.EvalContext) cty.Value {
	if expr == nil {
		return cty.DynamicVal
	}
	v, diags := expr.Value(scope)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return v
}

// tree is dotted names → values.
type tree map[string]cty.Value

func (names tree) value() cty.Value {
	attributes, branches := map[string]cty.Value{}, map[string]tree{}
	for name, v := range names {
		first, rest, nested := strings.Cut(name, ".")
		switch {
		case !nested:
			attributes[first] = v
		case branches[first] == nil:
			branches[first] = tree{rest: v}
		default:
			branches[first][rest] = v
		}
	}
	for name, branch := range branches {
		attributes[name] = branch.value()
	}
	return cty.ObjectVal(attributes)
}

var functions = map[string]function.Function{
	"can": tryfunc.CanFunc, "try": tryfunc.TryFunc, "concat": stdlib.ConcatFunc, "element": stdlib.ElementFunc,
	"keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc, "min": stdlib.MinFunc, "max": stdlib.MaxFunc, "range": stdlib.RangeFunc,
	"floor": stdlib.FloorFunc, "compact": stdlib.CompactFunc, "coalesce": stdlib.CoalesceFunc, "coalescelist": stdlib.CoalesceListFunc, "setproduct": stdlib.SetProductFunc, "lookup": stdlib.LookupFunc,
	"merge": stdlib.MergeFunc, "yamldecode": ctyyaml.YAMLDecodeFunc,
	"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc,
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	// Terraform's length takes objects too.
	"length": function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
		Type:   function.StaticReturnType(cty.Number),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.NumberIntVal(int64(args[0].LengthInt())), nil
		},
	}),
}
