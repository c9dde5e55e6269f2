package allocate

import (
	"errors"
	"slices"
	"sort"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// MaxNumber bounds slots and priorities, in both directions. Programs that read JSON
// numbers as floating point read integers up to this size exactly.
const MaxNumber = 1 << 53

// Numbers is the integers from min to max, less the reserved ones.
type Numbers struct {
	min, max int64
	reserved map[int64]bool
}

// NewNumbers returns a range of numbers. Its ends lie within [MaxNumber].
func NewNumbers(lowest, highest int64, reserved []int64) (Numbers, error) {
	if lowest > highest {
		return Numbers{}, problem.Newf("Empty range", "min", "min (%d) is above max (%d). Lower it, or raise max", lowest, highest)
	}
	return Numbers{lowest, highest, value.Set(reserved)}, nil
}

// Permit says which rule, if any, bars a number.
func (n Numbers) Permit(_ string, v int64) error {
	switch {
	case v < n.min:
		return problem.Errorf("min", "that is below min (%d)", n.min)
	case v > n.max:
		return problem.Errorf("max", "that is above max (%d)", n.max)
	case n.reserved[v]:
		return problem.Errorf("reserved", "that is reserved")
	default:
		return nil
	}
}

// HasRoomBelow reports whether some number below v is permitted.
func (n Numbers) HasRoomBelow(v int64) bool {
	return n.freeNumbers(nil).below(v) > 0
}

// holders tracks who has each value, for values that can't partly overlap.
type holders[V comparable] map[V][]holding[V]

func (hs holders[V]) Add(h holding[V]) {
	hs[h.value] = append(hs[h.value], h)
}

func (hs holders[V]) Remove(h holding[V]) {
	i := slices.Index(hs[h.value], h)
	hs[h.value] = slices.Delete(hs[h.value], i, i+1)
}

func (hs holders[V]) Obstacle(v V) error {
	if len(hs[v]) > 0 {
		return errors.New(hs[v][0].whoHas() + " that")
	}
	return nil
}

// freeNumbers counts and finds the free numbers of a range without listing them.
type freeNumbers struct {
	min, max int64
	blocked  []int64 // sorted, unique and within the range
}

// freeNumbers returns the numbers that are neither reserved nor taken.
func (n Numbers) freeNumbers(taken holders[int64]) freeNumbers {
	free := freeNumbers{min: n.min, max: n.max}
	for v := range n.reserved {
		free.blocked = append(free.blocked, v)
	}
	for v, holdings := range taken {
		if len(holdings) > 0 {
			free.blocked = append(free.blocked, v)
		}
	}
	free.blocked = slices.DeleteFunc(free.blocked, func(v int64) bool { return v < n.min || v > n.max })
	slices.Sort(free.blocked)
	free.blocked = slices.Compact(free.blocked)
	return free
}

// below counts the free numbers below v.
func (free freeNumbers) below(v int64) int64 {
	v = min(max(v, free.min), free.max+1)
	blocked, _ := slices.BinarySearch(free.blocked, v)
	return v - free.min - int64(blocked)
}

// nth returns the free number that has rank free numbers below it.
func (free freeNumbers) nth(rank int64) int64 {
	skipped := sort.Search(len(free.blocked), func(i int) bool { return free.blocked[i]-free.min-int64(i) > rank })
	return free.min + rank + int64(skipped)
}
