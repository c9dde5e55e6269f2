package position

import "slices"

// These functions are where a position starts.
func init() {
	register(2, call.search, "index")
	register(1, call.numbers, "range")
	register(2, call.consecutiveRanges, "cidrsubnets")
	register(2, call.address, "cidrhost", "cidrsubnet")
	register(2, call.chunks, "chunklist")
	register(3, call.slice, "slice")
}

func (c call) search() *value {
	return c.startIn(Search, c.values[0], 0).dependingOn(c.values[1].all.and(c.values[0].whole).calculated())
}

func (c call) numbers() *value {
	o := c.size().order()
	last := len(c.values) - 1
	fromZero := c.expanded == nil && (last == 0 || (last == 1 && c.values[0].isZero()))
	if fromZero {
		o.id, o.single = c.values[last].id, c.values[last].size.atMostOne
	}
	start := &Start{Kind: Range, List: c.source.Excerpt(c.Range()), order: o, behind: c.behind(anything.madeOf(c.values...))}
	if lengths := c.size().lengths; len(lengths) == 1 {
		start.List = lengths[0].list
	}
	number := c.begin(start, c.Range(), "starts as an item of "+c.source.Excerpt(c.Range()))
	if !fromZero {
		number = opaque(scalar, number.all.calculated())
	}
	return collection(list, nil, number).inOrder(o).dependingOn(c.positions().calculated())
}

// consecutiveRanges lays ranges out one after the other, so each depends on all before it.
func (c call) consecutiveRanges() *value {
	if c.expanded == nil {
		return collection(list, nil, c.formatted()).inOrder(order{fixed: true})
	}
	position := c.startIn(InOrder, c.expanded, len(c.values)-1)
	return c.expanded.holding(list, c.formatted().dependingOn(position.all.written()))
}

// address works out a range or a host. A length in it stands for the position after a list's
// last item, unless it comes with a position, whose flow then says so.
func (c call) address() *value {
	v := c.formatted()
	for i, argument := range c.values {
		if lengths := argument.size.lengths; len(lengths) > 0 && !slices.ContainsFunc(argument.all, trace.isNumber) {
			start := &Start{Kind: Length, List: lengths[0].list, order: order{id: lengths[0].id}}
			v = v.dependingOn(c.begin(start, c.at(i), "starts as the length of "+start.List).all.written())
		}
	}
	return v
}

// chunks puts each item into a chunk by its position.
func (c call) chunks() *value {
	items := c.values[0]
	chunk := c.rearrange().dependingOn(c.startIn(InOrder, items, 0).all.and(c.values[1].all).calculated())
	return collection(list, nil, chunk).inOrder(order{fixed: items.order.fixed, grows: items.order.grows})
}

// slice leaves items out by their positions. To take the first so many, or all but the
// first, is no more of a position than to ask for the first item.
func (c call) slice() *value {
	items, from, to := c.values[0], c.values[1], c.values[2]
	result := items.holding(list, items.item()).dependingOn(c.pick(from.all.and(to.all).calculated(), items, c.at(0), false))
	if !from.isZero() {
		result.order.id, result.order.derived = 0, true
	}
	toTheEnd := to.id == items.ordering().id
	if toTheEnd && (from.isZero() || from.id == c.constant("1").id) {
		return result
	}
	result.making = cut
	if !from.isZero() && !items.isPieces {
		return result.dependingOn(c.startIn(InOrder, items, 0).all.calculated())
	}
	return result
}

// membership returns the position on which it depends whether an item is in an argument.
func (c call) membership(argument int) traces {
	if c.values[argument].making != cut {
		return nil
	}
	return c.startIn(InOrder, c.values[argument], argument).all.calculated()
}
