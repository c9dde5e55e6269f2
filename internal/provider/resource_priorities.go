package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

var prioritiesAllocator = allocator[int64]{
	description: "Gives keys integers that rise along `order`, so that a rule can be inserted without renumbering the others. " +
		"New keys are spaced evenly between their surviving neighbours, each on the nearest free number, or `step` apart past the last.",
	keys: "order", keysDescription: "The keys, each once, from the lowest number to the highest.",
	values: numbers,
	attributes: map[string]schema.Attribute{
		"min": schema.NumberAttribute{Optional: true, MarkdownDescription: "The lowest priority. The default is 1."},
		"max": schema.NumberAttribute{Optional: true, MarkdownDescription: "The highest priority. The default is 50000."},
		"step": schema.NumberAttribute{
			Optional: true,
			MarkdownDescription: "The distance between keys that are added at the end. The default is 100. " +
				"The first key gets `step`, or `min` if that is higher. It is narrowed if the keys would not fit.",
		},
		"reserved": schema.ListAttribute{Optional: true, ElementType: types.NumberType, MarkdownDescription: "Priorities that no key may have."},
	},
	read: func(args *arguments, _ value.PartialList[string]) allocate.Allocator[int64] {
		step, _ := readScalar(args, "step", parseInteger(1, allocate.MaxNumber), 100)
		return allocate.Priorities(readNumbers(args, 1, 50000), step)
	},
}
