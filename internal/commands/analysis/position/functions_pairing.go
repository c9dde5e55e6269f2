package position

import "slices"

// These functions pair the items of several lists by their positions.
func init() {
	register(2, call.zipMap, "zipmap")
	register(3, call.matchKeys, "matchkeys")
	register(2, call.formatList, "formatlist")
}

// pairing returns the position by which the items of two lists are paired, if it matters.
// The functions that pair lists refuse unequal lengths, so where both are made alike, an
// item can't go without its partner. It can where only one is cut to fit, where one is fixed,
// where one is sorted by itself, and where both hold the same list, but at other places.
func (c call) pairing(one, other *value, oneArgument, otherArgument int) traces {
	madeAlike := one.making == other.making && !one.displaces(other) && !other.displaces(one)
	isAsWritten := func(v *value) bool { return !v.order.fixed && !v.order.sorted }
	if one.ordering().id == other.ordering().id || (madeAlike && isAsWritten(one) && isAsWritten(other)) {
		return nil
	}
	return c.pick(c.startIn(InOrder, one, oneArgument).all, other, c.at(otherArgument), false)
}

// inPlace returns the orders of the lists whose items have the same positions in v.
func (v *value) inPlace() []identity { return union([]identity{v.ordering().id}, v.order.leading) }

// displaces reports whether v holds a list's items at other positions than the other value does.
func (v *value) displaces(other *value) bool {
	return slices.ContainsFunc(other.inPlace(), func(id identity) bool { return slices.Contains(v.order.displaced, id) })
}

func (c call) zipMap() *value {
	keys, values := c.values[0], c.values[1]
	item := values.item().dependingOn(c.pairing(keys, values, 0, 1))
	return keys.holding(mapping, item).keyedBy(keys.item().all).inOrder(order{fixed: keys.order.isConstant(), blocks: values.order.blocks})
}

func (c call) matchKeys() *value {
	values, keys, wanted := c.values[0], c.values[1], c.values[2]
	return c.rearrange().dependingOn(keys.all.and(wanted.all).calculated().and(c.pairing(keys, values, 1, 0)))
}

func (c call) formatList() *value {
	text, first := c.formatted(), 0
	for i, v := range c.values {
		switch {
		case i == 0 || v.kind == scalar:
		case first == 0 || (v.isSequence() && !c.values[first].isSequence()):
			first = i
		case v.isSequence():
			text = text.dependingOn(c.pairing(c.values[first], v, first, i).written())
		}
	}
	if first == 0 {
		return collection(list, nil, text)
	}
	return c.values[first].holding(list, text)
}
