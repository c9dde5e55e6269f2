package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/collection"
)

var zipByFunction = function{
	summary: "Turn parallel lists into key → object",
	description: "Turns `{ name = [...], size = [...] }` into key → `{ name, size }`, with the checks of `key_by`. " +
		"Lists of unequal length are an error. A list that is not known yet gives unknown values, and leaves the keys known unless they come from it.",
	parameters: []parameter{{name: "columns", typ: cty.DynamicPseudoType, description: "Name → list."}, keyParameter},
	returns:    cty.DynamicPseudoType,
	run:        keying(collection.ZipBy),
}
