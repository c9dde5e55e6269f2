package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/pin"
)

var resolvePinsFunction = functionDefinition{
	summary: "Pin a version for each key, with the pins kept in a file",
	description: "Pins versions as the `keyed_pins` resource does, but takes the earlier pins from `previous` instead of from state. It returns key → `{ version, fingerprint, id }`. " +
		"A key whose content and id match `previous` keeps its pinned version, which is known even while the item's latest version is unknown. " +
		"Any other key takes its item's version, so a key whose entry in `previous` is missing or out of date follows the latest version.",
	parameters: []function.Parameter{
		dynamicParameter("items", pinItemsDescription),
		dynamicParameter("previous", previousDescription),
	},
	options: optionsParameter,
	returns: function.MapReturn{ElementType: pinType},
	run: func(ctx context.Context, args []cty.Value) (cty.Value, error) {
		options, err := fingerprint.ParseOptions(args[2])
		if err != nil {
			return cty.NilVal, err
		}
		decisions, err := pin.Resolve(args[0], args[1], options, pin.RequireVersions)
		logDecisions(ctx, decisions)
		return decisions.Pins(), err
	},
}
