package rewrite

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

// binding is how a group reads one list other than its key list.
type binding struct {
	lookups []blockLookup
	// target is set if the list holds another group's instances. Its keys then stand in for them.
	target *group
	// modulus is set if only the first items of the list are used.
	modulus hclsyntax.Expression

	kind bindingKind
	// conditions are those that all of its blocks have.
	conditions conditions
	// mayBeEmpty is true if an empty list is no error in the source.
	mayBeEmpty bool
	// sliced is true if a parallel list is as long as the whole key list of a limited group.
	sliced bool
	// name is that of its column or local, and resource that of its keyed_placement.
	name, resource string
}

type bindingKind int

const (
	// column is a parallel list that is joined to the key list by zip_by.
	column bindingKind = iota
	// sideMap is a parallel list in a map of its own. As a column it would be needed
	// too early or too often, or would make all the items sensitive.
	sideMap
	// placement is a list whose values a keyed_placement deals out and remembers.
	placement
	// bySlot is a list or a map that is indexed by the key's number.
	bySlot
)

func (b *binding) first() blockLookup { return b.lookups[0] }

// direct reports whether the source fails when the list is too short.
func (b *binding) direct() bool {
	return slices.ContainsFunc(b.lookups, func(l blockLookup) bool { return !l.Wraps })
}

// modulus returns a lookup's modulus, unless it is the group's own size and so does nothing.
func (m *module) modulus(g *group, l *counted.Lookup) hclsyntax.Expression {
	if l.Modulus == nil || g.hasSize(counted.ReadCount(m.Module, l.Modulus).Identity) {
		return nil
	}
	return l.Modulus
}

// length returns how many items of a binding's list are in use.
func (m *module) length(i Instance, b *binding) int {
	switch {
	case b.modulus != nil:
		return m.number(i, b.modulus)
	case b.first().Target != nil:
		return m.size(i, b.target)
	}
	return len(m.items(i, b.first().List))
}

// bindLookups settles what replaces each lookup in a group.
func (m *module) bindLookups(g *group) {
	if g.list == nil {
		return
	}
	byIdentity := map[string]*binding{}
	for _, l := range g.lookups() {
		identity, modulus := m.Identity(l.List), m.modulus(g, l.Lookup)
		var target *group
		if l.Target != nil {
			target = m.groupOf[l.Target.Block]
		}
		switch {
		case l.Target != nil && target == nil:
			m.bindUnkeyed(g, l)
		case modulus == nil && target == g:
			m.replaceLookup(l, func() string { return "each.key" })
		case modulus == nil && identity == m.Identity(g.list):
			m.replaceLookup(l, func() string { return m.item(g) })
		default:
			if target != nil {
				identity = target.count.Identity
			}
			if modulus != nil {
				identity += " % " + m.Identity(modulus)
			}
			if byIdentity[identity] == nil {
				byIdentity[identity] = &binding{target: target, modulus: modulus}
				g.bindings = append(g.bindings, byIdentity[identity])
			}
			byIdentity[identity].lookups = append(byIdentity[identity].lookups, l)
		}
	}
	for _, b := range g.bindings {
		m.classify(g, b)
		for _, l := range b.lookups {
			if b.kind == bySlot {
				m.replaceBySlot(g, l.Index)
			} else {
				m.replaceLookup(l, func() string { return m.bound(g, b) })
			}
		}
	}
}

// bindUnkeyed settles a lookup among the instances of a block that keeps its count.
func (m *module) bindUnkeyed(g *group, l blockLookup) {
	switch {
	case m.isSingle(l.Target) && (l.Wraps || l.Choice != nil):
		// Nothing shifts among one instance, and if the choice changes, positions still agree.
		m.replacements[l.Index] = func() string { return fmt.Sprintf("index(%s, each.key)", m.keysLocal(g)) }
	case l.Target.Cause != counted.Independent || !l.Wraps || (l.Target.Count.Kind != counted.Switch && m.usesSize(l.Target.Count.Size)):
		m.leaveFollower(l)
	case l.Target.Count.Kind == counted.Switch:
		m.replacements[l.Index] = func() string { return "0" }
	default:
		m.replaceBySlot(g, l.Index)
	}
}

func (m *module) leaveFollower(l blockLookup) {
	m.leave(l.block, l.Node.Range(), "it picks an instance of %s by position, and that block keeps its count", l.Target.Name)
}

// fit is how a list's length compares with a group's size, over the instances that use it.
type fit struct {
	unknown, empty, shorter, unequal, compared bool
}

func (m *module) measure(g *group, b *binding) (f fit) {
	inUse := func(i Instance) bool {
		return slices.ContainsFunc(b.lookups, func(l blockLookup) bool { return m.count(i, l.block) > 0 })
	}
	anyInUse := m.inAny(inUse)
	b.sliced = g.limited && b.target == nil
	for _, i := range m.instances {
		n, size, whole := m.length(i, b), m.size(i, g), len(m.items(i, g.list))
		switch {
		case anyInUse && !inUse(i):
		case b.target == nil && !m.value(i, b.first().List).IsKnown():
			f.unknown = true
		case n == 0 && size > 0:
			f.empty = true
		default:
			f.compared = f.compared || n > 0
			f.shorter = f.shorter || n < size
			f.unequal = f.unequal || (n != size && (n != whole || b.target != nil))
			b.sliced = b.sliced && n == whole
		}
	}
	return f
}

// classify decides whether a list is parallel to the key list, or is dealt out to the keys.
func (m *module) classify(g *group, b *binding) {
	var blocks []*counted.Block
	for _, l := range b.lookups {
		blocks = append(blocks, l.block)
	}
	f, first := m.measure(g, b), b.first()
	b.conditions = m.sharedConditions(blocks)
	b.mayBeEmpty = f.empty || (b.target != nil && !m.implies(b.conditions, b.target.conditions)) ||
		!slices.ContainsFunc(b.lookups, func(l blockLookup) bool {
			return !l.Optional && m.limits[l.block.Block] == nil && m.implies(b.conditions, l.block.Count.Conditions)
		})

	list := first.List
	if b.target != nil && b.target.list != nil {
		list = b.target.list
	}
	origin := m.Origin(list)
	flagged := func(flags []string) bool {
		return slices.ContainsFunc(b.lookups, func(l blockLookup) bool { return m.flagged(flags, l.Lookup) })
	}
	parallel, rotate := flagged(m.selection.Parallel), flagged(m.selection.Rotate)
	unkeyed := slices.IndexFunc(origin.Blocks, func(block *source.Block) bool {
		return m.counts[block] != nil && m.counts[block].Cause != counted.Independent && m.groupOf[block] == nil
	})

	switch {
	case b.target == nil && m.isOther(list):
		b.kind = bySlot
	case f.unknown:
		m.leaveUsers(b, "the length of %s is not known until apply. Apply first")
	case unkeyed >= 0 && b.target == nil:
		m.leaveUsers(b, "it picks by position from %s, which comes from "+origin.Blocks[unkeyed].Name+", and that block keeps its count")
	case f.shorter && b.direct():
		m.leaveUsers(b, "%s has items for only its first instances, so they would still shift")
	case rotate || f.unequal:
		m.deal(b, rotate || f.shorter)
	case !parallel && !b.direct() && (f.compared || !b.mayBeEmpty) && !origin.Related(m.Origin(g.list)):
		m.askParallel(blocks, first)
	case origin.Positional && b.target == nil:
		m.leaveUsers(b, "the items of %s are calculated from their positions, so they would still shift")
	case !parallel && f.compared && origin.Read && !m.Origin(g.list).Read && m.placeable(b):
		// Nobody can remove an item from a data source's list to keep it parallel.
		b.kind = placement
	case b.mayBeEmpty || !m.implies(g.conditions, b.conditions) || g.limited != b.sliced || b.modulus != nil ||
		(b.target == nil && (len(origin.Blocks) > 0 || m.sensitive(list))):
		b.kind = sideMap
	default:
		b.kind = column
	}
}

// deal settles a list whose values are spread over the keys. A list that is too long
// ever to wrap around may be a parallel one with spare items, and the key's number
// would then be a position in it.
func (m *module) deal(b *binding, rotates bool) {
	_, inline := b.first().List.(*hclsyntax.TupleConsExpr)
	switch {
	case m.placeable(b):
		b.kind = placement
	case rotates || inline:
		b.kind = bySlot
	default:
		m.leaveUsers(b, "%[1]s has more items than there are instances, and they can't be remembered by value. "+
			"Remove the spare items, or, if it is a fixed table, pass --rotate %[1]s")
	}
}

// placeable reports whether a list's values can be the targets of a keyed_placement.
func (m *module) placeable(b *binding) bool {
	list := b.first().List
	if b.target != nil {
		return true
	}
	return !m.sensitive(list) && (m.holdsOnly(list, cty.String) || m.holdsOnly(list, cty.Number)) && !m.inAny(func(i Instance) bool {
		items := m.items(i, list)
		_, distinct := collection.AsKeys(cty.TupleVal(items))
		return !distinct || m.length(i, b) > len(items)
	})
}

func (m *module) leaveUsers(b *binding, format string) {
	for _, l := range b.lookups {
		m.leave(l.block, l.Node.Range(), format, m.listName(l.Lookup))
	}
}

func (m *module) askParallel(blocks []*counted.Block, l blockLookup) {
	name := m.listName(l.Lookup)
	flag := name
	if m.Address != "" {
		flag = m.Address + "." + name
	}
	m.ask(blocks, l.Node.Range(), fmt.Sprintf("%s has exactly one item for each instance, but is read in a way that can wrap around.", name),
		Answer{"--parallel", flag, "if each item belongs to its instance, and goes when that does"},
		Answer{"--rotate", flag, "if the instances are spread over the items, which stay"})
}
