package shift

import (
	"slices"
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// An object that holds nothing of its item may still be handed to one by an output or a resource with
// for_each, as through zipmap(var.users, random_password.user[*].result). That need not be in the order of its family.

// keyedEntries returns the texts that have a key: those in the outputs' maps, and the ids that instances with for_each hold.
func keyedEntries(p *plan.Plan, source Source) []plan.Entry {
	entries := slices.DeleteFunc(p.OutputEntries(), func(e plan.Entry) bool { return len(e.Keys) == 0 })
	for _, x := range p.Instances {
		if !x.Stays() || x.Step.Key.Kind != address.Named {
			continue
		}
		for _, l := range x.Links {
			if !l.ByName && !source.ignores(x.Block, l.Column) {
				entries = append(entries, plan.Entry{Keys: []string{x.Step.Key.Name}, Before: x.Before.At(l.Column).Value, After: x.After.At(l.Column).Value})
			}
		}
	}
	return entries
}

// handedOut returns old index → new index, for the objects of a list that a keyed entry
// holds. The new index is the one from which that entry is now read.
func (ls lists) handedOut(l *list) map[int]int {
	entries := ls.entries()
	if len(entries) == 0 {
		return nil
	}
	const shared = -1
	indexes := map[string]int{}
	for _, m := range l.old {
		for _, leaf := range m.instance.Before.Leaves {
			if other, seen := indexes[leaf.Value]; seen && other != m.key.Index {
				indexes[leaf.Value] = shared
			} else if leaf.Kind == plan.Text && !m.instance.Block.Sets(leaf.Column) {
				indexes[leaf.Value] = m.key.Index
			}
		}
	}
	places, taken := map[int]int{}, map[int]int{}
	for _, e := range entries {
		from, had := indexes[e.Before]
		to, has := indexes[e.After]
		if !had || !has || e.After == "" || from == shared || to == shared || to >= l.next || (from == to && namesIndex(e, from)) {
			continue
		}
		// Entries that disagree stand for something else than items, such as the first and the last object.
		if other, seen := places[from]; (seen && other != to) || (!seen && taken[to] > 0) {
			return nil
		}
		places[from] = to
		taken[to]++
	}
	return places
}

// namesIndex reports whether an entry's keys hold a number that may count the objects.
func namesIndex(e plan.Entry, index int) bool {
	return slices.ContainsFunc(e.Keys, func(key string) bool {
		return slices.ContainsFunc(numbers.FindAllString(key, -1), func(number string) bool {
			n, err := strconv.Atoi(number)
			return err == nil && (n == index || n == index+1)
		})
	})
}

// isReadOtherwise reports whether a list's objects may be handed out in another order than a placement has them.
func (ls lists) isReadOtherwise(l *list, placement map[int]int) bool {
	return ls.isHandedOutOtherwise(l, placement) || (l.source != nil && l.source.readRearranged)
}

// isHandedOutOtherwise reports whether a keyed entry shows that a placement would take an object from its key.
func (ls lists) isHandedOutOtherwise(l *list, placement map[int]int) bool {
	for from, to := range ls.handedOut(l) {
		if place, stays := placement[from]; !stays || place != to {
			return true
		}
	}
	return false
}

// changesHands reports whether a keyed entry gets another object of a list than it had.
func (ls lists) changesHands(l *list) bool {
	for from, to := range ls.handedOut(l) {
		if from != to {
			return true
		}
	}
	return false
}

// readerMayHideAChange reports whether the keys change in a block that reads a list's objects, while
// ignore_changes hides what the other keys would get. Without the source, any block may have ignore_changes.
func (ls lists) readerMayHideAChange(l *list, read *plan.Block) bool {
	return slices.ContainsFunc(ls.plan.Blocks, func(b *plan.Block) bool {
		kept := slices.IndexFunc(b.Instances, func(x *plan.Instance) bool { return x.Stays() })
		if kept < 0 || !b.MayReadFrom(read) || lastWith(b.Instances[kept].Path(), address.Named) < 0 {
			return false
		}
		gains := slices.ContainsFunc(b.Instances, func(x *plan.Instance) bool { return x.Created() })
		loses := slices.ContainsFunc(b.Instances, func(x *plan.Instance) bool { return x.Removed() })
		if l.source == nil {
			return gains && loses
		}
		return (gains || loses) && slices.ContainsFunc(b.Instances[kept].Before.Leaves, func(leaf plan.Leaf) bool {
			return ls.source.ignores(b, leaf.Column) && b.MayFillFrom(leaf.Column, read)
		})
	})
}
