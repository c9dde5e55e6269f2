package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

var positionsFunction = functionDefinition{
	summary: "Turn a list into key → index",
	description: "Returns key → the item's index in the list. Keys are checked as in `key_by`. Use it for a list that holds secrets. " +
		"One sensitive value makes a function's whole result sensitive, so pass only the attributes that make up the key, and use the index to look each item up in the original list.",
	parameters: []function.Parameter{dynamicParameter("items", "A list or tuple of items."), keyParameter},
	returns:    function.MapReturn{ElementType: types.NumberType},
	run:        withParsedKey(collection.Positions),
}
