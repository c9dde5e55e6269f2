package position

import (
	"slices"
	"strconv"
)

// These functions move values into and out of collections. A position that is in a
// value stays in it.
func init() {
	register(1, call.anyArgument, "try", "coalescelist")
	register(1, func(c call) *value { return c.anyArgument().unifiedWith(c.values...) }, "coalesce")
	register(1, call.one, "one")
	register(2, call.element, "element")
	register(2, call.lookupKey, "lookup")
	register(1, call.toList, "tolist")
	register(1, call.toMap, "tomap")
	register(1, call.toSet, "toset", "setunion", "setintersection")
	register(2, func(c call) *value { return c.toSet().dependingOn(c.membership(1)) }, "setsubtract")
	register(1, call.rearrange, "reverse", "distinct", "compact")
	register(1, func(c call) *value { return c.inSortedOrder(c.rearrange()) }, "sort")
	register(1, call.concat, "concat")
	register(1, call.flatten, "flatten")
	register(1, call.merge, "merge")
	register(1, call.keys, "keys")
	register(1, call.mapValues, "values")
	register(1, call.transpose, "transpose")
	register(1, call.setProduct, "setproduct")
	register(2, call.pieces, "split", "regexall")
}

func (c call) anyArgument() *value {
	var v *value
	for _, argument := range c.values {
		v = either(v, argument)
	}
	return v
}

func (c call) one() *value { return c.markPicked(c.values[0].item(), c.values[0], nothing) }

func (c call) element() *value { return c.index(c.values[0], c.values[1], c.at(0), true) }

func (c call) lookupKey() *value {
	v := c.index(c.toMap(), c.values[1], c.at(0), false)
	for _, fallback := range c.values[2:] {
		v = either(v, fallback)
	}
	return v
}

func (c call) toList() *value {
	return c.values[0].with(func(v *value) { v.order.sorted, v.kind = v.isSorted(), list })
}

func (c call) toMap() *value {
	c.noteMap(c.values[0])
	return c.values[0].with(func(v *value) { v.kind = mapping })
}

func (c call) toSet() *value {
	items := c.concat()
	return c.inSortedOrder(items.holding(set, items.item()).inOrder(items.order.rearranged()))
}

// inSortedOrder returns a result with the order that sort and toset both give the one argument.
func (c call) inSortedOrder(result *value) *value {
	if len(c.values) > 1 || c.expanded != nil {
		return result
	}
	return result.with(func(v *value) { v.order.id = c.of("sorted", c.values[0].id, 0) })
}

func (c call) rearrange() *value {
	items := c.values[0]
	return items.holding(list, items.item()).inOrder(items.order.rearranged())
}

func (c call) concat() *value {
	all := c.anyArgument()
	result := all.holding(list, all.item())
	// The items keep their positions only if the other lists add none that matter.
	filled := slices.DeleteFunc(slices.Clone(c.values), func(v *value) bool { return v.isEmpty() || v.isPadding() })
	switch {
	case c.expanded != nil:
		result.order = all.order.or(c.expanded.order).joined()
	case len(filled) > 1:
		result.order = all.order.joined()
		for _, v := range filled {
			result.order.id = c.of("concat", result.order.id, v.ordering().id)
		}
	}
	return result
}

func (c call) flatten() *value {
	items := c.values[0]
	o, item := items.order, items.item()
	for item.isSequence() {
		o, item = o.or(item.order), item.item()
	}
	if item.kind == unknown {
		// It may be a list of anything.
		o.fixed = o.fixed && len(o.blocks) > 0
	}
	if item.kind == mixed {
		item = opaque(mixed, item.all.calculated())
	}
	return items.holding(list, item).inOrder(o.joined())
}

func (c call) merge() *value {
	var merged *value
	for i, v := range c.values {
		c.noteMap(v)
		// What a later object is sure to have replaces what an earlier one has.
		merged = either(merged, v)
		if v.hasAllNamed && (c.expanded == nil || i < len(c.values)-1) {
			merged = merged.withPartsOf(v)
		}
	}
	return merged.with(func(v *value) {
		v.kind, v.id, v.order = mapping, 0, v.order.joined()
	})
}

// withPartsOf returns v with each named part that the other value has too taken from that.
func (v *value) withPartsOf(other *value) *value {
	var named []part
	for _, name := range v.names() {
		from := v
		if slices.ContainsFunc(other.parts.named, func(p part) bool { return p.name == name }) {
			from = other
		}
		named = append(named, part{name, from.stored(name)})
	}
	return collection(mapping, named, v.rest()).inOrder(v.order).dependingOn(v.whole).keyedBy(v.keys)
}

func (c call) keys() *value {
	items := c.toMap()
	result := items.holding(list, items.key())
	// Keys name instances, but are none.
	result.order.blocks = nil
	return result
}

func (c call) mapValues() *value {
	items := c.toMap()
	return items.holding(list, items.item())
}

func (c call) transpose() *value {
	items := c.toMap()
	return collection(mapping, nil, collection(list, nil, items.key()).madeOf(items)).keyedBy(items.item().all)
}

func (c call) setProduct() *value {
	k, o := list, order{fixed: true, derived: true}
	var columns []part
	var deciding traces
	for i, column := range c.values {
		columns = append(columns, part{strconv.Itoa(i), column.item()})
		deciding = deciding.and(column.whole)
		o.fixed = o.fixed && column.order.isConstant()
		if column.kind == set {
			k = set
		}
	}
	var rest *value
	if c.expanded != nil {
		rest = columns[len(columns)-1].value
	}
	return collection(k, nil, collection(list, columns, rest).inOrder(order{fixed: true})).inOrder(o).dependingOn(deciding)
}

func (c call) pieces() *value {
	result := collection(list, nil, anything).dependingOn(c.positions().calculated())
	result.isPieces = true
	if c.size().isCut {
		result.making = cut
	}
	return result
}
