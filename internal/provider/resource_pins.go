package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/resourcevalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/pin"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

type pinsResource struct {
	memory
}

func newPinsResource() resource.Resource {
	return pinsResource{memory{name: "pins", schema: schema.Schema{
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
	}}}
}

func (pinsResource) ConfigValidators(context.Context) []resource.ConfigValidator {
	return []resource.ConfigValidator{resourcevalidator.ExactlyOneOf(path.MatchRoot("items_wo"), path.MatchRoot("items"))}
}

func (pinsResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	args := newArguments(req.Config.Raw)
	in, _ := readPinsInput(args)
	if args.problems.Err() == nil {
		args.problems.Add(in.Controls.Check(in.Items))
	}
	report(&resp.Diagnostics, args.problems.Err())
}

func (r pinsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	args := newArguments(req.Config.Raw)
	in, renamesKnown := readPinsInput(args)
	if req.State.Raw.IsNull() {
		in.Controls.Initial = readMap(args, "initial", parseText)
	} else {
		state := newArguments(req.State.Raw)
		var err error
		in.Previous, err = pin.ReadPrevious(state.get("pins"), value.Root("pins"))
		in.PreviousOptions = new(state.fingerprintOptions())
		args.problems.Add(err)
		args.problems.Add(state.problems.Err())
	}
	if !renamesKnown && in.Previous.Len() > 0 {
		args.problems.Add(rename.ErrUnknown)
	}

	var decisions pin.Decisions
	err := args.problems.Err()
	if err == nil {
		decisions, err = pin.Decide(in)
		logDecisions(ctx, decisions)
	}
	r.plan(ctx, resp, computed{"versions": decisions.Versions(), "pins": decisions.Pins(), "pending": decisions.Pending()}, err)

	// When only versions churn, plan no change by keeping the prior items. A
	// version must be unknown for this, or it could also happen in the plan that
	// Terraform makes during apply, and contradict the first.
	if in.Items.HasUnknownVersion() && !req.State.Raw.IsNull() && equalBut("items", resp.Plan.Raw, req.State.Raw) {
		resp.Plan.Raw = req.State.Raw
	}
}

// readPinsInput reads the arguments that count in every plan.
func readPinsInput(args *arguments) (in pin.Input, renamesKnown bool) {
	in.Options = args.fingerprintOptions()
	in.Controls.Hold = readList(args, "hold", parseText)
	in.Controls.Overrides = readMap(args, "overrides", parseText)
	in.Controls.Renames, renamesKnown = args.renames()
	for _, name := range []string{"items", "items_wo"} {
		if items := args.get(name); !items.IsNull() && !in.Items.Known() {
			var err error
			in.Items, err = pin.ReadItems(items, value.Root(name), in.Options, pin.RequireVersions)
			args.problems.Add(err)
		}
	}
	return in, renamesKnown
}

// equalBut reports whether two objects differ in nothing but the named
// attribute, which both must have set.
func equalBut(name string, a, b tftypes.Value) bool {
	ours, theirs := newArguments(a).attributes, newArguments(b).attributes
	if ours[name].IsNull() || theirs[name].IsNull() {
		return false
	}
	for other, v := range ours {
		if other != name && !v.Equal(theirs[other]) {
			return false
		}
	}
	return true
}
