package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

var groupByFunction = functionDefinition{
	summary: "Group items that share a key",
	description: "Returns key → a list of the items that have it, in input order. " +
		"Keys are checked as in `key_by`, except that they may repeat.",
	parameters: []function.Parameter{itemsParameter, keyParameter},
	returns:    function.DynamicReturn{},
	run:        withParsedKey(collection.GroupBy),
}
