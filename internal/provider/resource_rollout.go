package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rollout"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var rolloutResource = resourceDefinition{
	schema: rolloutSchema, validate: validateRollout, plan: planRollout,
	memory: memory{
		required: []string{"result", "releases", "behind", "history"},
		optional: []string{"latest"},
		example: `{"result": {"web": "ami-1"}, "releases": {"2026-12": "ami-1"}, "behind": [], ` +
			`"history": {"order": ["2026-12"], "current": "2026-12", "fallbacks": {"0": {}}}}`,
		restore: func(id *arguments) computed {
			recallRollout(id)
			return nil
		},
	},
}

var rolloutSchema = schema.Schema{
	MarkdownDescription: "Holds each key on a value, such as an image id, and moves keys to a newer value only as you promote them. " +
		"Later waves get the very value that the first wave tested, and reverting your edits restores every key's value. " +
		"The guide \"Rolling a value out in waves\" has more.",
	Attributes: map[string]schema.Attribute{
		"keys": schema.ListAttribute{Required: true, ElementType: types.StringType, MarkdownDescription: "The keys, each once."},
		"latest": schema.StringAttribute{
			Required: true,
			MarkdownDescription: "The newest value. It is read only in the plan in which `release` has a new name. " +
				"A change to it alone plans nothing, and the state keeps the value that was last read.",
		},
		"release": schema.StringAttribute{
			Required: true,
			MarkdownDescription: "A name of your choice. A new name captures `latest`. A name that was used before keeps its value for ever. " +
				"Releases are ordered by their first use.",
		},
		"promoted": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "The keys that run `release`. The default is every key. " +
				"Any other key runs the older release that it was running when `release` was first used.",
		},
		"initial": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key → the value that it is already running. An entry is read in the plan in which its key is new to the rollout, " +
				"and counts as older than every release. It needs `promoted` to be set.",
		},
		"renames": schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: renamesDescription},
		"result":  schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Key → the value to run."},
		"releases": schema.MapAttribute{
			Computed: true, ElementType: types.StringType, MarkdownDescription: "Name → value, for every release so far.",
		},
		"behind": schema.ListAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "The keys that are not assigned `release`, sorted. The rollout can't see whether their resources have caught up.",
		},
		"history": schema.SingleNestedAttribute{
			Computed:            true,
			MarkdownDescription: "What the rollout needs to take keys back to older releases. It is an attribute so that an import can keep it.",
			Attributes: map[string]schema.Attribute{
				"order":   schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "The releases in the order of their first use."},
				"current": schema.StringAttribute{Computed: true, MarkdownDescription: "The release that was last applied."},
				"fallbacks": schema.MapAttribute{
					Computed: true, ElementType: types.MapType{ElemType: types.StringType},
					MarkdownDescription: "For each group of keys with the same past: release → the older release that they run while they aren't promoted to it.",
				},
				"groups": schema.MapAttribute{
					Computed: true, ElementType: types.StringType,
					MarkdownDescription: "Key → its group in `fallbacks`. Keys in the largest group, which is `\"0\"`, are left out.",
				},
				"initial": schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Key → the value that it was adopted with, or that it took from the keys that weren't promoted when it was added."},
			},
		},
	},
}

func validateRollout(args *arguments) {
	if request := readRolloutRequest(args); !args.failed() {
		args.problems.Add(rollout.Check(request))
	}
}

func planRollout(ctx context.Context, args, state *arguments) computed {
	request, prior := readRolloutRequest(args), recallRollout(state)
	if args.failed() || state.failed() {
		return nil
	}
	outcome, err := rollout.Plan(prior, request)
	args.problems.Add(err)
	args.warnings.Add(request.Renames.Typos(slices.Collect(maps.Keys(prior.Result)), request.Keys))
	args.warnings.Add(outcome.Warning)
	// The log names releases, and leaves their values out.
	for _, key := range slices.Sorted(maps.Keys(outcome.Running)) {
		tflog.Debug(ctx, "Decided a release", map[string]any{"key": key, "release": outcome.Running[key], "known": !outcome.Result.Awaited[key]})
	}

	result := computed{
		"result": texts.encodeMap(outcome.Result), "releases": texts.encodeMap(outcome.Releases),
		"behind": cty.UnknownVal(args.types["behind"]), "history": cty.UnknownVal(args.types["history"]),
	}
	if !outcome.Behind.Open {
		result["behind"] = value.Strings(outcome.Behind.Known)
	}
	if outcome.History != nil {
		result["history"], err = gocty.ToCtyValue(outcome.History, args.types["history"])
		args.problems.Add(err)
	}
	// Terraform lets a plan keep an argument's prior value, unless that is null.
	if !outcome.ReadsLatest && !state.get("latest").IsNull() {
		result["latest"] = state.get("latest")
	}
	return result
}

func readRolloutRequest(args *arguments) rollout.Request {
	request := rollout.Request{Keys: args.uniqueTexts("keys", "key"), Initial: readMap(args, "initial", parseText)}
	request.Latest, _ = readScalar(args, "latest", parseText, "")
	request.Release, _ = readScalar(args, "release", parseText, "")
	if !args.get("promoted").IsNull() {
		request.Promoted = new(args.uniqueTexts("promoted", "key"))
	}
	renames, known := args.renames()
	request.Renames, request.RenamesUnknown = renames, !known
	return request
}

// recallRollout reads what a state or an import id remembers.
func recallRollout(state *arguments) (m rollout.Memory) {
	if state.get("history").IsNull() {
		return m
	}
	m.Result, m.Releases = readMap(state, "result", parseText).Known, readMap(state, "releases", parseText).Known
	m.Behind = readList(state, "behind", parseText).Known
	if err := gocty.FromCtyValue(state.get("history"), &m.History); err != nil {
		state.problems.Addf("history", "history can't be read (%s)", err)
	}
	if !state.failed() {
		state.problems.Add(m.Check())
	}
	return m
}
