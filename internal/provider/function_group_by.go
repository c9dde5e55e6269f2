package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
)

var groupByFunction = function{
	summary: "Group items that share a key",
	description: "Returns key → a list of the items that have it, in input order. " +
		"Keys get the checks of `key_by`, except that they may repeat.",
	parameters: []parameter{itemsParameter, keyParameter},
	returns:    cty.DynamicPseudoType,
	run:        keying(collection.GroupBy),
}
