package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var slotsAllocator = allocator[int64]{
	description: "Gives each key the lowest free integer, called its slot, and the key keeps it. Use it in place of `count.index`, which shifts when the list changes.",
	keys:        "keys", keysDescription: keysDescription,
	values: numbers, checkMemory: allocate.CheckDistinct[int64], importExample: "0",
	attributes: map[string]schema.Attribute{
		"min":      schema.NumberAttribute{Optional: true, MarkdownDescription: "The lowest slot. The default is 0."},
		"max":      schema.NumberAttribute{Optional: true, MarkdownDescription: "The highest slot. The default, and the limit, is 2^53."},
		"reserved": schema.ListAttribute{Optional: true, ElementType: types.NumberType, MarkdownDescription: "Slots that no key may have."},
	},
	read: func(args *arguments, _ value.PartialList[string]) allocate.Allocator[int64] {
		n, _ := readNumbers(args, 0, allocate.MaxNumber)
		return allocate.Slots(n)
	},
}
