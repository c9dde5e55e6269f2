package position

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// iterate returns the key and the item that a loop over a collection binds. The key of a
// list is a position, and is called by the given name.
func (e env) iterate(items *value, expr hclsyntax.Expression, name string) (key, item *value) {
	key = items.key()
	if items.kind == list {
		key = opaque(scalar, items.whole)
	}
	if name != "" && !items.order.single && (items.kind == list || items.mayBeAnything()) {
		start := &Start{
			Kind: LoopIndex, List: e.source.Excerpt(expr.Range()), MayBeKey: items.kind != list,
			order: items.ordering(), items: items.id, key: e.freshKey(), behind: e.behind(items),
		}
		key = e.begin(start, expr.Range(), "starts as "+name+" in a loop over "+start.List).named(start.key).dependingOn(items.keys.and(items.whole))
	}
	key = key.named(e.freshKey())
	return key, items.item().named(e.of("[]", items.id, key.id))
}

func (e env) loop(expr *hclsyntax.ForExpr) *value {
	items := e.evaluate(expr.CollExpr)
	key, item := e.iterate(items, expr.CollExpr, expr.KeyVar)
	inner := e.bind(expr.KeyVar, key).bind(expr.ValVar, item)
	v := inner.evaluate(expr.ValExpr)

	var result *value
	if expr.KeyExpr == nil {
		result = items.holding(list, v)
	} else {
		result = inner.mapOf(items, inner.evaluate(expr.KeyExpr), v, key.all.and(item.all), expr.Group)
	}
	if v.instanceOf != nil {
		result.order.blocks = union(result.order.blocks, []*Block{v.instanceOf})
	}
	if expr.CondExpr != nil {
		test := inner.evaluate(expr.CondExpr)
		isPosition := func(t trace) bool { return t.isNumber() && !t.start.MayBeKey }
		result = result.dependingOn(test.all.calculated())
		if slices.ContainsFunc(test.all, isPosition) {
			result.making = cut
		}
		result.order = order{fixed: items.order.single, sorted: result.order.sorted, derived: true, single: items.order.single, blocks: result.order.blocks}.madeFrom(items)
		if expr.KeyExpr == nil {
			// The same test of the same list keeps the same items.
			filter := fmt.Sprintf("%s: for %s, %s if %s", e.source.Address, expr.KeyVar, expr.ValVar, e.source.Spelling(expr.CondExpr.Range()))
			result.order.id = e.of(filter, items.id, 0)
		}
	}
	return e.markPooled(result.madeOf(items, instancesPickedIn(v)))
}

// instancesPickedIn stands for the blocks from which a loop's value picks by another position than a
// count.index. The loop's result then holds something of all their instances.
func instancesPickedIn(v *value) *value {
	var blocks []*Block
	for _, t := range v.all {
		if t.picked != nil && t.start.Block == nil && t.start.Kind != Stored {
			blocks = union(blocks, t.picked.Blocks)
		}
	}
	if blocks == nil {
		return nothing
	}
	return opaque(list, nil).inOrder(order{blocks: blocks})
}

// mapOf returns the map that a loop makes of some items. inLoop holds the positions in the
// loop's own variables.
func (e env) mapOf(items, key, v *value, inLoop traces, grouped bool) *value {
	// A key that is simply the item of a parallel list is a name like any other. What
	// depends on the position is which value it gets.
	var pairing, inKeys traces
	for _, t := range key.all {
		isName := t.stage == picked && t.picked.Direct && !t.inText
		if isName && slices.ContainsFunc(inLoop, func(own trace) bool { return own.start == t.start && own.stage == exact }) {
			pairing = append(pairing, t)
		} else {
			inKeys = append(inKeys, t)
		}
	}
	v = v.dependingOn(pairing)
	if grouped {
		v = group(v, items)
	}
	return items.holding(mapping, v).keyedBy(inKeys).inOrder(items.order.rearranged())
}

// group returns a list of values that are made from some of a collection's items.
func group(v, items *value) *value {
	return collection(list, nil, v).inOrder(order{blocks: items.order.blocks}).madeOf(items)
}

func (e env) splat(expr *hclsyntax.SplatExpr) *value {
	items := e.evaluate(expr.Source)
	if items.kind == mapping || items.kind == scalar {
		// A splat takes anything else for a list of one.
		items = collection(list, nil, items).inOrder(order{fixed: true, single: true}).named(e.fresh())
	}
	return items.holding(list, e.bind(splatItem, items.item()).evaluate(expr.Each)).madeOf(items)
}
