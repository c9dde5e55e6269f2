package position

import "github.com/hashicorp/hcl/v2"

// These functions pair the items of several lists by their positions.
func init() {
	register(2, call.zipMap, "zipmap")
	register(3, call.matchKeys, "matchkeys")
	register(2, call.formatList, "formatlist")
}

// pairing returns the position by which the items of two lists are paired, if it matters.
// It doesn't where both have one order. Nor does it for two lists that stand as their user
// wrote them: these functions refuse unequal lengths, so an item can't go without its partner.
func (c call) pairing(one, other *value, oneAt, otherAt hcl.Range) traces {
	// A list that all items share can't be edited along with one item's own list.
	madeAlike := one.making == other.making && c.perItem[one.ordering().id] == c.perItem[other.ordering().id]
	isAsWritten := func(v *value) bool { return !v.order.fixed && !v.order.sorted && !v.order.derived }
	if one.ordering().id == other.ordering().id || (madeAlike && isAsWritten(one) && isAsWritten(other)) {
		return nil
	}
	return c.pick(c.startAt(InOrder, one, oneAt).all, other, otherAt, false)
}

func (c call) zipMap() *value {
	keys, values := c.values[0], c.values[1]
	item := values.item().dependingOn(c.pairing(keys, values, c.at(0), c.at(1)))
	return keys.holding(mapping, item).keyedBy(keys.item().all).inOrder(order{fixed: keys.order.isConstant(), blocks: values.order.blocks})
}

func (c call) matchKeys() *value {
	values, keys, wanted := c.values[0], c.values[1], c.values[2]
	return c.rearrange().dependingOn(keys.all.and(wanted.all).calculated().and(c.pairing(keys, values, c.at(1), c.at(0))))
}

func (c call) formatList() *value {
	text, first := c.formatted(), 0
	for i, v := range c.values {
		switch {
		case i == 0 || v.kind == scalar:
		case first == 0 || (v.isSequence() && !c.values[first].isSequence()):
			first = i
		case v.isSequence():
			text = text.dependingOn(c.pairing(c.values[first], v, c.at(first), c.at(i)).written())
		}
	}
	if first == 0 {
		return collection(list, nil, text)
	}
	return c.values[first].holding(list, text)
}
