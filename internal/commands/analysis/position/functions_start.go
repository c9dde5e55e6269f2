package position

// These functions are where a position starts.
func init() {
	register(2, call.search, "index")
	register(1, call.numbers, "range")
	register(2, call.consecutiveRanges, "cidrsubnets")
	register(2, call.chunks, "chunklist")
	register(2, call.zipMap, "zipmap")
}

func (c call) search() *value {
	return c.startIn(Search, c.values[0], 0).dependingOn(c.values[1].all.and(c.values[0].whole).calculated())
}

func (c call) numbers() *value {
	o := order{fixed: len(c.size().lengths) == 0}
	last := len(c.values) - 1
	fromZero := c.expanded == nil && (last == 0 || (last == 1 && c.values[0].isZero()))
	if fromZero {
		o.id, o.single = c.values[last].id, c.values[last].size.atMostOne
	}
	start := &Start{Kind: Range, List: c.source.Excerpt(c.Range()), order: o}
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

// chunks puts each item into a chunk by its position.
func (c call) chunks() *value {
	items := c.values[0]
	chunk := c.rearrange().dependingOn(c.startIn(InOrder, items, 0).all.and(c.values[1].all).calculated())
	return collection(list, nil, chunk).inOrder(order{fixed: items.order.fixed})
}

func (c call) zipMap() *value {
	keys, values := c.values[0], c.values[1]
	item := values.item().dependingOn(c.pairing(keys, values, 0, 1))
	return keys.holding(mapping, item).keyedBy(keys.item().all).inOrder(order{fixed: keys.order.fixed, blocks: values.order.blocks})
}

// pairing returns the position by which the items of two lists are paired, if it matters.
// The functions that pair lists refuse unequal lengths, so as a rule an item can't go
// without its partner. It can if the other list is cut to fit, or is fixed.
func (c call) pairing(keys, values *value, keysArgument, valuesArgument int) traces {
	if keys.ordering().id == values.ordering().id || (!values.cutToFit && !values.order.fixed) {
		return nil
	}
	return c.pick(c.startIn(InOrder, keys, keysArgument).all, values, c.at(valuesArgument), false)
}
