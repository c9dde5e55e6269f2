package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var fingerprintFunction = functionDefinition{
	summary: "Hash a value, so that equivalent values get the same hash",
	description: "Returns the lowercase hex SHA-256 of the value, in an encoding that never changes between releases. " +
		"A list equals a tuple, a map equals an object, and a null attribute equals an absent one. " +
		`The result is unknown while any part of the value that is not ignored is unknown. The guide "Fingerprints" has the encoding and the options.`,
	parameters: []function.Parameter{dynamicParameter("value", "Any value.")},
	options:    optionsParameter,
	returns:    function.StringReturn{},
	run: func(_ context.Context, args []cty.Value) (cty.Value, error) {
		options, err := fingerprint.ParseOptions(args[1])
		if err != nil {
			return cty.NilVal, err
		}
		return fingerprint.OfPlanned(args[0], value.Root("value"), options)
	},
}

var optionsParameter = dynamicParameter("options",
	"An optional object with any of `ignore`, `zero_is_unset` and `preset`, which the guide \"Fingerprints\" describes.")
