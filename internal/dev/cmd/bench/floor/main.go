// Floor is the provider with functions that only return their first argument's
// bytes. What a call to it costs is Terraform's share, which no provider avoids.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/provider"
)

type echo struct {
	tfprotov6.ProviderServer
}

func (echo) CallFunction(_ context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	return &tfprotov6.CallFunctionResponse{Result: req.Arguments[0]}, nil
}

func main() {
	if err := provider.Tune(); err != nil {
		log.Fatal(err)
	}
	if err := tf6server.Serve(provider.Address, func() tfprotov6.ProviderServer { return echo{provider.NewServer("floor")} }); err != nil {
		log.Fatal(err)
	}
}
