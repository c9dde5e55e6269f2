package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/pin"
)

var pinsDataSource = dataSourceDefinition{read: readPinsDataSource, schema: schema.Schema{
	MarkdownDescription: "The `resolve_pins` function, for Terraform before 1.8. " +
		"If a data source refers to a resource that is changing, Terraform doesn't read it until apply. So take the content from the configuration, and leave the versions out. " +
		"A key that is new or has changed, and whose item has no version, is left out of `pins` and `versions`. Use `lookup` to fall back on its latest version, as the example does.",
	Attributes: withFingerprintOptions(map[string]schema.Attribute{
		"items":    schema.DynamicAttribute{Required: true, MarkdownDescription: pinItemsDescription + " Here the version is optional too."},
		"previous": schema.DynamicAttribute{Optional: true, MarkdownDescription: previousDescription},
		"pins":     schema.MapAttribute{Computed: true, ElementType: pinType, MarkdownDescription: pinsDescription},
		"versions": schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Key → pinned version."},
		"fingerprints": schema.MapAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "Key → the fingerprint of its content now, for every key.",
		},
	}),
}}

func readPinsDataSource(ctx context.Context, args *arguments) computed {
	previous := args.get("previous")
	if previous.IsNull() {
		previous = cty.EmptyObjectVal
	}
	decisions, err := pin.Resolve(args.get("items"), previous, args.fingerprintOptions(), pin.OptionalVersions)
	args.problems.Add(err)
	logDecisions(ctx, decisions)
	return computed{"pins": decisions.Pins(), "versions": decisions.Versions(), "fingerprints": decisions.Fingerprints()}
}
