package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

const sensitiveList = "%s holds sensitive values, which for_each refuses. Key it by hand, with provider::keyed::positions"

// chooseKeys settles a group's key list and reads its keys.
func (m *module) chooseKeys(g *group) {
	chosen := ""
	for _, b := range g.blocks {
		if key := m.selection.keys[b.Block]; key != "" && chosen != "" && key != chosen {
			m.problems.Addf("", "%s gets the same keys as another block, but --key gives them both %q and %q. Choose one", b.Address(), chosen, key)
		} else if key != "" {
			chosen = key
		}
	}
	lists := m.keyLists(g)
	if len(lists) > 0 && g.count.List == nil && chosen == "" && len(m.allItems(lists[0])) == 0 {
		m.leaveGroup(g, "it has no instances and no items here, so nothing shows which list names them. Choose one with --key %s=LIST", g.blocks[0].Address())
		return
	}
	if len(lists) == 0 {
		m.withoutKeyList(g)
		return
	}
	g.list, g.key = lists[0], chosen
	if at := slices.IndexFunc(lists, func(list hclsyntax.Expression) bool { return sameList(m.Module, chosen, m.describe(list)) }); at >= 0 {
		g.list, g.key = lists[at], ""
	}
	if g.key == "" {
		g.key = m.defaultKey(g.list)
	}
	// A formula, or a number that other states or the cloud may not match, stays in charge.
	g.limited = !m.fitsExactly(g, g.list) || g.count.Kind == counted.Formula ||
		(g.count.Kind == counted.Number && (m.selection.Shared || m.Origin(g.list).Read))

	switch name, flaw := m.describe(g.list), m.flaw(g.list); {
	case m.sensitive(g.list):
		m.leaveGroup(g, sensitiveList, name)
	case flaw != "" && chosen == "":
		m.leaveGroup(g, "%s. If its items do make lasting keys, pass --key %s=%s", flaw, g.blocks[0].Address(), cmp.Or(g.key, "KEY"))
	case len(g.conditions) == 0 && m.inAny(func(i Instance) bool { return m.value(i, g.list).IsNull() }):
		m.leaveGroup(g, "%s is null here, and no one condition switches off all the blocks that use it", name)
	case g.key == "" && len(m.allItems(g.list)) == 0:
		m.leaveGroup(g, "%s is empty here, and its type doesn't show a key. Name one with --key %s=KEY", name, g.blocks[0].Address())
	case g.count.List == nil && chosen == "" && m.holdsOnly(g.list, cty.Number):
		m.leaveGroup(g, "it indexes no list of names. To key it by the numbers in %s, pass --key %s=.", name, g.blocks[0].Address())
	default:
		m.readKeys(g, chosen != "", lists)
	}
}

// keyLists returns the lists that could give a group its keys, the best first.
func (m *module) keyLists(g *group) []hclsyntax.Expression {
	var lists []hclsyntax.Expression
	namesInstances := map[string]bool{}
	own := g.count.List
	if own != nil && m.isOther(own) {
		own = nil
	}
	ownIsIndexed := false
	for _, l := range g.lookups() {
		identity := m.Identity(l.List)
		switch {
		case l.Target != nil || m.isOther(l.List) || m.modulus(g, l.Lookup) != nil:
		case own != nil && identity == m.Identity(own):
			// The list that is indexed can't be a set, but the one that is measured can.
			own, ownIsIndexed = l.List, true
		case m.flagged(m.selection.Rotate, l.Lookup) || (l.Wraps && !m.goesOneByOne(g, l.Lookup)):
		case m.inAny(func(i Instance) bool {
			n, size := len(m.items(i, l.List)), m.size(i, g)
			return n < size || (n != size && (own != nil || l.Wraps))
		}):
		default:
			if _, seen := namesInstances[identity]; !seen {
				lists = append(lists, l.List)
			}
			namesInstances[identity] = namesInstances[identity] || strings.EqualFold(l.Argument, "name")
		}
	}
	merits := func(list hclsyntax.Expression) []bool {
		_, err := m.keysOf(list, m.defaultKey(list))
		return []bool{
			m.flaw(list) == "" && !m.sensitive(list) && len(m.allItems(list)) > 0, !m.holdsOnly(list, cty.Number),
			m.holdsNames(list), err == nil,
			m.fitsExactly(g, list), namesInstances[m.Identity(list)],
		}
	}
	slices.SortStableFunc(lists, func(a, b hclsyntax.Expression) int { return compareMerits(merits(b), merits(a)) })

	switch {
	case own == nil:
		return lists
	// A list of settings or of ids yields to one of names, and so does a list that the
	// body only reads in another order.
	case len(lists) > 0 && !m.sensitive(own) && !m.Origin(lists[0]).Read &&
		(compareMerits(merits(lists[0])[:2], merits(own)[:2]) > 0 || (!ownIsIndexed && m.related(own, lists[0]) && m.flaw(lists[0]) == "")):
		return append(lists, own)
	}
	return append([]hclsyntax.Expression{own}, lists...)
}

func compareMerits(a, b []bool) int {
	for i := range a {
		if a[i] && !b[i] {
			return 1
		} else if b[i] && !a[i] {
			return -1
		}
	}
	return 0
}

// goesOneByOne reports whether a lookup that could wrap around is not meant to. The
// user may say so. Otherwise its list must be made from the collection that the count
// measures or, where the count is a number, be one of names with that length.
func (m *module) goesOneByOne(g *group, l *counted.Lookup) bool {
	switch {
	case m.flagged(m.selection.Parallel, l):
		return true
	case g.count.List != nil:
		return m.related(g.count.List, l.List)
	}
	return m.fitsExactly(g, l.List) && (m.holdsNames(l.List) || (l.Whole && strings.EqualFold(l.Argument, "name")))
}

func (m *module) fitsExactly(g *group, list hclsyntax.Expression) bool {
	return !m.inAny(func(i Instance) bool { return len(m.items(i, list)) != m.size(i, g) })
}

// holdsNames reports whether a list is called something like var.user_names, or has items with a name.
func (m *module) holdsNames(list hclsyntax.Expression) bool {
	name := lastName(list)
	return (strings.Contains(name, "name") && !strings.Contains(name, "device")) || m.defaultKey(list) == "name"
}

// flaw says why a list's items may not be lasting keys, if there is a reason.
func (m *module) flaw(list hclsyntax.Expression) string {
	switch origin := m.Origin(list); {
	case origin.Positional:
		return fmt.Sprintf("the items of %s are calculated from their positions, so they would still shift", m.describe(list))
	case origin.Applied != "" && m.defaultKey(list) != "name":
		return fmt.Sprintf("the items of %s come from %s, so a new one may not be known until apply, which for_each refuses", m.describe(list), origin.Applied)
	}
	return ""
}

// withoutKeyList asks about a list that might name a group's instances, or leaves the group.
func (m *module) withoutKeyList(g *group) {
	for _, l := range g.lookups() {
		if l.Target != nil && m.groupOf[l.Target.Block] == nil && l.Target.Cause != counted.Independent {
			m.leaveFollower(l)
		}
	}
	for _, l := range g.lookups() {
		candidate := &binding{lookups: []blockLookup{l}, target: m.groupNamedBy(l.Lookup)}
		mayName := (l.Target == nil && m.flaw(l.List) == "") || (l.Target != nil && candidate.target != nil && candidate.target != g && g.count.Kind == counted.Number)
		if mayName && !m.flagged(slices.Concat(m.selection.Rotate, m.selection.Parallel), l.Lookup) && l.Wraps && m.modulus(g, l.Lookup) == nil &&
			!m.inAny(func(i Instance) bool { return m.size(i, g) == 0 || m.length(i, candidate) != m.size(i, g) }) {
			m.askParallel(g.blocks, l)
			return
		}
	}
	m.leaveGroup(g, "no list has one item for each of its instances, so nothing names them")
}

// defaultKey returns "." for a list of strings or numbers, "name" for one of objects
// that have it, and otherwise "".
func (m *module) defaultKey(list hclsyntax.Expression) string {
	var types []cty.Type
	for _, item := range m.allItems(list) {
		types = append(types, item.Type())
	}
	if declared := m.DeclaredType(list); len(types) == 0 && declared != nil {
		if t, _, _ := typeexpr.TypeConstraintWithDefaults(declared); t.IsListType() || t.IsSetType() {
			types = append(types, t.ElementType())
		}
	}
	switch {
	case len(types) == 0:
		return ""
	case !slices.ContainsFunc(types, func(t cty.Type) bool { return !t.IsObjectType() || !t.HasAttribute("name") }):
		return "name"
	case !slices.ContainsFunc(types, value.IsCollection) && (len(m.allItems(list)) > 0 || types[0].IsPrimitiveType()):
		return "."
	}
	return ""
}

// holdsOnly reports whether a list has items, and all are of one type.
func (m *module) holdsOnly(list hclsyntax.Expression, t cty.Type) bool {
	items := m.allItems(list)
	return len(items) > 0 && !slices.ContainsFunc(items, func(item cty.Value) bool { return item.Type() != t })
}

var errUnknownKeys = errors.New("some keys are not known until apply, which for_each refuses")

// keysOf returns the keys of a list in each instance of the module.
func (m *module) keysOf(list hclsyntax.Expression, keyText string) ([][]string, error) {
	key, err := collection.ParseKey(keyText)
	if err != nil {
		return nil, err
	}
	all := make([][]string, len(m.instances))
	for i, instance := range m.instances {
		keys, err := collection.OrderedKeys(cty.TupleVal(m.items(instance, list)), key)
		switch {
		case err != nil && len(instance.Address) > 0:
			return nil, fmt.Errorf("in %s: %w", instance.Address, err)
		case err != nil:
			return nil, err
		case !keys.IsKnown() || !m.value(instance, list).IsKnown():
			return nil, errUnknownKeys
		}
		for _, key := range keys.AsValueSlice() {
			all[i] = append(all[i], key.AsString())
		}
	}
	return all, nil
}

func (m *module) readKeys(g *group, chosen bool, lists []hclsyntax.Expression) {
	var err error
	b, name := g.blocks[0], m.describe(g.list)
	switch g.keys, err = m.keysOf(g.list, g.key); {
	case err == nil:
	case errors.Is(err, errUnknownKeys):
		m.leaveGroup(g, "in %s, %s", name, err)
	case g.key == "." || (chosen && g.key != ""):
		advice := "To leave the block as it is, put \"# keyed:ignore\" above it"
		for _, other := range lists {
			if _, err := m.keysOf(other, m.defaultKey(other)); err == nil && other != g.list {
				advice = fmt.Sprintf("To take the keys from another list, pass --key %s=%s", b.Address(), m.describe(other))
				break
			}
		}
		m.problems.Addf("", "%s: %s can't be keyed by %s. %s. %s", source.Position(countOf(b).Range()), b.Address(), name, err, advice)
	default:
		m.askKey(g)
	}
}

func (m *module) askKey(g *group) {
	b, list := g.blocks[0], g.list
	var unique []string
	var answers []Answer
	if first := m.allItems(list)[0]; first.IsKnown() && !first.IsNull() && value.IsMapping(first.Type()) {
		for _, attribute := range value.Names(first) {
			if _, err := m.keysOf(list, attribute); err == nil {
				unique = append(unique, attribute)
				answers = append(answers, Answer{"--key", b.Address() + "=" + attribute, ""})
			}
		}
	}
	text := fmt.Sprintf("The items of %s have no unique name. These attributes are unique: %s. Choose one that won't change.", m.describe(list), problem.Names(unique))
	if len(unique) == 0 {
		text = fmt.Sprintf("The items of %s have no unique name, and no other attribute is unique. Give a path, or a template of several attributes.", m.describe(list))
		answers = []Answer{{"--key", b.Address() + "={a}/{b}", "with your attributes for a and b"}}
	}
	m.ask(g.blocks, countOf(b).Range(), text, answers...)
}
