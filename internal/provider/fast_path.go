package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/wire"
)

// NewServer returns the provider as a protocol 6 server, with the fast path.
func NewServer(version string) tfprotov6.ProviderServer {
	return fastPath{providerserver.NewProtocol6(New(version))()}
}

// fastPath answers some calls itself, and leaves all others to the framework.
//
// The framework looks up every nested value in the schema several times a call,
// which doubles the cost of a whole plan with 10,000 keys. The fast path hands the
// encoded values straight to the definitions that the framework would have
// called, and so gives the same answers.
//
// It knows nothing of validators, defaults, plan modifiers or custom types. A
// test fails if it would skip one.
type fastPath struct {
	tfprotov6.ProviderServer
}

// The fast path serves these resources and data sources, because make bench shows
// that it makes them cheaper. It also serves every function.
var (
	// fastResources are validated, planned, applied and read here.
	fastResources = value.Set([]string{
		"keyed_cidrs", "keyed_guard", "keyed_pins", "keyed_placement", "keyed_priorities", "keyed_rollout", "keyed_slots",
	})
	// fastDataSources are validated and read here.
	fastDataSources = value.Set([]string{"keyed_fingerprints", "keyed_map", "keyed_pins"})
)

func (s fastPath) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if !fastResources[req.TypeName] {
		return s.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	d := resources[req.TypeName]
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	if needsFrameworkValidation(args, d.schema.Attributes) {
		return s.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	d.validateConfig(args, req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed)
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: protocolDiagnostics(args.diagnostics())}, nil
}

// withValidators names the arguments that have validators which accept null.
var withValidators = value.Set([]string{"reuse"})

// needsFrameworkValidation reports whether a configuration sets something that only
// the framework checks: an argument with validators, or a computed attribute.
func needsFrameworkValidation[A interface{ IsComputed() bool }](args *arguments, attributes map[string]A) bool {
	for name, attribute := range attributes {
		if (withValidators[name] || attribute.IsComputed()) && !args.get(name).IsNull() {
			return true
		}
	}
	return false
}

// UpgradeResourceState turns a state of the current schema version from JSON into the protocol's
// encoding. It leaves anything unusual to the framework.
func (s fastPath) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if fastResources[req.TypeName] && req.Version == schemaVersion && req.RawState != nil {
		t := ctyType(resources[req.TypeName].schema.Type().TerraformType(ctx))
		if state, err := wire.FromState(req.RawState.JSON, t); err == nil {
			return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{MsgPack: state}}, nil
		}
	}
	return s.ProviderServer.UpgradeResourceState(ctx, req)
}

func (s fastPath) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if !fastResources[req.TypeName] {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	d := resources[req.TypeName]
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	planned := req.ProposedNewState
	if result := d.planChange(ctx, args, readEncoded(ctx, d.schema.Type(), req.PriorState)); result != nil {
		planned = args.answer(result)
	}
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: planned, Diagnostics: protocolDiagnostics(args.diagnostics())}, nil
}

func (s fastPath) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	if !fastResources[req.TypeName] {
		return s.ProviderServer.ApplyResourceChange(ctx, req)
	}
	return &tfprotov6.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
}

func (s fastPath) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if !fastResources[req.TypeName] {
		return s.ProviderServer.ReadResource(ctx, req)
	}
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
}

func (s fastPath) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	if !fastDataSources[req.TypeName] {
		return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
	}
	d := dataSources[req.TypeName]
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	if needsFrameworkValidation(args, d.schema.Attributes) {
		return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
	}
	d.run(ctx, args)
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: protocolDiagnostics(args.diagnostics())}, nil
}

func (s fastPath) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	if !fastDataSources[req.TypeName] {
		return s.ProviderServer.ReadDataSource(ctx, req)
	}
	d := dataSources[req.TypeName]
	args := readEncoded(ctx, d.schema.Type(), req.Config)
	state := args.answer(d.run(ctx, args))
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: protocolDiagnostics(args.diagnostics())}, nil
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
		failure := f.report(err)
		return &tfprotov6.CallFunctionResponse{Error: &tfprotov6.FunctionError{Text: failure.Text, FunctionArgument: failure.FunctionArgument}}, nil
	}
	return &tfprotov6.CallFunctionResponse{Result: &tfprotov6.DynamicValue{MsgPack: result}}, nil
}

// protocolDiagnostics converts diagnostics that point at a whole argument, or at none.
func protocolDiagnostics(diags diag.Diagnostics) (converted []*tfprotov6.Diagnostic) {
	for _, d := range diags {
		c := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: d.Summary(), Detail: d.Detail()}
		if d.Severity() == diag.SeverityWarning {
			c.Severity = tfprotov6.DiagnosticSeverityWarning
		}
		if located, ok := d.(diag.DiagnosticWithPath); ok {
			c.Attribute = tftypes.NewAttributePath().WithAttributeName(located.Path().String())
		}
		converted = append(converted, c)
	}
	return converted
}
