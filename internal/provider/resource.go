package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// schemaVersion is the version of every resource's state. A new attribute needs
// no new version, since older states read as if it were null. Any other change
// needs an entry in UpgradeState, and leaves the old version's fixtures in place.
const schemaVersion = 1

// frameworkResource gives the framework a definition's schema, and lets it import
// and upgrade the state.
type frameworkResource struct {
	name string
	resourceDefinition
}

var (
	_ resource.ResourceWithImportState  = frameworkResource{}
	_ resource.ResourceWithUpgradeState = frameworkResource{}
)

func (r frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema
	resp.Schema.Version = schemaVersion
}

// The framework requires these four methods, but the fast path answers their calls.

func (frameworkResource) Create(context.Context, resource.CreateRequest, *resource.CreateResponse) {}
func (frameworkResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (frameworkResource) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
func (frameworkResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (r frameworkResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := readEncoded(ctx, r.schema.Type(), nil)
	if state := id.answer(r.memory.parseID(id, req.ID)); state != nil {
		var err error
		resp.State.Raw, err = state.Unmarshal(r.schema.Type().TerraformType(ctx))
		id.problems.Add(err)
	}
	if id.failed() {
		resp.Diagnostics.AddError("Invalid import id", fmt.Sprintf(
			"The id can't be imported: %s.\n\nPass a JSON object with what the resource remembers, such as %s. "+
				"If the resource still exists elsewhere, jsonencode(%s.NAME) gives the whole id.", id.problems.Err(), r.memory.example, r.name))
	}
}

// UpgradeState accepts version 0, which no release wrote, but which Terraform
// assumes for a state that was repaired by hand and names no version.
func (r frameworkResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {
		PriorSchema: &r.schema,
		StateUpgrader: func(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			resp.State.Raw = req.State.Raw
		},
	}}
}
