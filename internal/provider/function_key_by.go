package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/wire"
)

var keyByFunction = functionDefinition{
	summary: "Turn a list into key → item",
	description: "Returns key → item, for `for_each`. Items keep their types and their unknown values. " +
		"A duplicate key is an error, and so is one that is missing, null, blank, a bool or a collection. " +
		"The result is unknown only if one of the keys is unknown.",
	parameters: []function.Parameter{itemsParameter, keyParameter},
	returns:    function.DynamicReturn{},
	run:        withParsedKey(collection.KeyBy),
	shortcut:   keyByAttribute,
}

// keyByAttribute serves the usual call, a list of objects keyed by an attribute
// that all have, by decoding only the keys and copying the items' bytes.
func keyByAttribute(encoded []*tfprotov6.DynamicValue) []byte {
	name, err := decode(encoded[1], cty.String)
	items, ok := wire.SplitObjects(encoded[0].MsgPack)
	if err != nil || !ok || !name.IsKnown() || name.IsNull() || name.AsString() == "" ||
		value.CheckDepth(cty.UnknownVal(items.Type), value.Root("items")) != nil {
		return nil
	}
	column, ok := items.Column(name.AsString())
	if !ok {
		return nil
	}
	keys, ok := collection.AsKeys(column)
	if !ok {
		return nil
	}
	result, err := items.Named(keys)
	if err != nil {
		return nil
	}
	return result
}
