package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/pin"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

var pinsResource = memory{validate: validatePins, plan: planPins, schema: schema.Schema{
	MarkdownDescription: "Remembers a version for each key, and moves it only when that key's content or id changes. " +
		"An unchanged key's version is known in the plan even while its item's is not, so what uses it is left alone. " +
		"See the [guide to launch templates](../guides/launch-templates.md).",
	Attributes: map[string]schema.Attribute{
		"items_wo": schema.DynamicAttribute{
			Optional: true, WriteOnly: true,
			MarkdownDescription: pinItemsDescription + " Nothing of the content reaches state. Set exactly one of this and `items`.",
		},
		"items": schema.DynamicAttribute{
			Optional: true,
			MarkdownDescription: "As `items_wo`, for Terraform and OpenTofu before 1.11, and stored in state. " +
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
			MarkdownDescription: "Key → the running version, which you vouch has today's content. It adopts a fleet without a roll, " +
				"and is read only when the resource is created.",
		},
		"renames": schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: renamesDescription},
		"hold": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that keep their pin although their content changed, for staged roll-outs. A held key with no pin yet takes one.",
		},
		"overrides": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key → version, laid over `versions` to roll back. The pin beneath moves as usual: delete the entry to return to it.",
		},
		"versions": schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Key → the version to run."},
		"pins":     schema.MapAttribute{Computed: true, ElementType: pinType, MarkdownDescription: pinsDescription},
		"pending": schema.ListAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "The held keys whose content differs from their pin's, sorted.",
		},
	},
}}

func validatePins(args *arguments) {
	if in, _ := readPinsInput(args); args.problems.Err() == nil {
		args.problems.Add(in.Controls.Check(in.Items))
	}
}

func planPins(ctx context.Context, args, state *arguments) computed {
	in, renamesKnown := readPinsInput(args)
	if state.isNull() {
		in.Controls.Initial = readMap(args, "initial", parseText)
	} else {
		var err error
		in.Previous, err = pin.ReadPrevious(state.get("pins"), value.Root("pins"))
		in.PreviousOptions = new(state.fingerprintOptions())
		args.problems.Add(err)
	}
	if !renamesKnown && in.Previous.Len() > 0 {
		args.problems.Add(rename.ErrUnknown)
	}
	if args.problems.Err() != nil {
		return nil
	}
	decisions, err := pin.Decide(in)
	args.problems.Add(err)
	logDecisions(ctx, decisions)
	result := computed{"versions": decisions.Versions(), "pins": decisions.Pins(), "pending": decisions.Pending()}

	// When only versions churn, plan no change by keeping the prior items. A
	// version must be unknown for this, or it could also happen in the plan that
	// Terraform makes during apply, and contradict the first.
	if in.Items.HasUnknownVersion() && !args.get("items").IsNull() && onlyItemsChange(args, state, result) {
		result["items"] = state.get("items")
	}
	return result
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

// readPinsInput reads the arguments that count in every plan.
func readPinsInput(args *arguments) (in pin.Input, renamesKnown bool) {
	in.Options = args.fingerprintOptions()
	in.Controls.Hold = readList(args, "hold", parseText)
	in.Controls.Overrides = readMap(args, "overrides", parseText)
	in.Controls.Renames, renamesKnown = args.renames()

	// An unknown argument may yet turn out to be null.
	given := slices.DeleteFunc([]string{"items_wo", "items"}, func(name string) bool { return args.get(name).IsNull() })
	known := slices.DeleteFunc(slices.Clone(given), func(name string) bool { return !args.get(name).IsKnown() })
	switch {
	case len(given) == 0 || len(known) == 2:
		args.problems.Addf("items_wo", "Set exactly one of items_wo and items. The second is for releases before 1.11")
	case len(known) == 1:
		var err error
		in.Items, err = pin.ReadItems(args.get(known[0]), value.Root(known[0]), in.Options, pin.RequireVersions)
		args.problems.Add(err)
	}
	return in, renamesKnown
}
