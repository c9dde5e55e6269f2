package position

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// traverse follows constant steps into a value, which the source spells in the given range.
func (e env) traverse(v *value, at hcl.Range, steps hcl.Traversal) *value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			e.noteMap(v)
			v = e.attribute(v, step.Name)
		case hcl.TraverseIndex:
			v = e.index(v, e.literal(step.Key), at, false)
		}
		at = hcl.RangeOver(at, step.SourceRange())
	}
	return v
}

func (e env) attribute(v *value, name string) *value {
	attribute := v.part(name).named(e.of("[]", v.id, e.constant(name).id))
	if v.instanceOf != nil {
		attribute = attribute.with(func(attribute *value) { attribute.instanceOf = v.instanceOf })
	}
	// Where keys hold positions, so does the choice of what a constant name gets.
	if v.parts != nil && v.parts.rest != nil {
		attribute = attribute.dependingOn(v.keys.calculated())
	}
	return attribute
}

// index returns items[key]. The range is that of the items, and wraps is true for element.
func (e env) index(items, key *value, at hcl.Range, wraps bool) *value {
	if key.isZero() && e.followsConstants {
		e.firstAsked = append(e.firstAsked, e.behind(items))
	}
	var item *value
	if key.isConstant && !wraps && len(key.all) == 0 {
		item = e.attribute(items, key.text)
	} else {
		item = items.item().named(e.of("[]", items.id, key.id)).dependingOn(e.choose(items, key, at, wraps))
	}
	if k, isPlace := e.storedPosition(items, key, wraps); isPlace && (k != Constant || e.followsConstants) {
		start := &Start{Kind: k, List: e.source.Excerpt(at), order: order{fixed: true}}
		if k == Constant {
			start.behind = e.behind(items)
		}
		number := e.begin(start, at, "starts as a fixed or stored number")
		item = item.dependingOn(e.pick(number.all, items, at, false))
	}
	return e.markPicked(item, items, key)
}

// storedPosition reports whether a key is a number from elsewhere that stands for a place in a list,
// and of which kind. The first and the last item are no such places: no other item's removal changes them.
func (e env) storedPosition(items, key *value, wraps bool) (StartKind, bool) {
	isLast := key.id == e.constant("-1").id || key.id == e.of("-", items.ordering().id, e.constant("1").id)
	switch {
	case key.isZero(), isLast, slices.ContainsFunc(key.all, trace.isNumber):
		return 0, false
	case items.kind != list && !wraps:
		return Constant, items.mayBeAnything() && key.isWholeNumber()
	case len(items.order.blocks) > 0:
		return Stored, true
	case items.order.fixed:
		return 0, false
	case items.isPieces, key.isConstant && !e.picksInstance:
		return Constant, true
	}
	// An allocator's number asks for that very place in a list of plain values, unless it wraps
	// around, which makes the place depend on the list's length.
	return Stored, !key.size.allocated || wraps || len(key.size.lengths) > 0
}

// choose returns the positions that decide which of the items a key gets.
func (e env) choose(items, key *value, at hcl.Range, wraps bool) traces {
	var picks, others traces
	matched := false
	for _, t := range key.all {
		switch {
		case slices.ContainsFunc(items.keys, func(inKeys trace) bool { return inKeys.start == t.start && inKeys.stage == t.stage }):
			// The map's keys were made from this very position, so each item finds itself.
			matched = true
		case t.isNumber() && (items.kind == list || wraps || (items.mayBeAnything() && !t.inText)):
			picks = append(picks, t)
		default:
			others = append(others, t)
		}
	}
	if !matched {
		others = others.and(items.keys)
	}
	return e.pick(picks, items, at, wraps).and(others.calculated())
}

// pick returns what positions become when they pick from a list.
func (e env) pick(positions traces, items *value, at hcl.Range, wraps bool) traces {
	return positions.changed(func(t *trace) {
		if !t.isNumber() {
			return
		}
		o := items.ordering()
		t.picked = &Picked{
			List: e.source.Excerpt(at), Blocks: o.blocks, Sorted: items.isSorted(), order: o,
			Own: t.stage == exact && t.start.order.id == o.id, Direct: t.stage == exact && !wraps,
		}
		t.stage, t.inText = picked, false
		t.way = t.way.then(stepAt(at, picksFrom+t.picked.List))
	})
}
