package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/wire"
)

// NewServer returns the provider as a protocol 6 server.
func NewServer(version string) tfprotov6.ProviderServer {
	return fastPath{providerserver.NewProtocol6(keyedProvider{version})()}
}

// fastPath answers the calls that carry a construct's values. It leaves the
// framework to describe the schemas, to import, to upgrade an unusual state, and
// to refuse a name that the provider does not have.
//
// The framework looks up every nested value in the schema several times a call,
// which doubles the cost of a whole plan with 10,000 keys. The fast path hands the
// encoded values straight to the definitions.
//
// It knows nothing of validators, defaults, plan modifiers or custom types. A
// test fails if a schema has one.
type fastPath struct {
	tfprotov6.ProviderServer
}

func (s fastPath) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	d, ok := resources[req.TypeName]
	if !ok {
		return s.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	d.validateConfig(args, req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed)
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: args.diagnostics()}, nil
}

// UpgradeResourceState turns a state of the current schema version from JSON into the protocol's
// encoding. It leaves anything unusual to the framework.
func (s fastPath) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if d, ok := resources[req.TypeName]; ok && req.Version == schemaVersion && req.RawState != nil {
		t := ctyType(d.schema.Type().TerraformType(ctx))
		if state, err := wire.FromState(req.RawState.JSON, t); err == nil {
			return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{MsgPack: state}}, nil
		}
	}
	return s.ProviderServer.UpgradeResourceState(ctx, req)
}

func (s fastPath) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	d, ok := resources[req.TypeName]
	if !ok {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	planned := req.ProposedNewState
	if result := d.planChange(ctx, args, readEncoded(ctx, d.schema.Type(), req.PriorState)); result != nil {
		planned = args.answer(result)
	}
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: planned, Diagnostics: args.diagnostics()}, nil
}

// ApplyResourceChange stores the plan. That has no unknowns left, because Terraform
// has just planned again with every argument known.
func (fastPath) ApplyResourceChange(_ context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return &tfprotov6.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
}

// ReadResource has nothing to refresh.
func (fastPath) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
}

// ValidateDataResourceConfig reports what is already known to be wrong. Otherwise a
// read that Terraform defers would fail half way through the apply.
func (s fastPath) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	d, ok := dataSources[req.TypeName]
	if !ok {
		return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
	}
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	checkReadOnly(args, d.schema.Attributes)
	d.run(ctx, args)
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: args.diagnostics()}, nil
}

func (s fastPath) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	d, ok := dataSources[req.TypeName]
	if !ok {
		return s.ProviderServer.ReadDataSource(ctx, req)
	}
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	state := args.answer(d.run(ctx, args))
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: args.diagnostics()}, nil
}

// CallFunction also reads the empty argument that OpenTofu sends for a null,
// which the framework refuses.
func (s fastPath) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	f, ok := functions[req.Name]
	if !ok {
		return s.ProviderServer.CallFunction(ctx, req)
	}
	if f.shortcut != nil && len(req.Arguments) == len(f.parameters) {
		if result := f.shortcut(req.Arguments); result != nil {
			return &tfprotov6.CallFunctionResponse{Result: &tfprotov6.DynamicValue{MsgPack: result}}, nil
		}
	}
	result, err := f.call(ctx, req.Arguments)
	if err != nil {
		return &tfprotov6.CallFunctionResponse{Error: f.report(err)}, nil
	}
	return &tfprotov6.CallFunctionResponse{Result: &tfprotov6.DynamicValue{MsgPack: result}}, nil
}
