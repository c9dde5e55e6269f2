package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
)

var positionsFunction = function{
	summary: "Turn a list into key → index",
	description: "Returns key → index, with the checks of `key_by`. It is the way to key a list that holds secrets: " +
		"one sensitive value makes a function's whole result sensitive, so pass only the key's fields, and index the original list.",
	parameters: []parameter{{name: "items", typ: cty.DynamicPseudoType, description: "A list or tuple of items."}, keyParameter},
	returns:    cty.Map(cty.Number),
	run:        keying(collection.Positions),
}
