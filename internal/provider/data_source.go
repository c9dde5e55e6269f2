package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// dataSource is a pure function of its arguments.
type dataSource struct {
	name   string
	schema schema.Schema
	// read adds its problems to the arguments'.
	read func(context.Context, *arguments) computed
}

func (d dataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + d.name
}

func (d dataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = d.schema
}

// ValidateConfig reports what is already known to be wrong. Otherwise a read
// that Terraform defers would fail half way through the apply.
func (d dataSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	args := newArguments(req.Config.Raw)
	d.read(ctx, args)
	report(&resp.Diagnostics, args.problems.Err())
}

func (d dataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	args := newArguments(req.Config.Raw)
	result := d.read(ctx, args)
	err := args.problems.Err()
	if err == nil {
		resp.State.Raw, err = result.over(req.Config.Raw, d.schema.Type().TerraformType(ctx))
	}
	report(&resp.Diagnostics, err)
}

// withFingerprintOptions adds those arguments to a data source's own.
func withFingerprintOptions(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["ignore"] = schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: ignoreDescription}
	attributes["zero_is_unset"] = schema.BoolAttribute{Optional: true, MarkdownDescription: zeroIsUnsetDescription}
	attributes["preset"] = schema.StringAttribute{Optional: true, MarkdownDescription: presetDescription}
	return attributes
}
