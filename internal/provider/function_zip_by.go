package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

var zipByFunction = functionDefinition{
	summary: "Turn parallel lists into key → object",
	description: "Turns `{ name = [...], size = [...] }` into key → `{ name, size }`. Keys are checked as in `key_by`. " +
		"Lists of unequal length are an error. A list that is not known yet gives unknown values, and leaves the keys known unless they come from it.",
	parameters: []function.Parameter{dynamicParameter("columns", "Name → list."), keyParameter},
	returns:    function.DynamicReturn{},
	run:        withParsedKey(collection.ZipBy),
}
