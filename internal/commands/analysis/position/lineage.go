package position

import "slices"

// gathering lists the functions whose result has the items of their arguments in other
// places.
var gathering = []string{
	"concat", "flatten", "merge", "distinct", "compact", "slice", "matchkeys", "sort", "reverse",
	"toset", "setunion", "setintersection", "setsubtract", "setproduct",
}

// withLineage returns the result of a call, with a record of the collections that it is made from.
func (c call) withLineage(name string, result *value) *value {
	if !slices.Contains(gathering, name) {
		return result
	}
	o := result.order
	for _, argument := range c.values {
		if argument.kind != scalar {
			o = o.madeFrom(argument)
		}
	}
	return result.inOrder(o)
}

// madeFrom returns the order of a collection that takes items from another.
func (o order) madeFrom(items *value) order {
	o.from, o.sorted = union(o.from, items.ordering().sources()), o.sorted || items.isSorted()
	return o
}

// sources returns the orders of the collections in which the items were first written.
func (o order) sources() []identity {
	if len(o.from) > 0 || o.id == 0 {
		return o.from
	}
	return []identity{o.id}
}

func (v *value) isSorted() bool { return v.order.sorted || v.kind == set || v.kind == mapping }
