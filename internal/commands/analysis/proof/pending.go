package proof

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Row is the instances that one list numbers, in one instance of a module.
type Row struct {
	// Blocks holds the addresses of the blocks, with the keys of the modules around them.
	Blocks []string
	// Keys gives the key that each index is to get. It is nil if the instances keep their numbers.
	Keys []string
}

// PendingShifts returns the blocks for which a plan shows that their list was edited since the
// last apply, and doesn't show that each object is still at its item's index. Moves that follow
// today's order would then give objects to the wrong keys, and no later plan would show it.
func PendingShifts(p *plan.Plan, rows []Row) (blocks []string) {
	rowOf := map[string]int{}
	for at, row := range rows {
		for _, block := range row.Blocks {
			rowOf[block] = at
		}
	}
	members := make([][]numbered, len(rows))
	for _, x := range p.Instances {
		path := x.Path()
		for depth, step := range path {
			block := path[:depth+1].WithKey(address.Key{}).String()
			if at, found := rowOf[block]; found && step.Key.Kind == address.Counted {
				members[at] = append(members[at], numbered{x, step.Key.Index})
			}
		}
	}
	for at, row := range rows {
		if mayHaveShifted(p, members[at], row.Keys) {
			blocks = append(blocks, row.Blocks...)
		}
	}
	return blocks
}

// numbered is an instance with its index in a row, which may be that of a module around it.
type numbered struct {
	*plan.Instance
	index int
}

// mayHaveShifted reports whether a row's objects may no longer be at their items' indexes.
func mayHaveShifted(p *plan.Plan, row []numbered, keys []string) bool {
	switch {
	case valuesPass(row):
		return true
	case keys == nil:
		return false
	}
	return losesKey(row, keys) || isResizedInDoubt(row, keys) || (!holdTheirKeys(row, keys) && changesADependant(p, row))
}

// valuesPass reports whether an object would take a value that the one at another index gives up.
func valuesPass(row []numbered) bool {
	type held struct {
		block  *plan.Block
		column *plan.Column
		value  string
	}
	givers := map[held][]int{}
	for _, x := range row {
		for _, l := range x.Before.Leaves {
			if key := (held{x.Block, l.Column, l.Value}); l.Kind != plan.Bool && x.Gives(l.Column) {
				givers[key] = append(givers[key], x.index)
			}
		}
	}
	return slices.ContainsFunc(row, func(x numbered) bool {
		return x.Action != plan.NoOp && slices.ContainsFunc(x.After.Leaves, func(l plan.Leaf) bool {
			return x.Takes(l.Column) && slices.ContainsFunc(givers[held{x.Block, l.Column, l.Value}], func(index int) bool { return index != x.index })
		})
	})
}

// losesKey reports whether an object's value would trade the key of another index for its own.
func losesKey(row []numbered, keys []string) bool {
	return slices.ContainsFunc(row, func(x numbered) bool {
		return x.index < len(keys) && slices.ContainsFunc(x.ChangedColumns(), func(c *plan.Column) bool {
			was, is := x.Before.At(c).Value, x.After.At(c).Value
			return strings.Contains(is, keys[x.index]) &&
				slices.ContainsFunc(keys, func(key string) bool {
					return key != keys[x.index] && strings.Contains(was, key) && !strings.Contains(is, key)
				})
		})
	})
}

// holdTheirKeys reports whether, at each index that stays, some object shows that it is the key's.
func holdTheirKeys(row []numbered, keys []string) bool {
	holdsKey := map[int]bool{}
	for _, x := range row {
		if x.Stays() && x.index < len(keys) && !holdsKey[x.index] {
			holdsKey[x.index] = slices.ContainsFunc(x.Before.Leaves, func(l plan.Leaf) bool {
				return !l.Column.IsID() && x.Block.Sets(l.Column) && strings.Contains(l.Value, keys[x.index])
			})
		}
	}
	return !slices.Contains(slices.Collect(maps.Values(holdsKey)), false)
}

// isResizedInDoubt reports whether a list has gained or lost items, and may have done so
// anywhere but at its end: an object that stays changes, or doesn't hold its key.
func isResizedInDoubt(row []numbered, keys []string) bool {
	existed, remains, changes := map[int]bool{}, map[int]bool{}, false
	for _, x := range row {
		existed[x.index], remains[x.index] = existed[x.index] || !x.Created(), remains[x.index] || !x.Removed()
		changes = changes || (x.Stays() && x.Action != plan.NoOp)
	}
	return !maps.Equal(existed, remains) && (changes || !holdTheirKeys(row, keys))
}

// changesADependant reports whether a plan changes anything that may read a row's objects. If
// those take nothing from their items, as passwords do, that is all that a new order shows in.
func changesADependant(p *plan.Plan, row []numbered) bool {
	var blocks []*plan.Block
	for _, x := range row {
		if !slices.Contains(blocks, x.Block) {
			blocks = append(blocks, x.Block)
		}
	}
	return p.UpdatesOutput() || slices.ContainsFunc(p.Instances, func(x *plan.Instance) bool {
		return x.Stays() && x.Action != plan.NoOp && slices.ContainsFunc(blocks, x.Block.DependsOn)
	})
}
