package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/guard"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var guardResource = resourceDefinition{
	schema:      guardSchema,
	validate:    func(args *arguments) { readGuardRequest(args) },
	plan:        planGuard,
	planDestroy: func(state *arguments) error { return guard.Destroy(recallGuard(state)) },
	memory: memory{
		required: []string{"result"},
		optional: []string{"protect", "removable", "max_removals"},
		example:  `{"result": {"orders": "orders"}}`,
		restore: func(id *arguments) computed {
			return guardAttributes(value.PartialList[string]{Known: recallGuard(id).Keys})
		},
	},
}

var guardSchema = schema.Schema{
	MarkdownDescription: "Fails any plan that drops a protected key, so that a deleted list item, an empty file or a typo destroys nothing. " +
		"Destroying the guard counts as dropping every key. It can't stop a replacement. The guide \"Guarding keys against deletion\" has more.",
	Attributes: map[string]schema.Attribute{
		"keys": schema.ListAttribute{
			Required: true, ElementType: types.StringType,
			MarkdownDescription: "The keys, each once. Once the guard has keys, they must be known in the plan.",
		},
		"protect": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "The keys that no plan may drop, unless `removable` names them. The default is every key. " +
				"A change takes effect after it is applied, so deleting a key together with its entry here doesn't lift its protection.",
		},
		"removable": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that may go. Add a key here in the same edit that drops it. " +
				"You can leave the entry in place afterwards. While its key is still configured, the plan warns.",
		},
		"max_removals": schema.NumberAttribute{
			Optional:            true,
			MarkdownDescription: "How many keys one plan may drop, not counting those in `removable`. By default there is no limit.",
		},
		"result": schema.MapAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "Key → key, known in the plan. Use it as the `for_each` of the guarded resources, so that `-target` can't skip the guard.",
		},
	},
}

func planGuard(ctx context.Context, args, state *arguments) computed {
	request, prior := readGuardRequest(args), recallGuard(state)
	if args.failed() || state.failed() {
		return nil
	}
	outcome, err := guard.Plan(prior, request)
	args.problems.Add(err)
	args.warnings.Add(outcome.Warning)
	for _, key := range outcome.Dropped {
		tflog.Debug(ctx, "Allowed a key to go", map[string]any{"key": key})
	}
	return guardAttributes(request.Keys)
}

func guardAttributes(keys value.PartialList[string]) computed {
	result := value.PartialMap[string]{Known: make(map[string]string, len(keys.Known)), Open: keys.Open}
	for _, key := range keys.Known {
		result.Known[key] = key
	}
	return computed{"result": texts.encodeMap(result)}
}

func readGuardRequest(args *arguments) guard.Request {
	limit, known := readRemovalLimit(args)
	return guard.Request{
		Keys: args.uniqueTexts("keys", "key"), Protect: args.uniqueTexts("protect", "key").Known, Removable: args.uniqueTexts("removable", "key"),
		MaxRemovals: limit, MaxRemovalsUnknown: !known,
	}
}

func readRemovalLimit(args *arguments) (limit int64, known bool) {
	return readScalar(args, "max_removals", parseInteger(0, allocate.MaxNumber), guard.Unlimited)
}

// recallGuard reads what a state or an import id remembers.
func recallGuard(state *arguments) guard.Memory {
	result, keys := readMap(state, "result", parseText).Known, readList(state, "keys", parseText).Known
	if slices.ContainsFunc(keys, func(key string) bool { return result[key] != key }) {
		state.problems.Addf("result", "result does not map each of keys to itself")
	}
	limit, _ := readRemovalLimit(state)
	return guard.Memory{
		Keys: slices.Collect(maps.Keys(result)), Removable: readList(state, "removable", parseText).Known, MaxRemovals: limit,
		Protect: readList(state, "protect", parseText).Known, ProtectAll: state.get("protect").IsNull(),
	}
}
