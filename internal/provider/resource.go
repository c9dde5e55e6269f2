package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

// schemaVersion is the version of every resource's state. A new one needs an
// upgrader, and leaves the fixtures of the old ones in place.
const schemaVersion = 1

// memory is the part that every resource shares: it stands for nothing outside
// its own state. Its ModifyPlan does all the work, and applying stores the plan.
// That plan has no unknowns left, because Terraform plans again during apply.
type memory struct {
	name   string
	schema schema.Schema
}

func (m memory) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + m.name
}

func (m memory) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = m.schema
	resp.Schema.Version = schemaVersion
}

func (memory) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (memory) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (memory) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (memory) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// plan sets the computed attributes of the plan, unless err or that fails.
func (m memory) plan(ctx context.Context, resp *resource.ModifyPlanResponse, result computed, err error) {
	if err == nil {
		resp.Plan.Raw, err = result.over(resp.Plan.Raw, m.schema.Type().TerraformType(ctx))
	}
	report(&resp.Diagnostics, err)
}
