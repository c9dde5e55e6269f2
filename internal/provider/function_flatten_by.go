package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

var flattenByFunction = functionDefinition{
	summary: "Key the children nested in a list of items",
	description: "Returns key → `{ parent, child, parent_key, child_key }` for each child. Keys are checked as in `key_by`. " +
		"`parent` is the item with the children removed. " +
		"`parent_key` and `child_key` are the parent's and the child's keys if they come from maps. For a list they are null, because a position would shift. " +
		"An item whose children are null, empty or absent gives no entries, but a `path` that no item has is an error. " +
		"To flatten a third level, call it again on the result, with a path such as `\"child.partitions\"`.",
	parameters: []function.Parameter{
		itemsParameter,
		stringParameter("path", "The attribute name or path of each item's list or map of children, or `\".\"` if the item is that collection."),
		stringParameter("key", "How to make each child's key from `parent`, `child`, `parent_key` and `child_key`, such as `\"{parent.name}/{child.label}\"`."),
	},
	returns: function.DynamicReturn{},
	run: func(_ context.Context, args []cty.Value) (cty.Value, error) {
		key, err := collection.ParseKey(args[2].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		return collection.FlattenBy(args[0], args[1].AsString(), key)
	},
}
