package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/order"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

var orderResource = resourceDefinition{
	schema: orderSchema, validate: validateOrder, plan: planOrder,
	memory: memory{
		required: []string{"result"},
		example:  `{"result": ["a", "b"]}`,
		restore: func(id *arguments) computed {
			recallOrder(id)
			return nil
		},
	},
}

var orderSchema = schema.Schema{
	MarkdownDescription: "Returns its keys as a list in which each key keeps its index, for a module that uses `count` and that you can't edit. " +
		"Sorting the keys, or inserting one anywhere, then shifts nothing. The guide \"Keeping a list's order for a counted module\" has more.",
	Attributes: map[string]schema.Attribute{
		"keys": schema.ListAttribute{
			Required: true, ElementType: types.StringType,
			MarkdownDescription: "The keys, each once. Once there are keys in state, they must be known in the plan. " +
				"A change to their order alone plans nothing, and the state keeps them as they were.",
		},
		"movable": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that may change their index. A removed key leaves a hole that the last key has to fill, " +
				"and the plan fails unless that key is named here. Removing from the end needs no entry.",
		},
		"renames": schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: renamesDescription},
		"result": schema.ListAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "The same keys, known in the plan. At first it is `keys` as written, and from then on each key keeps its index. " +
				"A new key goes to the end, or takes an index that the same plan frees.",
		},
	},
}

func validateOrder(args *arguments) {
	if request := readOrderRequest(args); !args.failed() {
		args.problems.Add(order.Check(request))
	}
}

func planOrder(ctx context.Context, args, state *arguments) computed {
	request, prior := readOrderRequest(args), recallOrder(state)
	if args.failed() || state.failed() {
		return nil
	}
	outcome, err := order.Plan(prior, request)
	args.problems.Add(err)
	args.warnings.Add(outcome.Warning)
	tflog.Debug(ctx, "Ordered keys", map[string]any{"live_before": len(prior), "known": len(outcome.Result)})
	switch {
	case len(prior) == 0:
		// The first list is the keys as written, with as much of them as is known.
		return computed{"result": args.get("keys")}
	case slices.Equal(outcome.Result, prior) && !state.get("keys").IsNull():
		// Terraform lets a plan keep an argument's prior value, unless that is null.
		return computed{"result": state.get("result"), "keys": state.get("keys")}
	default:
		return computed{"result": value.Strings(outcome.Result)}
	}
}

func readOrderRequest(args *arguments) order.Request {
	renames, known := args.renames()
	return order.Request{
		Keys: args.uniqueTexts("keys", "key"), Movable: readList(args, "movable", parseText),
		Renames: renames, RenamesUnknown: !known,
	}
}

// recallOrder reads what a state or an import id remembers.
func recallOrder(state *arguments) []string {
	result, keys := state.uniqueTexts("result", "key").Known, readList(state, "keys", parseText).Known
	if !state.get("keys").IsNull() && !state.failed() && !maps.Equal(value.Set(keys), value.Set(result)) {
		state.problems.Addf("result", "result does not hold the same keys as keys")
	}
	return result
}
