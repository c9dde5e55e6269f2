package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// NewServer returns the provider as a protocol 6 server.
func NewServer(version string) tfprotov6.ProviderServer {
	return server{providerserver.NewProtocol6(keyedProvider{version})()}
}

// server leaves the schemas, the provider's configuration and upgrades of state
// to the framework, and itself answers the calls that carry the user's values.
//
// Those go straight from the wire to cty. The framework would look up every
// nested value in the schema several times a call, which for a thousand pins
// costs more than all the rest of a plan.
type server struct {
	tfprotov6.ProviderServer
}

func (s server) GetMetadata(ctx context.Context, req *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	resp, err := s.ProviderServer.GetMetadata(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		resp.Functions = append(resp.Functions, tfprotov6.FunctionMetadata{Name: name})
	}
	return resp, nil
}

func (s server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.Functions = signatures()
	return resp, nil
}

func (server) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: signatures()}, nil
}

func (server) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	f, ok := functions[req.Name]
	if !ok {
		return &tfprotov6.CallFunctionResponse{Error: &tfprotov6.FunctionError{Text: "the provider has no function " + req.Name}}, nil
	}
	result, err := f.call(ctx, req.Arguments)
	if err != nil {
		return &tfprotov6.CallFunctionResponse{Error: f.report(err)}, nil
	}
	return &tfprotov6.CallFunctionResponse{Result: &tfprotov6.DynamicValue{MsgPack: result}}, nil
}

func bytesOf(v *tfprotov6.DynamicValue) []byte {
	if v == nil {
		return nil
	}
	return v.MsgPack
}

func signatures() map[string]*tfprotov6.Function {
	all := make(map[string]*tfprotov6.Function, len(functions))
	for name, f := range functions {
		all[name] = f.signature()
	}
	return all
}
