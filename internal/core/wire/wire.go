// Package wire converts between cty values and the plugin protocol's MessagePack.
//
// cty's own codec does the work. But a dynamic value carries its type as JSON,
// with an entry for every item, and reading and writing that is most of what the
// codec spends on a long list. This package handles those types itself.
package wire

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

// Object is an object whose attributes are still encoded, so that they can be
// read on demand and handed back byte for byte. It is nil for null.
type Object map[string]msgpack.RawMessage

// Split separates an object's attributes.
func Split(encoded []byte) (o Object, err error) {
	if len(encoded) > 0 {
		err = msgpack.Unmarshal(encoded, &o)
	}
	return o, err
}

// Join is the reverse of [Split].
func (o Object) Join() ([]byte, error) {
	var b bytes.Buffer
	e := msgpack.NewEncoder(&b)
	err := e.EncodeMapLen(len(o))
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if err == nil && len(o[name]) == 0 {
			err = e.EncodeMulti(name, nil)
		} else if err == nil {
			err = e.EncodeMulti(name, o[name])
		}
	}
	return b.Bytes(), err
}

// typed is the encoding of a dynamic value: its type as JSON, and then the value.
type typed struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The library reads the tag.
	Type     []byte
	Value    msgpack.RawMessage
}

// isTyped reports whether a dynamic value is a [typed], not a bare null or unknown.
func isTyped(encoded []byte) bool {
	const arrayOfTwo = 0x92
	return len(encoded) > 0 && encoded[0] == arrayOfTwo
}

// unwrap returns the type of a [typed], and its value still encoded.
func unwrap(encoded []byte) (cty.Type, []byte, error) {
	var dynamic typed
	if err := msgpack.Unmarshal(encoded, &dynamic); err != nil {
		return cty.NilType, nil, err
	}
	t, err := parseType(dynamic.Type, map[string]cty.Type{})
	if err != nil {
		return cty.NilType, nil, fmt.Errorf("reading a type: %w", err)
	}
	return t, dynamic.Value, nil
}

// Decode reads a value of type t. It reads empty input as null, because that is what
// OpenTofu sends for a function's null argument.
func Decode(encoded []byte, t cty.Type) (cty.Value, error) {
	if len(encoded) == 0 {
		return cty.NullVal(t), nil
	}
	if t != cty.DynamicPseudoType || !isTyped(encoded) {
		return ctymsgpack.Unmarshal(encoded, t)
	}
	t, inner, err := unwrap(encoded)
	if err != nil {
		return cty.NilVal, err
	}
	return Decode(inner, t)
}

// Encode writes a value as type t.
func Encode(v cty.Value, t cty.Type) ([]byte, error) {
	if t != cty.DynamicPseudoType || v.Type() == cty.DynamicPseudoType {
		return ctymsgpack.Marshal(v, t)
	}
	encoded, err := ctymsgpack.Marshal(v, v.Type())
	if err != nil {
		return nil, err
	}
	return msgpack.Marshal(typed{Type: appendType(nil, v.Type()), Value: encoded})
}
