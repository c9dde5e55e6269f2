package decide

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

const sensitiveList = "%s holds sensitive values, which for_each refuses. Key it by hand, with provider::keyed::positions"

// chooseKeys settles a group's key list and reads its keys.
func chooseKeys(f *folder, g *Group) {
	if g.Form == Crossed {
		return
	}
	chosen := chosenKey(f, g)
	lists := keyLists(f, g, chosen)
	if len(lists) == 0 {
		withoutKeyList(f, g)
		return
	}
	first := g.Users[0].Address()
	if g.Count.List == nil && chosen == "" && len(f.AllItems(lists[0])) == 0 {
		f.leaveGroup(g, "it has no instances and no items here, so nothing shows which list names them. Choose one with --key %s=LIST", first)
		return
	}
	g.List, g.Key = lists[0], chosen
	if at := slices.IndexFunc(lists, func(list hclsyntax.Expression) bool { return f.isNamed(list, chosen) }); at >= 0 {
		g.List, g.Key = lists[at], ""
	}
	g.Key = cmp.Or(g.Key, defaultKey(f.Values, g.List))
	// A formula, or a number that other states or the cloud may not match, stays in charge.
	if !fitsExactly(f, g, g.List) || g.Count.Kind == facts.Formula || g.Count.Kind == facts.Choice ||
		(g.Count.Kind == facts.Number && (f.selection.Shared || f.List(g.List).Read)) {
		length := facts.Count{Identity: facts.LengthIdentity(f.Module.Module, g.List)}
		g.Limit = &Limit{Size: g.Count.Size, IsNew: mayExceed(f, g.Count, length, g.Users)}
	}
	if f.isForAnyCaller() {
		limitForAnyCaller(f, g)
	}

	switch name, flaw := f.Describe(g.List), flaw(f.Values, g.List, g.Key); {
	case f.Sensitive(g.List):
		f.leaveGroup(g, sensitiveList, name)
	case f.List(g.List).Positional:
		f.leaveGroup(g, "%s", flaw)
	case countsPartOfKeyList(f, g):
		f.leaveGroup(g, "it counts %s but reads %s, which may have more items. Read the list that it counts", f.Describe(g.Count.List), name)
	case flaw != "" && chosen == "":
		f.leaveGroup(g, "%s. If you can always create an item before it joins the list, pass --key '%s=%s'", flaw, first, cmp.Or(g.Key, "KEY"))
	case chosen == "" && holdsIDs(f, g):
		f.leaveGroup(g, "callers may fill %s from new resources, which for_each refuses. If they never do, pass --key %s=%s", name, first, g.Key)
	case len(g.Conditions) == 0 && f.MayBeNull(g.List):
		f.leaveGroup(g, "%s is null here, and no one condition switches off all the blocks that use it", name)
	case g.Key == "" && len(f.AllItems(g.List)) == 0:
		askKeyOfEmptyList(f, g)
	case chosen == "" && danger(f, g, g.List, g.Key) != harmless:
		askForSafeKey(f, g, lists)
	case chosen == "" && holdsSettings(f, g, g.List):
		askAboutSettings(f, g, lists)
	case g.Count.List == nil && chosen == "" && f.HoldsOnly(g.List, cty.Number):
		f.leaveGroup(g, "it indexes no list of names. To key it by the numbers in %s, pass --key %s=.", name, first)
	default:
		readKeys(f, g, chosen != "", lists)
	}
}

// countsPartOfKeyList reports whether a group's count measures a list that is made from its key
// list, as compact(L) is, and would no longer decide which items get an instance.
func countsPartOfKeyList(f *folder, g *Group) bool {
	if g.Count.List == nil || g.Limit != nil {
		return false
	}
	counted, keys := f.List(g.Count.List), f.List(g.List)
	return !counted.SameOrder(keys) && facts.Overlap(counted.From, keys.Orders)
}

// chosenKey returns what --key gives a group, if anything.
func chosenKey(f *folder, g *Group) (chosen string) {
	blocks := g.Members
	if len(blocks) == 0 {
		// A product's key is for those of its factors that need one.
		isNeeded := g.Count.List != nil && (danger(f, g, g.Count.List, defaultKey(f.Values, g.Count.List)) != harmless ||
			!hasLastingKeys(f.Values, g.Count.List))
		if blocks = g.Users; !isNeeded {
			return ""
		}
	}
	for _, b := range blocks {
		if key := f.selection.keys[b.Block.Block]; key != "" && chosen != "" && key != chosen {
			f.problems.Addf("", "%s gets the same keys as another block, but --key gives them both %q and %q. Choose one", b.Address(), chosen, key)
		} else if key != "" {
			chosen = key
		}
	}
	return chosen
}

// isNamed reports whether a flag's value names a list.
func (f *folder) isNamed(list hclsyntax.Expression, flag string) bool {
	return sameList(f.Module.Module, flag, f.Describe(list))
}

// hasLastingKeys reports whether a list needs no --key.
func hasLastingKeys(v facts.Values, list hclsyntax.Expression) bool {
	key := defaultKey(v, list)
	_, err := keysOf(v, list, key)
	return err == nil && flaw(v, list, key) == ""
}

// flaw says why a list's items may not be lasting keys, if there is a reason.
func flaw(v facts.Values, list hclsyntax.Expression, key string) string {
	if v.List(list).Positional {
		return fmt.Sprintf("the items of %s are calculated from their positions, so they would still shift", v.Describe(list))
	}
	for _, attribute := range attributesIn(key) {
		if block := v.List(list).AppliedBy(attribute); block != nil {
			return fmt.Sprintf("the items of %s come from %s, so a new one may not be known until apply, which for_each refuses", v.Describe(list), block.Address())
		}
	}
	return ""
}

// attributesIn returns the attributes of an item that a key reads. "" stands for the item itself.
func attributesIn(keyText string) (attributes []string) {
	key, err := collection.ParseKey(keyText)
	if err != nil {
		return []string{""}
	}
	for _, path := range key.Paths() {
		switch {
		case len(path) == 0:
			attributes = append(attributes, "")
		case path[0].Named():
			attributes = append(attributes, path[0].Name)
		default:
			attributes = append(attributes, fmt.Sprint(path[0].Index))
		}
	}
	return attributes
}

// withoutKeyList lets a group keep its numbers, or leaves it.
func withoutKeyList(f *folder, g *Group) {
	for _, l := range g.lookups {
		if l.Target != nil && f.decided.groupOf(l.Target.Block) == nil && l.Target.Shifts {
			leaveFollower(f, l)
		}
	}
	if hasPlainCount(g) {
		keepNumbers(f, g)
		return
	}
	for _, l := range g.lookups {
		candidate := &Binding{Lookups: []*Lookup{l}, Target: groupNamedBy(f, l.Lookup)}
		mayName := (l.Target == nil && flaw(f.Values, l.List, defaultKey(f.Values, l.List)) == "") ||
			(l.Target != nil && candidate.Target != nil && candidate.Target != g && g.Count.Kind == facts.Number)
		misfits := func(i *facts.Instance) bool { return f.size(i, g) == 0 || lengthOf(f, i, candidate) != f.size(i, g) }
		if mayName && !f.InAny(misfits) && l.Wraps && modulusOf(f, g, l) == nil && !f.isFlagged(slices.Concat(f.selection.Rotate, f.selection.Parallel), l.Lookup) {
			askParallel(f, g, g.Users, l)
			return
		}
	}
	f.leaveGroup(g, "no list has one item for each of its instances, so nothing names them")
}

// hasPlainCount reports whether a group's size is a number that owes nothing to a list.
func hasPlainCount(g *Group) bool {
	if len(g.Members) == 0 {
		return g.Count.Kind == facts.Number && !g.Count.Measures
	}
	return !slices.ContainsFunc(g.Members, func(b *Member) bool { return b.Measures })
}

// defaultKey returns "." for a list of strings or numbers, "name" for one of objects
// that have it, a template of those for a setproduct, and otherwise "".
func defaultKey(v facts.Values, list hclsyntax.Expression) string {
	items, factors := v.AllItems(list), source.Call(v.Resolve(list), "setproduct")
	if len(factors) == 0 {
		return keyOfItems(items, declaredItemType(v, list))
	}
	parts := make([]string, len(factors))
	for at, factor := range factors {
		var column []cty.Value
		for _, item := range items {
			if item.IsKnown() && value.IsSequence(item.Type()) && item.LengthInt() == len(factors) {
				column = append(column, item.AsValueSlice()[at])
			}
		}
		key := keyOfItems(column, declaredItemType(v, factor))
		if key == "" {
			return ""
		}
		parts[at] = "{" + strings.TrimRight(fmt.Sprintf("[%d].%s", at, key), ".") + "}"
	}
	return strings.Join(parts, KeySeparator)
}

// keyOfItems is [defaultKey] for some items or, if there are none, for their declared type.
func keyOfItems(items []cty.Value, declared cty.Type) string {
	var types []cty.Type
	for _, item := range items {
		types = append(types, item.Type())
	}
	hasItems := len(types) > 0
	if !hasItems && declared != cty.NilType {
		types = append(types, declared)
	}
	switch {
	case len(types) == 0:
		return ""
	case !slices.ContainsFunc(types, func(t cty.Type) bool { return !t.IsObjectType() || !t.HasAttribute("name") }):
		return "name"
	case !slices.ContainsFunc(types, value.IsCollection) && (hasItems || types[0].IsPrimitiveType()):
		return "."
	}
	return ""
}

// declaredItemType returns the type of the items of a variable, or [cty.NilType].
func declaredItemType(v facts.Values, list hclsyntax.Expression) cty.Type {
	if declared := v.DeclaredType(list); declared != nil {
		if t, _, _ := typeexpr.TypeConstraintWithDefaults(declared); t.IsListType() || t.IsSetType() {
			return t.ElementType()
		}
	}
	return cty.NilType
}

// holdsTexts reports whether a list's items are strings, or would be if it had any.
func holdsTexts(v facts.Values, list hclsyntax.Expression) bool {
	return v.HoldsOnly(list, cty.String) || (len(v.AllItems(list)) == 0 && declaredItemType(v, list) == cty.String)
}

var errUnknownKeys = errors.New("some keys are not known until apply, which for_each refuses")

// keysOf returns the keys of a list in each instance of the module.
func keysOf(v facts.Values, list hclsyntax.Expression, keyText string) (map[*facts.Instance][]string, error) {
	key, err := collection.ParseKey(keyText)
	if err != nil {
		return nil, err
	}
	all := map[*facts.Instance][]string{}
	for _, instance := range v.Instances {
		keys, err := collection.OrderedKeys(cty.TupleVal(v.Items(instance, list)), key)
		switch {
		case err != nil && (len(instance.Address) > 0 || instance.State != ""):
			return nil, fmt.Errorf("in %s: %w", strings.Trim(instance.State+", "+instance.Address.String(), ", "), err)
		case err != nil:
			return nil, err
		case !keys.IsKnown() || !v.Value(instance, list).IsKnown():
			return nil, errUnknownKeys
		}
		for _, key := range keys.AsValueSlice() {
			all[instance] = append(all[instance], key.AsString())
		}
	}
	return all, nil
}

func readKeys(f *folder, g *Group, chosen bool, lists []hclsyntax.Expression) {
	var err error
	b, name := g.Users[0], f.Describe(g.List)
	switch g.Keys, err = keysOf(f.Values, g.List, g.Key); {
	case err == nil:
		for i, keys := range g.Keys {
			g.Keys[i] = keys[:min(len(keys), max(0, f.size(i, g)))]
		}
		if f.isForAnyCaller() {
			padKeys(f, g)
		}
	case errors.Is(err, errUnknownKeys):
		f.leaveGroup(g, "in %s, %s", name, err)
	case g.Key == "." || (chosen && g.Key != ""):
		advice := "To leave the block as it is, put \"# keyed:ignore\" above it"
		if others := otherLists(f, g, lists); len(others) > 0 {
			advice = "To take the keys from another list, pass --key " + others[0].Value
		}
		if danger(f, g, g.List, g.Key) != harmless {
			err = errors.New("Its keys are not unique") //nolint:staticcheck // It is a sentence, as the error that it hides is.
		}
		f.problems.Addf("", "%s: %s can't be keyed by %s. %s. %s", source.Position(b.CountExpr().Range()), b.Address(), name, err, advice)
	default:
		askKey(f, g)
	}
}
