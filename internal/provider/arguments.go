package provider

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/wire"
)

// arguments is the attributes of a configuration, a state or an import id. It
// gathers what is wrong with them, so that the user sees it all at once.
//
// It holds them in the protocol's encoding, and decodes only those that are read.
type arguments struct {
	types   map[string]cty.Type
	encoded wire.Object
	decoded map[string]cty.Value

	problems, warnings problem.List
	// unknown names the lists, maps and scalars read so far that are not wholly known.
	unknown []string
}

// readEncoded reads an object of a schema's type as the protocol sends it. It may be null.
func readEncoded(ctx context.Context, schemaType attr.Type, object *tfprotov6.DynamicValue) *arguments {
	t := ctyType(schemaType.TerraformType(ctx))
	a := &arguments{types: t.AttributeTypes(), decoded: map[string]cty.Value{}}
	encoded, err := messagePack(object, t)
	if err == nil {
		a.encoded, err = wire.Split(encoded)
	}
	a.problems.Add(err)
	return a
}

// messagePack returns the MessagePack of a value of type t, which the protocol also
// allows to come as JSON. It is empty for a value that is absent.
func messagePack(v *tfprotov6.DynamicValue, t cty.Type) ([]byte, error) {
	switch {
	case v == nil:
		return nil, nil
	case len(v.MsgPack) == 0 && len(v.JSON) > 0:
		return wire.FromJSON(v.JSON, t)
	default:
		return v.MsgPack, nil
	}
}

func decode(v *tfprotov6.DynamicValue, t cty.Type) (cty.Value, error) {
	encoded, err := messagePack(v, t)
	if err != nil {
		return cty.NilVal, err
	}
	return wire.Decode(encoded, t)
}

// ctyType converts a type of a schema. Both libraries write types in the same JSON.
func ctyType(t tftypes.Type) (converted cty.Type) {
	text, err := json.Marshal(t)
	if err == nil {
		err = json.Unmarshal(text, &converted)
	}
	if err != nil {
		panic(err)
	}
	return converted
}

// checkRequired refuses the required arguments that are null.
func checkRequired[A interface{ IsRequired() bool }](a *arguments, attributes map[string]A) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if attributes[name].IsRequired() && a.get(name).IsNull() {
			a.refuse(name, problem.Newf("Required argument is null", name, "%s is null, but it is required. Give it a value", name))
		}
	}
}

// checkReadOnly refuses a configuration that sets a computed attribute.
func checkReadOnly[A interface{ IsComputed() bool }](a *arguments, attributes map[string]A) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if attributes[name].IsComputed() && !a.get(name).IsNull() {
			a.problems.Reportf("Attribute is read-only", name, "%s is read-only, because the provider computes it. Remove it from the configuration", name)
		}
	}
}

func (a *arguments) isNull() bool {
	return a.encoded == nil
}

func (a *arguments) failed() bool {
	return a.problems.Err() != nil
}

func (a *arguments) get(name string) cty.Value {
	if _, done := a.decoded[name]; !done {
		v, err := wire.Decode(a.encoded[name], a.types[name])
		a.decoded[name] = v
		if err == nil {
			err = value.CheckDepth(v, value.Root(name))
		}
		if err != nil {
			a.refuse(name, err)
		}
	}
	return a.decoded[name]
}

// refuse records a problem with an argument, and treats the argument as unknown from
// then on, so that it causes no further problems.
func (a *arguments) refuse(name string, err error) {
	a.problems.Add(err)
	a.decoded[name] = cty.DynamicVal
}

// computed is the values that a resource or a data source sets in its result.
type computed map[string]cty.Value

// answer returns the arguments, exactly as they came, with the computed values.
// It returns nil if there are problems.
func (a *arguments) answer(result computed) *tfprotov6.DynamicValue {
	if a.failed() {
		return nil
	}
	object := make(wire.Object, len(a.types))
	for name, t := range a.types {
		object[name] = a.encoded[name]
		if v, ok := result[name]; ok {
			var err error
			object[name], err = wire.Encode(v, t)
			a.problems.Add(err)
		}
	}
	encoded, err := object.Join()
	a.problems.Add(err)
	return &tfprotov6.DynamicValue{MsgPack: encoded}
}
