package decide

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
)

// findLimits settles counts such as var.single ? 1 : length(L) and max(length(L), length(M)).
// Where one gives an instance to each item of a list that it measures, its block joins
// that list's group, and the count becomes a limit on how many keys the block takes.
func findLimits(f *folder) {
	for _, b := range f.remaining() {
		if !b.Measures || (b.Count.Kind != facts.Choice && b.Count.Kind != facts.Formula) {
			continue
		}
		alike := slices.DeleteFunc(f.remaining(), func(other *Member) bool { return other.Count.Identity != b.Count.Identity })
		length, found := matchingLength(f, alike)
		switch {
		case found:
			limit := &Limit{Size: b.Count.Size, Conditions: sharedConditions(f.Module, alike), IsNew: mayExceed(f, b.Count, length, alike)}
			for _, b := range alike {
				length.Conditions = b.Count.Conditions
				b.Limit, b.Count = limit, length
			}
		case isSingle(f, b.Block):
			f.leave(b, b.CountExpr().Range(), "a condition gives it at most one instance here, so nothing shifts. Migrate it when it has one for each item")
		case b.Count.Kind == facts.Choice:
			f.leave(b, b.CountExpr().Range(), "a condition chooses its count, and no list has one item for each of its instances")
		}
	}
}

// mayExceed reports whether the source allows some blocks' count to be more than a length.
func mayExceed(f *folder, count, length facts.Count, blocks []*Member) bool {
	if count.IsAtMost(f.Module.Module, length) {
		return false
	}
	return !slices.ContainsFunc(blocks, func(b *Member) bool {
		return slices.ContainsFunc(b.lookups, func(l facts.Lookup) bool {
			return !l.Wraps && !l.Optional && l.Choice == nil && l.LengthIdentity(f.Module.Module) == length.Identity
		})
	})
}

// matchingLength returns the length, among those in the blocks' count, that the count
// equals. It prefers that of a list which the blocks pick from.
func matchingLength(f *folder, blocks []*Member) (facts.Count, bool) {
	count := blocks[0].Count
	least := 1
	if count.Kind == facts.Choice {
		// A single instance belongs to no one item, and must not go with the first.
		least = 2
	}
	lengths := slices.DeleteFunc(count.Parts(f.Module.Module), func(length facts.Count) bool {
		differs := func(i *facts.Instance) bool {
			n, items := f.Number(i, count.Size), f.Number(i, length.Size)
			return n > items || (n > 1 && n < items)
		}
		matches := func(i *facts.Instance) bool { return f.Number(i, count.Size) == max(least, f.Number(i, length.Size)) }
		// The count of another block has no list, and leaves the keys to that block's group.
		givesKeys := length.Kind == facts.Formula
		if length.Kind == facts.Length {
			givesKeys = flaw(f.Values, length.List, defaultKey(f.Values, length.List)) == "" && !f.IsOther(length.List)
		}
		return !givesKeys || f.InAny(differs) || !f.InAny(matches)
	})
	if len(lengths) == 0 {
		return count, false
	}
	picked := map[string]bool{}
	for _, b := range blocks {
		for _, l := range b.lookups {
			if l.Target != nil || !l.Wraps {
				picked[l.LengthIdentity(f.Module.Module)] = true
			}
		}
	}
	return lengths[max(0, slices.IndexFunc(lengths, func(length facts.Count) bool { return picked[length.Identity] }))], true
}

// isSingle reports whether a condition chooses a block's count, and chooses at most 1.
func isSingle(f *folder, b *facts.Block) bool {
	return b.Count.Kind == facts.Choice && !f.InAny(func(i *facts.Instance) bool { return f.Count(i, b) > 1 || !f.Value(i, b.CountExpr()).IsKnown() })
}

// straightenLookups takes a lookup for a direct one if its count never lets it wrap around.
func straightenLookups(f *folder) {
	for _, b := range f.remaining() {
		for at, l := range b.lookups {
			length := facts.Count{Identity: l.LengthIdentity(f.Module.Module)}
			if b.Count.Kind == facts.Formula && l.Target == nil && l.Modulus == nil && b.Count.IsAtMost(f.Module.Module, length) {
				b.lookups[at].Wraps = false
			}
		}
	}
}

// widenSlices makes a lookup in slice(M, 0, length(L)) one in M, where that picks the same
// items. The slice would lose its last item whichever key went.
func widenSlices(f *folder) {
	for _, b := range f.remaining() {
		for at, l := range b.lookups {
			fits := !f.InAny(func(i *facts.Instance) bool { return len(f.Items(i, l.List)) != f.Number(i, b.Count.Size) })
			isOwn := l.LengthIdentity(f.Module.Module) == b.Count.Identity
			if l.CutFrom != nil && l.Target == nil && l.Modulus == nil && b.Count.Kind == facts.Length && !isOwn && fits {
				b.lookups[at].List, b.lookups[at].Wraps = l.CutFrom, false
			}
		}
	}
}
