package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// allocator describes a resource that gives each key a value of type V.
type allocator[V comparable] struct {
	description string
	// keys is the name of the argument that lists the keys.
	keys, keysDescription string
	values                codec[V]
	// attributes are the allocator's own arguments, and read reads them. What
	// read returns is used only if they are all known and valid.
	attributes map[string]schema.Attribute
	read       func(args *arguments, keys value.PartialList[string]) allocate.Allocator[V]
	// checkMemory, if set, refuses stored values that clash with each other.
	checkMemory func(allocate.Memory[V]) error
	// reviewFirstPlan, if set, may warn about the values that the first keys get.
	reviewFirstPlan func(args *arguments, request allocate.Request[V], result map[string]V)
	// importExample is the JSON of a value, for the error about a bad import id.
	importExample string
}

const keysDescription = "The keys, with no duplicates. New keys get their values in this order."

// resource adds the arguments and the behaviour that all allocators share.
func (a allocator[V]) resource() resourceDefinition {
	element := a.values.schemaType
	attributes := map[string]schema.Attribute{
		a.keys: schema.ListAttribute{Required: true, ElementType: types.StringType, MarkdownDescription: a.keysDescription},
		"fixed": schema.MapAttribute{
			Optional: true, ElementType: element,
			MarkdownDescription: "Key → the value that it must have. Use it to adopt a value that is already in use, or to choose one by hand. " +
				"The key keeps the value after you delete the entry.",
		},
		"renames": schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: renamesDescription},
		"reuse": schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "How soon the value of a key that is removed or moved may go to another key: `\"next_apply\"` (the default), `\"immediately\"` or `\"never\"`.",
		},
		"movable": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that may change their value. A plan that would change the value of any other key fails. " +
				"As few keys as possible change value. Where there is a choice, later keys change first.",
		},
		"result": schema.MapAttribute{Computed: true, ElementType: element, MarkdownDescription: "Key → its value. The values are known in the plan, for new keys too."},
		"retired": schema.MapAttribute{
			Computed: true, ElementType: element,
			MarkdownDescription: "Key → the value that it gave up, which it gets back if you add the key again. This is empty unless `reuse` is `\"never\"`.",
		},
	}
	maps.Copy(attributes, a.attributes)
	description := a.description + ` The guide "Stable slots, priorities, zones and subnets" has more.`
	return resourceDefinition{
		schema:   schema.Schema{MarkdownDescription: description, Attributes: attributes},
		validate: a.validate,
		plan:     a.plan,
		memory: memory{
			required: []string{"result"},
			optional: []string{"retired"},
			example:  `{"result": {"web": ` + a.importExample + `}}`,
			restore:  a.restore,
		},
	}
}

// readMemory reads the remembered values from a state or an import id.
func (a allocator[V]) readMemory(state *arguments) allocate.Memory[V] {
	m := allocate.Memory[V]{Live: readMap(state, "result", a.values.parse).Known, Retired: readMap(state, "retired", a.values.parse).Known}
	if a.checkMemory != nil {
		state.problems.Add(a.checkMemory(m))
	}
	return m
}

func (a allocator[V]) restore(id *arguments) computed {
	m := a.readMemory(id)
	return computed{
		"result":  a.values.encodeMap(value.PartialMap[V]{Known: m.Live}),
		"retired": a.values.encodeMap(value.PartialMap[V]{Known: m.Retired}),
	}
}

func (a allocator[V]) validate(args *arguments) {
	if rules, request := a.request(args); !args.failed() {
		args.problems.Add(allocate.Check(rules, request))
	}
}

func (a allocator[V]) plan(ctx context.Context, args, state *arguments) computed {
	rules, request := a.request(args)
	prior := a.readMemory(state)
	if args.failed() || state.failed() {
		return nil
	}
	args.warnings.Add(request.Renames.Typos(slices.Collect(maps.Keys(prior.Live)), request.Keys))
	outcome, err := allocate.Plan(rules, prior, request)
	if err != nil {
		args.problems.Add(err)
		return nil
	}
	tflog.Debug(ctx, "Allocated values", map[string]any{
		"live_before": len(prior.Live), "known": len(outcome.Result.Known), "unknown": len(outcome.Result.Awaited), "retired": len(outcome.Retired.Known),
	})
	if a.reviewFirstPlan != nil && len(prior.Live) == 0 && !request.Incomplete {
		a.reviewFirstPlan(args, request, outcome.Result.Known)
	}
	if outcome.Unchecked > 0 {
		args.warnings.Reportf("Live values are checked at apply", args.unknown[0],
			"The value of %s is not known yet. The plan keeps the value of %s, and the apply fails if one would have to move",
			problem.Names(args.unknown), problem.Count(outcome.Unchecked, "live key"))
	}
	return computed{"result": a.values.encodeMap(outcome.Result), "retired": a.values.encodeMap(outcome.Retired)}
}

func (a allocator[V]) request(args *arguments) (allocate.Allocator[V], allocate.Request[V]) {
	req := allocate.Request[V]{
		Keys: args.uniqueTexts(a.keys, "key"), KeysArgument: a.keys,
		Fixed:   readMap(args, "fixed", a.values.parse),
		Movable: readList(args, "movable", parseText).Known,
	}
	req.Reuse, _ = readScalar(args, "reuse", parseReuse, allocate.NextApply)
	var renamesKnown bool
	req.Renames, renamesKnown = args.renames()
	req.RenamesUnknown = !renamesKnown
	rules := a.read(args, req.Keys)
	req.Incomplete = len(args.unknown) > 0
	return rules, req
}

func parseReuse(v cty.Value) (allocate.Reuse, error) {
	choices := []string{string(allocate.NextApply), string(allocate.Immediately), string(allocate.Never)}
	if !slices.Contains(choices, v.AsString()) {
		return "", problem.Newf("No such choice", "", "value must be one of %s%s", problem.Names(choices), problem.Suggest(v.AsString(), choices))
	}
	return allocate.Reuse(v.AsString()), nil
}

// readNumbers reads the min, max and reserved of slots and priorities. It
// reports false if the range is unknown or refused.
func readNumbers(args *arguments, defaultMin, defaultMax int64) (n allocate.Numbers, ok bool) {
	lowest, minKnown := readScalar(args, "min", parseNumber, defaultMin)
	highest, maxKnown := readScalar(args, "max", parseNumber, defaultMax)
	reserved := readList(args, "reserved", parseNumber)
	if !minKnown || !maxKnown {
		return n, false
	}
	n, err := allocate.NewNumbers(lowest, highest, reserved.Known)
	args.problems.Add(err)
	return n, err == nil
}
