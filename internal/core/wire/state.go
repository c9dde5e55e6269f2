package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

var errMisfit = errors.New("the state does not fit its schema")

// FromJSON converts a value of type t from the protocol's other encoding.
func FromJSON(text []byte, t cty.Type) ([]byte, error) {
	v, err := ctyjson.Unmarshal(text, t)
	if err != nil {
		return nil, err
	}
	return Encode(v, t)
}

// FromState converts a resource's attributes, of object type t, from the JSON of a
// state file. cty's decoder reads each level's JSON again for every level above
// it, so it gets only the dynamic attributes, which carry their own types.
func FromState(text []byte, t cty.Type) ([]byte, error) {
	var stored map[string]json.RawMessage
	if err := json.Unmarshal(text, &stored); err != nil {
		return nil, err
	} else if stored == nil {
		return nil, errMisfit
	}
	object := Object{}
	for name, attributeType := range t.AttributeTypes() {
		var err error
		if object[name], err = attributeFromState(stored[name], attributeType); err != nil {
			return nil, err
		}
	}
	return object.Join()
}

func attributeFromState(text json.RawMessage, t cty.Type) ([]byte, error) {
	if text == nil {
		return nil, nil
	}
	if t == cty.DynamicPseudoType {
		return FromJSON(text, t)
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	} else if !fits(tree, t) {
		return nil, errMisfit
	}
	// Numbers go as their text, which the protocol allows, and so stay exact.
	return msgpack.Marshal(tree)
}

// fits reports whether decoded JSON has exactly the shape of type t.
func fits(tree any, t cty.Type) bool {
	switch tree := tree.(type) {
	case string:
		return t == cty.String
	case json.Number:
		return t == cty.Number
	case bool:
		return t == cty.Bool
	case []any:
		return t.IsListType() && !slices.ContainsFunc(tree, func(element any) bool { return !fits(element, t.ElementType()) })
	case map[string]any:
		if !t.IsMapType() && (!t.IsObjectType() || len(tree) != len(t.AttributeTypes())) {
			return false
		}
		for name, member := range tree {
			if t.IsMapType() && !fits(member, t.ElementType()) {
				return false
			}
			if t.IsObjectType() && (!t.HasAttribute(name) || !fits(member, t.AttributeType(name))) {
				return false
			}
		}
	}
	return true
}
