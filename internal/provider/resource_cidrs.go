package provider

import (
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var cidrsAllocator = allocator[netip.Prefix]{
	description: "Gives each key the lowest free CIDR block of the size that it needs, and the key keeps that block. " +
		"Use it in place of `cidrsubnet(range, bits, count.index)`, which shifts when the list changes.",
	keys: "keys", keysDescription: keysDescription,
	values:      codec[netip.Prefix]{types.StringType, cty.String, parseBlock, func(block netip.Prefix) cty.Value { return cty.StringVal(block.String()) }},
	checkMemory: allocate.CheckDisjoint, importExample: `"10.0.0.0/24"`,
	attributes: map[string]schema.Attribute{
		"ranges": schema.ListAttribute{
			Required: true, ElementType: types.StringType,
			MarkdownDescription: "The CIDR blocks to divide: all IPv4 or all IPv6, and not overlapping. Blocks are given out from the lowest address up, whatever the order of this list.",
		},
		"prefix_length": schema.NumberAttribute{
			Optional:            true,
			MarkdownDescription: "The prefix length of each key's block, such as 24 for a /24. It is required unless `prefix_lengths` has every key.",
		},
		"prefix_lengths": schema.MapAttribute{Optional: true, ElementType: types.NumberType, MarkdownDescription: "Key → the prefix length of its block, for keys that need another size than `prefix_length`."},
		"reserved":       schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "CIDR blocks that no key's block may overlap."},
	},
	read: func(args *arguments, keys value.PartialList[string]) allocate.Allocator[netip.Prefix] {
		parseLength := parseInteger(0, 128)
		sizes := allocate.Sizes{ByKey: readMap(args, "prefix_lengths", parseLength)}
		sizes.Default, _ = readScalar(args, "prefix_length", parseLength, allocate.NoSize)
		args.problems.Add(sizes.Check(keys))
		cidrs, err := allocate.CIDRs(readList(args, "ranges", parseBlock).Known, readList(args, "reserved", parseBlock).Known, sizes)
		args.problems.Add(err)
		return cidrs
	},
}

func parseBlock(v cty.Value) (netip.Prefix, error) {
	return allocate.ParseBlock(v.AsString())
}
