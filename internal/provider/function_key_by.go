package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
)

var keyByFunction = function{
	summary: "Turn a list into key → item",
	description: "Returns key → item, for `for_each`. Items keep their types and their unknown values. " +
		"A duplicate key is an error, and so is one that is missing, null, blank, a bool or a collection. " +
		"The result is unknown only if a key is.",
	parameters: []parameter{itemsParameter, keyParameter},
	returns:    cty.DynamicPseudoType,
	run:        keying(collection.KeyBy),
}
