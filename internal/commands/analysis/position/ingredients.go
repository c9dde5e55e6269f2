package position

import (
	"slices"
	"sync"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// ingredients returns the values that went into a value. The model may not know what became
// of them, so the order of any list among them may show in the result.
type ingredients func() []*value

// handingOn lists the functions that return an argument, or a part of one, as it is.
var handingOn = []string{"element", "lookup", "one", "try", "coalesce", "coalescelist", "tolist", "tomap", "sensitive", "nonsensitive", "ephemeralasnull"}

// madeOf returns v with the given ingredients.
func (v *value) madeOf(values ...*value) *value {
	return v.with(func(v *value) { v.ingredients = func() []*value { return values } })
}

// withIngredients returns the result of a call, made of the call's arguments.
func (c call) withIngredients(name string, result *value) *value {
	switch {
	case slices.Contains(handingOn, name):
		return result
	case c.expanded != nil:
		return result.madeOf(append(slices.Clip(c.values), c.expanded)...)
	}
	return result.madeOf(c.values...)
}

// results returns what stands for any attribute of a resource or a data source, which may hand
// on whatever it was given. Its arguments are not evaluated until they are asked for.
func (e env) results(b *source.Block) *value {
	var arguments []*value
	isAsked := false
	return &value{making: given, ingredients: func() []*value {
		if !isAsked {
			isAsked = true
			e.eachArgument(b.Body, "", func(a argument) { arguments = append(arguments, a.value) })
		}
		return arguments
	}}
}

// or returns the ingredients of a value that has either of two sets of them.
func (in ingredients) or(other ingredients) ingredients {
	switch {
	case in == nil:
		return other
	case other == nil:
		return in
	}
	both := []*value{{ingredients: in}, {ingredients: other}}
	return func() []*value { return both }
}

// ordersBehind returns the order of a list, and those of all the collections that went into it.
func (a *analysis) ordersBehind(items *value) []order {
	w := ingredientWalk{analysis: a, seen: map[walked]bool{}, orders: []order{items.ordering()}, endsInText: items.isPieces}
	w.ingredientsOf(items)
	return w.orders
}

// behind is [analysis.ordersBehind] for later, since few lists are ever asked about.
func (a *analysis) behind(items *value) func() []order {
	return sync.OnceValue(func() []order { return a.ordersBehind(items) })
}

// ingredientWalk gathers the orders behind one list.
type ingredientWalk struct {
	*analysis
	seen   map[walked]bool
	orders []order
	// endsInText is true if the list is the pieces of a text.
	endsInText bool
}

type walked struct {
	v  *value
	id identity
}

func (w *ingredientWalk) ingredientsOf(v *value) {
	// The pieces of a text that a resource returns, such as an ARN, are a format of its own.
	if v.ingredients == nil || (v.making == given && v.parts == nil && w.endsInText) {
		return
	}
	for _, ingredient := range v.ingredients() {
		w.visit(ingredient, 0)
	}
}

// visit takes in a value with all its parts. It has the given identity if it has no other,
// since a part of a variable has none until it is read.
func (w *ingredientWalk) visit(v *value, id identity) {
	if v == nil || w.seen[walked{v, id}] {
		return
	}
	w.seen[walked{v, id}] = true
	w.ingredientsOf(v)
	if v = v.named(id); v.kind != scalar && v.kind != null {
		w.orders = append(w.orders, v.ordering())
	}
	if v.parts == nil {
		return
	}
	w.visit(v.parts.rest, 0)
	for _, p := range v.parts.named {
		if p.value.id == 0 && v.id != 0 {
			w.visit(p.value, w.of("[]", v.id, w.constant(p.name).id))
		} else {
			w.visit(p.value, 0)
		}
	}
}
