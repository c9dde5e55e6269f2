package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

func bindingColumn(w *writer, g *decide.Group, b *decide.Binding) string {
	// The key list has the first choice of a name.
	keyColumn(w, g)
	return w.names.column(column{in: g, binding: b}, bindingNoun(b))
}

// bindingNoun returns a word for one item of a binding's list.
func bindingNoun(b *decide.Binding) string {
	if b.Target != nil {
		return noun(b.Target) + "_key"
	}
	return itemNoun(b.Lookups[0])
}

func which(g *decide.Group, b *decide.Binding) string {
	return strconv.Itoa(slices.Index(g.Bindings, b))
}

// bindingLocal returns the map from a group's keys to their items in a binding's list.
func bindingLocal(w *writer, g *decide.Group, b *decide.Binding) string {
	wanted := noun(g) + "_" + strings.TrimPrefix(plural(bindingNoun(b)), noun(g)+"_")
	return w.declare(g, binding, which(g, b), wanted, func() definition {
		if b.Kind == decide.Placement {
			return w.allocator("keyed_placement", wanted, placementArguments(w, g, b, wanted))
		}
		list := boundList(w, g, b)
		if b.Sliced {
			list = firstItems(w, g, list)
		}
		return definition{value: guarded(w, g, b, fmt.Sprintf("zipmap(%s, %s)", keysLocal(w, g), list), "{}", b.Conditions)}
	})
}

// targetsLocal returns the objects of a placement by their keys.
func targetsLocal(w *writer, g *decide.Group, b *decide.Binding) string {
	return w.local(g, targets, which(g, b), plural(bindingNoun(b))+"_by_"+b.Key, func() string {
		return fmt.Sprintf("provider::keyed::key_by(%s, %s)", wholeList(w, g, b), address.Quote(b.Key))
	})
}

func wholeList(w *writer, g *decide.Group, b *decide.Binding) string {
	switch {
	case b.Target != nil:
		return keysLocal(w, b.Target)
	case b.MayBeEmpty || len(b.Conditions) > 0:
		// In a local of its own, the list would be evaluated where the source never did that.
		return w.operand(b.List())
	}
	return w.short(g, b.List(), bindingNoun(b)+"_list", nil, "")
}

// boundList returns the items of a binding's list that are in use.
func boundList(w *writer, g *decide.Group, b *decide.Binding) string {
	if b.Modulus == nil {
		return wholeList(w, g, b)
	}
	return fmt.Sprintf("slice(%s, 0, %s)", wholeList(w, g, b), w.text(b.Modulus))
}

// guarded writes an expression that is empty whenever the source would not have needed a binding's list.
func guarded(w *writer, g *decide.Group, b *decide.Binding, value, empty string, all []facts.Condition) string {
	if !b.MayBeEmpty {
		return w.when(all, value, empty)
	}
	length := "length(" + wholeList(w, g, b) + ")"
	if b.MayBeNull {
		length = "try(" + length + ", 0)"
	}
	value = fmt.Sprintf("%s == 0 ? %s : %s", length, empty, value)
	if len(all) == 0 {
		return value
	}
	return w.when(all, "("+value+")", empty)
}

func placementArguments(w *writer, g *decide.Group, b *decide.Binding, name string) string {
	list := boundList(w, g, b)
	if b.Key != "" {
		list = fmt.Sprintf("provider::keyed::ordered_keys(%s, %s)", list, address.Quote(b.Key))
	}
	placed, offered := guarded(w, g, b, keysLocal(w, g), "[]", w.Without(b.Conditions, g.Conditions)), w.when(b.Conditions, list, "[]")
	switch {
	case w.isBySlot() && b.Target == nil:
		// With no keys to place, the source never read the list.
		offered = w.local(g, targets, which(g, b), singular(name)+"_targets", func() string { return fmt.Sprintf("length(%s) == 0 ? [] : %s", placed, list) })
	case b.Modulus != nil || b.MayBeNull:
		offered = guarded(w, g, b, list, "[]", b.Conditions)
	}
	arguments := fmt.Sprintf("keys = %s\ntargets = %s\n", placed, offered)
	if b.Direct {
		arguments += "capacity = 1\n"
	}
	if b.Repeats {
		arguments += "allow_repeats = true\n"
	}
	if w.TakesInputs {
		arguments += "movable = " + movableVariable(w, b, name) + "\n"
	}
	if w.isBySlot() && b.Target == nil {
		arguments += lifecycle(notSensitive(offered, w.Describe(b.List())))
	}
	return arguments
}

// movableVariable declares the input by which a module's caller lets a placement's keys move.
func movableVariable(w *writer, b *decide.Binding, placement string) string {
	name, targets := w.names.take("variable", placement+"_movable"), w.Describe(b.List())
	description := fmt.Sprintf("The keys that may get another item of %s. To remove an item that is in use, list the keys that have it.", targets)
	w.variables = append(w.variables, fmt.Sprintf("variable %q {\n  description = %s\n  type        = list(string)\n  default     = []\n}\n", name, address.Quote(description)))
	return "var." + name
}

// slotsLocal returns the map from the keys of a group's runs to their numbers.
func slotsLocal(w *writer, g *decide.Group) string {
	return w.declare(g, slots, "", noun(g)+"_slots", func() definition {
		all := keysLocal(w, g)
		if len(g.Runs) > 1 {
			lists := []string{all}
			for _, run := range g.Runs[1:] {
				lists = append(lists, fmt.Sprintf(`formatlist("%s%%s", %s)`, run.Prefix, keysLocal(w, run.Group)))
			}
			all = "concat(\n" + strings.Join(lists, ",\n") + ",\n)"
		}
		return w.allocator("keyed_slots", noun(g), "keys = "+all+"\n"+slotChecks(w, g))
	})
}
