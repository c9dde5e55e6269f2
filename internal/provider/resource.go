package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// schemaVersion is the version of every resource's state. A new one needs an
// upgrader on declaredResource, and leaves the fixtures of the old ones in place.
const schemaVersion = 1

// memory is a resource that stands for nothing outside its own state, so its
// plan does all the work. Both functions add their problems to the arguments'.
type memory struct {
	schema   schema.Schema
	validate func(args *arguments)
	// plan decides from the arguments and the prior state, which is null at first.
	// Terraform calls it again during apply, and can't say which call is which.
	plan func(ctx context.Context, args, state *arguments) computed
}

func (s server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	m, ok := resources[req.TypeName]
	if !ok {
		return s.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	args := readConfig(ctx, m.schema.Attributes, req.Config)
	if req.ClientCapabilities == nil || !req.ClientCapabilities.WriteOnlyAttributesAllowed {
		for name, a := range m.schema.Attributes {
			if a.IsWriteOnly() && !args.get(name).IsNull() {
				args.problems.Addf(name, "%s is write-only, which needs Terraform or OpenTofu 1.11. Use %s on this release", name, strings.TrimSuffix(name, "_wo"))
			}
		}
	}
	m.validate(args)
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: args.diagnostics()}, nil
}

func (s server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	m, ok := resources[req.TypeName]
	if !ok {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	if destroying, err := req.ProposedNewState.IsNull(); destroying || err != nil {
		return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}, err
	}
	args, state := readConfig(ctx, m.schema.Attributes, req.Config), readObject(ctx, m.schema.Attributes, req.PriorState)
	result := m.plan(ctx, args, state)
	args.problems.Add(state.problems.Err())
	for name, a := range m.schema.Attributes {
		if a.IsWriteOnly() && result != nil {
			result[name] = cty.NullVal(args.types[name])
		}
	}
	planned := args.answer(result)
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: planned, Diagnostics: args.diagnostics()}, nil
}

// ApplyResourceChange stores the plan. That has no unknowns left, because
// Terraform has just planned again with every argument known.
func (server) ApplyResourceChange(_ context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return &tfprotov6.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
}

// ReadResource has nothing to refresh.
func (server) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
}

// declaredResource gives the framework a resource's name and schema. The server
// answers every call that would reach the embedded methods.
type declaredResource struct {
	resource.Resource
	name string
}

func (r declaredResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r declaredResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = resources[r.name].schema
	resp.Schema.Version = schemaVersion
}
