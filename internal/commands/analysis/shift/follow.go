package shift

import (
	"maps"
	"slices"
)

// A list may show no change at all, and yet belong with one that shifts: the
// attachments of volumes, or the addresses that gateways hold. It then follows
// that list, which is its leader.

// following describes a list that is linked item by item to a leader.
type following struct {
	// isParent means that the leader refers to it, and not the other way round.
	isParent bool
	resized  bool
	// staying holds the traits that no index of it changes.
	staying []trait
	// countedOver and leaderCountedOver name what each count refers to.
	countedOver, leaderCountedOver []string
}

func (f following) has(test func(trait) bool) bool {
	return slices.ContainsFunc(f.staying, test)
}

func (f following) sameCount() bool {
	return overlap(f.countedOver, f.leaderCountedOver)
}

// ownsValues reports whether some trait is known to come from the list that it is
// counted over, which is not the leader's.
func (f following) ownsValues() bool {
	return !f.sameCount() && f.has(func(t trait) bool { return t.certain && overlap(t.lists, f.countedOver) })
}

// namesInDoubt is the one rule that leaves the question open, as it is when none applies.
const namesInDoubt = "names_in_doubt"

// followRules decide whether a list follows its leader.
var followRules = []rule[following]{
	{"interchangeable", true, func(f following) bool { return len(f.staying) == 0 }},
	{"has_own_list", false, following.ownsValues},
	{"has_own_names", false, func(f following) bool { return f.has(trait.isRealName) && !f.resized && !f.sameCount() }},
	// It goes with the leader's list, and yet its objects would be renamed by following.
	{namesInDoubt, false, func(f following) bool { return f.has(trait.isRealName) }},
	{"differs_by_position", true, func(f following) bool {
		return !f.has(func(t trait) bool { return !t.positional }) && (!f.isParent || f.resized || f.sameCount())
	}},
	{"counted_with_leader", true, func(f following) bool { return !f.isParent && (f.resized || f.sameCount()) }},
	// Machines may be reordered over subnets that stay as they are.
	{"only_leader_reordered", false, func(f following) bool { return !f.resized && !f.sameCount() }},
}

// lead places the lists that follow l, and returns them. For those of which the
// plan can't tell, it notes the reason.
func (l *list) lead(reasons map[*list]string) (led []*list) {
	for _, t := range l.ties {
		other := t.other
		if other.placement != nil || other.objection() != "" {
			continue
		}
		placement := l.placementFor(t)
		decision := decide(followRules, following{t.isParent, other.size != other.next, other.staying, other.countedOver, l.countedOver})
		inDoubt := decision.name == "" || decision.name == namesInDoubt
		switch {
		case placement == nil && (decision.yes || inDoubt) && other.size > 1 && l.displacesOwnerIn(t):
			reasons[other] = noPattern
		case placement == nil || !other.agreesWith(placement):
		case decision.yes:
			other.placement, led = placement, append(led, other)
		case inDoubt:
			reasons[other] = mayBelong
		}
	}
	return led
}

// displacesOwnerIn reports whether some object of a tied list refers to just one of
// l's items, and that item moves or is dropped.
func (l *list) displacesOwnerIn(t tie) bool {
	for _, partner := range t.partners {
		if !t.isParent && partner >= 0 && l.displaces(partner) {
			return true
		}
	}
	return false
}

// leadSiblings places the lists that nothing links to l, but that go with it, if
// their objects are all alike.
func (l *list) leadSiblings(siblings []*list) (led []*list) {
	for _, other := range siblings {
		if other.placement == nil && l.goesWith(other) && other.allAlike() {
			other.placement, led = l.placement, append(led, other)
		}
	}
	return led
}

// goesWith reports whether another list has the same count as l, and that count is
// no coincidence: it measures the list whose items move, it changes, or l reads
// from the other.
func (l *list) goesWith(other *list) bool {
	if len(l.countedOver) == 0 || !other.sameLength(l) || !slices.Equal(other.countedOver, l.countedOver) {
		return false
	}
	return l.size != l.next || overlap(l.countedOver, l.passingLists()) || l.families[0].block().MayReadFrom(other.families[0].block())
}

// allAlike reports whether the configuration gives all of a list's items the same values.
func (l *list) allAlike() bool {
	return !slices.ContainsFunc(l.families, func(f family) bool {
		first := f[0].Before.Signature(f.block().Sets)
		return slices.ContainsFunc(f, func(m member) bool { return !m.Created() && m.Before.Signature(f.block().Sets) != first })
	})
}

// agreesWith reports whether a placement is borne out by the list's own takeovers.
func (l *list) agreesWith(placement map[int]int) bool {
	return l.rule == "" || !slices.ContainsFunc(l.takeovers, func(t takeover) bool {
		place, stays := placement[t.giver.key.Index]
		return !stays || place != t.taker.key.Index
	})
}

// placementFor returns the placement that a tied list has if it follows l. It is
// nil unless each of that list's items belongs to one of l's, in a known pattern.
func (l *list) placementFor(t tie) map[int]int {
	other := t.other
	if l.inStep(t) {
		return l.placement
	}
	partners := make([]int, other.size)
	for i := range partners {
		partner, ok := t.partners[i]
		if !ok || partner < 0 || t.isParent {
			return nil
		}
		partners[i] = partner
	}
	// Each item has the same number, either side by side or dealt out in turn.
	if each := other.size / max(l.size, 1); each > 0 && other.size == each*l.size && other.next == each*l.next {
		sideBySide, inTurn := map[int]int{}, map[int]int{}
		isSideBySide, isInTurn := true, true
		for i, partner := range partners {
			isSideBySide, isInTurn = isSideBySide && partner == i/each, isInTurn && partner == i%l.size
			if place, stays := l.placement[partner]; stays {
				sideBySide[i], inTurn[i] = place*each+i%each, i/l.size*l.next+place
			}
		}
		if isSideBySide {
			return sideBySide
		} else if isInTurn {
			return inTurn
		}
	}
	// Otherwise those of the surviving items close ranks, in their new order.
	survivors := slices.Sorted(maps.Keys(t.partners))
	survivors = slices.DeleteFunc(survivors, func(i int) bool {
		_, stays := l.placement[partners[i]]
		return !stays
	})
	if !slices.IsSorted(partners) || len(survivors) != other.next || len(l.placement) != l.next || other.size <= l.size {
		return nil
	}
	slices.SortStableFunc(survivors, func(a, b int) int { return l.placement[partners[a]] - l.placement[partners[b]] })
	placement := map[int]int{}
	for place, i := range survivors {
		placement[i] = place
	}
	return placement
}
