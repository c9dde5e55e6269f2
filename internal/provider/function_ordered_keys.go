package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

var orderedKeysFunction = functionDefinition{
	summary: "List the keys of items in input order",
	description: "Returns the keys in input order, unlike Terraform's `keys()`, which sorts them. Keys are checked as in `key_by`. " +
		"A set of objects has no order, so its keys come sorted.",
	parameters: []function.Parameter{itemsParameter, keyParameter},
	returns:    function.ListReturn{ElementType: types.StringType},
	run:        withParsedKey(collection.OrderedKeys),
}
