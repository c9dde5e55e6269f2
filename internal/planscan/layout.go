package planscan

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// layout is what a counted series holds before and after the plan.
type layout struct {
	series     series
	old        []member
	size, next int // the count before and after
	// places is old index → new index, once it is known. Removed items have none.
	places map[int]int
}

func (p *Plan) layouts() (bySeries map[series]*layout, order []*layout) {
	bySeries = map[series]*layout{}
	for _, x := range p.instances {
		for _, m := range x.memberships() {
			if m.key.Kind != address.Counted {
				continue
			}
			if bySeries[m.series] == nil {
				bySeries[m.series] = &layout{series: m.series}
				order = append(order, bySeries[m.series])
			}
			l := bySeries[m.series]
			if !x.created() {
				l.old, l.size = append(l.old, m), max(l.size, m.key.Index+1)
			}
			if !x.deleted() {
				l.next = max(l.next, m.key.Index+1)
			}
		}
	}
	return bySeries, order
}

// place lays the series out by its takeovers, and reports whether they agree.
// An object that is not taken over stays where it is, unless that place is taken.
func (l *layout) place(takeovers []takeover) bool {
	places, origins := map[int]int{}, map[int]int{}
	for _, t := range takeovers {
		from, to := t.giver.key.Index, t.taker.key.Index
		if other, ok := places[from]; ok && other != to {
			return false
		}
		if other, ok := origins[to]; ok && other != from {
			return false
		}
		places[from], origins[to] = to, from
	}
	for _, m := range l.old {
		i := m.key.Index
		_, leaves := places[i]
		if _, taken := origins[i]; !leaves && !taken && i < l.next {
			places[i] = i
		}
	}
	l.places = places
	return true
}

// lead lays out the series that refer to l or that l refers to, and returns them.
// Their instances may show no change at all, but belong with l's.
func (l *layout) lead(layouts map[series]*layout) (led []*layout) {
	type tie struct {
		other    *layout
		isParent bool
	}
	var ties []tie
	partners := map[tie]map[int]int{} // the other's index → l's, or -1 for several
	for _, m := range l.old {
		for i, neighbour := range slices.Concat(m.parents, m.children) {
			for _, n := range neighbour.memberships() {
				t := tie{layouts[n.series], i < len(m.parents)}
				if n.key.Kind != address.Counted || t.other.places != nil {
					continue
				}
				if partners[t] == nil {
					partners[t], ties = map[int]int{}, append(ties, t)
				}
				if known, ok := partners[t][n.key.Index]; ok && known != m.key.Index {
					partners[t][n.key.Index] = -1
				} else {
					partners[t][n.key.Index] = m.key.Index
				}
			}
		}
	}
	for _, t := range ties {
		if t.other.places == nil && t.other.follow(l, partners[t], t.isParent) {
			led = append(led, t.other)
		}
	}
	return led
}

// follow lays l out like leader, if each of its items belongs to one of the leader's.
func (l *layout) follow(leader *layout, partners map[int]int, isParent bool) bool {
	inStep := l.size == leader.size && l.next == leader.next
	for i := range l.size {
		partner, ok := partners[i]
		if !ok || partner < 0 {
			return false
		}
		inStep = inStep && partner == i
	}
	// Machines may be reordered over subnets that have a list of their own.
	if isParent && (!inStep || (l.size == l.next && !l.interchangeable())) {
		return false
	}
	if inStep {
		l.places = leader.places
		return true
	}

	// Several to each of the leader's: the survivors close ranks in its new order.
	var survivors []int
	for i := range l.size {
		if _, stays := leader.places[partners[i]]; stays {
			survivors = append(survivors, i)
		}
	}
	if len(survivors) != l.next || len(leader.places) != leader.next {
		return false
	}
	slices.SortStableFunc(survivors, func(a, b int) int { return leader.places[partners[a]] - leader.places[partners[b]] })
	l.places = map[int]int{}
	for place, i := range survivors {
		l.places[i] = place
	}
	return true
}

// interchangeable reports whether the configuration gives all items the same values.
func (l *layout) interchangeable() bool {
	looks := map[*block]uint64{}
	return !slices.ContainsFunc(l.old, func(m member) bool {
		look, seen := looks[m.block]
		looks[m.block] = m.before.signature(m.block.sets)
		return seen && look != looks[m.block]
	})
}

// inShiftedModule reports whether l is within a module instance that moves. What
// it seems to hold then compares two different modules.
func (l *layout) inShiftedModule(layouts map[series]*layout) bool {
	for mod := l.series.parent; mod.parent != nil; mod = mod.parent {
		step := mod.step()
		if outer := layouts[series{mod.parent, step.Name}]; outer != nil && outer.places != nil && outer.displaces(step.Key.Index) {
			return true
		}
	}
	return false
}

// displaces reports whether the item at an old index moves or is removed.
func (l *layout) displaces(i int) bool {
	place, stays := l.places[i]
	return !stays || place != i
}
