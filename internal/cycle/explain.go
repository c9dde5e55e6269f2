package cycle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// Feedback is a module whose outputs feed its own inputs.
type Feedback struct {
	Module          string
	Outputs, Inputs []string
}

// Feedbacks returns the modules that have both an output and an input in c.
func (c Cycle) Feedbacks() (found []Feedback) {
	outputs, inputs := map[string][]string{}, map[string][]string{}
	for _, n := range c {
		if len(n.Address) < 2 {
			continue
		}
		module, last := n.Address[:len(n.Address)-1].Block(), n.Address[len(n.Address)-1].Name
		if name, ok := strings.CutPrefix(last, "output."); ok {
			outputs[module] = append(outputs[module], name)
		} else if name, ok := strings.CutPrefix(last, "var."); ok {
			inputs[module] = append(inputs[module], name)
		}
	}
	for _, module := range slices.Sorted(maps.Keys(outputs)) {
		if len(inputs[module]) > 0 {
			found = append(found, Feedback{module, sortedSet(outputs[module]), sortedSet(inputs[module])})
		}
	}
	return found
}

// Destroys reports whether c involves destroying something, and so arises from
// the plan, not from the configuration alone.
func (c Cycle) Destroys() bool {
	return slices.ContainsFunc(c, func(n Node) bool { return strings.HasPrefix(n.Note, "destroy") })
}

// RemoveFirst returns the instances to destroy first, given those that the plan
// removes: any in a block of the cycle, and any others with their keys.
func (c Cycle) RemoveFirst(removed []address.Address) (targets []string) {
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
			targets = append(targets, a.String())
		}
	}
	return sortedSet(targets)
}

// InferRemoved is for when there is no plan. A key counts as removed if the
// cycle only ever destroys it. The message names just one instance of a pair, so
// the key is taken to be removed from every block of the cycle that has such keys.
func (c Cycle) InferRemoved() (removed []address.Address) {
	stays := map[string]bool{}
	blocks := map[string]address.Address{}
	for _, n := range c {
		stays[keysOf(n.Address)] = stays[keysOf(n.Address)] || n.Note != "destroy"
		if n.Address != nil && !strings.HasPrefix(n.Note, "expand") {
			blocks[n.Address.Block()] = n.Address
		}
	}
	for _, n := range c {
		keys := n.Address.Keys()
		if len(keys) == 0 || stays[keysOf(n.Address)] {
			continue
		}
		for _, a := range blocks {
			if slices.EqualFunc(a.Keys(), keys, func(a, b address.Key) bool { return a.Kind == b.Kind }) {
				removed = append(removed, withKeys(a, keys))
			}
		}
		stays[keysOf(n.Address)] = true // done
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

func sortedSet(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}
