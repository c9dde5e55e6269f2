package shift

import (
	"maps"
	"slices"
)

// A list may show no change at all, and yet belong with one that shifts: the passwords
// of users, the attachments of volumes, or the addresses that gateways hold.

// lead places the lists that follow l, and returns them.
func (ls lists) lead(l *list) (led []*list) {
	follow := func(other *list, placement map[int]int) {
		if other.placement == nil && placement != nil && other.mayTake(placement) {
			other.placement, other.stated, led = placement, l.stated, append(led, other)
		}
	}
	for _, other := range ls.kin(l) {
		if other.placement == nil && (other.rule != "" || !ls.isReadOtherwise(other, l.placement)) {
			follow(other, l.placement)
		}
	}
	for _, t := range l.ties {
		// Machines may be reordered over subnets that stay as they are.
		if other := t.other; !t.isParent || other.resized() || len(other.staying) == 0 {
			follow(other, l.placementFor(t))
		}
	}
	return led
}

// mayTake reports whether the list's own values allow a leader's placement.
func (l *list) mayTake(placement map[int]int) bool {
	switch {
	case l.rule != "" && (l.objection() != "" || l.contradicts(placement)):
		return false
	case l.keyed || l.keepsItsItems():
		return !l.movesBy(placement)
	default:
		return true
	}
}

// contradicts reports whether some takeover is another move than the placement's.
func (l *list) contradicts(placement map[int]int) bool {
	return slices.ContainsFunc(l.takeovers, func(t takeover) bool {
		place, stays := placement[t.giver.key.Index]
		return !stays || place != t.taker.key.Index
	})
}

// keepsItsItems reports whether something that tells the items apart stays at each index.
func (l *list) keepsItsItems() bool {
	return l.rule == "" && slices.ContainsFunc(l.staying, trait.tellsApart)
}

func (t trait) tellsApart() bool {
	return (t.distinct || t.name) && !t.positional && !t.mayBeLink
}

// isShownToStay reports whether no item of a list moves. Values from a second list stay also if only the
// counted one is edited, and so may those that hold the index. They show nothing where other values
// pass, or where items come or go while others change. Nor do numbers, where a text passes.
func (ls lists) isShownToStay(l *list) bool {
	textPasses := slices.ContainsFunc(l.passing, func(t trait) bool { return t.text && t.distinct })
	isOwn := func(t trait) bool {
		return t.tellsApart() && !t.holdsIndex && (t.ownItem || (t.name && l.source == nil)) && (t.text || !textPasses)
	}
	maySeemEdited := func(l *list) bool { return len(l.takeovers) > 0 || (l.resized() && l.editedItems() > 0) }
	return l.keepsItsItems() && !l.passesAmongAlike() &&
		(slices.ContainsFunc(l.staying, isOwn) || !slices.ContainsFunc(append(ls.kin(l), l), maySeemEdited))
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
