package value

import (
	"maps"
	"slices"
)

// PartialList is what is known of a list argument.
type PartialList[T any] struct {
	Known []T
	// Open means that there may be more elements than the known ones.
	Open bool
}

// PartialMap is what is known of a map argument.
type PartialMap[V any] struct {
	Known map[string]V
	// Awaited holds the keys whose values are unknown.
	Awaited map[string]bool
	// Open means that the keys themselves are unknown.
	Open bool
}

// Complete reports whether all of m is known.
func (m PartialMap[V]) Complete() bool {
	return !m.Open && len(m.Awaited) == 0
}

// Keys returns the keys that m is known to have, sorted.
func (m PartialMap[V]) Keys() []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(m.Known)), maps.Keys(m.Awaited))
	slices.Sort(keys)
	return keys
}

// Set returns the members of a list as a set.
func Set[T comparable](members []T) map[T]bool {
	set := make(map[T]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}
