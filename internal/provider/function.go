package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/wire"
)

// function is a provider-defined function.
type function struct {
	summary, description string
	parameters           []parameter
	returns              cty.Type
	// run gets one argument a parameter, null for an optional one left out.
	run func(ctx context.Context, args []cty.Value) (cty.Value, error)
	// shortcut, if set, may give run's result more cheaply from the encoded
	// arguments. It returns nil to leave the call, and any error, to run.
	shortcut func(encoded []*tfprotov6.DynamicValue) []byte
}

// parameter is a string, which run gets known and not null, or a dynamic value,
// which may be or hold anything. Only the last one can be optional.
type parameter struct {
	name, description string
	typ               cty.Type
	optional          bool
}

var (
	itemsParameter = parameter{name: "items", typ: cty.DynamicPseudoType, description: itemsDescription}
	keyParameter   = parameter{name: "key", typ: cty.String, description: keyDescription}
)

// keying adapts a function of items and a key.
func keying(f func(cty.Value, collection.Key) (cty.Value, error)) func(context.Context, []cty.Value) (cty.Value, error) {
	return func(_ context.Context, args []cty.Value) (cty.Value, error) {
		key, err := collection.ParseKey(args[1].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		return f(args[0], key)
	}
}

func (f function) signature() *tfprotov6.Function {
	signature := &tfprotov6.Function{
		Summary:         f.summary,
		Description:     f.description,
		DescriptionKind: tfprotov6.StringKindMarkdown,
		Return:          &tfprotov6.FunctionReturn{Type: protocolType(f.returns)},
	}
	for _, p := range f.parameters {
		dynamic := p.typ == cty.DynamicPseudoType
		described := &tfprotov6.FunctionParameter{
			Name:            p.name,
			Type:            protocolType(p.typ),
			Description:     p.description,
			DescriptionKind: tfprotov6.StringKindMarkdown,
			// Otherwise one nested unknown would make the whole result unknown.
			AllowUnknownValues: dynamic,
			AllowNullValue:     dynamic,
		}
		if p.optional {
			signature.VariadicParameter = described
		} else {
			signature.Parameters = append(signature.Parameters, described)
		}
	}
	return signature
}

func (f function) call(ctx context.Context, encoded []*tfprotov6.DynamicValue) ([]byte, error) {
	if len(encoded) > len(f.parameters) {
		last := f.parameters[len(f.parameters)-1].name
		return nil, problem.Errorf(last, "%s is given more than once. Merge them into one object", last)
	}
	encoded = append(encoded, make([]*tfprotov6.DynamicValue, len(f.parameters)-len(encoded))...)
	if f.shortcut != nil {
		if result := f.shortcut(encoded); result != nil {
			return result, nil
		}
	}
	args := make([]cty.Value, len(f.parameters))
	for i, p := range f.parameters {
		arg, err := wire.Decode(bytesOf(encoded[i]), p.typ)
		if err == nil {
			err = value.CheckDepth(arg, value.Root(p.name))
		}
		switch args[i] = arg; {
		case err != nil:
			return nil, err
		case p.typ == cty.DynamicPseudoType:
		case arg.IsNull():
			return nil, problem.Errorf(p.name, "%s is null. Pass a string", p.name)
		case !arg.IsKnown():
			return wire.Encode(cty.UnknownVal(f.returns), f.returns)
		}
	}
	result, err := f.run(ctx, args)
	if err != nil {
		return nil, err
	}
	return wire.Encode(result, f.returns)
}

// protocolType converts the types that functions take and return.
func protocolType(t cty.Type) tftypes.Type {
	switch {
	case t == cty.String:
		return tftypes.String
	case t == cty.Number:
		return tftypes.Number
	case t.IsListType():
		return tftypes.List{ElementType: protocolType(t.ElementType())}
	case t.IsMapType():
		return tftypes.Map{ElementType: protocolType(t.ElementType())}
	case t.IsObjectType():
		attributes := map[string]tftypes.Type{}
		for name, attribute := range t.AttributeTypes() {
			attributes[name] = protocolType(attribute)
		}
		return tftypes.Object{AttributeTypes: attributes}
	default:
		return tftypes.DynamicPseudoType
	}
}
