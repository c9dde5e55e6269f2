package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

var crossByFunction = functionDefinition{
	summary: "Key every combination of several lists",
	description: "Turns `{ user = [...], role = [...] }` into key → `{ user, role }` for every combination. Keys are checked as in `key_by`. " +
		"It fails at once if there would be more than 200,000 combinations.",
	parameters: []function.Parameter{
		dynamicParameter("lists", "Name → a list, set or map of values."),
		stringParameter("key", "How to make each combination's key, such as `\"{user}/{role.name}\"`."),
	},
	returns: function.DynamicReturn{},
	run:     withParsedKey(collection.CrossBy),
}
