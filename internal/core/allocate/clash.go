package allocate

import (
	"maps"
	"net/netip"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// CheckDistinct refuses a memory in which two keys have the same value. It suits
// every allocator but [Placement], whose keys may share a target.
func CheckDistinct[V comparable](m Memory[V]) error {
	var problems problem.List
	owners := make(map[V]string, len(m.Live)+len(m.Retired))
	for _, values := range []map[string]V{m.Live, m.Retired} {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if owner, taken := owners[values[key]]; taken {
				problems.Addf("", "%q and %q both have %v, which only one key can have", owner, key, values[key])
			}
			owners[values[key]] = key
		}
	}
	return problems.Err()
}

// CheckDisjoint is [CheckDistinct] for CIDR blocks. It also refuses live blocks that
// overlap. A retired block may overlap the larger block that its key has now.
func CheckDisjoint(m Memory[netip.Prefix]) error {
	if err := CheckDistinct(m); err != nil {
		return err
	}
	var problems problem.List
	keys := slices.SortedFunc(maps.Keys(m.Live), func(a, b string) int { return m.Live[a].Compare(m.Live[b]) })
	for outer, i := 0, 1; i < len(keys); i++ {
		if a, b := keys[outer], keys[i]; m.Live[a].Overlaps(m.Live[b]) {
			problems.Addf("", "%q has %s and %q has %s, but blocks can't overlap", a, m.Live[a], b, m.Live[b])
		} else {
			outer = i
		}
	}
	return problems.Err()
}
