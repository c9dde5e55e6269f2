// Package value reads Terraform values: paths into them, their entries, their
// spelling as text, and the limits on their size.
package value

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// IsSequence reports whether t is a list or a tuple.
func IsSequence(t cty.Type) bool {
	return t.IsListType() || t.IsTupleType()
}

// IsMapping reports whether t is a map or an object.
func IsMapping(t cty.Type) bool {
	return t.IsMapType() || t.IsObjectType()
}

// IsCollection reports whether values of type t hold other values.
func IsCollection(t cty.Type) bool {
	return IsSequence(t) || IsMapping(t) || t.IsSetType()
}

// Describe names the kind of v for an error, such as "a list" or "null". It
// never reveals the value.
func Describe(v cty.Value) string {
	switch t := v.Type(); {
	case v.IsNull():
		return "null"
	case t.IsPrimitiveType():
		return "a " + t.FriendlyName()
	case IsSequence(t):
		return "a list"
	case t.IsSetType():
		return "a set"
	case t.IsMapType():
		return "a map"
	case t.IsObjectType():
		return "an object"
	default:
		return "unknown"
	}
}

// Text spells a known string or number as Terraform does. It reports false
// for any other value.
func Text(v cty.Value) (string, bool) {
	switch {
	case !v.IsKnown() || v.IsNull():
		return "", false
	case v.Type() == cty.String:
		return v.AsString(), true
	case v.Type() == cty.Number:
		return numberText(v.AsBigFloat()), true
	default:
		return "", false
	}
}

// numberText writes whole numbers in full, so that their spelling does not
// depend on the precision they arrived with. Fingerprints rely on it.
func numberText(f *big.Float) string {
	if n, accuracy := f.Int64(); accuracy == big.Exact {
		return strconv.FormatInt(n, 10)
	}
	if f.IsInt() {
		return f.Text('f', 0)
	}
	return f.Text('f', -1)
}

// Names returns the sorted attribute names or keys of a known map or object.
func Names(v cty.Value) []string {
	if v.Type().IsObjectType() {
		return slices.Sorted(maps.Keys(v.Type().AttributeTypes()))
	}
	return slices.Sorted(maps.Keys(v.AsValueMap()))
}

// Map is [cty.MapVal] that also accepts no entries.
func Map(element cty.Type, entries map[string]cty.Value) cty.Value {
	if len(entries) == 0 {
		return cty.MapValEmpty(element)
	}
	return cty.MapVal(entries)
}

// Strings returns a list of strings.
func Strings(texts []string) cty.Value {
	if len(texts) == 0 {
		return cty.ListValEmpty(cty.String)
	}
	elements := make([]cty.Value, len(texts))
	for i, text := range texts {
		elements[i] = cty.StringVal(text)
	}
	return cty.ListVal(elements)
}
