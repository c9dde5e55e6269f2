// Package allocate gives keys values that they keep: slots, priorities, targets
// and address ranges.
//
// [Plan] does the work that all allocators share: it applies renames and fixed
// values, and decides which values are kept, moved or reused. An [Allocator] adds
// only which values a key may have and which one a new key gets. The outcome depends
// on nothing but the [Memory] and the [Request]. The cost grows with the number of
// keys, never with the size of the range.
package allocate

import (
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Reuse says when a freed value may go to another key.
type Reuse string

// The choices of reuse.
const (
	NextApply   Reuse = "next_apply"
	Immediately Reuse = "immediately"
	Never       Reuse = "never"
)

// Allocator is one kind of value, with the rules that the user set for it.
type Allocator[V comparable] interface {
	// Permit says which rule, if any, forbids key to have v, even if v is free.
	// The error names the argument that sets the rule.
	Permit(key string, v V) error
	NewPool() pool[V]
}

// pool tracks which values are taken.
type pool[V comparable] interface {
	Add(holding[V])
	Remove(holding[V])
	// Obstacle says why v is not free, or returns nil if it is.
	Obstacle(v V) error
	// Fill gives a value to each key of the allocation that has none.
	Fill(*allocation[V])
}

// holding is a value that is taken. Either its key uses it, or its key has given it
// up and it is withheld from other keys, as [Reuse] demands.
type holding[V comparable] struct {
	key      string
	value    V
	withheld bool
}

// whoHas returns `"key" has` or `"key" had`, to start a sentence about the value.
func (h holding[V]) whoHas() string {
	if h.withheld {
		return strconv.Quote(h.key) + " had"
	}
	return strconv.Quote(h.key) + " has"
}

// Memory is what an allocator remembers between plans.
type Memory[V comparable] struct {
	// Live holds each key's value in state. Retired holds the values that keys
	// have given up under [Never].
	Live, Retired map[string]V
}

// Request is the arguments that all allocators share.
type Request[V comparable] struct {
	// Keys are unique, and KeysArgument is the name of the argument that lists them.
	Keys         value.PartialList[string]
	KeysArgument string

	Fixed          value.PartialMap[V]
	Renames        rename.Table
	RenamesUnknown bool
	// Reuse is empty if it is unknown.
	Reuse   Reuse
	Movable []string

	// Incomplete means that some argument is not wholly known: one of these, or one of
	// the allocator's own. The allocator is then not consulted.
	Incomplete bool
}

// Outcome is what will be remembered after the apply, as far as it is known.
type Outcome[V comparable] struct {
	Result, Retired value.PartialMap[V]
	// Unchecked counts the live values that are kept without a check, because the rules
	// that they must meet are not known yet.
	Unchecked int
}

// Check reports the mistakes in a request that can be found without the state.
func Check[V comparable](a Allocator[V], req Request[V]) error {
	if err := req.check(); err != nil || req.Incomplete {
		return err
	}
	r := newAllocation(a, Memory[V]{}, req)
	r.keepExisting()
	return r.problems.Err()
}

// Plan gives every key a value.
func Plan[V comparable](a Allocator[V], prior Memory[V], req Request[V]) (Outcome[V], error) {
	switch {
	case len(prior.Live) > 0 && req.Keys.Open:
		return Outcome[V]{}, problem.Newf("Keys are not known yet", req.KeysArgument,
			"%s is not known until apply, so the values of all existing keys would be unknown too, and every resource that uses them would be replaced. Take the keys from variables or other inputs", req.KeysArgument)
	case len(prior.Live) > 0 && req.RenamesUnknown:
		return Outcome[V]{}, rename.ErrUnknown
	}
	if err := req.check(); err != nil {
		return Outcome[V]{}, err
	}
	prior, err := prior.renamed(req.Renames)
	if err != nil {
		return Outcome[V]{}, err
	}
	if req.Incomplete {
		return provisional(prior, req), nil
	}
	result, err := newAllocation(a, prior, req).run()
	if err != nil {
		return Outcome[V]{}, err
	}
	outcome := Outcome[V]{Result: value.PartialMap[V]{Known: result}}
	if req.Reuse == Never {
		outcome.Retired.Known = prior.retire(result)
	}
	return outcome, nil
}

func (req Request[V]) check() error {
	var problems problem.List
	problems.Add(req.Renames.Check(req.Keys.Known))
	problems.Add(value.CheckEntries("fixed", req.Fixed.Keys(), req.Keys))
	return problems.Err()
}

// provisional decides what can be decided while arguments are unknown. A live
// key that isn't movable either keeps its value or fails the apply, so its value
// is known, and what uses it is left alone.
func provisional[V comparable](prior Memory[V], req Request[V]) Outcome[V] {
	o := Outcome[V]{Result: value.PartialMap[V]{Known: map[string]V{}, Awaited: map[string]bool{}, Open: req.Keys.Open}}
	o.Retired.Open = req.Reuse == Never || req.Reuse == ""
	movable := value.Set(req.Movable)
	for _, key := range req.Keys.Known {
		if v, fixed := req.Fixed.Known[key]; fixed {
			o.Result.Known[key] = v
		} else if v, live := prior.Live[key]; live && !movable[key] && !req.Fixed.Awaited[key] {
			o.Result.Known[key] = v
			o.Unchecked++
		} else {
			o.Result.Awaited[key] = true
		}
	}
	return o
}
