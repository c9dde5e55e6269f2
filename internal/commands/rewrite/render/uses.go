package render

import (
	"fmt"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
)

// useText returns what replaces a node that holds count.index.
func useText(w *writer, use decide.Use) string {
	switch use.Kind {
	case decide.Zero:
		return "0"
	case decide.IsFirst:
		return w.ownKey() + " == " + keysLocal(w, use.Group) + "[0]"
	case decide.IsLater:
		return w.ownKey() + " != " + keysLocal(w, use.Group) + "[0]"
	case decide.FactorNumber:
		return keyText(w, use)
	case decide.HasItems:
		return "length(" + w.text(use.Lookup.List) + ") > 0"
	case decide.Position:
		return fmt.Sprintf("index(%s, %s)", keysLocal(w, use.Group), w.ownKey())
	case decide.Slot:
		return slotText(w, use)
	case decide.OwnKey:
		return lookupText(w, use, keyText(w, use))
	case decide.OwnItem:
		return lookupText(w, use, itemText(w, use))
	}
	return lookupText(w, use, boundText(w, use))
}

// keyText returns an instance's key in the group that a use reads, which may be a factor of its own.
func keyText(w *writer, use decide.Use) string {
	switch own := use.In.Group; {
	case own != use.Group && w.isBySlot():
		return itemsLocal(w, own) + "[each.value]." + factorColumn(w, own, use.Group)
	case own != use.Group:
		return "each.value." + factorColumn(w, own, use.Group)
	case own.Form == decide.Numbered:
		return "count.index"
	}
	return w.ownKey()
}

// rowText returns an instance's item together with its columns.
func rowText(w *writer, use decide.Use) string {
	switch {
	case use.In.Group == use.Group:
		return "each.value"
	case use.Group.ItemsAreKeys:
		return keyText(w, use)
	case w.isBySlot():
		return fmt.Sprintf("%s[index(%s, %s)]", wholeKeyList(w, use.Group), keysLocal(w, use.Group), keyText(w, use))
	}
	return itemsLocal(w, use.Group) + "[" + keyText(w, use) + "]"
}

// itemText returns an instance's own item in the key list.
func itemText(w *writer, use decide.Use) string {
	if len(use.Group.Columns()) == 0 {
		return rowText(w, use)
	}
	return rowText(w, use) + "." + keyColumn(w, use.Group)
}

// boundText returns an instance's item in another list.
func boundText(w *writer, use decide.Use) string {
	b := use.Binding
	if b.Kind == decide.Column {
		return rowText(w, use) + "." + bindingColumn(w, use.Group, b)
	}
	text := bindingLocal(w, use.Group, b) + "[" + keyText(w, use) + "]"
	switch {
	case b.Key != "":
		return targetsLocal(w, use.Group, b) + "[" + text + "]"
	case b.Kind == decide.Placement && b.HoldsNumbers:
		return "tonumber(" + text + ")"
	}
	return text
}

func slotText(w *writer, use decide.Use) string {
	var key string
	if use.Run > 0 {
		key = `"` + use.Group.Runs[use.Run].Prefix + "${" + w.ownKey() + `}"`
	} else {
		key = keyText(w, use)
	}
	terms := []string{slotsLocal(w, use.Group) + "[" + key + "]"}
	for _, addend := range use.Addends {
		terms = append(terms, w.operand(addend))
	}
	return strings.Join(terms, " + ")
}

// lookupText returns what replaces a lookup, given its item. For a lookup among a block's
// instances, that is a key.
func lookupText(w *writer, use decide.Use, item string) string {
	l := use.Lookup
	text, after := item, w.afterSplat(l.Splat)
	if l.Target != nil {
		text = l.Target.Name + "[" + keyAmong(w, use, item) + "]"
	}
	text += after
	if mayFail := l.Target != nil || !strings.HasPrefix(item, "each."); l.Padding != nil && mayFail {
		return fmt.Sprintf("try(%s, %s)", text, w.text(l.Padding))
	}
	if l.Choice != nil {
		text = orFirst(w, l, text, after)
	}
	// What follows the lookup must not become part of a choice or of a splat.
	if !l.Whole && (l.Choice != nil || strings.Contains(after, "*")) {
		return "(" + text + ")"
	}
	return text
}

// keyAmong returns the key of the instance that a lookup picks. Where a limit leaves
// the wanted key out, a lookup that wraps around gets the first instance.
func keyAmong(w *writer, use decide.Use, key string) string {
	l := use.Lookup
	target := w.Members[l.Target.Block]
	switch {
	case target == nil:
		return key
	case w.isBySlot() && use.Kind == decide.OwnKey && target.Group == l.In.Group:
		return "each.key"
	case target.Group.Form != decide.Numbered:
		key = instanceKey(w, target.Group, key)
	}
	if target.Limit == nil || target.Limit == l.In.Limit || !l.Wraps || l.Choice != nil {
		return key
	}
	return fmt.Sprintf("contains(keys(%s), %[2]s) ? %[2]s : %[3]s[0]", target.Name, key, memberKeys(w, target))
}

// orFirst writes the choice between an instance's own item and the first of the list.
func orFirst(w *writer, l *decide.Lookup, own, after string) string {
	var first string
	if l.Target != nil {
		first = w.instanceAt(l.Target.Block, "0") + after
	} else {
		first = w.operand(l.List) + "[0]" + after
	}
	if l.Choice.TrueResult.Range().Overlaps(l.Index.Range()) {
		first, own = own, first
	}
	return fmt.Sprintf("%s ? %s : %s", w.operand(l.Choice.Condition), first, own)
}
