package position

import (
	"slices"
	"strconv"
)

// value is what the source shows of a value. Its methods return changed copies.
type value struct {
	kind  kind
	id    identity
	order order
	size  size
	// text is the value itself, if isConstant.
	text       string
	isConstant bool
	// instanceOf is the block with for_each that this is an instance of, or an attribute of one.
	instanceOf *Block
	making     making
	// isPieces is true for the pieces of a text, whose places are a format and no order of items.
	isPieces bool
	// hasAllNamed is true for an object that is sure to have each of its named parts.
	hasAllNamed bool
	// isUnstated is true for [unstated] and its copies.
	isUnstated bool
	// file is the call of file that this is the result of.
	file *call
	// ingredients is nil for a value that stands as it was written.
	ingredients ingredients

	// whole holds the positions that the value depends on with all of its parts, and
	// keys those that a map's keys depend on. all holds these and those of every part.
	whole, keys, all traces
	// parts is nil if nothing is known about them.
	parts *parts
	// way is the steps that the parts have taken since they were put together.
	way *Way
}

type kind uint8

const (
	// unknown is a value of which the source shows no kind.
	unknown kind = iota
	// mixed may be of several kinds. Unlike unknown, it stays so when it meets another.
	mixed
	// null is null, or an attribute or an item that isn't there.
	null
	scalar
	list
	set
	mapping
)

// making is how a list comes by its items. The later a constant, the less say the user has in
// them, so a list that may be of two makings has the greater.
type making uint8

const (
	// edited is a list that its user edits, or one that is made from such a list item by item.
	edited making = iota
	// cut is some of a list's items, chosen by their positions.
	cut
	// given is what a resource or a data source returns.
	given
)

// parts is the items or the attributes of a collection.
type parts struct {
	// named holds those with a known name or index.
	named []part
	// rest stands for all others. It is nil if there are none.
	rest *value
	// any stands for every part, once it has been asked for.
	any *value
}

type part struct {
	name  string
	value *value
}

var (
	nothing  = &value{kind: null}
	anything = &value{}
	// unstated is a part that a type or an example doesn't list. It may be anything, but
	// unlike anything it casts no doubt on the parts that are listed.
	unstated = &value{isUnstated: true}
	// returned is an attribute of a resource or a data source, or any part of one.
	returned = &value{making: given}
)

// opaque returns a value of a kind, of which nothing else is known but its positions.
func opaque(k kind, positions traces) *value {
	return &value{kind: k, whole: positions, all: positions}
}

// collection returns a value with parts.
func collection(k kind, named []part, rest *value) *value {
	v := &value{kind: k, parts: &parts{named: named, rest: rest}}
	for _, p := range named {
		v.all = v.all.and(p.value.all)
	}
	if rest != nil {
		v.all = v.all.and(rest.all)
	}
	return v
}

// object returns a map with the given attributes and no others.
func object(attributes ...part) *value { return collection(mapping, attributes, nil) }

// with returns a changed copy.
func (v *value) with(change func(*value)) *value {
	changed := *v
	change(&changed)
	return &changed
}

// named returns v with the given identity, unless it has one.
func (v *value) named(id identity) *value {
	if v.id != 0 {
		return v
	}
	return v.with(func(v *value) { v.id = id })
}

// inOrder returns v with the given order.
func (v *value) inOrder(o order) *value {
	return v.with(func(v *value) { v.order = o })
}

// dependingOn returns v with more positions in the whole of it.
func (v *value) dependingOn(positions traces) *value {
	if len(positions) == 0 {
		return v
	}
	return v.with(func(v *value) { v.whole, v.all = v.whole.and(positions), v.all.and(positions) })
}

// keyedBy returns v with more positions in its keys.
func (v *value) keyedBy(positions traces) *value {
	if len(positions) == 0 {
		return v
	}
	return v.with(func(v *value) { v.keys, v.all = v.keys.and(positions), v.all.and(positions) })
}

// along returns v after its positions have taken some more steps.
func (v *value) along(way *Way) *value {
	if len(v.all) == 0 || way == nil {
		return v
	}
	return v.with(func(v *value) {
		v.whole, v.keys, v.all, v.way = v.whole.along(way), v.keys.along(way), v.all.along(way), v.way.then(way)
	})
}

// ordering returns v's order, with its identity filled in.
func (v *value) ordering() order {
	o := v.order
	if o.id == 0 {
		o.id = v.id
	}
	return o
}

func (v *value) isSequence() bool { return v.kind == list || v.kind == set }

// mayBeAnything reports whether the source doesn't show if v is a list or a map.
func (v *value) mayBeAnything() bool { return v.kind == unknown || v.kind == mixed }

func (v *value) isZero() bool { return v.isConstant && v.text == "0" }

func (v *value) isZeroOrOne() bool { return v.isConstant && v.size.atMostOne }

func (v *value) isWholeNumber() bool {
	_, err := strconv.Atoi(v.text)
	return v.isConstant && err == nil
}

func (v *value) isEmpty() bool {
	return v.parts != nil && len(v.parts.named) == 0 && v.parts.rest == nil
}

// isPadding reports whether v is no list of things but the [""] in element(concat(L, [""]), i).
func (v *value) isPadding() bool {
	if v.kind != list || v.parts == nil || len(v.parts.named) != 1 || v.parts.rest != nil {
		return false
	}
	only := v.parts.named[0].value
	return only.kind == null || (only.isConstant && only.text == "")
}

// stored returns a part as it is stored, without what applies to the whole of v.
func (v *value) stored(name string) *value {
	if v.parts != nil {
		if at := slices.IndexFunc(v.parts.named, func(p part) bool { return p.name == name }); at >= 0 {
			return v.parts.named[at].value.along(v.way)
		}
	}
	return v.unnamed()
}

// unnamed is [value.stored] for the parts that have no known name.
func (v *value) unnamed() *value {
	switch {
	case v.parts != nil && v.parts.rest != nil:
		return v.parts.rest.along(v.way)
	case v.parts != nil || v.kind == null || v.kind == scalar:
		return nothing
	}
	part := anything
	if v.making == given {
		part = returned
	}
	if v.ingredients == nil {
		return part
	}
	// Nothing is known of the parts, so each may hold whatever went into the whole.
	return part.with(func(part *value) { part.ingredients = v.ingredients })
}

// rest is [value.unnamed] as [collection] takes it.
func (v *value) rest() *value {
	if rest := v.unnamed(); rest != nothing {
		return rest
	}
	return nil
}

// part returns the attribute or the item of a name.
func (v *value) part(name string) *value { return v.stored(name).dependingOn(v.whole) }

// item returns what stands for any part of v.
func (v *value) item() *value {
	if v.parts == nil || len(v.parts.named) == 0 {
		return v.unnamed().dependingOn(v.whole)
	}
	if v.parts.any == nil {
		v.parts.any = v.parts.rest
		for _, p := range v.parts.named {
			v.parts.any = either(v.parts.any, p.value)
		}
	}
	return v.parts.any.along(v.way).dependingOn(v.whole)
}

// names returns the known names of v's parts.
func (v *value) names() (names []string) {
	if v.parts != nil {
		for _, p := range v.parts.named {
			names = append(names, p.name)
		}
	}
	return names
}

// key returns what stands for any key of a map, or any member of a set.
func (v *value) key() *value {
	if v.isSequence() {
		return v.item()
	}
	return opaque(scalar, v.keys.and(v.whole))
}

// holding returns a collection of v's items, or of values made from them one by one.
// Whatever decides which items v has decides that for the result too.
func (v *value) holding(k kind, item *value) *value {
	result := collection(k, nil, item).dependingOn(v.whole)
	result.order, result.making, result.isPieces = v.ordering(), v.making, v.isPieces
	result.order.sorted = v.isSorted()
	return result
}
