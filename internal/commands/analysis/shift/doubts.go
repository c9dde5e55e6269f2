package shift

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// bystander describes a list that stays where it is, while another one moves.
type bystander struct {
	// kin means that both are of one family, and fromSource that the source says whether they are.
	kin, fromSource bool
	// sharesList means that one list goes into both counts, if only through a filter.
	sharesList bool
	// sameLength holds before and after, and sameChange if it gains or loses as many instances.
	sameLength, sameChange bool
	// resized and overList are the list's own.
	resized, overList bool
	// shown means that its own values, or those of a leader, show that it stays.
	shown bool
	// picks means that its instances each take one of the other's that moves or is dropped,
	// and exchanges that either list may hold some value of the other's.
	picks, exchanges bool
	// isPicked means that the other's items each take one of its instances.
	isPicked bool
}

// bystanderRules decide whether such a list may have to move too.
var bystanderRules = []rule[bystander]{
	{"same_family", true, func(b bystander) bool { return b.kin && (b.sameLength || b.resized || b.overList) }},
	// A plan doesn't show that two counts are of different lists.
	{"same_change", true, func(b bystander) bool { return b.sameChange && (!b.shown || !b.fromSource) }},
	{"picks_moved_instance", true, func(b bystander) bool { return b.picks && !b.shown }},
	// A pool of secrets may have a count that no edit changes.
	{"picked_by_moved_item", true, func(b bystander) bool { return b.isPicked && !b.shown }},
	// A filter may keep its length while its items change places.
	{"same_list", true, func(b bystander) bool { return b.sharesList && b.overList && !b.shown }},
	{"same_length", true, func(b bystander) bool { return b.sameLength && !b.shown && (b.exchanges || b.overList) }},
}

// bystanderReasons explains each rule. The other list's address completes the text.
var bystanderReasons = map[string]string{
	"same_family":          "its objects can't be shown to go the same way as those of its family, which has ",
	"same_change":          "it gains or loses as many instances as ",
	"picks_moved_instance": "in no pattern that shows where its objects go, it is linked to ",
	"picked_by_moved_item": "its objects are handed out by position to the items of ",
	"same_list":            "nothing shows where its objects go, and its count comes from the same list as that of ",
	"same_length":          "nothing shows whether its objects belong to the items of ",
}

const readInAnotherOrder = "something may read its objects in another order than that of its count, as through sort, keys or slice"

// doubtBystanders gives a reason to each list that stays, but may have to move with one that doesn't.
func (ls lists) doubtBystanders(moving []*list) {
	for _, other := range ls.all {
		if other.moves() || other.stated || other.doubt != "" || !other.canShift() {
			continue
		}
		for _, l := range moving {
			if name := decide(bystanderRules, other.beside(l)).nameIfYes(); name != "" && l.isBeside(other) {
				other.doubt = bystanderReasons[name] + l.String()
				if other.sameLength(l) && name != "same_list" && (name != "same_length" || other.source == nil) {
					other.guess = l.placement
				} else if name == "picked_by_moved_item" && other.size >= l.size && !other.resized() {
					other.guess = other.asAPoolOf(l)
				}
				if other.source != nil && other.source.readRearranged {
					other.doubt, other.guess = readInAnotherOrder, nil
				}
				break
			}
		}
	}
}

func (l *list) beside(moving *list) bystander {
	b := bystander{
		kin: l.isKin(moving), fromSource: l.source != nil && moving.source != nil,
		sameLength: l.sameLength(moving), sameChange: l.resized() && l.next-l.size == moving.next-moving.size,
		resized: l.resized(), overList: l.overList, sharesList: l.sharesAList(moving), shown: l.placement != nil,
	}
	if !b.shown {
		b.exchanges = b.sameLength && (l.mayReadFrom(moving) || moving.mayReadFrom(l))
		b.picks = l.picksFrom(moving) || slices.ContainsFunc(l.ties, func(t tie) bool {
			return t.other == moving && t.isParent && t.joinsDisplaced()
		})
		b.isPicked = l.isReadBy(moving) || (l.source == nil && moving.mayReadFrom(l)) ||
			slices.ContainsFunc(l.ties, func(t tie) bool { return t.other == moving && !t.isParent && t.joinsDisplaced() })
	}
	return b
}

// asAPoolOf returns the placement in which the first objects of l go with the items of another list, and the spare ones follow.
func (l *list) asAPoolOf(items *list) map[int]int {
	placement := map[int]int{}
	for i := range l.isOld {
		place, stays := items.placement[i]
		if i >= items.size {
			place, stays = i-items.size+items.next, true
		}
		if stays && place < l.next {
			placement[i] = place
		}
	}
	return placement
}

// joinsDisplaced reports whether an item of the tie's other list that moves or is
// dropped is linked to some of this list's objects.
func (t tie) joinsDisplaced() bool {
	for i := range t.partners {
		if t.other.displaces(i) {
			return true
		}
	}
	return false
}

// doubtDisagreements gives a reason to the lists of a family whose members move in different ways.
// The user may keep one member in its place, but then has to say that the leaders move even so.
func (ls lists) doubtDisagreements(moving []*list) {
	for _, l := range moving {
		disagrees := func(other *list) bool {
			return (other.moves() || (other.given && !l.stated)) && !maps.Equal(other.placement, l.placement)
		}
		kin := ls.kin(l)
		if i := slices.IndexFunc(kin, disagrees); i >= 0 && !l.given {
			l.doubt, l.guess = "its objects seem to go to other indexes than those of "+kin[i].String(), l.placement
		}
	}
}

// doubtEchoes gives a reason to each list that may only seem to shift, because it holds the ids of one that does.
func doubtEchoes(moving []*list) {
	for _, l := range moving {
		if !l.restsOnLinks || l.stated {
			continue
		}
		for _, other := range moving {
			agrees := (l.sameLength(other) && maps.Equal(l.placement, other.placement)) ||
				slices.ContainsFunc(other.ties, func(t tie) bool { return t.other == l && maps.Equal(other.placementFor(t), l.placement) })
			isParent := slices.ContainsFunc(l.ties, func(t tie) bool { return t.other == other && t.isParent })
			if !agrees && (isParent || l.mayReadFrom(other)) {
				l.doubt, l.guess = "its values may pass along only because they are read from the shifted objects of "+other.String(), l.unmoved()
			}
		}
	}
}

// doubtUntold gives a reason to each list that may have shifted unseen.
func (ls lists) doubtUntold() {
	outputs := ls.plan.ChangedOutputs()
	for _, l := range ls.all {
		switch {
		case l.given && l.namesContradict():
			l.doubt = "its names go to other indexes than --indexes says, so one item would get another's object"
		case l.doubt != "" || l.stated:
		case len(l.renamedInPlace()) > 0:
			l.doubt, l.guess = "an object would get another name, and nothing shows whether its item is renamed or gives way to a new one", maps.Clone(l.placement)
			// A wrong guess then costs an object that the plan shows as destroyed, and gives none away.
			for _, index := range l.renamedInPlace() {
				delete(l.guess, index)
			}
		case l.placement == nil && l.canShift() && ls.changesHands(l):
			l.doubt = "an output or a resource would give one of its objects to another key"
		case l.placement == nil && l.canShift() && ls.mayHideAShift(l, outputs):
			l.doubt = "its objects go with the items of a list, and nothing shows which item each belongs to"
		case l.placement == nil && l.canShift() && l.overList && l.hidesItsItems():
			l.doubt = "the values that would show which item each object belongs to are not known in this plan"
		}
	}
}

// mayHideAShift reports whether the plan is one that a shift could give, in a list whose objects
// show nothing of their items. Dropping any one of those gives the same plan, and reordering
// them shows only in what reads them.
func (ls lists) mayHideAShift(l *list, outputs []plan.Output) bool {
	edited := l.editedItems()
	switch {
	case l.source != nil && l.source.indexes:
		return edited > 1 || (edited > 0 && l.resized())
	case !l.overList && l.source == nil:
		return slices.ContainsFunc(l.groups, func(g group) bool { return ls.isReadWithAList(g.block()) })
	case !l.overList && len(l.source.readBy) == 0:
		return false
	case l.overList && (l.resized() || edited > 1):
		return true
	}
	// The edit to one item explains what changes in its readers.
	isEdited := func(l *list) bool { return l.editedItems() > 0 }
	return !slices.ContainsFunc(append(ls.kin(l), l), isEdited) && slices.ContainsFunc(l.groups, func(g group) bool {
		return !slices.ContainsFunc(g, func(m member) bool { return m.Action != plan.NoOp && m.instance.Origin == nil }) &&
			(ls.readerChanges(g.block(), outputs) || ls.readerMayHideAChange(l, g.block()))
	})
}

// isReadWithAList reports whether a value changes whose expression refers to a block and to a list, and not to count.index.
func (ls lists) isReadWithAList(read *plan.Block) bool {
	return slices.ContainsFunc(ls.plan.Blocks, func(b *plan.Block) bool {
		return b.RefersTo(read) && slices.ContainsFunc(b.Instances, func(x *plan.Instance) bool {
			return slices.ContainsFunc(x.ChangedColumns(), func(c *plan.Column) bool {
				sources := b.Sources(c, 0)
				return x.After.Knows(c) && sources.Names(read) && len(sources.Lists) > 0 && !sources.Position
			})
		})
	})
}

// readerChanges reports whether a value changes that may be read from a block.
func (ls lists) readerChanges(read *plan.Block, outputs []plan.Output) bool {
	changes, known := ls.readersChange[read]
	if known {
		return changes
	}
	changes = slices.ContainsFunc(outputs, func(o plan.Output) bool { return o.Sources.Names(read) || o.Sources.Hidden }) ||
		slices.ContainsFunc(ls.plan.Instances, func(x *plan.Instance) bool {
			return slices.ContainsFunc(x.ChangedColumns(), func(c *plan.Column) bool { return x.After.Knows(c) && x.Block.MayFillFrom(c, read) })
		})
	ls.readersChange[read] = changes
	return changes
}

// renamedInPlace returns the indexes whose objects stay there and get another name, if other items move or
// a remedy's moved block has brought them there. That need not be an edit which the user made to the object.
func (l *list) renamedInPlace() (indexes []int) {
	if l.keyed {
		return nil
	}
	othersMove := l.moves()
	for _, m := range l.old {
		if (othersMove || m.instance.Origin != nil) && (l.placement == nil || !l.displaces(m.key.Index)) &&
			slices.ContainsFunc(m.Before.Leaves, func(leaf plan.Leaf) bool { return leaf.Column.IsName() && m.Changes(leaf.Column) }) {
			indexes = append(indexes, m.key.Index)
		}
	}
	return indexes
}

// namesContradict reports whether an item's own name goes to another index than its object is placed at.
func (l *list) namesContradict() bool {
	return slices.ContainsFunc(l.passing, func(t trait) bool { return t.name && t.ownItem && !t.positional }) && l.contradicts(l.placement)
}
