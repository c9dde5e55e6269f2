package wire

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// parseType takes a long tuple or object type apart, so that cty need parse each
// distinct item type only once.
func parseType(text json.RawMessage, seen map[string]cty.Type) (t cty.Type, err error) {
	if t, ok := seen[string(text)]; ok {
		return t, nil
	}
	const long = 4096
	var kind, members []byte
	if len(text) >= long {
		kind, members, _ = bytes.Cut(bytes.TrimSuffix(text, []byte("]")), []byte(","))
	}
	switch string(kind) {
	case `["tuple"`:
		var texts []json.RawMessage
		err = json.Unmarshal(members, &texts)
		types := make([]cty.Type, len(texts))
		for i := 0; i < len(texts) && err == nil; i++ {
			types[i], err = parseType(texts[i], seen)
		}
		t = cty.Tuple(types)
	case `["object"`:
		var texts map[string]json.RawMessage
		err = json.Unmarshal(members, &texts)
		types := make(map[string]cty.Type, len(texts))
		for name, text := range texts {
			if err == nil {
				types[name], err = parseType(text, seen)
			}
		}
		t = cty.Object(types)
	default:
		err = t.UnmarshalJSON(text)
	}
	seen[string(text)] = t
	return t, err
}

// appendType spells the type of a value in one pass, where cty would scan each
// level's JSON again for every level above it.
func appendType(b []byte, t cty.Type) []byte {
	switch {
	case t.IsTupleType():
		b = append(b, `["tuple",[`...)
		for i, element := range t.TupleElementTypes() {
			b = appendType(comma(b, i), element)
		}
		return append(b, "]]"...)
	case t.IsObjectType():
		b = append(b, `["object",{`...)
		for i, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			quoted, _ := json.Marshal(name) // a string can't fail
			b = append(append(comma(b, i), quoted...), ':')
			b = appendType(b, t.AttributeTypes()[name])
		}
		return append(b, "}]"...)
	case t.IsListType():
		return append(appendType(append(b, `["list",`...), t.ElementType()), ']')
	case t.IsSetType():
		return append(appendType(append(b, `["set",`...), t.ElementType()), ']')
	case t.IsMapType():
		return append(appendType(append(b, `["map",`...), t.ElementType()), ']')
	default:
		return append(append(append(b, '"'), t.FriendlyName()...), '"')
	}
}

func comma(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',')
	}
	return b
}
