package plan

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Objects returns the instance's object before and after, for the analyses that
// know its type. JSON has no maps or sets, so all are objects and tuples.
func (x *Instance) Objects() (before, after cty.Value) {
	return typed(x.raw.Before, nil), typed(x.raw.After, x.raw.AfterUnknown)
}

// typed merges the two JSON trees in which a plan gives a value: what is known, and
// the marks on what is not. Numbers must have been decoded as [json.Number].
func typed(v, unknown any) cty.Value {
	if unknown == true {
		return cty.DynamicVal
	}
	switch v := v.(type) {
	case map[string]any:
		attributes := make(map[string]cty.Value, len(v))
		for _, names := range []map[string]any{v, asObject(unknown)} {
			for name := range names {
				if _, done := attributes[name]; !done {
					attributes[name] = typed(v[name], asObject(unknown)[name])
				}
			}
		}
		return cty.ObjectVal(attributes)
	case []any:
		elements := make([]cty.Value, len(v))
		for i, element := range v {
			elements[i] = typed(element, elementOf(asList(unknown), i))
		}
		return cty.TupleVal(elements)
	case string:
		return cty.StringVal(v)
	case bool:
		return cty.BoolVal(v)
	case json.Number:
		if n, err := cty.ParseNumberVal(string(v)); err == nil {
			return n
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// PlansSensitive reports whether any part of the planned value is sensitive, at a
// path of attribute names or map keys.
func (x *Instance) PlansSensitive(path ...string) bool {
	marks := x.raw.AfterSensitive
	for _, name := range path {
		// A mark on a whole object holds for its members.
		if object := asObject(marks); object != nil {
			marks = object[name]
		}
	}
	return anyMarked(marks)
}

func anyMarked(marks any) bool {
	switch marks := marks.(type) {
	case []any:
		return slices.ContainsFunc(marks, anyMarked)
	case map[string]any:
		return anyMarked(slices.Collect(maps.Values(marks)))
	}
	return marks == true
}
