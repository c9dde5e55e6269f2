package position

import "slices"

// identity is equal for two expressions that have the same value by construction,
// however they are spelt. The zero value is none yet.
//
// The length of a list has the identity of the list's order. So do the instances of
// a block that this length counts, and the range of it.
type identity int32

// identities gives out identities.
type identities struct {
	last    identity
	derived map[derivation]identity
	// perItem holds those whose value differs from one item of a loop or a block to the next.
	perItem map[identity]bool
}

// derivation is an operation, such as a function or an attribute's name, and its operands.
type derivation struct {
	operation   string
	left, right identity
}

// fresh returns an identity that nothing has yet.
func (ids *identities) fresh() identity {
	ids.last++
	return ids.last
}

// freshKey returns an identity for the key of a loop or of a block's instances.
func (ids *identities) freshKey() identity {
	id := ids.fresh()
	ids.perItem[id] = true
	return id
}

// of returns the identity of an operation's result.
func (ids *identities) of(operation string, left, right identity) identity {
	key := derivation{operation, left, right}
	id := ids.derived[key]
	if id == 0 {
		id = ids.fresh()
		ids.derived[key] = id
		if ids.perItem[left] || ids.perItem[right] {
			ids.perItem[id] = true
		}
	}
	return id
}

// order is what decides where the items of a collection stand.
type order struct {
	// id is equal for collections whose items correspond one by one. If it is zero, the
	// collection's own identity stands for it.
	id identity
	// fixed is true if no edit to a list moves the items, unless one of the blocks shifts.
	fixed bool
	// grows is true for a fixed order that still gains items, at its end. A list that is
	// sorted or put together from such a one is not fixed.
	grows bool
	// sorted is true if the items don't stand as they were written, as in a set or the values of a map.
	sorted bool
	// derived is true if the items were filtered or put together, and so are not at the places
	// where they were written.
	derived bool
	// single is true if there is at most one item.
	single bool
	// blocks lists the blocks whose instances the items are.
	blocks []*Block
	// from lists the orders of the collections that it takes its items from, if it is made from any.
	from []identity
}

// rearranged returns the order of a collection that has the same items in other places.
func (o order) rearranged() order {
	o.id, o.fixed, o.grows, o.sorted = 0, o.isConstant(), false, true
	return o
}

// joined returns the order of a collection that is put together from ones of this order.
func (o order) joined() order {
	return order{fixed: o.isConstant(), sorted: o.sorted, derived: true, blocks: o.blocks}
}

func (o order) isConstant() bool { return o.fixed && !o.grows }

// or returns the order of a collection that has either order.
func (o order) or(other order) order {
	if o.id != other.id {
		o.id, o.from = 0, union(o.sources(), other.sources())
	}
	return order{
		id: o.id, fixed: o.fixed && other.fixed, grows: o.grows || other.grows, sorted: o.sorted || other.sorted,
		derived: o.derived || other.derived, single: o.single && other.single, blocks: union(o.blocks, other.blocks), from: o.from,
	}
}

// shifts reports whether an edit can move the items. It needs the counts' causes.
func (o order) shifts() bool {
	return !o.fixed || slices.ContainsFunc(o.blocks, func(b *Block) bool { return b.Count != nil && b.Count.Cause != Independent })
}

// size is what a number has to do with the lengths of lists.
type size struct {
	// lengths lists the lists that it measures. Fixed lists, and those that are only tested, are left out.
	lengths   []length
	atMostOne bool
	// grows is true if it measures a fixed list that grows.
	grows bool
	// allocated is true if it comes from one of this provider's allocators.
	allocated bool
	// isCut is true for a text that was cut to the length of a list.
	isCut bool
}

// length is a list that is measured, and how the source spells it there.
type length struct {
	id   identity
	list string
	// isRearranged is true if its items are not at the places where they were written.
	isRearranged bool
}

// order returns that of the numbers from 0 up to this size.
func (s size) order() order { return order{fixed: len(s.lengths) == 0, grows: s.grows} }

func (s size) or(other size) size {
	return size{
		lengths: union(s.lengths, other.lengths), atMostOne: s.atMostOne && other.atMostOne,
		grows: s.grows || other.grows, allocated: s.allocated || other.allocated, isCut: s.isCut || other.isCut,
	}
}

// union returns the items of a, and then those that only b has. It changes neither.
func union[T comparable](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	all := slices.Clip(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			all = append(all, item)
		}
	}
	return all
}
