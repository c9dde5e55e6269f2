package position

import "cmp"

// Past these limits, the parts of a value are no longer told apart: each is taken to
// hold the positions of all. That keeps the work on any one expression bounded.
const (
	deepestPart    = 6
	mostNamedParts = 256
)

// either returns what stands for a value that is a or b. The first may be nil.
func either(a, b *value) *value {
	if a == nil {
		return b
	}
	return eitherWithin(a, b, deepestPart)
}

func eitherWithin(a, b *value, depth int) *value {
	switch {
	case a == b, a.id != 0 && a.id == b.id && len(a.all)+len(b.all) == 0 && a.kind == b.kind:
		return a
	case b.isUnstated && a.kind != null:
		return a.orAbsent(nothing).dependingOn(b.whole).with(func(v *value) { v.id = 0 })
	case a.isUnstated && b.kind != null:
		return eitherWithin(b, a, depth)
	case b.addsNothing():
		return a.orAbsent(b)
	case a.addsNothing():
		return b.orAbsent(a)
	case depth == 0:
		return opaque(a.kind.or(b.kind), a.all.and(b.all).calculated()).madeOf(a, b)
	}
	v := &value{}
	if a.parts != nil || b.parts != nil {
		v = eitherParts(a, b, depth-1)
	}
	v.kind, v.order, v.size = a.kind.or(b.kind), a.ordering().or(b.ordering()), a.size.or(b.size)
	v.making, v.isPieces = max(a.making, b.making), a.isPieces || b.isPieces
	v.instanceOf, v.ingredients = cmp.Or(a.instanceOf, b.instanceOf), a.ingredients.or(b.ingredients)
	return v.dependingOn(a.whole.and(b.whole)).keyedBy(a.keys.and(b.keys))
}

func eitherParts(a, b *value, depth int) *value {
	rest := eitherWithin(a.unnamed(), b.unnamed(), depth)
	var named []part
	for _, name := range union(a.names(), b.names()) {
		if v := eitherWithin(a.stored(name), b.stored(name), depth); len(named) < mostNamedParts {
			named = append(named, part{name, v})
		} else {
			rest = eitherWithin(rest, v, depth)
		}
	}
	if rest == nothing {
		rest = nil
	}
	return collection(unknown, named, rest)
}

// addsNothing reports whether v is what the source writes to switch something off: null,
// 0 or an empty collection.
func (v *value) addsNothing() bool {
	return v.kind == null || v.isZero() || v.isEmpty()
}

// orAbsent returns v where it may be switched off. It keeps its identity, so that
// on ? L : [] has the order of L.
func (v *value) orAbsent(absent *value) *value {
	if absent == nothing && !v.isConstant && !v.hasAllNamed {
		return v
	}
	return v.with(func(v *value) {
		v.isConstant, v.hasAllNamed = v.isZero(), false
		// An empty tuple also stands for an empty set, so it says less than v does.
		if (v.kind == unknown && absent.kind == list) || v.kind == null {
			v.kind = absent.kind
		}
	}).dependingOn(absent.whole)
}

// or returns the kind of a value that has either kind. A fallback that is a list shows that
// its author expects one. One that is a map proves nothing, as the other may still be a list.
func (k kind) or(other kind) kind {
	are := func(a, b kind) bool { return (k == a && other == b) || (k == b && other == a) }
	switch {
	case k == other:
		return k
	case are(unknown, list), are(set, list):
		return list
	case k == mixed || other == mixed:
		return mixed
	case k == unknown || other == unknown:
		return unknown
	}
	return mixed
}

// unifiedWith returns v where Terraform gives it and all the alternatives one type, as
// in a condition. There, one that is a map or a single value does speak for all.
func (v *value) unifiedWith(alternatives ...*value) *value {
	for _, other := range alternatives {
		if v.kind == unknown && (other.kind == mapping || other.kind == scalar || other.kind == set) {
			return v.with(func(v *value) { v.kind = other.kind })
		}
	}
	return v
}
