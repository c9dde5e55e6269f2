package shift

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// mayHideAnEdit reports whether an item that seems dropped could instead be one
// that seems new or edited. The remedy would then destroy an object that is still
// wanted, or leave the item with the wrong one.
//
// An item that is only numbers could have been edited into any other, and one with some
// text into one that has the same neighbour. A named one could have been renamed, if it
// has the same neighbour and nothing but its name differs.
func (l *list) mayHideAnEdit(placement, origins map[int]int) bool {
	// unexplained holds the new indexes whose values no old item had, by the old
	// index of the nearest item before them that is recognised.
	unexplained, recognised, previous := map[int][]int{}, map[int]bool{}, -1
	for to := range l.next {
		if l.isRecognised(to, origins) {
			recognised[origins[to]], previous = true, origins[to]
		} else {
			unexplained[previous] = append(unexplained[previous], to)
		}
	}
	kept := map[int]bool{}
	for _, m := range l.old {
		kept[m.key.Index] = kept[m.key.Index] || m.Kept()
	}
	named := slices.ContainsFunc(l.passing, func(t trait) bool { return t.name || t.otherName })
	toldByText := slices.ContainsFunc(l.passing, func(t trait) bool { return t.text && t.distinct })
	previous = -1
	for from := range l.size {
		const mostCompared = 8
		_, stays := placement[from]
		switch nearby := unexplained[previous]; {
		case recognised[from]:
			previous = from
		case stays:
		case !named && (len(nearby) > 0 || (len(unexplained) > 0 && kept[from] && !toldByText)):
			return true
		case named && (len(nearby) > mostCompared || slices.ContainsFunc(nearby, func(to int) bool { return onlyRenamed(l.differences(from, to)) })):
			return true
		}
	}
	return false
}

// unknownIndexes returns the new indexes that no object is known to go to, and at which the plan knows none
// of the values by which an item is recognised. Where items have names, a known size doesn't say which it is.
func (l *list) unknownIndexes(origins map[int]int) (indexes []int) {
	for to := range l.next {
		if !l.isRecognised(to, origins) {
			indexes = append(indexes, to)
		}
	}
	named := slices.ContainsFunc(l.passing, func(t trait) bool { return t.name })
	for _, g := range l.groups {
		sets := g.identifying(g.passing())
		narrowest := slices.Concat(sets[min(1, len(sets)-1):]...)
		telling := slices.DeleteFunc(narrowest, func(c *plan.Column) bool { return named && !c.IsName() })
		indexes = slices.DeleteFunc(indexes, func(to int) bool {
			planned, isPlanned := g.at(to)
			return isPlanned && slices.ContainsFunc(telling, planned.After.Knows)
		})
	}
	return indexes
}

// isRecognised reports whether a new index takes over from another, or keeps all its values.
func (l *list) isRecognised(to int, origins map[int]int) bool {
	from, ok := origins[to]
	return ok && (from != to || len(l.differences(from, to)) == 0)
}

// hidesItsItems reports whether a value that tells the old items apart, and may come from
// a list, is unknown for all the objects that stay.
func (l *list) hidesItsItems() bool {
	for i, g := range l.groups {
		for _, c := range l.differing[i] {
			if g.block().Sources(c, 0).MayReadList() && !slices.ContainsFunc(g, func(m member) bool { return m.Stays() && m.After.Knows(c) }) {
				return true
			}
		}
	}
	return false
}

// difference is a value of an old item, and another that is planned for a new one.
type difference struct {
	before, after plan.Leaf
}

// differences compares the item that was at one index with the one that will be at another.
func (l *list) differences(from, to int) (found []difference) {
	for i, g := range l.groups {
		old, hasOld := g.at(from)
		planned, hasPlanned := g.at(to)
		for _, c := range l.differing[i] {
			if hasOld && hasPlanned && planned.After.Knows(c) && !old.Before.At(c).Same(planned.After.At(c)) {
				found = append(found, difference{old.Before.At(c), planned.After.At(c)})
			}
		}
	}
	return found
}

// onlyRenamed reports whether all that differs is a name, and what is made of that name.
func onlyRenamed(differences []difference) bool {
	names := slices.DeleteFunc(slices.Clone(differences), func(d difference) bool {
		return !d.before.Column.IsAnyName()
	})
	return !slices.ContainsFunc(differences, func(d difference) bool {
		return !slices.ContainsFunc(names, func(name difference) bool {
			return strings.Contains(d.before.Value, name.before.Value) && strings.Contains(d.after.Value, name.after.Value)
		})
	})
}

// editedItems counts the indexes that stay and get another value in something that
// tells the items apart. Each may then stand for another item than before.
func (l *list) editedItems() int {
	edited := map[int]bool{}
	for i, g := range l.groups {
		for _, m := range g {
			if slices.ContainsFunc(l.differing[i], m.Changes) {
				edited[m.key.Index] = true
			}
		}
	}
	return len(edited)
}
