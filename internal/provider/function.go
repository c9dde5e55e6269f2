package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/wire"
)

// functionDefinition describes a provider-defined function.
type functionDefinition struct {
	summary, description string
	parameters           []function.Parameter
	// options, if set, is a last parameter that callers may leave out.
	options function.Parameter
	returns function.Return
	// run gets one argument for each parameter, and null for options left out.
	run func(ctx context.Context, args []cty.Value) (cty.Value, error)
	// shortcut, if set, lets the fast path get run's result more cheaply from the
	// encoded arguments. It returns nil to leave the call, and any error, to run.
	shortcut func(encoded []*tfprotov6.DynamicValue) []byte
}

// dynamicParameter is a parameter of any type. It allows unknown values, because
// otherwise a single nested one would make the whole result unknown.
func dynamicParameter(name, description string) function.Parameter {
	return function.DynamicParameter{Name: name, MarkdownDescription: description, AllowUnknownValues: true, AllowNullValue: true}
}

// stringParameter is a parameter whose argument is known and not null by the time
// that run gets it.
func stringParameter(name, description string) function.Parameter {
	return function.StringParameter{Name: name, MarkdownDescription: description}
}

var (
	itemsParameter = dynamicParameter("items", itemsDescription)
	keyParameter   = stringParameter("key", keyDescription)
)

// withParsedKey turns a function of items and a parsed key into a definition's run.
func withParsedKey(f func(cty.Value, collection.Key) (cty.Value, error)) func(context.Context, []cty.Value) (cty.Value, error) {
	return func(_ context.Context, args []cty.Value) (cty.Value, error) {
		key, err := collection.ParseKey(args[1].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		return f(args[0], key)
	}
}

func (f functionDefinition) allParameters() []function.Parameter {
	if f.options == nil {
		return f.parameters
	}
	return append(slices.Clone(f.parameters), f.options)
}

// call runs the function on encoded arguments, and encodes its result.
func (f functionDefinition) call(ctx context.Context, encoded []*tfprotov6.DynamicValue) ([]byte, error) {
	parameters, returns := f.allParameters(), ctyType(f.returns.GetType().TerraformType(ctx))
	if len(encoded) > len(parameters) {
		last := parameters[len(parameters)-1].GetName()
		return nil, problem.Errorf(last, "%s is given more than once. Merge them into one object", last)
	}
	encoded = append(encoded, make([]*tfprotov6.DynamicValue, len(parameters)-len(encoded))...)
	args := make([]cty.Value, len(parameters))
	for i, p := range parameters {
		arg, err := decode(encoded[i], ctyType(p.GetType().TerraformType(ctx)))
		if err == nil {
			err = value.CheckDepth(arg, value.Root(p.GetName()))
		}
		args[i] = arg
		switch {
		case err != nil:
			return nil, err
		case arg.IsNull() && !p.GetAllowNullValue():
			return nil, problem.Errorf(p.GetName(), "%s is null. Pass a string", p.GetName())
		case !arg.IsKnown() && !p.GetAllowUnknownValues():
			return wire.Encode(cty.UnknownVal(returns), returns)
		}
	}
	result, err := f.run(ctx, args)
	if err != nil {
		return nil, err
	}
	return wire.Encode(result, returns)
}

// report points an error at the argument of its first problem. Terraform adds the full stop.
func (f functionDefinition) report(err error) *tfprotov6.FunctionError {
	i := slices.IndexFunc(f.allParameters(), func(p function.Parameter) bool { return p.GetName() == problem.ArgumentOf(err) })
	if i < 0 {
		return &tfprotov6.FunctionError{Text: err.Error()}
	}
	return &tfprotov6.FunctionError{Text: err.Error(), FunctionArgument: new(int64(i))}
}

// frameworkFunction gives the framework a definition's signature.
type frameworkFunction struct {
	name string
	functionDefinition
}

func (f frameworkFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f frameworkFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: f.summary, MarkdownDescription: f.description,
		Parameters: f.parameters, VariadicParameter: f.options, Return: f.returns,
	}
}

// Run is required by the framework, but the fast path answers its calls.
func (frameworkFunction) Run(context.Context, function.RunRequest, *function.RunResponse) {}
