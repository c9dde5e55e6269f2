package render

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// wholeKeyList returns a group's key list, whatever its limit.
func wholeKeyList(w *writer, g *decide.Group) string {
	text := w.operand(g.List)
	// A condition around a list would convert its items to one type.
	if g.Uniform || len(g.Conditions) == 0 {
		text = w.short(g, g.List, noun(g)+"_list", g.Conditions, "[]")
	}
	if w.List(g.List).IsSet && source.Call(w.Resolve(g.List), "tolist") == nil {
		return "tolist(" + text + ")"
	}
	return text
}

// keyList returns the items that a group takes its keys from.
func keyList(w *writer, g *decide.Group) string {
	if isLimitedAfterZip(g) {
		return wholeKeyList(w, g)
	}
	return firstItems(w, g, wholeKeyList(w, g))
}

// isLimitedAfterZip reports whether a group takes its first items only once the whole
// lists are joined, so that lists of unequal length are still an error.
func isLimitedAfterZip(g *decide.Group) bool { return g.Limit != nil && len(g.Columns()) > 0 }

// firstItems writes as many items of a list as a group's limit allows.
func firstItems(w *writer, g *decide.Group, list string) string {
	if g.Limit == nil {
		return list
	}
	return fmt.Sprintf("slice(%s, 0, %s)", list, limitText(w, g, g.Limit, g.Conditions, wholeKeyList(w, g)))
}

// limitText returns a limit on a list. One that could exceed the list before the migration
// is then a message, which slice refuses and the CLI prints. An expression can raise no error.
func limitText(w *writer, g *decide.Group, l *decide.Limit, all []facts.Condition, list string) string {
	name := cmp.Or(countedNoun(l.Size), noun(g))
	size := w.short(g, l.Size, name+"_count", all, "0")
	if !l.IsNew {
		return size
	}
	return w.local(g, limit, size+w.test(all), name+"_limit", func() string {
		message := fmt.Sprintf("Error: %s may not exceed the length of %s", w.Describe(l.Size), w.Describe(g.List))
		checked := fmt.Sprintf("(\n%[1]s <= length(%[2]s)\n? %[1]s\n: %[3]s\n)", size, list, address.Quote(message))
		return w.when(all, checked, "0")
	})
}

func itemsLocal(w *writer, g *decide.Group) string {
	return w.local(g, items, "", plural(noun(g))+"_by_key", func() string {
		if g.Form == decide.Crossed {
			return crossedItems(w, g)
		}
		return keyedItems(w, g)
	})
}

func keyedItems(w *writer, g *decide.Group) string {
	all := fmt.Sprintf("provider::keyed::key_by(%s, %s)", keyList(w, g), address.Quote(g.Key))
	if columns := g.Columns(); len(columns) > 0 {
		lines := []string{keyColumn(w, g) + " = " + keyList(w, g)}
		for _, b := range columns {
			lines = append(lines, bindingColumn(w, g, b)+" = "+boundList(w, g, b))
		}
		all = fmt.Sprintf("provider::keyed::zip_by({\n%s\n}, %s)", strings.Join(lines, "\n"), address.Quote(keyWithin(keyColumn(w, g), g.Key)))
	}
	if !isLimitedAfterZip(g) {
		return itemsWhen(w, g, g.Conditions, all)
	}
	all = fmt.Sprintf("{\nfor key, item in %s :\nkey => item if contains(%s, key)\n}", all, keysLocal(w, g))
	if g.Uniform {
		return w.when(g.Conditions, all, "{}")
	}
	return all
}

func crossedItems(w *writer, g *decide.Group) string {
	outer, inner := factorColumn(w, g, g.Outer), factorColumn(w, g, g.Inner)
	return w.when(g.Conditions, fmt.Sprintf("provider::keyed::cross_by({\n%s = %s\n%s = %s\n}, \"{%[1]s}%[5]s{%[3]s}\")",
		outer, factorKeys(w, g.Outer), inner, factorKeys(w, g.Inner), decide.KeySeparator), "{}")
}

// factorKeys returns a factor's keys in order.
func factorKeys(w *writer, g *decide.Group) string {
	if g.Form == decide.Keyed && g.ItemsAreKeys {
		return keyList(w, g)
	}
	return keysLocal(w, g)
}

// itemsWhen writes an expression that is a map of items while the conditions hold.
// A conditional expression would convert items of different types to one, or fail.
func itemsWhen(w *writer, g *decide.Group, all []facts.Condition, items string) string {
	if len(all) == 0 || g.Uniform {
		return w.when(all, items, "{}")
	}
	return fmt.Sprintf("{ for key, item in %s : key => item if %s }", items, w.test(all))
}

// forEach returns the for_each of a member.
func forEach(w *writer, b *decide.Member) string {
	g := b.Group
	if w.isBySlot() {
		return keysBySlot(w, b)
	} else if b.Limit != nil {
		return fmt.Sprintf("{ for key in %s : key => %s[key] }", memberKeys(w, b), itemsLocal(w, g))
	}
	return itemsWhen(w, g, w.Without(b.Count.Conditions, g.Conditions), itemsLocal(w, g))
}

// afterCounted returns a for_each that still refers to the blocks which only the count referred to.
// The test always holds, and is there so that the member goes on waiting for them.
func afterCounted(b *decide.Member, items string) string {
	var tests []string
	for _, counted := range b.CountedOnly() {
		tests = append(tests, "length("+counted.Name+") > 0")
	}
	if len(tests) == 0 {
		return items
	}
	return fmt.Sprintf("{ for key, item in %s : key => item if %s }", items, strings.Join(tests, " && "))
}

func keysLocal(w *writer, g *decide.Group) string {
	wanted := noun(g) + "_keys"
	if g.Form == decide.Numbered {
		wanted = noun(g) + "_numbers"
	}
	return w.local(g, keys, "", wanted, func() string { return w.when(g.Conditions, orderedKeys(w, g), "[]") })
}

func orderedKeys(w *writer, g *decide.Group) string {
	switch g.Form {
	case decide.Numbered:
		return "range(" + w.text(g.Count.Size) + ")"
	case decide.Crossed:
		return fmt.Sprintf("[for pair in setproduct(%s, %s) : join(%q, pair)]", factorKeys(w, g.Outer), factorKeys(w, g.Inner), decide.KeySeparator)
	}
	if w.isBySlot() && g.Limit != nil {
		return paddedKeys(w, g)
	}
	all := fmt.Sprintf("provider::keyed::ordered_keys(%s, %s)", keyList(w, g), address.Quote(g.Key))
	if isLimitedAfterZip(g) {
		return firstItems(w, g, all)
	}
	return all
}

// memberKeys returns the local that lists the keys of a block's instances in order.
func memberKeys(w *writer, b *decide.Member) string {
	g := b.Group
	all, extra := keysLocal(w, g), w.Without(b.Count.Conditions, g.Conditions)
	switch {
	case b.Limit != nil:
		// While the group is switched off, it has too few keys to take the first of.
		extra = b.Count.Conditions
		wanted := "first_" + noun(g) + "_keys"
		if counted := countedNoun(b.Limit.Size); counted != "" {
			wanted = counted + "_keys"
		}
		if own := w.Without(extra, b.Limit.Conditions); len(own) > 0 {
			wanted += "_" + conditionWords(own[0])
		}
		return w.local(g, subset, w.Identity(b.Limit.Size)+" if "+w.test(extra), wanted, func() string {
			return w.when(extra, fmt.Sprintf("slice(%s, 0, %s)", all, limitText(w, g, b.Limit, b.Limit.Conditions, all)), "[]")
		})
	case len(extra) > 0:
		return w.local(g, subset, w.test(extra), noun(g)+"_keys_"+conditionWords(extra[0]), func() string { return w.when(extra, all, "[]") })
	}
	return all
}

// conditionWords returns "if_enabled" for var.enabled.
func conditionWords(c facts.Condition) string {
	test, negated := c.Test, c.Negated
	if not, ok := test.(*hclsyntax.UnaryOpExpr); ok {
		test, negated = source.Unwrap(not.Val), !negated
	}
	switch name := facts.ListName(test); {
	case source.Traversal(test) == nil || name == "":
		return "in_use"
	case negated:
		return "unless_" + name
	default:
		return "if_" + name
	}
}

func keyColumn(w *writer, g *decide.Group) string {
	return w.names.column(column{in: g}, singular(cmp.Or(facts.ListName(g.List), "key")))
}

func factorColumn(w *writer, product, factor *decide.Group) string {
	return w.names.column(column{in: product, factor: factor}, noun(factor))
}

var placeholder = regexp.MustCompile(`\{\{|\}\}|\{[^{}]+\}`)

// keyWithin returns the key that reads from one column of a row what key reads from an item.
func keyWithin(columnName, key string) string {
	switch {
	case key == ".":
		return columnName
	case placeholder.MatchString(key):
		return placeholder.ReplaceAllStringFunc(key, func(part string) string {
			if part == "{{" || part == "}}" {
				return part
			}
			return "{" + keyWithin(columnName, part[1:len(part)-1]) + "}"
		})
	case strings.HasPrefix(key, "["):
		return columnName + key
	case hclsyntax.ValidIdentifier(key) || strings.ContainsAny(key, ".["):
		return columnName + "." + key
	}
	return fmt.Sprintf("%s[%q]", columnName, key)
}
