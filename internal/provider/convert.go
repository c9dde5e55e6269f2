package provider

import (
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// toCty converts a whole configuration or state. Both libraries speak the wire
// format, so that is the bridge.
func toCty(v tftypes.Value) (cty.Value, error) {
	encoded, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, v)
	if err != nil {
		return cty.NilVal, fmt.Errorf("encoding a value: %w", err)
	}
	converted, err := msgpack.Unmarshal(encoded.MsgPack, cty.DynamicPseudoType)
	if err != nil {
		return cty.NilVal, fmt.Errorf("decoding a value: %w", err)
	}
	return converted, nil
}

func fromCty(v cty.Value) (tftypes.Value, error) {
	encoded, err := msgpack.Marshal(v, cty.DynamicPseudoType)
	if err != nil {
		return tftypes.Value{}, fmt.Errorf("encoding a value: %w", err)
	}
	converted, err := tfprotov6.DynamicValue{MsgPack: encoded}.Unmarshal(tftypes.DynamicPseudoType)
	if err != nil {
		return tftypes.Value{}, fmt.Errorf("decoding a value: %w", err)
	}
	return converted, nil
}

// computed is the values of a construct's computed attributes.
type computed map[string]cty.Value

// over returns object, of the schema's type, with the computed attributes set.
// The arguments are not converted, so they come back exactly as they came.
func (c computed) over(object tftypes.Value, schema tftypes.Type) (tftypes.Value, error) {
	attributes, err := attributesOf(object)
	if err != nil {
		return object, err
	}
	for name, v := range c {
		if attributes[name], err = fromCty(v); err != nil {
			return object, err
		}
	}
	return tftypes.NewValue(schema, attributes), nil
}

// attributesOf returns a copy of an object's attributes.
func attributesOf(object tftypes.Value) (map[string]tftypes.Value, error) {
	var attributes map[string]tftypes.Value
	err := object.As(&attributes)
	return maps.Clone(attributes), err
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
