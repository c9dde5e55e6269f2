package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
)

var orderedKeysFunction = function{
	summary: "List the keys of items in input order",
	description: "Returns the keys in input order, with the checks of `key_by`, where Terraform's `keys()` would sort them. " +
		"A set of objects has no order, so its keys come sorted.",
	parameters: []parameter{itemsParameter, keyParameter},
	returns:    cty.List(cty.String),
	run:        keying(collection.OrderedKeys),
}
