package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

const orIgnore = `put "# keyed:ignore" above the block to keep its count`

func keyAnswer(g *Group, key, meaning string) Answer {
	return Answer{"--key", g.Users[0].Address() + "=" + key, meaning}
}

// listFlag returns a list's name as --parallel and --rotate take it.
func listFlag(f *folder, name string) string {
	return strings.TrimPrefix(f.Address+"."+name, ".")
}

// otherLists returns an answer for each list, but the key list, that would give safe keys.
func otherLists(f *folder, g *Group, lists []hclsyntax.Expression) (answers []Answer) {
	for _, list := range lists {
		if list != g.List && !f.Sensitive(list) && hasLastingKeys(f.Values, list) && danger(f, g, list, defaultKey(f.Values, list)) == harmless {
			answers = append(answers, keyAnswer(g, f.Describe(list), "if that list names the instances"))
		}
	}
	return answers
}

// uniqueKeys returns the parts of the key list's items that would give safe keys or, if
// no one part does, the first template of several that would.
func uniqueKeys(f *folder, g *Group) (keys []string) {
	parts := partsOf(f.AllItems(g.List)[0])
	isUnique := func(key string) bool {
		_, err := keysOf(f.Values, g.List, key)
		return err == nil
	}
	parts = slices.DeleteFunc(parts, func(part string) bool {
		return danger(f, g, g.List, part) != harmless || flaw(f.Values, g.List, part) != ""
	})
	if keys = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !isUnique(part) }); len(keys) > 0 {
		return keys
	}
	for at, first := range parts {
		for _, second := range parts[at+1:] {
			if template := "{" + first + "}/{" + second + "}"; isUnique(template) {
				return []string{template}
			}
		}
	}
	return nil
}

// partsOf returns the keys that read an item's attributes or, for a list, its places and their attributes.
func partsOf(item cty.Value) (parts []string) {
	switch {
	case !item.IsKnown() || item.IsNull():
	case value.IsMapping(item.Type()):
		return value.Names(item)
	case value.IsSequence(item.Type()):
		for at, inner := range item.AsValueSlice() {
			place := fmt.Sprintf("[%d]", at)
			if parts = append(parts, place); value.IsMapping(inner.Type()) {
				for _, name := range partsOf(inner) {
					parts = append(parts, place+"."+name)
				}
			}
		}
	}
	return parts
}

// askKey asks which part of the items is their key.
func askKey(f *folder, g *Group) {
	unique := uniqueKeys(f, g)
	var answers []Answer
	for _, key := range unique {
		answers = append(answers, keyAnswer(g, key, ""))
	}
	text := fmt.Sprintf("The items of %s have no unique name. These keys are unique: %s. Choose one that won't change.", f.Describe(g.List), problem.Names(unique))
	if len(unique) == 0 {
		for _, part := range partsOf(f.AllItems(g.List)[0]) {
			if flaw := flaw(f.Values, g.List, part); flaw != "" {
				f.leaveGroup(g, "%s. If some part of them is known in the plan, pass --key %s=KEY", flaw, g.Users[0].Address())
				return
			}
		}
		text = fmt.Sprintf("The items of %s have no unique name, and no other attribute is unique. Give a path, or a template of several attributes.", f.Describe(g.List))
		answers = []Answer{keyAnswer(g, "{a}/{b}", "with your attributes for a and b")}
	}
	f.ask(g.Users, g.Users[0].CountExpr().Range(), text, answers...)
}

// askKeyOfEmptyList offers the attributes that the blocks read, since no item shows which is unique.
func askKeyOfEmptyList(f *folder, g *Group) {
	var answers []Answer
	for _, l := range lookupsIn(f, g, g.List) {
		answer := keyAnswer(g, l.Attribute, "")
		if l.Attribute != "" && !l.Optional && !slices.Contains(answers, answer) && danger(f, g, g.List, l.Attribute) == harmless && flaw(f.Values, g.List, l.Attribute) == "" {
			answers = append(answers, answer)
		}
	}
	if len(answers) == 0 {
		f.leaveGroup(g, "%s is empty here, and its type doesn't show a key. Name one with --key %s=KEY", f.Describe(g.List), g.Users[0].Address())
		return
	}
	f.ask(g.Users, g.Users[0].CountExpr().Range(), f.Describe(g.List)+" is empty here, and its type doesn't show a key. Name an attribute that is unique.", answers...)
}

// askForSafeKey asks what to do about items that are no names. It quotes none of them.
func askForSafeKey(f *folder, g *Group, lists []hclsyntax.Expression) {
	name := f.Name(g.List)
	answers := otherLists(f, g, lists)
	for _, key := range uniqueKeys(f, g) {
		answers = append(answers, keyAnswer(g, key, ""))
	}
	var text string
	switch danger(f, g, g.List, g.Key) {
	case secret:
		text = fmt.Sprintf("The items of %s may be secrets, and keys are written to moved.tf and shown in plans. Give each item a name, or %s.", name, orIgnore)
	case severalLines:
		text = fmt.Sprintf("The items of %s have several lines, so they are no names: an edit to one would replace its object. "+
			"If they are YAML documents, count over [for text in %[1]s : merge(yamldecode(text), { text = text })], read each one's text, "+
			"and pass --key '%s={kind}/{metadata.name}'. Otherwise give each item a name, or %s.", name, g.Users[0].Address(), orIgnore)
	default:
		text = fmt.Sprintf("The items of %s have over %d characters, so they are no names: an edit to one would replace its object. Give each item a name, or %s.", name, longestKey, orIgnore)
	}
	f.ask(g.Users, g.Users[0].CountExpr().Range(), text, append(answers, keyAnswer(g, g.Key, "only if they are names after all, and may be shown"))...)
}

// askAboutSettings asks whether a list names instances that the source names by their number.
func askAboutSettings(f *folder, g *Group, lists []hclsyntax.Expression) {
	name := f.Describe(g.List)
	answers := otherLists(f, g, lists)
	if hasLastingKeys(f.Values, g.List) {
		answers = append([]Answer{keyAnswer(g, name, "if each item names its instance, so that another item means another object")}, answers...)
		if hasPlainCount(g) {
			answers = append(answers, Answer{"--rotate", listFlag(f, name), "if the instances keep their numbers, and each keeps the item that it has"})
		}
	}
	if len(answers) == 0 {
		f.leaveGroup(g, "its instances go by their number, and %s holds their settings, not their names", name)
		return
	}
	f.ask(g.Users, g.Users[0].CountExpr().Range(), fmt.Sprintf("Its instances go by their number, and %s may only hold their settings. "+
		"With those as keys, changing one would destroy its object. If they are settings, %s.", name, orIgnore), answers...)
}

// askParallel asks how a list is meant.
func askParallel(f *folder, g *Group, blocks []*Member, l *Lookup) {
	const belongs = "if each item belongs to its instance, and goes when that does"
	name := f.listName(l.Lookup)
	parallel := Answer{"--parallel", listFlag(f, name), belongs}
	if g.Form == Numbered && l.Target == nil && isNamedByNumber(g) {
		parallel = keyAnswer(g, name, belongs)
	}
	f.ask(blocks, l.Node.Range(), name+" has exactly one item for each instance, but is read in a way that can wrap around.",
		parallel, Answer{"--rotate", listFlag(f, name), "if the instances are spread over the items, which stay"})
}
