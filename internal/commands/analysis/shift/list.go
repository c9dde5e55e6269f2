package shift

import (
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// list is a series whose keys are positions, with what the plan shows of its items.
type list struct {
	series
	// path is its address, and block the same without keys.
	path  address.Address
	block string
	// keyed means that it has for_each, and the indexes stand for its keys.
	keyed  bool
	groups []group
	// differing holds, for each group, the columns in which the old items differ.
	differing [][]*plan.Column
	old       []member
	isOld     map[int]bool
	// size and next are the count before and after.
	size, next int
	// countedOver names what its count refers to.
	countedOver []string
	// overList means that its positions are those of a list, or may be.
	overList bool
	// source is nil if the block was not read.
	source *sourceBlock
	family familyID

	takeovers []takeover
	// complete means that some group's members are all told apart.
	complete bool
	// restsOnLinks means that in some takeover, all that passes may be read from other objects.
	restsOnLinks bool
	// passing, leftBehind and staying are the traits that pass in the takeovers,
	// that they leave behind, and that no index changes.
	passing, leftBehind, staying []trait
	// marks joins, for each index, the names and the item's own values that stay.
	marks map[int]string
	// ties are the lists to which its objects are linked.
	ties []tie

	// rule names the rule that found it to shift. It is empty if it doesn't.
	rule string
	// placement is nil until it is known.
	placement map[int]int
	// given means that the user stated its placement, and stated that it is given or follows one that is.
	given, stated bool
	// hasLed means that its followers have been placed.
	hasLed bool
	// doubt says why it is in doubt, if it is. The guess is then a placement that may be right.
	doubt string
	guess map[int]int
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
	byFamily map[familyID][]*list
	plan     *plan.Plan
	source   Source
	entries  func() []plan.Entry
	// readersChange remembers the answers of [lists.readerChanges].
	readersChange map[*plan.Block]bool
}

// examine finds the lists of a plan, and their takeovers.
func examine(p *plan.Plan, source Source) lists {
	ls := lists{bySeries: map[series]*list{}, byFamily: map[familyID][]*list{}, plan: p, source: source, readersChange: map[*plan.Block]bool{}}
	ls.entries = sync.OnceValue(func() []plan.Entry { return keyedEntries(p, source) })
	counted := groups(p, address.Counted)
	isCounted := map[series]bool{}
	for _, g := range counted {
		isCounted[g[0].series] = true
	}
	// A series that goes from count to for_each has keys of both kinds, and is no list.
	isNamed := map[series]bool{}
	named := groups(p, address.Named)
	for _, g := range named {
		isNamed[g[0].series] = true
	}
	for _, g := range slices.Concat(counted, keyedGroups(named, source)) {
		s := g[0].series
		if isCounted[s] && isNamed[s] {
			continue
		}
		if ls.bySeries[s] == nil {
			l := newList(p, source, s, isNamed[s])
			ls.bySeries[s], ls.all = l, append(ls.all, l)
			if l.family != (familyID{}) {
				ls.byFamily[l.family] = append(ls.byFamily[l.family], l)
			}
		}
		ls.bySeries[s].add(g.withOwnParts(), source)
	}
	return ls
}

func newList(p *plan.Plan, source Source, s series, keyed bool) *list {
	path := s.at(address.Key{})
	l := &list{series: s, path: path, block: path.Block(), keyed: keyed, isOld: map[int]bool{}, marks: map[int]string{}, countedOver: p.RepeatedOver(path)}
	l.source = source.blocks[l.block]
	if l.source != nil {
		l.overList = l.source.overList
	} else {
		l.overList = !keyed && p.MayRepeatOverList(path)
	}
	l.family = l.familyID()
	return l
}

// weigh finds what stays in each list and what it is tied to, and decides which lists shift.
func (ls lists) weigh() lists {
	for _, l := range ls.all {
		l.findWhatStays(ls.source)
		l.findTies(ls)
	}
	byParent := map[*plan.Module][]*list{}
	byLength := map[[2]int][]*list{}
	for _, l := range ls.all {
		byParent[l.parent] = append(byParent[l.parent], l)
		byLength[[2]int{l.size, l.next}] = append(byLength[[2]int{l.size, l.next}], l)
	}
	for _, l := range ls.all {
		if len(l.takeovers) > 0 {
			l.rule = shiftRule(l.evidence(byParent[l.parent], ls.kin(l), byLength[[2]int{l.size, l.next}]))
		}
	}
	return ls
}

func (l *list) add(g group, source Source) {
	l.groups = append(l.groups, g)
	for _, m := range g {
		if !m.Created() {
			l.old, l.size = append(l.old, m), max(l.size, m.key.Index+1)
			l.isOld[m.key.Index] = true
		}
		if !m.Removed() {
			l.next = max(l.next, m.key.Index+1)
		}
	}
	passing := g.passing()
	if len(passing) == 0 {
		return
	}
	takeovers, complete := g.takeovers(passing)
	if len(takeovers) == 0 {
		return
	}
	l.takeovers, l.complete = append(l.takeovers, takeovers...), l.complete || complete
	mayBeLink := map[*plan.Column]bool{}
	for _, c := range passing {
		t := g.trait(c, source, l.countedOver)
		t.name = t.name && t.distinct && !t.computed
		l.passing, mayBeLink[c] = append(l.passing, t), t.mayBeLink
	}
	l.restsOnLinks = l.restsOnLinks || slices.ContainsFunc(takeovers, func(t takeover) bool {
		return !slices.ContainsFunc(t.columns, func(c *plan.Column) bool {
			return !mayBeLink[c] && !slices.ContainsFunc(t.giver.instance.Links, func(link plan.Link) bool { return link.Column == c && !link.ByName })
		})
	})
}

func (l *list) findWhatStays(source Source) {
	moves := map[[2]int]bool{}
	for _, t := range l.takeovers {
		moves[[2]int{t.giver.key.Index, t.taker.key.Index}] = true
	}
	for i, g := range l.groups {
		l.differing = append(l.differing, g.differing())
		for _, c := range l.differing[i] {
			if source.ignores(g.block(), c) {
				continue
			}
			stays := !slices.ContainsFunc(g, func(m member) bool { return m.Stays() && !m.Keeps(c) }) && !g.comesToRepeat(c)
			leftBehind := false
			for move := range moves {
				leftBehind = g.leavesBehind(c, move[0], move[1])
				if leftBehind {
					break
				}
			}
			if !stays && !leftBehind {
				continue
			}
			t := g.trait(c, source, l.countedOver)
			if stays {
				l.staying = append(l.staying, t)
			}
			if stays && t.marksAnItem() {
				l.mark(g, c)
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
				if n.key.Kind != address.Counted || s.other == nil || s.other == l {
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
	return l.path.String()
}

func (l *list) resized() bool {
	return l.size != l.next
}

// canShift reports whether some object could be at the index of another item.
func (l *list) canShift() bool {
	return min(l.size, l.next) > 0 && max(l.size, l.next) > 1
}

// unmoved returns the placement in which each object stays at its index, if that is still in use.
func (l *list) unmoved() map[int]int {
	placement := map[int]int{}
	for i := range l.isOld {
		if i < l.next {
			placement[i] = i
		}
	}
	return placement
}

// moves reports whether the list is placed, and some object must get another index for that.
func (l *list) moves() bool {
	return l.placement != nil && l.movesBy(l.placement)
}

func (l *list) movesBy(placement map[int]int) bool {
	for i := range l.isOld {
		if place, stays := placement[i]; (stays && place != i) || (!stays && i < l.next) {
			return true
		}
	}
	return false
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

// displaces reports whether the item at an old index moves or is dropped.
func (l *list) displaces(i int) bool {
	place, stays := l.placement[i]
	return !stays || place != i
}
