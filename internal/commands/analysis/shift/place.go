package shift

import "slices"

// The reasons for which a list that shifts can't be placed.
const (
	notToldApart  = "some of its instances can't be told apart"
	mayBeEdited   = "the plan can't tell whether an item was edited as it moved, or dropped while another was added. Make one edit at a time"
	mayBeUnknown  = "the item at a new index is not known until apply, so an item that seems dropped may have gone there"
	nameDiffers   = "an object would get another name by moving"
	mayBeOwnValue = "a value stays at its index that may be the item's own"
	heldOtherwise = "its values seem to shift, but an output or a resource holds its objects by keys that say otherwise"
	keysShift     = "its for_each keys stand for other items than before, and only the configuration can change those."
	linksUnknown  = "a redacted plan doesn't show which other objects have to move with it"
)

// place works out the placement of a list that shifts, from its takeovers. It
// returns the reason if it can't.
func (l *list) place() (reason string) {
	if l.keyed {
		return keysShift + l.nextSteps()
	} else if reason := l.objection(); reason != "" {
		return reason
	}
	placement, origins, agree := l.takenPlaces()
	if !agree || !l.complete {
		return notToldApart
	}
	// An object that is not taken over stays where it is, unless that place is taken.
	for _, m := range l.old {
		i := m.key.Index
		_, leaves := placement[i]
		if _, taken := origins[i]; !leaves && !taken && i < l.next {
			placement[i], origins[i] = i, i
		}
	}
	if unknown := l.unknownIndexes(origins); len(unknown) > 0 && len(placement) < len(l.isOld) {
		l.guess = l.filling(placement, unknown)
		return mayBeUnknown
	}
	if l.mayHideAnEdit(placement, origins) {
		return mayBeEdited
	}
	l.placement = placement
	return ""
}

// filling adds to a placement that the items which seem dropped go to some free indexes, both in their order.
func (l *list) filling(placement map[int]int, indexes []int) map[int]int {
	indexes = slices.DeleteFunc(indexes, func(to int) bool {
		place, stays := placement[to]
		return stays && place == to
	})
	for from := range l.size {
		if _, stays := placement[from]; !stays && l.isOld[from] && len(indexes) > 0 {
			placement[from], indexes = indexes[0], indexes[1:]
		}
	}
	return placement
}

// objection returns a reason not to trust the takeovers, if what they leave behind gives one.
func (l *list) objection() string {
	e := evidence{passing: l.passing}
	if e.passes(func(t trait) bool { return t.name }) {
		return ""
	}
	if i := slices.IndexFunc(l.leftBehind, trait.isRealName); i >= 0 {
		return nameDiffers + " (" + l.leftBehind[i].label + ")"
	}
	mayBeOwn := func(t trait) bool {
		return (t.distinct && !t.positional) || ((t.name || !t.positional) && overlapsPassing(e, t))
	}
	if i := slices.IndexFunc(l.leftBehind, mayBeOwn); i >= 0 && l.rule != siblingNamePasses {
		return mayBeOwnValue + " (" + l.leftBehind[i].label + ")"
	}
	return ""
}

// takenPlaces returns old index → new index for the takeovers, its inverse, and
// whether the groups agree on them.
func (l *list) takenPlaces() (placement, origins map[int]int, agree bool) {
	placement, origins = map[int]int{}, map[int]int{}
	for _, t := range l.takeovers {
		from, to := t.giver.key.Index, t.taker.key.Index
		if other, ok := placement[from]; ok && other != to {
			return nil, nil, false
		}
		if other, ok := origins[to]; ok && other != from {
			return nil, nil, false
		}
		placement[from], origins[to] = to, from
	}
	return placement, origins, true
}
