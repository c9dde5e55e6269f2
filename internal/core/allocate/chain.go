package allocate

import (
	"fmt"
	"slices"
)

// anchor is an assignment that claims a priority, or one of the two ends of the range.
type anchor struct {
	index int // among the keys
	assignment[int64]
}

func (a anchor) isEnd() bool {
	return a.claim == none
}

func (a anchor) String() string {
	return fmt.Sprintf("%q (%d)", a.key, a.value)
}

// anchorsOf returns the assignments with claims, between ends just outside the range.
func anchorsOf(assignments []assignment[int64], free freeNumbers) []anchor {
	anchors := []anchor{{-1, assignment[int64]{value: free.min - 1, claim: none}}}
	for i, s := range assignments {
		if s.claim != none {
			anchors = append(anchors, anchor{i, s})
		}
	}
	return append(anchors, anchor{len(assignments), assignment[int64]{value: free.max + 1, claim: none}})
}

// score rates a chain, which is a choice of anchors that keep their numbers. It
// counts the anchors of each kind of claim, from the strongest down to the ends of
// the range. One stronger claim outweighs any number of weaker ones. The zero score
// means that there is no chain.
type score [none + 1]int32

func (s score) beats(other score) bool {
	return slices.Compare(s[:], other[:]) > 0
}

// bestChain returns the anchors to keep, from one end of the range to the other, so
// that every gap has room for its keys. It picks the chain with the best score. If
// several have it, it keeps the earlier keys.
//
// This is a heaviest increasing subsequence. An anchor's entry is the free numbers below
// it less the keys before it, and its exit is the same just after it. The gap from a to b
// has room when exit(a) <= entry(b), so the best chain onward from a is a range maximum
// over the later anchors, which takes log n.
func bestChain(anchors []anchor, free freeNumbers) (chain []anchor, ok bool) {
	entry := func(a anchor) int64 { return free.below(a.value) - int64(a.index) }
	exit := func(a anchor) int64 { return free.below(a.value+1) - int64(a.index) - 1 }
	entries := make([]int64, len(anchors))
	for i, a := range anchors {
		entries[i] = entry(a)
	}
	later := newMaxima(entries)

	last := len(anchors) - 1
	onward := make([]score, len(anchors)) // the best chain after each anchor
	from := func(i int) score {
		s := onward[i]
		if s != (score{}) || i == last {
			s[anchors[i].claim]++
		}
		return s
	}
	for i := last - 1; i >= 0; i-- {
		// If the gap between two anchors has room, their numbers increase. Adjacent anchors
		// need no room, so their order is checked here.
		if anchors[i].value < anchors[i+1].value {
			later.add(entries[i+1], from(i+1))
		}
		onward[i] = later.atLeast(exit(anchors[i]))
		later.add(entries[i+1], from(i+1))
	}
	if onward[0] == (score{}) {
		return nil, false
	}

	chain = anchors[:1:1]
	for i, next := 0, 1; i < last; next++ {
		if from(next) == onward[i] && (gap{anchors[i], anchors[next], free}).fits() {
			chain, i = append(chain, anchors[next]), next
		}
	}
	return chain, true
}

// maxima is a Fenwick tree that finds the best score at or above a position.
type maxima struct {
	positions []int64
	best      []score
}

func newMaxima(positions []int64) maxima {
	sorted := slices.Compact(slices.Sorted(slices.Values(positions)))
	return maxima{sorted, make([]score, len(sorted)+1)}
}

// index counts the positions at or above one.
func (m maxima) index(position int64) int {
	below, _ := slices.BinarySearch(m.positions, position)
	return len(m.positions) - below
}

func (m maxima) add(position int64, s score) {
	for i := m.index(position); i < len(m.best); i += i & -i {
		if s.beats(m.best[i]) {
			m.best[i] = s
		}
	}
}

func (m maxima) atLeast(position int64) (best score) {
	for i := m.index(position); i > 0; i -= i & -i {
		if m.best[i].beats(best) {
			best = m.best[i]
		}
	}
	return best
}
