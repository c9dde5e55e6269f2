package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

// allocator describes a resource that gives each key a value of type V.
type allocator[V comparable] struct {
	description string
	// keys is the name of the argument that lists them.
	keys, keysDescription string
	values                codec[V]
	// attributes are the allocator's own arguments, and read reads them. What
	// read returns is used only if they are all known and sound.
	attributes map[string]schema.Attribute
	read       func(args *arguments, keys value.PartialList[string]) allocate.Allocator[V]
}

// codec converts an allocator's values.
type codec[V comparable] struct {
	schemaType attr.Type
	ctyType    cty.Type
	parse      parser[V]
	encode     func(V) cty.Value
}

var numbers = codec[int64]{types.NumberType, cty.Number, parseNumber, cty.NumberIntVal}

var parseNumber = parseInteger(-allocate.MaxNumber, allocate.MaxNumber)

const keysDescription = "The keys, each once. New keys are served in this order."

// resource is the shell that all allocators share.
func (a allocator[V]) resource() memory {
	element := a.values.schemaType
	attributes := map[string]schema.Attribute{
		a.keys: schema.ListAttribute{Required: true, ElementType: types.StringType, MarkdownDescription: a.keysDescription},
		"fixed": schema.MapAttribute{
			Optional: true, ElementType: element,
			MarkdownDescription: "Key → value, placed before any other: adopts a value in use, or sets one by hand. The key keeps it after the entry is deleted.",
		},
		"renames": schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: renamesDescription},
		"reuse": schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "When a freed value may go to another key: `\"next_apply\"` (the default), `\"immediately\"` or `\"never\"`.",
		},
		"movable": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that may change their value. A change that would move any other live key fails the plan. The fewest move; in a tie, the later ones.",
		},
		"result": schema.MapAttribute{Computed: true, ElementType: element, MarkdownDescription: "Key → value, known in the plan."},
		"retired": schema.MapAttribute{
			Computed: true, ElementType: element,
			MarkdownDescription: "With `reuse = \"never\"`, key → the value that it freed, and regains if it returns. Otherwise empty.",
		},
	}
	maps.Copy(attributes, a.attributes)
	description := a.description + " See the [guide to allocators](../guides/allocators.md)."
	return memory{schema.Schema{MarkdownDescription: description, Attributes: attributes}, a.validate, a.plan}
}

func (a allocator[V]) validate(args *arguments) {
	if rules, request := a.request(args); args.problems.Err() == nil {
		args.problems.Add(allocate.Check(rules, request))
	}
}

func (a allocator[V]) plan(_ context.Context, args, state *arguments) computed {
	rules, request := a.request(args)
	prior := allocate.Memory[V]{Live: readMap(state, "result", a.values.parse).Known, Retired: readMap(state, "retired", a.values.parse).Known}
	if args.problems.Err() != nil {
		return nil
	}
	outcome, err := allocate.Plan(rules, prior, request)
	args.problems.Add(err)
	if outcome.Unchecked > 0 {
		args.warn("Live values are checked at apply", fmt.Sprintf(
			"The value of %s is not known yet. The plan keeps the value of %s, and the apply fails if one would have to move.",
			problem.Names(args.unknown), problem.Count(outcome.Unchecked, "live key")))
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
	reuse := allocate.Reuse(v.AsString())
	if !slices.Contains([]allocate.Reuse{allocate.NextApply, allocate.Immediately, allocate.Never}, reuse) {
		return "", errors.New(`is not one of the choices. Use "next_apply", "immediately" or "never"`)
	}
	return reuse, nil
}

func (c codec[V]) encodeMap(m value.PartialMap[V]) cty.Value {
	if m.Open {
		return cty.UnknownVal(cty.Map(c.ctyType))
	}
	entries := make(map[string]cty.Value, len(m.Known)+len(m.Awaited))
	for key, v := range m.Known {
		entries[key] = c.encode(v)
	}
	for key := range m.Awaited {
		entries[key] = cty.UnknownVal(c.ctyType)
	}
	return value.Map(c.ctyType, entries)
}

// readNumbers reads the min, max and reserved of slots and priorities.
func readNumbers(args *arguments, defaultMin, defaultMax int64) allocate.Numbers {
	lowest, minKnown := readScalar(args, "min", parseNumber, defaultMin)
	highest, maxKnown := readScalar(args, "max", parseNumber, defaultMax)
	reserved := readList(args, "reserved", parseNumber)
	if !minKnown || !maxKnown {
		return allocate.Numbers{}
	}
	n, err := allocate.NewNumbers(lowest, highest, reserved.Known)
	args.problems.Add(err)
	return n
}
