package shift

import "slices"

// evidence is what speaks for and against a list's takeovers being a shift.
type evidence struct {
	// passing and leftBehind are the list's own traits.
	passing, leftBehind []trait
	countedOver         []string
	// takeovers counts the indexes that are taken over.
	takeovers int
	// anchored and replaces hold if they do for some takeover, and closed if the
	// takeovers only exchange values.
	anchored, replaces, closed bool
	// siblings is what becomes of the names that other lists give the same items.
	siblings nameFate
}

// nameFate is what becomes of the names in some lists. A higher one outweighs a lower.
type nameFate uint8

const (
	noNames nameFate = iota
	namesStay
	namesPass
)

func (l *list) evidence(inSameModule, kin, sameLength []*list) evidence {
	takers := map[int]bool{}
	for _, t := range l.takeovers {
		takers[t.taker.key.Index] = true
	}
	e := evidence{
		passing: l.passing, leftBehind: l.leftBehind, countedOver: l.countedOver, takeovers: len(takers),
		anchored: slices.ContainsFunc(l.takeovers, takeover.anchored),
		replaces: slices.ContainsFunc(l.takeovers, takeover.replaces),
		closed:   closed(l.takeovers),
	}
	// Names identify these items too if they come from the same list as what passes, or
	// from the list that both blocks are counted over, or if their objects are in step.
	own := slices.DeleteFunc(e.ownLists(), func(name string) bool { return name == writtenInPlace })
	for _, sibling := range inSameModule {
		if sibling != l && sibling.sameLength(l) {
			e.siblings = max(e.siblings, sibling.nameFate(func(t trait) bool { return overlap(t.lists, own) }))
		}
	}
	for _, sibling := range kin {
		e.siblings = max(e.siblings, sibling.nameFate(func(t trait) bool { return t.ownItem }))
	}
	// Numbers pass by chance too easily, so any names speak against them that may be those of the same items.
	if !e.passes(func(t trait) bool { return t.text }) {
		for _, other := range sameLength {
			if l.mayBeKin(other) && slices.ContainsFunc(other.staying, trait.isRealName) {
				e.siblings = max(e.siblings, namesStay)
			}
		}
	}
	seen := map[*list]bool{l: true}
	for queue := []*list{l}; len(queue) > 0; queue = queue[1:] {
		for _, t := range queue[0].ties {
			if !seen[t.other] && queue[0].inStep(t) {
				seen[t.other], queue = true, append(queue, t.other)
				e.siblings = max(e.siblings, t.other.nameFate(func(trait) bool { return true }))
			}
		}
	}
	return e
}

func (l *list) nameFate(counts func(trait) bool) nameFate {
	switch {
	case slices.ContainsFunc(l.passing, func(t trait) bool { return t.name && counts(t) }):
		return namesPass
	case slices.ContainsFunc(l.staying, func(t trait) bool { return t.isRealName() && counts(t) }):
		return namesStay
	default:
		return noNames
	}
}

// isRealName reports whether the trait is a name that doesn't just count the instances.
func (t trait) isRealName() bool {
	return t.name && !t.positional
}

// ownLists names the variables and locals that hold the items themselves: those
// that the block is counted over, and those that the passing values come from.
func (e evidence) ownLists() []string {
	names := slices.Clone(e.countedOver)
	for _, t := range e.passing {
		names = append(names, t.lists...)
	}
	return names
}

// mayBeOwn reports whether a trait may be part of the items themselves.
func (e evidence) mayBeOwn(t trait) bool {
	return overlap(t.lists, e.ownLists())
}

// sharesListWithPassing reports whether a trait is known to come from the same list as one that passes.
func (e evidence) sharesListWithPassing(t trait) bool {
	return t.certain && e.passes(func(passing trait) bool { return passing.certain && overlap(passing.lists, t.lists) })
}

func (e evidence) passes(test func(trait) bool) bool {
	return slices.ContainsFunc(e.passing, test)
}

func (e evidence) leaves(test func(trait) bool) bool {
	return slices.ContainsFunc(e.leftBehind, test)
}
