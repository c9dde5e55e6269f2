package rewrite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// declarations writes a group's locals and allocators. An allocator's result goes
// through a local, because reading it directly costs time for every instance, and
// would put off a data source until apply.
func (m *module) declarations(g *group) string {
	var locals, resources strings.Builder
	declare := func(reference, value string) {
		fmt.Fprintf(&locals, "%s = %s\n", strings.TrimPrefix(reference, "local."), value)
	}
	if list := m.keyList(g); g.names.list != "" {
		declare(list, m.when(g.conditions, m.listText(g), "[]"))
	}
	declare(m.itemsLocal(g), m.itemsValue(g))
	if g.names.keys != "" {
		declare(m.keysLocal(g), m.keysValue(g))
	}
	for _, s := range g.names.subsets {
		declare(s.name, m.when(s.conditions, m.firstItems(m.keysLocal(g), s.limit), "[]"))
	}
	if g.names.slots != "" {
		name := m.name(&g.names.slotsResource, "keyed_slots", g.noun())
		declare(g.names.slots, "keyed_slots."+name+".result")
		fmt.Fprintf(&resources, "resource \"keyed_slots\" %q {\nkeys = %s\n}\n\n", name, m.slotKeys(g))
	}
	for _, b := range g.bindings {
		switch b.kind {
		case sideMap:
			declare(m.bindingLocal(g, b), m.guarded(b, fmt.Sprintf("zipmap(%s, %s)", m.keysLocal(g), m.sideList(g, b)), "{}", b.conditions))
		case placement:
			local := m.bindingLocal(g, b)
			name := m.name(&b.resource, "keyed_placement", b.name)
			declare(local, "keyed_placement."+name+".result")
			fmt.Fprintf(&resources, "resource \"keyed_placement\" %q {\n%s}\n\n", name, m.placementArguments(g, b))
		}
	}
	return string(hclwrite.Format([]byte("locals {\n" + locals.String() + "}\n\n" + resources.String())))
}

func (g *group) columns() []*binding {
	return slices.DeleteFunc(slices.Clone(g.bindings), func(b *binding) bool { return b.kind != column })
}

// keyList returns the key list's text. A long one that is needed twice gets a local.
func (m *module) keyList(g *group) string {
	const longest = 40
	if text := m.listText(g); g.names.keys == "" || len(text) <= longest || !strings.ContainsAny(text, "([") {
		return text
	}
	return m.local(&g.names.list, g.noun()+"_list")
}

func (m *module) listText(g *group) string {
	text := m.operand(g.list)
	if m.Kind(g.list) == "set" {
		text = "tolist(" + text + ")"
	}
	if g.limited && !g.limitedAfterZip() {
		return m.firstItems(text, g.count.Size)
	}
	return text
}

// limitedAfterZip reports whether a group takes its first items only once the whole
// lists are joined, so that lists of unequal length are still an error.
func (g *group) limitedAfterZip() bool {
	return g.limited && len(g.columns()) > 0
}

func (m *module) itemsLocal(g *group) string {
	return m.local(&g.names.items, plural(g.noun())+"_by_key")
}

func (m *module) itemsValue(g *group) string {
	items := fmt.Sprintf("provider::keyed::key_by(%s, %s)", m.keyList(g), address.Quote(g.key))
	if columns := g.columns(); len(columns) > 0 {
		lines := []string{m.keyColumn(g) + " = " + m.keyList(g)}
		for _, b := range columns {
			lines = append(lines, m.columnName(g, b)+" = "+m.boundList(b))
		}
		items = fmt.Sprintf("provider::keyed::zip_by({\n%s\n}, %s)", strings.Join(lines, "\n"), address.Quote(keyWithin(m.keyColumn(g), g.key)))
	}
	if !g.limitedAfterZip() {
		return m.itemsWhen(g, g.conditions, items)
	}
	items = fmt.Sprintf("{\nfor key, item in %s :\nkey => item if contains(%s, key)\n}", items, m.keysLocal(g))
	if m.uniform(g) {
		return m.when(g.conditions, items, "{}")
	}
	return items
}

// itemsWhen writes an expression that is a map of items while the conditions hold.
// A conditional expression would convert items of different types to one, or fail.
func (m *module) itemsWhen(g *group, all conditions, items string) string {
	if len(all) == 0 || m.uniform(g) {
		return m.when(all, items, "{}")
	}
	return fmt.Sprintf("{ for key, item in %s : key => item if %s }", items, m.test(all))
}

// uniform reports whether a group's items are all of one type, and will stay so.
func (m *module) uniform(g *group) bool {
	lists := []hclsyntax.Expression{g.list}
	for _, b := range g.columns() {
		if b.target == nil {
			lists = append(lists, b.first().List)
		}
	}
	return !slices.ContainsFunc(lists, func(list hclsyntax.Expression) bool {
		return source.Call(m.DeclaredType(list), "list", "set") == nil &&
			!m.holdsOnly(list, cty.String) && !m.holdsOnly(list, cty.Number) && !m.holdsOnly(list, cty.Bool)
	})
}

// forEach returns the for_each of one of a group's blocks.
func (m *module) forEach(g *group, b *counted.Block) string {
	if m.limits[b.Block] != nil {
		return fmt.Sprintf("{ for key in %s : key => %s[key] }", m.blockKeys(b.Block), m.itemsLocal(g))
	}
	return m.itemsWhen(g, m.without(b.Count.Conditions, g.conditions), m.itemsLocal(g))
}

func (m *module) keysLocal(g *group) string {
	return m.local(&g.names.keys, g.noun()+"_keys")
}

func (m *module) keysValue(g *group) string {
	keys := fmt.Sprintf("provider::keyed::ordered_keys(%s, %s)", m.keyList(g), address.Quote(g.key))
	if g.limitedAfterZip() {
		keys = m.firstItems(keys, g.count.Size)
	}
	return m.when(g.conditions, keys, "[]")
}

// blockKeys returns the local that lists the keys of a block's instances in order.
func (m *module) blockKeys(block *source.Block) string {
	g := m.groupOf[block]
	extra, limit := m.without(m.counts[block].Count.Conditions, g.conditions), m.limits[block]
	if keys := m.keysLocal(g); len(extra) == 0 && limit == nil {
		return keys
	}
	if limit != nil {
		// While the group is switched off, it has too few keys to take the first of.
		extra = m.counts[block].Count.Conditions
	}
	at := slices.IndexFunc(g.names.subsets, func(s subset) bool {
		return m.implies(s.conditions, extra) && m.implies(extra, s.conditions) && m.sameLimit(s.limit, limit)
	})
	if at < 0 {
		at, g.names.subsets = len(g.names.subsets), append(g.names.subsets, subset{conditions: extra, limit: limit})
	}
	return m.local(&g.names.subsets[at].name, blockNoun(m.counts[block])+"_keys")
}

// firstItems writes the first n items of a list, or all of it if n is nil.
func (m *module) firstItems(list string, n hclsyntax.Expression) string {
	if n == nil {
		return list
	}
	return fmt.Sprintf("slice(%s, 0, %s)", list, m.render(n))
}

// item returns the text of an instance's own item in the key list.
func (m *module) item(g *group) string {
	if len(g.columns()) == 0 {
		return "each.value"
	}
	return "each.value." + m.keyColumn(g)
}

func (m *module) keyColumn(g *group) string {
	name := singular(cmp.Or(lastName(g.list), "key"))
	return m.name(&g.names.keyColumn, "column of "+m.itemsLocal(g), name)
}

func (m *module) columnName(g *group, b *binding) string {
	m.keyColumn(g)
	return m.name(&b.name, "column of "+m.itemsLocal(g), itemNoun(b.first().Lookup))
}

func (m *module) bindingLocal(g *group, b *binding) string {
	noun := plural(itemNoun(b.first().Lookup))
	return m.local(&b.name, g.noun()+"_"+strings.TrimPrefix(noun, g.noun()+"_"))
}

// bound returns the text of an instance's item in another list.
func (m *module) bound(g *group, b *binding) string {
	if b.kind == column {
		return "each.value." + m.columnName(g, b)
	}
	text := m.bindingLocal(g, b) + "[each.key]"
	if b.kind == placement && b.target == nil && m.holdsOnly(b.first().List, cty.Number) {
		return "tonumber(" + text + ")"
	}
	return text
}

func (m *module) wholeList(b *binding) string {
	if b.target != nil {
		return m.keysLocal(b.target)
	}
	return m.operand(b.first().List)
}

// boundList returns the items of a binding's list that are in use.
func (m *module) boundList(b *binding) string {
	return m.firstItems(m.wholeList(b), b.modulus)
}

func (m *module) sideList(g *group, b *binding) string {
	if b.sliced {
		return m.firstItems(m.boundList(b), g.count.Size)
	}
	return m.boundList(b)
}

// guarded writes an expression that is empty whenever the source would not have needed a binding's list.
func (m *module) guarded(b *binding, value, empty string, all conditions) string {
	if !b.mayBeEmpty {
		return m.when(all, value, empty)
	}
	length := "length(" + m.wholeList(b) + ")"
	if b.target == nil && m.inAny(func(i Instance) bool { return m.value(i, b.first().List).IsNull() }) {
		length = "try(" + length + ", 0)"
	}
	value = fmt.Sprintf("%s == 0 ? %s : %s", length, empty, value)
	if len(all) == 0 {
		return value
	}
	return m.when(all, "("+value+")", empty)
}

func (m *module) placementArguments(g *group, b *binding) string {
	targets := m.when(b.conditions, m.boundList(b), "[]")
	if b.modulus != nil {
		targets = m.guarded(b, m.boundList(b), "[]", b.conditions)
	}
	arguments := fmt.Sprintf("keys = %s\ntargets = %s\n", m.guarded(b, m.keysLocal(g), "[]", m.without(b.conditions, g.conditions)), targets)
	if b.direct() {
		arguments += "capacity = 1\n"
	}
	return arguments
}

// slot returns the text of an instance's number in one of the runs of a group's allocator.
func (m *module) slot(owner *group, run int) string {
	key := "each.key"
	if run > 0 {
		key = `"` + owner.keyPrefix(run) + `${each.key}"`
	}
	return m.local(&owner.names.slots, owner.noun()+"_slots") + "[" + key + "]"
}

func (m *module) slotKeys(g *group) string {
	if len(g.ranges) == 1 {
		return m.keysLocal(g)
	}
	lists := []string{m.keysLocal(g)}
	for run, r := range g.ranges[1:] {
		lists = append(lists, fmt.Sprintf(`formatlist("%s%%s", %s)`, g.keyPrefix(run+1), m.keysLocal(r.group)))
	}
	return "concat(\n" + strings.Join(lists, ",\n") + ",\n)"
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
