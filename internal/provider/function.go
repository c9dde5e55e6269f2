package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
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
		arg, err := wire.Decode(bytesOf(encoded[i]), ctyType(p.GetType().TerraformType(ctx)))
		if err == nil {
			err = value.CheckDepth(arg, value.Root(p.GetName()))
		}
		switch args[i] = arg; {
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
func (f functionDefinition) report(err error) *function.FuncError {
	i := slices.IndexFunc(f.allParameters(), func(p function.Parameter) bool { return p.GetName() == problem.ArgumentOf(err) })
	if i < 0 {
		return function.NewFuncError(err.Error())
	}
	return function.NewArgumentFuncError(int64(i), err.Error())
}

// frameworkFunction makes a framework function of a definition.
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

func (f frameworkFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	args := make([]attr.Value, len(f.parameters))
	for i := range args {
		resp.Error = function.ConcatFuncErrors(resp.Error, req.Arguments.GetArgument(ctx, i, &args[i]))
	}
	if f.options != nil {
		var options types.Tuple
		resp.Error = function.ConcatFuncErrors(resp.Error, req.Arguments.GetArgument(ctx, len(args), &options))
		args = append(args, options.Elements()...)
	}
	if resp.Error != nil {
		return
	}
	if result, err := f.callWithValues(ctx, args); err != nil {
		resp.Error = f.report(err)
	} else {
		resp.Result = function.NewResultData(result)
	}
}

// callWithValues is call for the framework's values.
func (f frameworkFunction) callWithValues(ctx context.Context, args []attr.Value) (attr.Value, error) {
	var encoded []*tfprotov6.DynamicValue
	for _, arg := range args {
		v, err := arg.ToTerraformValue(ctx)
		if err != nil {
			return nil, err
		}
		argument, err := tfprotov6.NewDynamicValue(arg.Type(ctx).TerraformType(ctx), v)
		if err != nil {
			return nil, err
		}
		encoded = append(encoded, &argument)
	}
	answer, err := f.call(ctx, encoded)
	if err != nil {
		return nil, err
	}
	result, err := tfprotov6.DynamicValue{MsgPack: answer}.Unmarshal(f.returns.GetType().TerraformType(ctx))
	if err != nil {
		return nil, err
	}
	return f.returns.GetType().ValueFromTerraform(ctx, result)
}
