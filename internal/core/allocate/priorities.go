package allocate

import (
	"errors"
	"fmt"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Priorities gives the keys integers that increase in the keys' order, with room
// between them. Step, which is at least 1, is the distance between keys that are
// added at the end.
func Priorities(n Numbers, step int64) Allocator[int64] {
	return priorities{Numbers: n, step: step}
}

// PrioritiesFrom is [Priorities] in which the first key gets the number first,
// when there are no live keys.
func PrioritiesFrom(n Numbers, step, first int64) (Allocator[int64], error) {
	if err := n.Permit("", first); err != nil {
		return nil, errFirst(first, err)
	}
	return priorities{n, step, &first}, nil
}

func errFirst(first int64, reason error) error {
	return problem.Newf("First priority is not available", "first", "the first key can't get %d: %s. Set first to another number", first, reason)
}

type priorities struct {
	Numbers
	step  int64
	first *int64
}

func (p priorities) NewPool() pool[int64] {
	return priorityPool{holders[int64]{}, p}
}

type priorityPool struct {
	holders[int64]
	rules priorities
}

// Fill chooses which keys keep their numbers, such that the numbers increase and
// leave room for the other keys. It then spreads those other keys over each gap.
func (p priorityPool) Fill(r *allocation[int64]) {
	r.alternative = ". Where the order of the numbers doesn't matter, use keyed_slots, which needs no gaps, with today's numbers in fixed"
	firstKey := p.placeFirst(r)
	all := p.rules.freeNumbers(nil)
	free := all
	if r.Reuse != Immediately {
		free = p.rules.freeNumbers(p.holders)
	}
	anchors := anchorsOf(r.assignments, all)
	chain, ok := bestChain(anchors, free)
	if !ok {
		// Nothing fits. Pick a chain all the same, to say which gap is too narrow.
		if chain, ok = bestChain(anchors, all); !ok {
			chain = []anchor{anchors[0], anchors[len(anchors)-1]}
		}
	}
	for i, high := range chain[1:] {
		g := gap{chain[i], high, free}
		if g.free() < g.needed() {
			r.problems.Reportf("No free value", r.KeysArgument, "%s. %s", g.shortage(), r.remedy("Lower min, raise max, or reserve fewer numbers"))
			continue
		}
		assignments := r.assignments[g.low.index+1 : high.index]
		for j := range assignments {
			s := &assignments[j]
			if s.claim == none {
				continue
			}
			if reason := g.excludes(anchor{g.low.index + 1 + j, *s}); s == firstKey {
				r.problems.Add(errFirst(s.value, reason))
			} else {
				r.evict(s, r.causeOfConflict(reason), reason)
			}
		}
		g.spread(assignments, p.rules.ideal(g))
	}
}

// placeFirst gives the first key the number in the argument first, and returns its
// assignment. It returns nil if first does not apply, as when the key has a fixed
// value or gets a retired one back.
func (p priorityPool) placeFirst(r *allocation[int64]) *assignment[int64] {
	if p.rules.first == nil || len(r.prior.Live) > 0 || len(r.assignments) == 0 || r.assignments[0].claim != none {
		return nil
	}
	if err := p.Obstacle(*p.rules.first); err != nil {
		r.problems.Add(errFirst(*p.rules.first, err))
		return nil
	}
	s := &r.assignments[0]
	s.value, s.claim = *p.rules.first, fixed
	p.Add(s.holding())
	return s
}

// ideal returns where the k-th key of a gap would go if every number were free,
// counting from 1.
func (p priorities) ideal(g gap) func(k int64) int64 {
	n, low := g.needed(), g.low.value
	if !g.high.isEnd() {
		// Keys in front of another share the gap evenly. Dividing first avoids an overflow.
		width, rest := (g.high.value-low)/(n+1), (g.high.value-low)%(n+1)
		return func(k int64) int64 { return low + width*k + rest*k/(n+1) }
	}
	// If the step has to shrink, it shrinks enough to leave room for one more key at the
	// end.
	step := p.step
	if !g.low.isEnd() {
		if n > 0 && step > (p.max-low)/n {
			step = max(1, (p.max+1-low)/(n+1))
		}
		return func(k int64) int64 { return low + step*k }
	}
	// No key has a number yet, so the first one starts at step, or at min if that is higher.
	first := max(step, p.min)
	passesMax := n > 0 && (first > p.max || (n > 1 && step > (p.max-first)/(n-1)))
	if passesMax {
		step = max(1, min(step, (p.max+1)/(n+1), (p.max+1-p.min)/n))
	}
	return func(k int64) int64 { return max(step, p.min) + step*(k-1) }
}

// gap is the keys and the free numbers between two anchors.
type gap struct {
	low, high anchor
	numbers   freeNumbers
}

func (g gap) needed() int64 {
	return int64(g.high.index - g.low.index - 1)
}

func (g gap) free() int64 {
	return g.numbers.below(g.high.value) - g.numbers.below(g.low.value+1)
}

// fits reports whether the anchors rise and leave room for the keys between.
func (g gap) fits() bool {
	return g.low.value < g.high.value && g.free() >= g.needed()
}

// spread gives each assignment the free number nearest to its ideal, or the lower of
// two that are equally near. It always leaves enough numbers for the assignments
// that follow.
func (g gap) spread(assignments []assignment[int64], ideal func(k int64) int64) {
	lowest, end := g.numbers.below(g.low.value+1), g.numbers.below(g.high.value)
	for i := range assignments {
		want := ideal(int64(i + 1))
		rank := g.numbers.below(want)
		if rank > 0 && want-g.numbers.nth(rank-1) <= g.numbers.nth(rank)-want {
			rank--
		}
		rank = min(max(rank, lowest), end-int64(len(assignments)-i))
		assignments[i].value, lowest = g.numbers.nth(rank), rank+1
	}
}

// excludes says why a claim within the gap can't be kept.
func (g gap) excludes(a anchor) error {
	below, above := gap{g.low, a, g.numbers}, gap{a, g.high, g.numbers}
	switch {
	case a.value <= g.low.value:
		return fmt.Errorf("priorities must rise, and order puts it after %s", g.low)
	case a.value >= g.high.value:
		return fmt.Errorf("priorities must rise, and order puts it before %s", g.high)
	case !below.fits():
		return errors.New(below.shortage())
	default:
		return errors.New(above.shortage())
	}
}

func (g gap) shortage() string {
	low, high := g.low.String(), g.high.String()
	if g.low.isEnd() {
		low = fmt.Sprintf("min (%d)", g.numbers.min)
	}
	if g.high.isEnd() {
		high = fmt.Sprintf("max (%d)", g.numbers.max)
	}
	return fmt.Sprintf("%s needed and %d free between %s and %s", problem.Count(int(g.needed()), "number"), g.free(), low, high)
}
