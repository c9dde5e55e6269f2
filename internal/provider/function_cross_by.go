package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
)

var crossByFunction = function{
	summary: "Key every combination of several lists",
	description: "Turns `{ user = [...], role = [...] }` into key → `{ user, role }` for every combination, with the checks of `key_by`. " +
		"More than 200,000 combinations are refused before any is made.",
	parameters: []parameter{
		{name: "lists", typ: cty.DynamicPseudoType, description: "Name → a list, set or map of values."},
		{name: "key", typ: cty.String, description: "The key, read from a combination, such as `\"{user}/{role.name}\"`."},
	},
	returns: cty.DynamicPseudoType,
	run:     keying(collection.CrossBy),
}
