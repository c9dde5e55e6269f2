package provider

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

var fingerprintFunction = function{
	summary: "Hash a value, however it is typed or ordered",
	description: "Returns the lowercase hex SHA-256 of a [canonical encoding](../guides/fingerprints.md) that never changes. " +
		"A list equals a tuple, a map equals an object, and a null attribute equals an absent one. " +
		"The result is unknown while any content is.",
	parameters: []parameter{{name: "value", typ: cty.DynamicPseudoType, description: "Any value."}, optionsParameter},
	returns:    cty.String,
	run: func(_ context.Context, args []cty.Value) (cty.Value, error) {
		options, err := fingerprint.ParseOptions(args[1])
		if err != nil {
			return cty.NilVal, err
		}
		return fingerprint.Of(args[0], value.Root("value"), options)
	},
}

var optionsParameter = parameter{
	name: "options", typ: cty.DynamicPseudoType, optional: true,
	description: "At most one object of [`ignore`, `zero_is_unset` and `preset`](../guides/fingerprints.md#options).",
}
