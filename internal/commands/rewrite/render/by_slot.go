package render

// With [decide.Module.Slots], an instance's key is its slot, and each.value is its item's key.
// The first slots are the old indexes, so the same moves fit every state.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

func (w *writer) isBySlot() bool { return w.Slots > 0 }

// ownKey returns how an instance reads the key of its item.
func (w *writer) ownKey() string {
	if w.isBySlot() {
		return "each.value"
	}
	return "each.key"
}

// instanceKey returns the key of the instance that an item of a group has.
func instanceKey(w *writer, g *decide.Group, itemKey string) string {
	if w.isBySlot() {
		return slotsLocal(w, g) + "[" + itemKey + "]"
	}
	return itemKey
}

// keysBySlot returns the for_each of a member.
func keysBySlot(w *writer, b *decide.Member) string {
	g := b.Group
	all := w.local(g, bySlot, "", noun(g)+"_keys_by_slot", func() string {
		return fmt.Sprintf("{ for key in %s : %s => key }", keysLocal(w, g), instanceKey(w, g, "key"))
	})
	return w.when(w.Without(b.Count.Conditions, g.Conditions), all, "{}")
}

// paddedKeys returns as many keys as a group's limit asks for. Instances beyond the end of the
// key list are numbered from that end.
func paddedKeys(w *writer, g *decide.Group) string {
	size := w.short(g, g.Limit.Size, noun(g)+"_count", g.Conditions, "0")
	return fmt.Sprintf("(\n%[1]s > 0\n? slice(concat(provider::keyed::ordered_keys(%[2]s, %[3]s), formatlist(%[5]q, range(%[4]d))), 0, %[1]s)\n: []\n)",
		size, wholeKeyList(w, g), address.Quote(g.Key), decide.MostSlots, decide.ExtraKey)
}

// slotChecks returns the lifecycle block of the allocator that gives a group's instances their keys.
func slotChecks(w *writer, g *decide.Group) string {
	if !w.isBySlot() || len(g.Members) == 0 {
		return ""
	}
	keys, list := keysLocal(w, g), describeKeys(w, g)
	return lifecycle(
		precondition(fmt.Sprintf("length(%s) <= %d", keys, w.Slots), fmt.Sprintf("This module has moved blocks for only %d items of %s, so the others would be "+
			"destroyed. Keep the earlier version of the module until its author has added moved blocks and raised this limit.", w.Slots, list)),
		notSensitive(keys, list))
}

func describeKeys(w *writer, g *decide.Group) string {
	switch g.Form {
	case decide.Crossed:
		return describeKeys(w, g.Outer) + " times " + describeKeys(w, g.Inner)
	case decide.Numbered:
		return w.Describe(g.Count.Size)
	}
	return w.Describe(g.List)
}

// notSensitive keeps a secret out of an allocator's result, which plans show. The encoding
// is sensitive if any item is.
func notSensitive(expr, list string) string {
	return precondition("!issensitive(jsonencode("+expr+"))", list+" holds sensitive values, and plans show keys. If its names are no secret, pass it through nonsensitive().")
}

func precondition(condition, message string) string {
	return fmt.Sprintf("precondition {\ncondition = %s\nerror_message = %s\n}\n", condition, address.Quote(message))
}

func lifecycle(preconditions ...string) string {
	return "\nlifecycle {\n" + strings.Join(preconditions, "\n") + "}\n"
}

// staticMoves returns the moves from each index to the slot of that number, for a whole module.
func staticMoves(m *decide.Module) string {
	var blocks []string
	for _, b := range m.Blocks {
		if m.Keyed(b) == nil || b.Type == "data" {
			continue
		}
		for index := range m.Slots {
			from := address.Address{{Name: b.Name, Key: address.Index(index)}}
			blocks = append(blocks, address.MovedBlock(from, from.WithKey(address.Name(strconv.Itoa(index)))))
		}
	}
	return strings.Join(blocks, "\n")
}
