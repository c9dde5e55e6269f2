package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

var mapDataSource = dataSourceDefinition{read: readMapDataSource, schema: schema.Schema{
	MarkdownDescription: "Turns a list into a map for `for_each`, as `key_by` does. It is for Terraform before 1.8, which has no provider functions. " +
		"If a data source is given any unknown value, Terraform doesn't read it until apply, so pass only what is known at plan time.",
	Attributes: map[string]schema.Attribute{
		"items": schema.DynamicAttribute{Required: true, MarkdownDescription: itemsDescription},
		"key":   schema.StringAttribute{Required: true, MarkdownDescription: keyDescription},
		"attributes": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "The attributes to copy into `result`, or `[\"*\"]` for whole items. A copy is no longer marked sensitive.",
		},
		"positions": schema.MapAttribute{
			Computed: true, ElementType: types.Int64Type,
			MarkdownDescription: "Key → the item's index in `items`. This is null unless `items` is a list or tuple.",
		},
		"ordered_keys": schema.ListAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "The keys in input order.",
		},
		"result": schema.DynamicAttribute{
			Computed:            true,
			MarkdownDescription: "Key → an object with the attributes that `attributes` names, which is empty by default. An attribute that an item lacks is null.",
		},
	},
}}

func readMapDataSource(_ context.Context, args *arguments) computed {
	names := readList(args, "attributes", func(v cty.Value) (string, error) { return v.AsString(), nil })
	text := args.get("key")
	if !text.IsKnown() {
		return nil
	}
	key, err := collection.ParseKey(text.AsString())
	if err != nil {
		args.problems.Add(err)
		return nil
	}
	index, err := collection.NewIndex(args.get("items"), key)
	args.problems.Add(err)
	result, err := index.Select(names.Known)
	args.problems.Add(err)
	return computed{"positions": index.Positions(), "ordered_keys": index.OrderedKeys(), "result": result}
}
