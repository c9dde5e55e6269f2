package shift

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Reappearance is an item that leaves one list, and the place in another block or module that gets its name.
type Reappearance struct {
	From, To *plan.Instance
}

func (r Reappearance) String() string {
	from := r.From
	if from.Origin != nil {
		from = from.Origin
	}
	return from.Address + " is destroyed, and " + r.To.Address + " gets its name"
}

func (r Realignment) reappearances() (found []Reappearance) {
	if len(r.Dropped) == 0 {
		return nil
	}
	type holding struct {
		block  *plan.Block
		module *plan.Module
		name   plan.Leaf
	}
	had, gains := map[holding]bool{}, map[plan.Leaf][]*plan.Instance{}
	for _, x := range r.lists.plan.Instances {
		for _, l := range x.Before.Leaves {
			if l.Column.IsName() {
				had[holding{x.Block, x.Module, l}], had[holding{x.Block, nil, l}] = true, true
			}
		}
	}
	for _, x := range r.lists.plan.Instances {
		// The instances of a counted module are one list.
		module := x.Module
		if x.Step.Key.Kind == address.Single {
			module = nil
		}
		for _, l := range x.After.Leaves {
			if l.Column.IsName() && x.Takes(l.Column) && !had[holding{x.Block, module, l}] {
				gains[l] = append(gains[l], x)
			}
		}
	}
	for _, x := range r.Objects {
		for _, l := range x.Before.Leaves {
			if takers := gains[l]; r.Dropped[x] && len(takers) > 0 && takers[0].Block.ProviderConfig() == x.Block.ProviderConfig() && differInSeries(x, takers[0]) {
				found = append(found, Reappearance{x, takers[0]})
				break
			}
		}
	}
	return found
}

// differInSeries reports whether two addresses differ in more than their indexes.
func differInSeries(a, b *plan.Instance) bool {
	return !slices.EqualFunc(a.Path(), b.Path(), func(mine, theirs address.Step) bool {
		return mine.Name == theirs.Name && mine.Key.Name == theirs.Key.Name
	})
}
