package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// dataSourceDefinition describes a data source, which is a pure function of its arguments.
type dataSourceDefinition struct {
	schema schema.Schema
	// read adds its problems to the arguments'.
	read func(context.Context, *arguments) computed
}

// frameworkDataSource gives the framework a definition's schema.
type frameworkDataSource struct {
	name string
	dataSourceDefinition
}

func (d frameworkDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.name
}

func (d frameworkDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = d.schema
}

// Read is required by the framework, but the fast path answers its calls.
func (frameworkDataSource) Read(context.Context, datasource.ReadRequest, *datasource.ReadResponse) {}

func (d dataSourceDefinition) run(ctx context.Context, args *arguments) computed {
	checkRequired(args, d.schema.Attributes)
	return d.read(ctx, args)
}

// withFingerprintOptions adds those arguments to a data source's own.
func withFingerprintOptions(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["ignore"] = schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: ignoreDescription}
	attributes["zero_is_unset"] = schema.BoolAttribute{Optional: true, MarkdownDescription: zeroIsUnsetDescription}
	attributes["preset"] = schema.StringAttribute{Optional: true, MarkdownDescription: presetDescription}
	return attributes
}
