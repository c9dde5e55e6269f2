package allocate

import (
	"cmp"
	"slices"
	"sync"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// claim is a key's right to a value. The strongest comes first.
type claim uint8

const (
	fixed     claim = iota // the user set it
	live                   // the key has it, and may not move
	movable                // the key has it, and may move
	returning              // the key had it, and it was retired
	none
)

// assignment is one key of an allocation, with the value that it claims or was given.
type assignment[V comparable] struct {
	key   string
	value V
	claim claim
}

func (s *assignment[V]) holding() holding[V] {
	return holding[V]{key: s.key, value: s.value}
}

// allocation is one run of an allocator, with every argument known.
type allocation[V comparable] struct {
	Request[V]
	allocator   Allocator[V]
	prior       Memory[V]
	pool        pool[V]
	assignments []assignment[V] // in the order of the keys
	withheld    map[string][]holding[V]
	problems    problem.List
	// fixedChanged means that fixed gives some key a value that it did not have.
	fixedChanged bool
	// reuseWouldHelp reports whether the allocation would succeed if no value were withheld.
	reuseWouldHelp func() bool
	// alternative is a sentence, if the pool has one, on how else to keep a key from moving.
	alternative string
}

func newAllocation[V comparable](a Allocator[V], prior Memory[V], req Request[V]) *allocation[V] {
	if req.Reuse != Never {
		prior.Retired = nil
	}
	return &allocation[V]{
		Request: req, allocator: a, prior: prior, pool: a.NewPool(),
		assignments: make([]assignment[V], len(req.Keys.Known)), withheld: map[string][]holding[V]{},
		reuseWouldHelp: sync.OnceValue(func() bool {
			if req.Reuse == Immediately {
				return false
			}
			req.Reuse = Immediately
			_, err := newAllocation(a, prior, req).run()
			return err == nil
		}),
	}
}

func (r *allocation[V]) run() (map[string]V, error) {
	for _, phase := range []func(){r.keepExisting, r.withhold, func() { r.pool.Fill(r) }} {
		phase()
		if err := r.problems.Err(); err != nil {
			return nil, err
		}
	}
	result := make(map[string]V, len(r.assignments))
	for _, s := range r.assignments {
		result[s.key] = s.value
	}
	return result, nil
}

// keepExisting lets keys keep the values that they claim, where the rules allow.
// Stronger claims are granted first. Between equal claims the earlier key wins, so
// it is the later key that moves.
func (r *allocation[V]) keepExisting() {
	mayMove := value.Set(r.Movable)
	for i, key := range r.Keys.Known {
		s := assignment[V]{key: key, claim: none}
		if v, ok := r.Fixed.Known[key]; ok {
			s.value, s.claim = v, fixed
			r.fixedChanged = r.fixedChanged || !has(r.prior.Live, key, v)
		} else if v, ok := r.prior.Live[key]; ok && mayMove[key] {
			s.value, s.claim = v, movable
		} else if ok {
			s.value, s.claim = v, live
		}
		r.assignments[i] = s
	}
	for strength := range none {
		for i := range r.assignments {
			s := &r.assignments[i]
			if v, ok := r.prior.Retired[s.key]; ok && strength == returning && s.claim == none {
				s.value, s.claim = v, returning
			}
			if s.claim != strength {
				continue
			}
			if err := r.allocator.Permit(s.key, s.value); err != nil {
				r.evict(s, problem.ArgumentOf(err), err)
			} else if err := r.pool.Obstacle(s.value); err != nil {
				r.evict(s, r.causeOfConflict(err), err)
			} else {
				r.pool.Add(s.holding())
			}
		}
	}
}

// causeOfConflict names the argument to blame when two keys need the same value.
func (r *allocation[V]) causeOfConflict(conflict error) string {
	if r.fixedChanged {
		return "fixed"
	}
	return cmp.Or(problem.ArgumentOf(conflict), r.KeysArgument)
}

// evict takes away a value that its key can't keep, because of the named
// argument. That is a problem unless the key may move.
func (r *allocation[V]) evict(s *assignment[V], argument string, reason error) {
	switch s.claim {
	case fixed:
		r.problems.Reportf("Fixed value is not available", "fixed", "%q can't be fixed at %v: %s. %s", s.key, s.value, reason,
			r.remedy("Give it another value in fixed"))
	case live:
		r.problems.Reportf("Key would have to move", argument, "%q would have to move from %v: %s. %s", s.key, s.value, reason,
			r.remedy("Undo the change, or add the key to movable to let it move"+r.alternative))
	}
	s.claim = none
}

// withhold marks the values that keys are giving up as taken, so that no other key
// gets them. It refuses a new fixed value that needs one of them.
func (r *allocation[V]) withhold() {
	if r.Reuse == Immediately || len(r.prior.Live)+len(r.prior.Retired) == 0 {
		return
	}
	kept := make(map[string]V, len(r.assignments))
	for _, s := range r.assignments {
		if s.claim != none {
			kept[s.key] = s.value
		}
	}
	for _, past := range []map[string]V{r.prior.Live, r.prior.Retired} {
		var freed []string
		for key, v := range past {
			if !has(kept, key, v) {
				freed = append(freed, key)
			}
		}
		slices.Sort(freed)
		for _, key := range freed {
			h := holding[V]{key, past[key], true}
			r.withheld[key] = append(r.withheld[key], h)
			r.pool.Add(h)
		}
	}
	for i := range r.assignments {
		s := &r.assignments[i]
		if s.claim != fixed || has(r.prior.Live, s.key, s.value) || has(r.prior.Retired, s.key, s.value) {
			continue
		}
		r.pool.Remove(s.holding())
		r.withOwnValuesFree(s.key, func() {
			if err := r.pool.Obstacle(s.value); err != nil {
				r.evict(s, "fixed", err)
			}
		})
		r.pool.Add(s.holding())
	}
}

// withOwnValuesFree runs f with a key's own withheld values free, so that the key's
// CIDR block can grow in place.
func (r *allocation[V]) withOwnValuesFree(key string, f func()) {
	for _, h := range r.withheld[key] {
		r.pool.Remove(h)
	}
	f()
	for _, h := range r.withheld[key] {
		r.pool.Add(h)
	}
}

// remedy returns the usual remedy, unless withheld values are all that is wrong.
func (r *allocation[V]) remedy(usual string) problem.Lazy {
	return func() string {
		switch {
		case len(r.withheld) == 0 || !r.reuseWouldHelp():
			return usual
		case r.Reuse == Never:
			return usual + `: with reuse = "never", a value that one key had goes to no other`
		default:
			return `Values that this plan frees go to no other key until the next plan. Apply the removal first, or set reuse = "immediately"`
		}
	}
}
