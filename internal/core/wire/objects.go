package wire

import (
	"encoding/json"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Objects is a dynamic list or tuple of objects, each still encoded, so that
// they can be rearranged without being decoded.
type Objects struct {
	// Type is that of the whole list.
	Type    cty.Type
	encoded []msgpack.RawMessage
}

// SplitObjects separates a list's elements. It reports false for any other value.
func SplitObjects(encoded []byte) (o Objects, ok bool) {
	if !isTyped(encoded) {
		return o, false
	}
	t, inner, err := unwrap(encoded)
	if err != nil || !value.IsSequence(t) {
		return o, false
	}
	o.Type = t
	err = msgpack.Unmarshal(inner, &o.encoded)
	return o, err == nil && len(o.encoded) > 0
}

func (o Objects) typeAt(i int) cty.Type {
	if o.Type.IsListType() {
		return o.Type.ElementType()
	}
	return o.Type.TupleElementType(i)
}

// Column returns a tuple of one attribute of every element. It reports false
// unless all are known objects that have it.
func (o Objects) Column(name string) (cty.Value, bool) {
	column := make([]cty.Value, len(o.encoded))
	for i, element := range o.encoded {
		t := o.typeAt(i)
		if !t.IsObjectType() || !t.HasAttribute(name) {
			return cty.NilVal, false
		}
		attributes, err := Split(element)
		if err != nil || attributes == nil {
			return cty.NilVal, false
		}
		if column[i], err = Decode(attributes[name], t.AttributeType(name)); err != nil {
			return cty.NilVal, false
		}
	}
	return cty.TupleVal(column), true
}

// Named encodes a dynamic object that has each element under its name.
func (o Objects) Named(names []string) ([]byte, error) {
	object := make(Object, len(names))
	spelt := []byte(`["object",{`)
	var last cty.Type
	var lastSpelt []byte
	for i, name := range names {
		if t := o.typeAt(i); i == 0 || !t.Equals(last) {
			last, lastSpelt = t, appendType(nil, t)
		}
		quoted, _ := json.Marshal(name) // a string can't fail
		spelt = append(append(append(comma(spelt, i), quoted...), ':'), lastSpelt...)
		object[name] = o.encoded[i]
	}
	joined, err := object.Join()
	if err != nil {
		return nil, err
	}
	return msgpack.Marshal(typed{Type: append(spelt, "}]"...), Value: joined})
}
