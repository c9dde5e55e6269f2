// Package provider offers the core packages to Terraform. It holds schemas and
// conversions only, one construct a file.
//
// The core works on cty values, so constructs read their arguments as those, and
// hand back their computed attributes the same way.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// Address is the provider's source address in the Terraform registry.
const Address = "registry.terraform.io/terraformproviderkeyed/keyed"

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

func (keyedProvider) Resources(context.Context) (declared []func() resource.Resource) {
	for name := range resources {
		declared = append(declared, func() resource.Resource { return declaredResource{name: name} })
	}
	return declared
}

func (keyedProvider) DataSources(context.Context) (declared []func() datasource.DataSource) {
	for name := range dataSources {
		declared = append(declared, func() datasource.DataSource { return declaredDataSource{name: name} })
	}
	return declared
}

var resources = map[string]memory{
	"keyed_cidrs":      cidrsAllocator.resource(),
	"keyed_pins":       pinsResource,
	"keyed_placement":  placementAllocator.resource(),
	"keyed_priorities": prioritiesAllocator.resource(),
	"keyed_slots":      slotsAllocator.resource(),
}

var dataSources = map[string]dataSource{
	"keyed_fingerprints": fingerprintsDataSource,
	"keyed_map":          mapDataSource,
	"keyed_pins":         pinsDataSource,
}

var functions = map[string]function{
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
