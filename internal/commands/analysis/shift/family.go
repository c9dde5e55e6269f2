package shift

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// familyID is the same for the lists of one family. It is zero for a list that has none.
type familyID struct {
	// first names the family as the source does.
	first string
	// Without the source, a family is the lists of one module instance whose counts
	// refer to the same things.
	parent      *plan.Module
	countedOver string
}

func (l *list) familyID() familyID {
	switch {
	case l.source != nil && !l.keyed:
		return familyID{first: l.source.family}
	case len(l.countedOver) > 0:
		return familyID{parent: l.parent, countedOver: strings.Join(l.countedOver, " ")}
	default:
		return familyID{}
	}
}

// isKin reports whether another list is of l's family. Each instance of a module has its own families.
func (l *list) isKin(other *list) bool {
	return l != other && l.family != familyID{} && l.family == other.family && l.isBeside(other)
}

// mayBeKin is [list.isKin], but also holds where a plan alone doesn't show what a count measures:
// behind a local or another block, or in another module.
func (l *list) mayBeKin(other *list) bool {
	if l.source != nil && other.source != nil {
		return l.isKin(other)
	}
	return l != other && l.isBeside(other) && (l.isKin(other) || l.hidesItsCountFrom(other))
}

// hidesItsCountFrom reports whether a plan leaves open whether two lists are repeated over the same thing.
func (l *list) hidesItsCountFrom(other *list) bool {
	isHidden := func(name string) bool { return !strings.HasPrefix(name, "var.") && !strings.Contains(name, ".var.") }
	return !slices.Equal(l.path[:len(l.path)-1], other.path[:len(other.path)-1]) || slices.ContainsFunc(slices.Concat(l.countedOver, other.countedOver), isHidden)
}

// isBeside reports whether neither list is within the other, nor in another instance of a module that holds both.
func (l *list) isBeside(other *list) bool {
	for i := range min(len(l.path), len(other.path)) {
		mine, theirs := l.path[i], other.path[i]
		if mine.Name != theirs.Name {
			return true
		} else if mine.Key != theirs.Key {
			return false
		}
	}
	return false
}

// kin returns the other lists of l's family that have its length, before and after.
func (ls lists) kin(l *list) (kin []*list) {
	for _, other := range ls.byFamily[l.family] {
		if l.sameLength(other) && l.isKin(other) {
			kin = append(kin, other)
		}
	}
	return kin
}

// picksFrom reports whether the source shows that l picks instances of another list by position.
func (l *list) picksFrom(other *list) bool {
	return l.source != nil && l.source.picksFrom[other.block]
}

// mayReadFrom reports whether the plan shows that some object of l may hold a value of another list's.
func (l *list) mayReadFrom(other *list) bool {
	return slices.ContainsFunc(l.groups, func(mine group) bool {
		return slices.ContainsFunc(other.groups, func(theirs group) bool { return mine.block().MayReadFrom(theirs.block()) })
	})
}

// isReadBy reports whether the source shows that the positions of another list pick l's instances.
func (l *list) isReadBy(other *list) bool {
	return l.source != nil && other.source != nil && slices.ContainsFunc(l.source.readBy, func(o position.Order) bool { return slices.Contains(other.source.orders, o) })
}

// sharesAList reports whether the source shows that one list goes into the counts of both, as through a filter.
func (l *list) sharesAList(other *list) bool {
	return l.source != nil && other.source != nil &&
		slices.ContainsFunc(l.source.madeFrom, func(o position.Order) bool { return slices.Contains(other.source.madeFrom, o) })
}
