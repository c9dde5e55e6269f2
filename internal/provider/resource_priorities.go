package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var prioritiesAllocator = allocator[int64]{
	description: "Gives keys integers that increase from the first key to the last, with gaps between them, so that a rule can be inserted without renumbering the others. " +
		"New keys between two existing ones are spaced evenly, each on the nearest free number. New keys at the end are `step` apart.",
	keys: "order", keysDescription: "The keys, with no duplicates, from the lowest number to the highest.",
	values: numbers, checkMemory: allocate.CheckDistinct[int64], importExample: "100",
	attributes: map[string]schema.Attribute{
		"min": schema.NumberAttribute{Optional: true, MarkdownDescription: "The lowest priority. The default is 1."},
		"max": schema.NumberAttribute{Optional: true, MarkdownDescription: "The highest priority. The default is 50000."},
		"step": schema.NumberAttribute{
			Optional: true,
			MarkdownDescription: "The distance between keys that are added at the end. The default is 100. " +
				"A smaller distance is used if the keys would not fit otherwise.",
		},
		"first": schema.NumberAttribute{
			Optional: true,
			MarkdownDescription: "The number that the first key gets. It applies only while no key has a priority in state. Set it well above `min`, to leave room for keys that you put in front later. " +
				"The default is `step`, or `min` if that is higher.",
		},
		"reserved": schema.ListAttribute{Optional: true, ElementType: types.NumberType, MarkdownDescription: "Priorities that no key may have."},
	},
	read:            readPriorities,
	reviewFirstPlan: warnOfNoRoomInFront,
}

const defaultMinPriority, defaultMaxPriority = 1, 50000

func readPriorities(args *arguments, _ value.PartialList[string]) allocate.Allocator[int64] {
	n, rangeKnown := readNumbers(args, defaultMinPriority, defaultMaxPriority)
	step, _ := readScalar(args, "step", parseInteger(1, allocate.MaxNumber), 100)
	first, firstKnown := readScalar(args, "first", parseNumber, 0)
	if args.get("first").IsNull() || !firstKnown || !rangeKnown {
		return allocate.Priorities(n, step)
	}
	priorities, err := allocate.PrioritiesFrom(n, step, first)
	args.problems.Add(err)
	return priorities
}

// warnOfNoRoomInFront warns while the numbers can still be changed at no cost,
// unless the user chose the first key's number.
func warnOfNoRoomInFront(args *arguments, request allocate.Request[int64], result map[string]int64) {
	if len(request.Keys.Known) == 0 || !args.get("first").IsNull() {
		return
	}
	key := request.Keys.Known[0]
	n, _ := readNumbers(args, defaultMinPriority, defaultMaxPriority)
	if _, fixed := request.Fixed.Known[key]; !fixed && !n.HasRoomBelow(result[key]) {
		args.warnings.Reportf("No room in front of the first key", "order",
			"%q gets %d, and no number below that is free, so no key can later be put in front of it without moving it. "+
				"Before you apply, set first to a higher number to leave room, or to %[2]d to accept this", key, result[key])
	}
}
