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

// server leaves resources and data sources to the framework, and serves the
// functions itself. Their arguments go straight from the wire to cty, which
// spares large lists two conversions each way, keeps what Terraform knows about
// unknown values, and copes with how OpenTofu sends a null.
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
	return &tfprotov6.CallFunctionResponse{Result: result, Error: f.report(err)}, nil
}

func signatures() map[string]*tfprotov6.Function {
	all := make(map[string]*tfprotov6.Function, len(functions))
	for name, f := range functions {
		all[name] = f.signature()
	}
	return all
}
