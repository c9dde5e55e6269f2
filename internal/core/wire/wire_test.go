package wire_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/wire"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func TestAgreesWithCty(t *testing.T) {
	const item = `{ "a\"<é>\n" = tolist([1.5]), s = toset([true]), m = tomap({ k = "v" }), z = null, u = unknown, t = [[], {}, unknown_list] }`
	long := "[" + strings.Repeat(item+",", 100) + "1]"
	var attributes strings.Builder
	for i := range 100 {
		fmt.Fprintf(&attributes, "k%d = %s, ", i, item)
	}
	for _, expression := range []string{
		`null`, `null_string`, `unknown`, `unknown_string`, `1e30`, `[1, 2]`, item, long,
		"{" + attributes.String() + "nested = " + long + "}", "tolist([{" + strings.ReplaceAll(attributes.String(), item, long[:1]+"1, 2, 3, 4, 5]") + "}])",
	} {
		v := testkit.Value(t, expression)
		want, err := msgpack.Marshal(v, cty.DynamicPseudoType)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := wire.Encode(v, cty.DynamicPseudoType); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%.60s is encoded as %q, %v; want %q", expression, got, err, want)
		}
		got, err := wire.Decode(want, cty.DynamicPseudoType)
		testkit.ExpectValue(t, got, err, expression)
	}
}

func TestObjectsComeBackByteForByte(t *testing.T) {
	v := testkit.Value(t, `{ a = null, b = [1, unknown_string], c = unknown_string, d = null_string }`)
	want, err := msgpack.Marshal(v, v.Type())
	if err != nil {
		t.Fatal(err)
	}
	object, err := wire.Split(want)
	if got, joinErr := object.Join(); err != nil || joinErr != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q, %v, %v; want %q", got, err, joinErr, want)
	}
	if object, err := wire.Split([]byte{0xc0}); object != nil || err != nil {
		t.Errorf("null is %v, %v", object, err)
	}
}

func TestFromState(t *testing.T) {
	pin := cty.Object(map[string]cty.Type{"version": cty.String, "id": cty.String})
	schema := cty.Object(map[string]cty.Type{
		"items": cty.DynamicPseudoType, "numbers": cty.List(cty.Number), "pins": cty.Map(pin), "flag": cty.Bool,
	})
	for text, fits := range map[string]bool{
		`{}`: true,
		`{"items": null, "numbers": [], "pins": {}, "flag": false}`:                                            true,
		`{"items": {"value": [1], "type": ["set", "number"]}, "numbers": [0.1, 9007199254740993, 1e30, null]}`: true,
		`{"pins": {"a": {"version": "1", "id": null}, "b": null}}`:                                             true,

		`null`:                              false,
		`{"flag": "true"}`:                  false,
		`{"numbers": {}}`:                   false,
		`{"pins": {"a": {"version": "1"}}}`: false,
		`{"pins": {"a": {"version": 1, "id": null}}}`:   false,
		`{"pins": {"a": {"version": "1", "di": null}}}`: false,
	} {
		encoded, err := wire.FromState([]byte(text), schema)
		if (err == nil) != fits {
			t.Errorf("%s: got error %v", text, err)
		} else if fits {
			got, err := wire.Decode(encoded, schema)
			if want, _ := ctyjson.Unmarshal([]byte(text), schema); err != nil || !got.RawEquals(want) {
				t.Errorf("%s: got %#v, %v; want %#v", text, got, err, want)
			}
		}
	}
}
