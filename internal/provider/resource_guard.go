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
	schema: guardSchema, validate: validateGuard, plan: planGuard,
	planDestroy: func(state *arguments) error { return guard.Destroy(recallGuard(state)) },
	memory: memory{
		required: []string{"result"},
		optional: []string{"ids", "protect", "removable", "max_removals"},
		example:  `{"result": {"orders": "orders"}}`,
		restore:  restoreGuard,
	},
}

var guardSchema = schema.Schema{
	MarkdownDescription: "Fails any plan that drops a protected key, so that a deleted list item, an empty file or a typo destroys nothing. " +
		"With `ids`, it also fails a plan that replaces a protected key's object, or gives it to another key. " +
		"Destroying the guard counts as dropping every key. The guide \"Guarding keys and their objects\" has more.",
	Attributes: map[string]schema.Attribute{
		"keys": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "The keys, each once. The default is the keys of `ids`, and one of the two must be set. " +
				"Once the guard has keys, they must be known in the plan.",
		},
		"ids": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key → a string that identifies its object, and changes when the object is replaced. " +
				"The plan fails if a protected key stays, and its id changes, becomes unknown or is gone. A new key's id may be unknown. " +
				"That error prints the old id even if it is sensitive, so don't use a secret.",
		},
		"replaceable": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key → the old id that may go. An entry permits that one replacement, so you can leave it in place afterwards. " +
				"While its key still has that id, the plan warns.",
		},
		"renames": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: renamesDescription + " With `ids`, a protected key's missing `moved` blocks fail the plan. Without, the plan warns that it can't see them.",
		},
		"protect": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "The keys that no plan may drop, or part from their objects, unless `removable` or `replaceable` permits it. The default is every key. " +
				"A change takes effect after it is applied, so deleting a key together with its entry here doesn't lift its protection.",
		},
		"removable": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that may go. Add a key here in the same edit that drops it. " +
				"You can leave the entry in place afterwards. While its key is still configured, the plan warns.",
		},
		"max_removals": schema.NumberAttribute{
			Optional: true,
			MarkdownDescription: "How many keys one plan may drop, not counting those in `removable`. By default there is no limit. " +
				"A new number counts at once, but a limit that you delete holds until that has been applied.",
		},
		"result": schema.MapAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "Key → key, known in the plan. Without `ids`, use it as the `for_each` of the guarded resources, so that `-target` can't skip the guard.",
		},
	},
}

func validateGuard(args *arguments) {
	if request := readGuardRequest(args); !args.failed() {
		args.problems.Add(guard.Check(request))
	}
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
	for _, key := range outcome.Replaced {
		tflog.Debug(ctx, "Allowed a key's id to change", map[string]any{"key": key})
	}
	return guardAttributes(request.Keys)
}

func restoreGuard(id *arguments) computed {
	m := recallGuard(id)
	id.problems.Add(m.CheckProtect())
	return guardAttributes(value.PartialList[string]{Known: m.Keys})
}

func guardAttributes(keys value.PartialList[string]) computed {
	result := value.PartialMap[string]{Known: make(map[string]string, len(keys.Known)), Open: keys.Open}
	for _, key := range keys.Known {
		result.Known[key] = key
	}
	return computed{"result": texts.encodeMap(result)}
}

func readGuardRequest(args *arguments) guard.Request {
	req := guard.Request{
		Keys: args.uniqueTexts("keys", "key"), KeysArgument: "keys", IDs: readIDs(args),
		Protect: args.uniqueTexts("protect", "key").Known, Removable: args.uniqueTexts("removable", "key"),
		Replaceable: readMap(args, "replaceable", parseText),
	}
	if args.get("keys").IsNull() {
		req.Keys, req.KeysArgument = value.PartialList[string]{Known: req.IDs.Keys(), Open: req.IDs.Open}, "ids"
		if args.get("ids").IsNull() {
			args.problems.Reportf("Keys or ids are required", "keys", "keys is null, and so is ids. Set one of them, or both")
		}
	}
	limit, limitKnown := readRemovalLimit(args)
	renames, renamesKnown := args.renames()
	req.MaxRemovals, req.MaxRemovalsUnknown, req.Renames, req.RenamesUnknown = limit, !limitKnown, renames, !renamesKnown
	return req
}

// readIDs reads a null or blank id as "". It is for the plan to refuse those, since
// only the plan can say which object the key would lose.
func readIDs(args *arguments) value.PartialMap[string] {
	ids := args.lenientTexts("ids")
	refuseBlankKey(args, "ids", ids.Keys())
	return ids
}

func refuseBlankKey(a *arguments, name string, keys []string) {
	if slices.ContainsFunc(keys, isBlank) {
		a.problems.Reportf("Blank key", name, "%s has a blank key. Name the key, or remove its entry", name)
	}
}

func readRemovalLimit(args *arguments) (limit int64, known bool) {
	return readScalar(args, "max_removals", parseInteger(0, allocate.MaxNumber), guard.Unlimited)
}

// recallGuard reads what a state or an import id remembers.
func recallGuard(state *arguments) guard.Memory {
	result, keys, ids := readMap(state, "result", parseText).Known, readList(state, "keys", parseText).Known, readMap(state, "ids", parseText)
	if slices.ContainsFunc(keys, func(key string) bool { return result[key] != key }) {
		state.problems.Addf("result", "result does not map each of keys to itself")
	}
	for _, key := range ids.Keys() {
		if _, ok := result[key]; !ok {
			state.problems.Addf("result", "result lacks the key %q, which ids names", key)
		}
	}
	live := slices.Sorted(maps.Keys(result))
	refuseBlankKey(state, "result", live)
	limit, _ := readRemovalLimit(state)
	return guard.Memory{
		Keys: live, IDs: ids.Known, Removable: readList(state, "removable", parseText).Known, MaxRemovals: limit,
		Protect: readList(state, "protect", parseText).Known, ProtectAll: state.get("protect").IsNull(),
	}
}
