package position

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// declaredType returns the type of a variable, which is dynamic if it has none.
func declaredType(variable *hclsyntax.Body) cty.Type {
	expr := source.Argument(variable, "type")
	if expr == nil {
		return cty.DynamicPseudoType
	}
	// Older modules write a collection's type as one word, with or without quotes.
	word, quoted := source.StringLiteral(expr)
	if !quoted {
		word = hcl.ExprAsKeyword(expr)
	}
	switch word {
	case "list":
		return cty.List(cty.DynamicPseudoType)
	case "map":
		return cty.Map(cty.DynamicPseudoType)
	}
	declared, _, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return cty.DynamicPseudoType
	}
	return declared
}

// like returns a value that has the kinds of a constant, such as a variable's default,
// but may have other items.
func like(constant hclsyntax.Expression) *value {
	if constant == nil {
		return anything
	}
	example, _ := constant.Value(nil)
	return anything.convertedTo(example.Type())
}

// convertedTo returns v as a variable of a type holds it.
func (v *value) convertedTo(t cty.Type) *value {
	if v.kind == null && t != cty.DynamicPseudoType {
		v = opaque(unknown, v.whole)
	}
	var converted *value
	switch {
	case t.IsPrimitiveType() && v.kind != scalar:
		return v.with(func(v *value) { v.kind, v.parts, v.whole = scalar, nil, v.all })
	case t.IsObjectType():
		var attributes []part
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			attributes = append(attributes, part{name, v.stored(name).convertedTo(t.AttributeType(name))})
		}
		converted = collection(mapping, attributes, unstated)
	case t.IsTupleType():
		var items []part
		for i, itemType := range t.TupleElementTypes() {
			items = append(items, part{strconv.Itoa(i), v.stored(strconv.Itoa(i)).convertedTo(itemType)})
		}
		converted = collection(list, items, unstated)
	case t.IsMapType():
		converted = v.partsConvertedTo(mapping, t.ElementType()).keyedBy(v.keys)
	case t.IsListType():
		converted = v.partsConvertedTo(list, t.ElementType())
	case t.IsSetType():
		converted = v.holding(set, v.item().convertedTo(t.ElementType()))
		if v.kind != set {
			return converted.inOrder(v.order.rearranged())
		}
	default:
		return v
	}
	converted.id, converted.order, converted.instanceOf, converted.making = v.id, v.order, v.instanceOf, v.making
	converted.isPieces, converted.ingredients = v.isPieces, v.ingredients
	return converted.dependingOn(v.whole)
}

func (v *value) partsConvertedTo(k kind, t cty.Type) *value {
	if v.isEmpty() && v.order.fixed {
		return collection(k, nil, nil)
	}
	var named []part
	if v.parts != nil {
		for _, p := range v.parts.named {
			named = append(named, part{p.name, p.value.along(v.way).convertedTo(t)})
		}
	}
	return collection(k, named, v.unnamed().convertedTo(t))
}
