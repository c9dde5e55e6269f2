package decide

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// keepAgreement leaves the blocks that would no longer agree with a place that goes on using
// positions. Under count, two places that work something out of one list change together.
// If only one of them remembered its values, the next edit would part them.
func keepAgreement(folders []*folder, places []facts.Place) {
	unsettled := unsettledPlaces(folders, places)
	// A single instance belongs to no item, so no item's values have to agree with it.
	unsettled = withoutLeft(folders, unsettled, isSingle)
	pickers := withoutLeft(folders, unsettled, isSwitchedOff)
	for _, f := range folders {
		for _, b := range f.remaining() {
			if f.decided.Keyed(b.Block.Block) != nil {
				checkOtherPositions(f, b, unsettled)
				checkPickers(f, b, pickers)
			}
		}
		for _, g := range f.decided.Groups {
			checkFamily(f, g, folders)
			checkTwinSlots(f, g, folders)
		}
		nodes := slices.SortedFunc(maps.Keys(f.decided.Uses), func(a, b hclsyntax.Expression) int {
			return cmp.Compare(a.Range().Start.Byte, b.Range().Start.Byte)
		})
		for _, node := range nodes {
			checkAllocated(f, f.decided.Uses[node], node, unsettled)
		}
	}
}

// withoutLeft returns the places but for those of the blocks that are left and match.
func withoutLeft(folders []*folder, places []facts.Place, matches func(*folder, *facts.Block) bool) []facts.Place {
	places = slices.Clone(places)
	for _, f := range folders {
		for b := range f.left {
			if matches(f, b.Block) {
				places = slices.DeleteFunc(places, func(p facts.Place) bool { return p.Counter == b.Block.Block })
			}
		}
	}
	return places
}

// isSwitchedOff reports whether a block is known to have no instances.
func isSwitchedOff(f *folder, b *facts.Block) bool {
	return !f.isForAnyCaller() && !f.InAny(func(i *facts.Instance) bool { return f.Count(i, b) > 0 || !f.Value(i, b.CountExpr()).IsKnown() })
}

// unsettledPlaces returns the places whose position is not one that the rewrite replaces.
func unsettledPlaces(folders []*folder, places []facts.Place) []facts.Place {
	settled := map[*source.Block]bool{}
	for _, f := range folders {
		for block := range f.decided.Members {
			settled[block] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(places), func(p facts.Place) bool { return settled[p.Counter] })
}

// checkOtherPositions leaves a block that also gets its own position in another way than
// count.index, as through index(L, item). Keys would not make it safe.
func checkOtherPositions(f *folder, b *Member, unsettled []facts.Place) {
	orders := ordersOf(f, b.Group)
	for _, p := range unsettled {
		isPosition := p.Kind == facts.WorksOutNumber || p.Kind == facts.Picks || p.Kind == facts.Mispairs || p.Kind == facts.Lost
		if isPosition && p.Counter == nil && !p.Loose && slices.Contains(p.Within, b.Block.Block) && facts.Overlap(p.From, orders) {
			f.leave(b, p.At, "its %s is worked out from a position in %s that is not count.index, so it would still shift", p.Argument, p.List)
		}
	}
}

// checkFamily keeps keys and numbers apart across modules. The instances of a block with no
// keys can't be a parallel list, and a block can't be taken to be safe with its numbers if
// they stand for the items of a list that gives keys elsewhere.
func checkFamily(f *folder, g *Group, folders []*folder) {
	isKeyed := func(b *source.Block) bool {
		return slices.ContainsFunc(folders, func(other *folder) bool { return other.decided.Keyed(b) != nil })
	}
	for _, b := range g.Bindings {
		for _, block := range f.List(b.List()).Shifting {
			if b.Target == nil && b.IsParallel() && !isKeyed(block) {
				leaveUsers(f, b, "it picks by position from %s, which comes from "+block.Name+", and that block keeps its count")
			}
		}
	}
	if g.Form != Numbered {
		return
	}
	for _, other := range folders {
		for _, keyed := range other.decided.Groups {
			if keyed.Form == Keyed && len(keyed.Members) > 0 && facts.Overlap(ordersOf(f, g), ordersOf(other, keyed)) {
				f.leaveGroup(g, "its instances go by position with those of %s, but nothing in its own module names them. Pass it the list", keyed.Members[0].Address())
			}
		}
	}
}

// checkTwinSlots leaves the blocks that take slots if a list that is made from the same one takes slots of
// its own, and the two number their common items in step today. Two allocators would not keep that up.
func checkTwinSlots(f *folder, g *Group, folders []*folder) {
	for _, other := range folders {
		for _, twin := range other.decided.Groups {
			if g.Form != Keyed || twin.Form != Keyed || f.List(g.List).SameOrder(other.List(twin.List)) || !f.List(g.List).Related(other.List(twin.List)) {
				continue
			}
			users, theirs := slotUsers(f, g), slotUsers(other, twin)
			if len(users) == 0 || len(theirs) == 0 || !numberInStep(g.Keys[f.Instances[0]], twin.Keys[other.Instances[0]]) {
				continue
			}
			for _, b := range users {
				f.leave(b, b.CountExpr().Range(), "its number may have to agree with the one that %s works out from %s, and two allocators would part them",
					theirs[0].Address(), other.Describe(twin.List))
			}
		}
	}
}

// slotUsers returns the members of a group that take a number from an allocator.
func slotUsers(f *folder, g *Group) []*Member {
	takesSlot := map[*Member]bool{}
	for _, use := range f.decided.Uses {
		takesSlot[use.In] = takesSlot[use.In] || use.Kind == Slot
	}
	return slices.DeleteFunc(slices.Clone(g.Members), func(b *Member) bool { return !takesSlot[b] })
}

// numberInStep reports whether two lists differ, and their common keys stand the same distance apart in both.
func numberInStep(keys, others []string) bool {
	places, distances := make(map[string]int, len(others)), map[int]bool{}
	for at, key := range others {
		places[key] = at
	}
	for at, key := range keys {
		if place, isCommon := places[key]; isCommon {
			distances[place-at] = true
		}
	}
	return len(distances) == 1 && !slices.Equal(keys, others)
}

// checkPickers leaves a block if another place still picks from it by position. Under count,
// the object at a position may well stay where it is, and be updated in place or not at all.
// With keys, every later position would hold another object, so that place would change more.
//
// A pick by a stored number, or one that the user has accepted, only holds back a block
// which is sure to stay in place.
func checkPickers(f *folder, b *Member, pickers []facts.Place) {
	for _, p := range pickers {
		isAccepted := p.Kind == facts.StoredPick || p.IsIgnored()
		if !p.Loose && slices.Contains(p.PickedBlocks, b.Block.Block) && (!isAccepted || !readsItems(f, b, map[*Member]bool{})) {
			f.leave(b, b.CountExpr().Range(), "%s still picks from it by position at %s, and with keys here an edit could change more there than it does now",
				p.Address, source.Position(p.At))
		}
	}
}

// readsItems reports whether an instance of a block changes under count when another item comes to its index.
func readsItems(f *folder, b *Member, seen map[*Member]bool) bool {
	seen[b] = true
	return slices.ContainsFunc(b.lookups, func(l facts.Lookup) bool {
		use, isReplaced := f.decided.Uses[l.Node]
		if atIndex := f.decided.Uses[l.Index]; atIndex.Kind == Position && atIndex.Lookup != nil {
			use, isReplaced = atIndex, true
		}
		if !isReplaced || (use.Kind == Bound && use.Binding.Kind == Placement) {
			return false
		}
		if l.Target == nil {
			return (use.Group.List != nil && f.Identity(l.List) == f.Identity(use.Group.List)) || len(f.AllItems(l.List)) > 0
		}
		target := f.decided.Members[l.Target.Block]
		return target != nil && !seen[target] && readsItems(f, target, seen)
	})
}

const pickedElsewhere = "it must pick the same item as %s at %s, which still goes by position"

// checkAllocated leaves a block if a value that it would get from an allocator is worked out
// elsewhere from a position in the same list.
func checkAllocated(f *folder, use Use, node hclsyntax.Expression, unsettled []facts.Place) {
	isPlacement := use.Kind == Bound && use.Binding.Kind == Placement
	if use.Kind != Slot && !isPlacement {
		return
	}
	orders, dealt := ordersOf(f, use.Group), []position.Order(nil)
	for _, run := range use.Group.Runs {
		orders = append(orders, ordersOf(f, run.Group)...)
	}
	for _, b := range use.Group.Bindings {
		if b == use.Binding || (b.Kind == ByNumber && use.Kind == Slot) {
			dealt = append(dealt, bindingOrders(f, b)...)
		}
	}
	for _, p := range unsettled {
		switch where := source.Position(p.At); {
		case p.Kind == facts.Mispairs && facts.Overlap(p.From, dealt) && slices.Contains(orders, p.Picked):
			f.leave(use.In, node.Range(), pickedElsewhere, p.Address, where)
		case !facts.Overlap(p.From, orders):
		case use.Kind == Slot && p.Kind == facts.Size && !p.IsIgnored():
			f.leave(use.In, node.Range(), "%s takes the number of its items at %s, and slots can have gaps and go past that. "+
				"If that number has nothing to do with count.index, take it out or put \"# keyed:ignore\" above that block", p.Address, where)
		case use.Kind == Slot && p.Kind == facts.WorksOutNumber:
			f.leave(use.In, node.Range(), "its number must agree with the one that %s works out from the same list at %s, which still goes by position", p.Address, where)
		case p.Kind == facts.Lost:
			f.leave(use.In, node.Range(), "it may have to agree with %s at %s, where a position in the same list can't be followed", p.Address, where)
		case slices.Contains(dealt, p.Picked):
			f.leave(use.In, node.Range(), pickedElsewhere, p.Address, where)
		}
	}
}

// ordersOf returns the orders of a group's instances, of its key list and of its parallel lists.
func ordersOf(f *folder, g *Group) (orders []position.Order) {
	for _, b := range g.Members {
		orders = append(orders, b.Orders...)
	}
	if g.List != nil {
		orders = append(orders, f.List(g.List).Orders...)
	}
	for _, b := range g.Bindings {
		if b.IsParallel() {
			orders = append(orders, f.List(b.List()).Orders...)
		}
	}
	return orders
}

func bindingOrders(f *folder, b *Binding) []position.Order {
	if b.Target != nil {
		return ordersOf(f, b.Target)
	}
	return f.List(b.List()).Orders
}
