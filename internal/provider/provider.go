// Package provider offers the core packages to Terraform. It holds schemas and
// conversions only, with a file for each resource, data source and function.
//
// The core works on cty values, so each of those is a definition that takes its
// arguments and returns its results as cty values. fast_path.go answers
// Terraform's calls from the definitions, and the adapters in resource.go,
// data_source.go and function.go describe them to the framework. To add a
// construct, write its file and name it in one of the maps below.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/registry"
)

// Address is the provider's source address in the Terraform registry.
const Address = "registry.terraform.io/" + registry.Source

var _ provider.ProviderWithFunctions = keyedProvider{}

type keyedProvider struct {
	version string
}

func (p keyedProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "keyed"
	resp.Version = p.version
}

func (keyedProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Turns lists into stable keyed maps, and remembers versions and allocated values per key, " +
			"so that an edit to one key changes that key's resources and nothing else.",
	}
}

func (keyedProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (keyedProvider) Resources(context.Context) (all []func() resource.Resource) {
	for name, definition := range resources {
		all = append(all, func() resource.Resource { return frameworkResource{name, definition} })
	}
	return all
}

func (keyedProvider) DataSources(context.Context) (all []func() datasource.DataSource) {
	for name, definition := range dataSources {
		all = append(all, func() datasource.DataSource { return frameworkDataSource{name, definition} })
	}
	return all
}

func (keyedProvider) Functions(context.Context) (all []func() function.Function) {
	for name, definition := range functions {
		all = append(all, func() function.Function { return frameworkFunction{name, definition} })
	}
	return all
}

var resources = map[string]resourceDefinition{
	"keyed_cidrs":      cidrsAllocator.resource(),
	"keyed_guard":      guardResource,
	"keyed_order":      orderResource,
	"keyed_pins":       pinsResource,
	"keyed_placement":  placementAllocator.resource(),
	"keyed_priorities": prioritiesAllocator.resource(),
	"keyed_rollout":    rolloutResource,
	"keyed_slots":      slotsAllocator.resource(),
}

var dataSources = map[string]dataSourceDefinition{
	"keyed_fingerprints": fingerprintsDataSource,
	"keyed_map":          mapDataSource,
	"keyed_pins":         pinsDataSource,
}

var functions = map[string]functionDefinition{
	"cross_by":     crossByFunction,
	"decode_csv":   decodeCSVFunction,
	"fingerprint":  fingerprintFunction,
	"fingerprints": fingerprintsFunction,
	"flatten_by":   flattenByFunction,
	"group_by":     groupByFunction,
	"key_by":       keyByFunction,
	"ordered_keys": orderedKeysFunction,
	"positions":    positionsFunction,
	"resolve_pins": resolvePinsFunction,
	"zip_by":       zipByFunction,
}
