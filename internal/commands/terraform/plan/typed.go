package plan

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
)

// Objects returns the instance's object before and after, for the analyses that
// know its type. JSON has no maps or sets, so all are objects and tuples.
func (x *Instance) Objects() (before, after cty.Value) {
	return Value(x.raw.Before, nil), Value(x.raw.After, x.raw.AfterUnknown)
}

// Value merges the two JSON trees in which a plan gives a value: what is known, and
// the marks on what is not. Numbers must have been decoded as [json.Number].
func Value(v, unknown any) cty.Value {
	if unknown == true {
		return cty.DynamicVal
	}
	switch v := v.(type) {
	case map[string]any:
		attributes := make(map[string]cty.Value, len(v))
		for _, names := range []map[string]any{v, asObject(unknown)} {
			for name := range names {
				if _, done := attributes[name]; !done {
					attributes[name] = Value(v[name], asObject(unknown)[name])
				}
			}
		}
		return cty.ObjectVal(attributes)
	case []any:
		elements := make([]cty.Value, len(v))
		for i, element := range v {
			elements[i] = Value(element, elementOf(asList(unknown), i))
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
