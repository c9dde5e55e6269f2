package allocate

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// source hands out values one at a time.
type source[V comparable] interface {
	// Next returns the value to give to key, if there is one.
	Next(key string) (V, bool)
	// Unit names what key needs, as in "/24 block".
	Unit(key string) string
	// MoreRoom tells the user how to get more values.
	MoreRoom() string
}

// assignInOrder fills the allocation from a source, in the order of the keys.
func (r *allocation[V]) assignInOrder(from source[V]) {
	var waiting []string
	withoutValue := map[string][]string{}
	for i := range r.assignments {
		s := &r.assignments[i]
		if s.claim != none {
			continue
		}
		waiting = append(waiting, s.key)
		r.withOwnValuesFree(s.key, func() {
			var ok bool
			if s.value, ok = from.Next(s.key); ok {
				r.pool.Add(s.holding())
			} else {
				withoutValue[from.Unit(s.key)] = append(withoutValue[from.Unit(s.key)], s.key)
			}
		})
	}
	for _, unit := range slices.Sorted(maps.Keys(withoutValue)) {
		needed := len(slices.DeleteFunc(slices.Clone(waiting), func(key string) bool { return from.Unit(key) != unit }))
		r.problems.Reportf("No free value", r.KeysArgument, "%s needed and %d free, which leaves none for %s. %s", problem.Count(needed, unit),
			needed-len(withoutValue[unit]), problem.Names(withoutValue[unit]), r.remedy(from.MoreRoom()))
	}
}
