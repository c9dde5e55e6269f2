package verdict

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Forecast stands in for a rehearsal of moved blocks. It lists the objects for which the
// plan knows other values at their new addresses.
type Forecast struct {
	Changed []Effect
	// Secrets lists those of the values that are sensitive. Risks lists those that pass from
	// one object to another, as values of a position do, and might force a replacement
	// or be read from a counted object.
	Secrets, Risks []Effect
}

// Foresee compares each object that a remedy moves with what is planned for its new address.
func Foresee(remedy plan.Remedy, p *plan.Plan) (f Forecast) {
	type holding struct {
		block *plan.Block
		leaf  plan.Leaf
	}
	had, gets := map[holding]int{}, map[holding]int{}
	for _, x := range p.Instances {
		for _, l := range x.Before.Leaves {
			had[holding{x.Block, l}]++
		}
		for _, l := range x.After.Leaves {
			gets[holding{x.Block, l}]++
		}
	}
	byPath := p.ByPath()
	for _, x := range p.Instances {
		if remedy.Paths[x] == nil {
			continue
		}
		y := byPath[remedy.Paths[x].String()]
		var changed, secrets, risks []string
		for _, planned := range y.After.Leaves {
			c, old := planned.Column, x.Before.At(planned.Column)
			if planned.Same(old) {
				continue
			}
			changed = append(changed, y.Block.Spell(c))
			if y.IsSecret(c) {
				secrets = append(secrets, y.Block.Spell(c))
			} else if passes := had[holding{x.Block, planned}]+gets[holding{y.Block, old}] > 0; passes && (!y.Block.NeverReplacedFor(c) || mayReadCounted(y.Block, c)) {
				risks = append(risks, y.Block.Spell(c))
			}
		}
		f.Changed, f.Secrets, f.Risks = withUpdate(f.Changed, y, changed), withUpdate(f.Secrets, y, secrets), withUpdate(f.Risks, y, risks)
	}
	return f
}

func withUpdate(effects []Effect, x *plan.Instance, attributes []string) []Effect {
	if len(attributes) == 0 {
		return effects
	}
	slices.Sort(attributes)
	return append(effects, Effect{x.Address, plan.Update, slices.Compact(attributes)})
}

// mayReadCounted reports whether a column may be filled from a counted block whose objects stay where they are.
func mayReadCounted(b *plan.Block, c *plan.Column) bool {
	return slices.ContainsFunc(b.Dependencies(), func(other *plan.Block) bool {
		first := other.Instances[0]
		return len(other.Instances) > 1 && first.Stays() && b.MayFillFrom(c, other) &&
			slices.ContainsFunc(first.Path().Keys(), func(k address.Key) bool { return k.Kind == address.Counted })
	})
}
