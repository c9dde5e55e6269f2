package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

// function is a provider-defined function.
type function struct {
	summary, description string
	parameters           []parameter
	returns              cty.Type
	// run gets one argument a parameter, null for an optional one left out.
	run func(ctx context.Context, args []cty.Value) (cty.Value, error)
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

func (f function) call(ctx context.Context, encoded []*tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, error) {
	if len(encoded) > len(f.parameters) {
		last := f.parameters[len(f.parameters)-1].name
		return nil, problem.Errorf(last, "%s is given more than once. Merge them into one object", last)
	}
	args := make([]cty.Value, len(f.parameters))
	for i, p := range f.parameters {
		// OpenTofu sends a null as no bytes at all.
		if i >= len(encoded) || encoded[i] == nil || len(encoded[i].MsgPack) == 0 {
			args[i] = cty.NullVal(p.typ)
			continue
		}
		var err error
		if args[i], err = msgpack.Unmarshal(encoded[i].MsgPack, p.typ); err != nil {
			return nil, fmt.Errorf("decoding %s: %w", p.name, err)
		}
		if err := value.CheckDepth(args[i], value.Root(p.name)); err != nil {
			return nil, err
		}
	}
	for i, p := range f.parameters {
		switch {
		case p.typ == cty.DynamicPseudoType:
		case args[i].IsNull():
			return nil, problem.Errorf(p.name, "%s is null. Pass a string", p.name)
		case !args[i].IsKnown():
			return f.encode(cty.UnknownVal(f.returns))
		}
	}
	result, err := f.run(ctx, args)
	if err != nil {
		return nil, err
	}
	return f.encode(result)
}

func (f function) encode(result cty.Value) (*tfprotov6.DynamicValue, error) {
	encoded, err := msgpack.Marshal(result, f.returns)
	if err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	return &tfprotov6.DynamicValue{MsgPack: encoded}, nil
}
