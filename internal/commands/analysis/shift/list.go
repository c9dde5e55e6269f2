package shift

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// list is a counted series, with what the plan shows of its items.
type list struct {
	series
	families []family
	// differing holds, for each family, the columns in which the old items differ.
	differing [][]*plan.Column
	old       []member
	// size and next are the count before and after.
	size, next int
	// countedOver names what its count refers to.
	countedOver []string

	takeovers []takeover
	// complete means that some family's members are all told apart.
	complete bool
	// passing, leftBehind and staying are the traits that pass in the takeovers,
	// that they leave behind, and that no index changes.
	passing, leftBehind, staying []trait
	// ties are the lists to which its objects are linked.
	ties []tie

	// rule names the rule that found it to shift. It is empty if it doesn't.
	rule string
	// placement is nil until it is known.
	placement map[int]int
}

// tie says how the objects of another list are linked to those of this one.
type tie struct {
	other *list
	// isParent means that the other list's objects are the ones referred to.
	isParent bool
	// partners is the other's index → this one's, or -1 for several.
	partners map[int]int
}

// lists is every list of a plan, in the plan's order.
type lists struct {
	all      []*list
	bySeries map[series]*list
}

// examine finds the lists of a plan, and decides which of them shift.
func examine(p *plan.Plan) lists {
	ls := lists{bySeries: map[series]*list{}}
	for _, f := range families(p, address.Counted) {
		l := ls.bySeries[f[0].series]
		if l == nil {
			l = &list{series: f[0].series, countedOver: p.RepeatedOver(f[0].series.at(address.Key{}))}
			ls.bySeries[l.series], ls.all = l, append(ls.all, l)
		}
		l.add(f)
	}
	if !slices.ContainsFunc(ls.all, func(l *list) bool { return len(l.takeovers) > 0 }) {
		return ls
	}
	for _, l := range ls.all {
		l.findWhatStays()
		l.findTies(ls)
	}
	siblings := ls.byParent()
	for _, l := range ls.all {
		if len(l.takeovers) > 0 {
			l.rule = shiftRule(l.evidence(siblings[l.parent]))
		}
	}
	return ls
}

func (ls lists) byParent() map[*plan.Module][]*list {
	byParent := map[*plan.Module][]*list{}
	for _, l := range ls.all {
		byParent[l.parent] = append(byParent[l.parent], l)
	}
	return byParent
}

func (l *list) add(f family) {
	l.families = append(l.families, f)
	for _, m := range f {
		if !m.Created() {
			l.old, l.size = append(l.old, m), max(l.size, m.key.Index+1)
		}
		if !m.Removed() {
			l.next = max(l.next, m.key.Index+1)
		}
	}
	passing := f.passing()
	if len(passing) == 0 {
		return
	}
	takeovers, complete := f.takeovers(passing)
	if len(takeovers) == 0 {
		return
	}
	l.takeovers, l.complete = append(l.takeovers, takeovers...), l.complete || complete
	for _, c := range passing {
		t := f.trait(c)
		t.name = t.name && f.distinct(c)
		l.passing = append(l.passing, t)
	}
}

func (l *list) findWhatStays() {
	moves := map[[2]int]bool{}
	for _, t := range l.takeovers {
		moves[[2]int{t.giver.key.Index, t.taker.key.Index}] = true
	}
	for i, f := range l.families {
		l.differing = append(l.differing, f.differing())
		for _, c := range l.differing[i] {
			stays := !slices.ContainsFunc(f, func(m member) bool { return m.Stays() && !m.Keeps(c) })
			leftBehind := false
			for move := range moves {
				if leftBehind = f.leavesBehind(c, move[0], move[1]); leftBehind {
					break
				}
			}
			if !stays && !leftBehind {
				continue
			}
			t := f.trait(c)
			if stays {
				l.staying = append(l.staying, t)
			}
			if leftBehind {
				l.leftBehind = append(l.leftBehind, t)
			}
		}
	}
}

func (l *list) findTies(ls lists) {
	type side struct {
		other    *list
		isParent bool
	}
	partners := map[side]map[int]int{}
	note := func(index int, neighbours []*plan.Instance, isParent bool) {
		for _, neighbour := range neighbours {
			for _, n := range memberships(neighbour) {
				s := side{ls.bySeries[n.series], isParent}
				if n.key.Kind != address.Counted || s.other == l {
					continue
				}
				if partners[s] == nil {
					partners[s] = map[int]int{}
					l.ties = append(l.ties, tie{s.other, isParent, partners[s]})
				}
				if known, ok := partners[s][n.key.Index]; ok && known != index {
					partners[s][n.key.Index] = -1
				} else {
					partners[s][n.key.Index] = index
				}
			}
		}
	}
	for _, m := range l.old {
		note(m.key.Index, m.instance.Parents, true)
		note(m.key.Index, m.instance.Children, false)
	}
	slices.SortStableFunc(l.ties, func(a, b tie) int { return strings.Compare(a.other.String(), b.other.String()) })
}

func (l *list) String() string {
	return l.at(address.Key{}).String()
}

func (l *list) sameLength(other *list) bool {
	return l.size == other.size && l.next == other.next
}

// inStep reports whether the tie joins each item of l to the other's at the same index.
func (l *list) inStep(t tie) bool {
	for i := range l.size {
		if partner, ok := t.partners[i]; !ok || partner != i {
			return false
		}
	}
	return l.sameLength(t.other)
}

// passingLists names the variables and locals that the passing values may come from.
func (l *list) passingLists() (names []string) {
	for _, t := range l.passing {
		names = append(names, t.lists...)
	}
	return names
}

// displaces reports whether the item at an old index moves or is dropped.
func (l *list) displaces(i int) bool {
	place, stays := l.placement[i]
	return !stays || place != i
}
