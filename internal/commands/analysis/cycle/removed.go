package cycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Removals is what a plan says about the instances that it removes.
type Removals struct {
	removed []address.Address
	// shifted and rekeyed hold those whose item is still configured, and inDoubt
	// those whose item may be.
	shifted, rekeyed, inDoubt map[string]bool
}

// RemovalsIn reads a plan. For no plan it returns nil.
func RemovalsIn(p *plan.Plan) *Removals {
	if p == nil {
		return nil
	}
	r := &Removals{shifted: map[string]bool{}, rekeyed: map[string]bool{}, inDoubt: map[string]bool{}}
	shifted, inDoubt := shift.Displaced(p)
	rekeyed := match.Wanted(p)
	for _, x := range p.Instances {
		if x.Action == plan.Delete {
			path := x.Path()
			r.removed = append(r.removed, path)
			r.shifted[path.String()], r.rekeyed[path.String()], r.inDoubt[path.String()] = shifted[x], rekeyed[x], inDoubt[x]
		}
	}
	return r
}

// removeFirst returns the instances to destroy first, given those that the plan
// removes: any in a block of the cycle, and any others with their keys.
func (c Cycle) removeFirst(removed []address.Address) (targets []address.Address) {
	named, blocks, keys := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, n := range c {
		named[n.Address.String()], blocks[n.Address.Block()] = true, true
	}
	if !slices.ContainsFunc(removed, func(a address.Address) bool { return named[a.String()] }) {
		return nil
	}
	for _, a := range removed {
		if blocks[a.Block()] && len(a.Keys()) > 0 {
			keys[keysOf(a)] = true
		}
	}
	for _, a := range removed {
		if blocks[a.Block()] || keys[keysOf(a)] {
			targets = append(targets, a)
		}
	}
	return targets
}

// inferRemoved is for when there is no plan. A key counts as removed if the
// cycle only ever destroys it. The message names just one instance of a pair, so
// the key is taken to be removed from every block of the cycle that has such keys.
func (c Cycle) inferRemoved() (removed []address.Address) {
	stays := map[string]bool{}
	blocks := map[string]address.Address{}
	for _, n := range c {
		stays[keysOf(n.Address)] = stays[keysOf(n.Address)] || n.Note != "destroy"
		if n.Address != nil && !strings.HasPrefix(n.Note, "expand") {
			blocks[n.Address.Block()] = n.Address
		}
	}
	for _, n := range c {
		// The work is keys × blocks. A longer command would be of no use anyway.
		const mostInferred = 100_000
		if len(removed) > mostInferred {
			break
		}
		keys := n.Address.Keys()
		if len(keys) == 0 || stays[keysOf(n.Address)] {
			continue
		}
		for _, a := range blocks {
			if slices.EqualFunc(a.Keys(), keys, func(a, b address.Key) bool { return a.Kind == b.Kind }) {
				removed = append(removed, withKeys(a, keys))
			}
		}
		// Another node with these keys would only add the same addresses again.
		stays[keysOf(n.Address)] = true
	}
	return removed
}

func keysOf(a address.Address) string {
	return fmt.Sprint(a.Keys())
}

func withKeys(a address.Address, keys []address.Key) address.Address {
	a = slices.Clone(a)
	for i := range a {
		if a[i].Key.Kind != address.Single {
			a[i].Key, keys = keys[0], keys[1:]
		}
	}
	return a
}

// isNumbered reports whether an address has a key that looks like a position.
func isNumbered(a address.Address) bool {
	return slices.ContainsFunc(a.Keys(), func(key address.Key) bool {
		return key.Kind == address.Counted || (key.Name != "" && strings.Trim(key.Name, "0123456789") == "")
	})
}
