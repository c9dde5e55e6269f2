package position

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Order is equal, within one model, for lists whose items correspond one by one, and for
// the counts that are their length. The zero value is none.
type Order identity

// Orders returns the order that the position is in, and those of the lists that its count
// measures or that its list is made from.
func (s *Start) Orders() []Order {
	if s.Block != nil {
		return s.Block.Count.Orders()
	}
	if s.behind != nil {
		return withSources(append(slices.Clip(s.behind()), s.order)...)
	}
	return withSources(s.order)
}

// withSources returns some orders, and those that they take their items from.
func withSources(all ...order) (found []Order) {
	for _, o := range all {
		found = append(found, orders(union([]identity{o.id}, o.from)...)...)
	}
	return found
}

// IsRearranged reports whether the position is in a list whose items don't stand as someone
// wrote them, because it was sorted or made from others.
func (s *Start) IsRearranged() bool { return s.order.sorted || s.order.derived }

// Orders returns the order of the instances, and those of the lists that the count measures.
func (c *Count) Orders() []Order { return orders(union([]identity{c.order.id}, c.lists)...) }

// MadeFrom returns the orders of all the lists that go into the count, through a filter or any other step.
func (c *Count) MadeFrom() []Order { return withSources(c.behind()...) }

// Blocks returns the blocks whose instances the position's list holds.
func (s *Start) Blocks() []*Block { return s.order.blocks }

// Order returns the order of the list that is picked from.
func (p *Picked) Order() Order { return Order(p.order.id) }

func orders(ids ...identity) (all []Order) {
	for _, id := range ids {
		if id != 0 {
			all = append(all, Order(id))
		}
	}
	return all
}

// Kind is the kind of collection that the source shows a value to be.
type Kind uint8

// The kinds. Other is a value that is no collection, or whose kind the source doesn't show.
const (
	Other Kind = iota
	List
	Set
	Map
)

// Shape is what the source shows of an expression's value.
type Shape struct {
	Kind  Kind
	Order Order
	// From lists the orders of the collections that it takes its items from. For one that is
	// made from no other, that is its own.
	From []Order
	// Blocks lists the blocks whose instances the items are, or are made from one by one.
	Blocks []*Block
	// Fixed is true if no edit moves its items.
	Fixed bool
	// Sorted is true if its items don't stand as someone wrote them, because they went
	// through a map, a set, sort or reverse.
	Sorted bool
	// Given is true if it is what a resource or a data source returns.
	Given bool
	// Cut is true if it holds some of a list's items, chosen by their positions.
	Cut bool
	// Positional is true if its items, or which items it has, are worked out from positions
	// that shift. Pairing the items of two lists one by one doesn't count, nor does a stored
	// number. The positions that start at a count.index are left to their block's flows.
	Positional bool
	// Measures is true for a number that comes from the length of a list.
	Measures bool
}

// Shape evaluates an expression in one of the model's scopes, outside any block.
func (m *Model) Shape(in *source.Scope, expr hclsyntax.Expression) Shape {
	s := m.scopes[in]
	v := s.env().evaluate(expr)
	return Shape{
		Kind: map[kind]Kind{list: List, set: Set, mapping: Map}[v.kind], Order: Order(v.ordering().id), From: orders(v.ordering().sources()...),
		Blocks: v.order.blocks, Fixed: !v.order.shifts(), Sorted: v.isSorted(), Given: v.making == given, Cut: v.making == cut, Measures: len(v.size.lengths) > 0,
		Positional: slices.ContainsFunc(v.all, func(t trace) bool {
			flow := Flow{Start: t.start, End: End{Picked: t.picked}}
			isStored := t.start.Kind == Stored || t.start.Kind == Constant
			return t.start.Kind != CountIndex && !isStored && (t.picked == nil || !t.picked.Direct) && shifts(flow) && !s.startsAtKey(flow)
		}),
	}
}

// FirstAsked returns the orders of the lists whose first item is taken, and of those that went into
// them. It needs a model with constants, and covers the outputs once [Model.LooseFlows] has read them.
func (m *Model) FirstAsked() (all []Order) {
	for _, behind := range m.firstAsked {
		all = append(all, withSources(behind()...)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// LooseFlows returns the flows of a scope that end where no object is at stake: in an output,
// a data source or a condition. Those that end in an output have no block. They can't
// make a resource shift, but a rewrite must keep them working.
func (m *Model) LooseFlows(in *source.Scope) (flows []Flow) {
	s := m.scopes[in]
	add := func(b *Block, a argument) {
		for _, t := range a.positions {
			flow := Flow{Start: t.start, End: t.endIn(b, a.name), Way: t.way.then(stepAt(a.at, "ends in "+a.name))}
			flow.Shifts = shifts(flow)
			if !s.startsAtKey(flow) {
				flows = append(flows, flow)
			}
		}
	}
	for _, name := range in.Outputs {
		if expr := in.Output(name); expr != nil {
			add(nil, argument{name: "output." + name, at: expr.Range(), positions: s.env().evaluate(expr).all})
		}
	}
	for _, b := range in.Blocks {
		e, visit := s.repetition(b).env, func(a argument) { add(s.block(b), a) }
		if b.Type == "data" {
			e.eachArgument(b.Body, "", visit)
		}
		for _, nested := range b.Body.Blocks {
			if nested.Type == "lifecycle" {
				for _, condition := range nested.Body.Blocks {
					e.eachArgument(condition.Body, condition.Type+".", visit)
				}
			}
		}
	}
	return flows
}
