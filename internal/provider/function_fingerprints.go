package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
)

var fingerprintsFunction = functionDefinition{
	summary:     "Hash each entry of a map",
	description: "Returns key → `fingerprint` of its item. Only keys whose own content is unknown get an unknown fingerprint.",
	parameters:  []function.Parameter{dynamicParameter("items", "Key → the value to hash.")},
	options:     optionsParameter,
	returns:     function.MapReturn{ElementType: types.StringType},
	run: func(_ context.Context, args []cty.Value) (cty.Value, error) {
		options, err := fingerprint.ParseOptions(args[1])
		if err != nil {
			return cty.NilVal, err
		}
		return fingerprint.OfEach(args[0], options)
	},
}
