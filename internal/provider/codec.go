package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// codec converts the values that a resource gives its keys.
type codec[V comparable] struct {
	schemaType attr.Type
	ctyType    cty.Type
	parse      parser[V]
	encode     func(V) cty.Value
}

var (
	numbers = codec[int64]{types.NumberType, cty.Number, parseNumber, cty.NumberIntVal}
	texts   = codec[string]{types.StringType, cty.String, parseText, cty.StringVal}
)

func (c codec[V]) encodeMap(m value.PartialMap[V]) cty.Value {
	if m.Open {
		return cty.UnknownVal(cty.Map(c.ctyType))
	}
	entries := make(map[string]cty.Value, len(m.Known)+len(m.Awaited))
	for key, v := range m.Known {
		entries[key] = c.encode(v)
	}
	for key := range m.Awaited {
		entries[key] = cty.UnknownVal(c.ctyType)
	}
	return value.Map(c.ctyType, entries)
}
