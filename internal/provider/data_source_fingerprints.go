package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
)

var fingerprintsDataSource = dataSourceDefinition{read: readFingerprintsDataSource, schema: schema.Schema{
	MarkdownDescription: "The `fingerprints` function, for Terraform before 1.8. " +
		"If a data source is given any unknown value, Terraform doesn't read it until apply, and all of `result` is then unknown.",
	Attributes: withFingerprintOptions(map[string]schema.Attribute{
		"items":  schema.DynamicAttribute{Required: true, MarkdownDescription: "Key → the value to hash."},
		"result": schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Key → fingerprint."},
	}),
}}

func readFingerprintsDataSource(_ context.Context, args *arguments) computed {
	result, err := fingerprint.OfEach(args.get("items"), args.fingerprintOptions())
	args.problems.Add(err)
	return computed{"result": result}
}
