package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/pin"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var pinsResource = resourceDefinition{
	schema: pinsSchema, validate: validatePins, plan: planPins,
	memory: memory{
		required: []string{"pins"},
		optional: []string{"preset", "ignore", "zero_is_unset", "earlier_ignore", "initial", "hold", "overrides", "pending"},
		example:  `{"pins": {"web": {"version": "7", "fingerprint": "<64 hex digits>"}}}`,
		restore:  restorePins,
	},
}

var pinsSchema = schema.Schema{
	MarkdownDescription: "Remembers a version for each key, called its pin. The pin moves to the latest version only when that key's content or id changes. " +
		"An unchanged key's pinned version is known in the plan even while its latest version is unknown, so the resources that use it don't change. " +
		"A pinned version must go on existing: for an ECS task definition or a Lambda layer, set `skip_destroy`, or Terraform deletes it. " +
		`The guide "Launch templates and Auto Scaling groups" has more.`,
	Attributes: map[string]schema.Attribute{
		"items_wo": schema.DynamicAttribute{
			Optional: true, WriteOnly: true,
			MarkdownDescription: pinItemsDescription + " The content is not stored in state, only its fingerprint. Set exactly one of this and `items`. " +
				"Ephemeral content must be the same in the plan and in the apply, or the apply fails.",
		},
		"items": schema.DynamicAttribute{
			Optional: true,
			MarkdownDescription: "The same as `items_wo`, but stored in state. It is for Terraform and OpenTofu before 1.11. " +
				"Take the content from the configuration, not from whole resources.",
		},
		"preset": schema.StringAttribute{Optional: true, MarkdownDescription: presetDescription},
		"ignore": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: ignoreDescription + " Adding a path moves no pin by itself.",
		},
		"zero_is_unset": schema.BoolAttribute{Optional: true, MarkdownDescription: zeroIsUnsetDescription},
		"initial": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key → the version that is already running. Use it to start pinning without changing what runs. " +
				"The provider trusts that this version has the item's current content. " +
				"An entry counts only for a key that has no pin, and only in the plan that adds or changes the entry, so you can leave it in place.",
		},
		"renames": schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: renamesDescription},
		"hold": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that keep their pin although their content changed, for staged roll-outs. A held key that has no pin yet gets one as usual.",
		},
		"overrides": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key → a version to run in place of the pinned one, to roll back. The pin itself goes on following the content. Delete the entry to return to the pinned version.",
		},
		"versions": schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Key → the version to run."},
		"pins":     schema.MapAttribute{Computed: true, ElementType: pinType, MarkdownDescription: pinsDescription},
		"pending": schema.ListAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "The keys in `hold` whose content has changed since they were pinned, sorted.",
		},
		"earlier_ignore": schema.MapAttribute{
			Computed: true, ElementType: types.ListType{ElemType: types.StringType},
			MarkdownDescription: "Key → the `ignore` list that its pin's fingerprint was computed with, for keys that were in `pending` when `ignore` changed. " +
				"The provider uses it to keep the pin if you revert the change that is held back. It is null when there is no such key.",
		},
	},
}

func validatePins(args *arguments) {
	var in pin.Input
	readPinsArguments(args, &in)
	if !hasItems(args) {
		args.problems.Add(errOneOfItems)
	}
	if !args.failed() {
		args.problems.Add(in.Controls.Check(in.Items))
	}
}

func planPins(ctx context.Context, args, state *arguments) computed {
	in := readRememberedPins(state)
	renamesKnown := readPinsArguments(args, &in)
	if state.isNull() {
		in.Controls.Initial = readMap(args, "initial", parseText)
	} else {
		in.Controls.Initial = readLaterInitial(args)
	}
	live := in.Previous.Keys()
	if !renamesKnown && len(live) > 0 {
		args.problems.Add(rename.ErrUnknown)
	}
	if args.failed() || state.failed() {
		return nil
	}
	// Validation requires items. If there are none here, ignore_changes has replaced
	// them with the null from the prior state.
	if !hasItems(args) {
		return pinsAttributes(pin.Keep(in, readList(state, "pending", parseText).Known))
	}
	args.warnings.Add(in.Controls.Renames.Typos(live, in.Items.Keys()))
	args.warnings.Add(in.Controls.StrayInitial(in.Items))
	decisions, err := pin.Decide(in)
	args.problems.Add(err)
	logDecisions(ctx, decisions)
	result := pinsAttributes(decisions)

	// If nothing changes but the items' versions, keep the prior items, so that the plan
	// is empty. Do so only while some version is unknown. Otherwise it could also happen
	// in the plan that Terraform makes during apply, and contradict the first plan.
	if in.Items.HasUnknownVersion() && !args.get("items").IsNull() && onlyItemsChange(args, state, result) {
		result["items"] = state.get("items")
	}
	return result
}

func restorePins(id *arguments) computed {
	in := readRememberedPins(id)
	readPinsArguments(id, &in)
	decisions := pin.Keep(in, readList(id, "pending", parseText).Known)
	if id.failed() {
		return nil
	}
	return pinsAttributes(decisions)
}

func pinsAttributes(decisions pin.Decisions) computed {
	return computed{
		"versions": decisions.Versions(), "pins": decisions.Pins(),
		"pending": decisions.Pending(), "earlier_ignore": decisions.EarlierIgnore(),
	}
}

func onlyItemsChange(args, state *arguments, result computed) bool {
	for name := range args.types {
		planned, isComputed := result[name]
		if !isComputed {
			planned = args.get(name)
		}
		if name != "items" && !planned.RawEquals(state.get(name)) {
			return false
		}
	}
	return !state.get("items").IsNull()
}

// readRememberedPins reads what a state or an import id remembers.
func readRememberedPins(state *arguments) (in pin.Input) {
	if state.get("pins").IsNull() {
		return in
	}
	options := state.fingerprintOptions()
	previous, err := pin.ReadPrevious(state.get("pins"), value.Root("pins"))
	state.problems.Add(err)
	state.problems.Add(previous.ReadEarlierIgnore(state.get("earlier_ignore"), value.Root("earlier_ignore"), options))
	in.Previous, in.PreviousOptions = previous, &options
	in.Controls.PreviousInitial = readLaterInitial(state).Known
	return in
}

// readLaterInitial reads initial after the first apply. An entry that is null or
// blank then counts as absent, as when a lookup finds no version for a new key.
func readLaterInitial(a *arguments) value.PartialMap[string] {
	initial := a.lenientTexts("initial")
	maps.DeleteFunc(initial.Known, func(_, version string) bool { return version == "" })
	return initial
}

var errOneOfItems = problem.Newf("Exactly one of items_wo and items is required", "items_wo",
	"Set exactly one of items_wo and items. Use items only on Terraform or OpenTofu before 1.11")

func hasItems(args *arguments) bool {
	return !args.get("items_wo").IsNull() || !args.get("items").IsNull()
}

// readPinsArguments adds the arguments to in, and reports whether renames is known.
func readPinsArguments(args *arguments, in *pin.Input) (renamesKnown bool) {
	in.Options = args.fingerprintOptions()
	in.Controls.Hold = readList(args, "hold", parseText)
	in.Controls.Overrides = readMap(args, "overrides", parseText)
	in.Controls.Renames, renamesKnown = args.renames()

	// An unknown argument may yet turn out to be null.
	known := slices.DeleteFunc([]string{"items_wo", "items"}, func(name string) bool { return args.get(name).IsNull() || !args.get(name).IsKnown() })
	switch len(known) {
	case 1:
		var err error
		in.Items, err = pin.ReadItems(args.get(known[0]), value.Root(known[0]), in.Options, pin.RequireVersions)
		args.problems.Add(err)
	case 2:
		args.problems.Add(errOneOfItems)
	}
	return renamesKnown
}
