package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var placementAllocator = allocator[string]{
	description: "Puts each key on the target, such as a zone or a device name, that has the fewest keys, and the key stays there. " +
		"Use it in place of `element(list, count.index)`, which shifts when the list changes.",
	keys: "keys", keysDescription: keysDescription,
	values:        texts,
	importExample: `"eu-west-1a"`,
	attributes: map[string]schema.Attribute{
		"targets": schema.ListAttribute{
			Required: true, ElementType: types.StringType,
			MarkdownDescription: "The targets, with no duplicates unless `allow_repeats` is set. Among targets with equally few keys, the earliest in the list is chosen. " +
				"A key remembers its target's name, so reordering the list moves no key.",
		},
		"allow_repeats": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "If true, a target may be listed several times, and each entry counts as a target of its own. " +
				"So `[\"a\", \"a\", \"b\"]` gives `a` twice as many keys as `b`, and twice the `capacity`.",
		},
		"capacity": schema.NumberAttribute{Optional: true, MarkdownDescription: "The most keys that one target can have. Use 1 for device names. The default is unlimited."},
	},
	read: func(args *arguments, _ value.PartialList[string]) allocate.Allocator[string] {
		capacity, _ := readScalar(args, "capacity", parseInteger(1, allocate.MaxNumber), allocate.Unlimited)
		// While allow_repeats is unknown, a repeat is not yet an error.
		if allowed, known := readScalar(args, "allow_repeats", parseBool, false); allowed || !known {
			return allocate.Placement(readList(args, "targets", parseText).Known, capacity)
		}
		return allocate.Placement(args.uniqueTexts("targets", "target").Known, capacity)
	},
}
