package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// dataSource is a pure function of its arguments.
type dataSource struct {
	schema schema.Schema
	// read adds its problems to the arguments'.
	read func(context.Context, *arguments) computed
}

// ValidateDataResourceConfig reports what is already known to be wrong.
// Otherwise a read that Terraform defers would fail half way through the apply.
func (s server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	d, ok := dataSources[req.TypeName]
	if !ok {
		return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
	}
	args := readConfig(ctx, d.schema.Attributes, req.Config)
	d.read(ctx, args)
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: args.diagnostics()}, nil
}

func (s server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	d, ok := dataSources[req.TypeName]
	if !ok {
		return s.ProviderServer.ReadDataSource(ctx, req)
	}
	args := readConfig(ctx, d.schema.Attributes, req.Config)
	state := args.answer(d.read(ctx, args))
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: args.diagnostics()}, nil
}

// declaredDataSource gives the framework a data source's name and schema. The
// server answers every call that would reach the embedded methods.
type declaredDataSource struct {
	datasource.DataSource
	name string
}

func (d declaredDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.name
}

func (d declaredDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataSources[d.name].schema
}

// withFingerprintOptions adds those arguments to a data source's own.
func withFingerprintOptions(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["ignore"] = schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: ignoreDescription}
	attributes["zero_is_unset"] = schema.BoolAttribute{Optional: true, MarkdownDescription: zeroIsUnsetDescription}
	attributes["preset"] = schema.StringAttribute{Optional: true, MarkdownDescription: presetDescription}
	return attributes
}
