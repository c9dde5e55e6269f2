package fingerprint_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// The leaves are few, so that values often coincide, and look like the encoding.
var (
	names  = rapid.SampledFrom([]string{"a", "b", "s1:a"})
	leaves = rapid.SampledFrom([]cty.Value{
		cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.String), cty.True, cty.False,
		cty.Zero, cty.NumberIntVal(1), cty.NumberFloatVal(1), cty.MustParseNumberVal("0.1"), cty.NumberFloatVal(0.1),
		cty.StringVal(""), cty.StringVal("1"), cty.StringVal("a"), cty.StringVal("as1:a"), cty.StringVal("z"), cty.StringVal("[]"),
	})
)

func drawValue(t *rapid.T, depth int) cty.Value {
	kind := rapid.IntRange(0, 2).Draw(t, "kind")
	if depth == 0 || kind == 0 {
		return leaves.Draw(t, "leaf")
	}
	var elements []cty.Value
	attributes := map[string]cty.Value{}
	for range rapid.IntRange(0, 3).Draw(t, "size") {
		elements = append(elements, drawValue(t, depth-1))
		attributes[names.Draw(t, "name")] = elements[len(elements)-1]
	}
	if kind == 1 {
		return drawMapping(t, attributes)
	}
	return drawElements(t, elements)
}

func drawMapping(t *rapid.T, attributes map[string]cty.Value) cty.Value {
	if uniform(slices.Collect(maps.Values(attributes))) && rapid.Bool().Draw(t, "map") {
		return value.Map(cty.String, attributes)
	}
	return cty.ObjectVal(attributes)
}

func drawElements(t *rapid.T, elements []cty.Value) cty.Value {
	switch kind := rapid.IntRange(0, 2).Draw(t, "collection"); {
	case kind == 0 || !uniform(elements):
		return cty.TupleVal(elements)
	case len(elements) == 0:
		return []cty.Value{cty.ListValEmpty(cty.String), cty.SetValEmpty(cty.String)}[kind-1]
	case kind == 1:
		return cty.ListVal(elements)
	default:
		return cty.SetVal(elements)
	}
}

func uniform(elements []cty.Value) bool {
	return !slices.ContainsFunc(elements, func(e cty.Value) bool {
		return e.Type().HasDynamicTypes() || !e.Type().Equals(elements[0].Type())
	})
}

// drawVariant rebuilds v with other types of collection and the odd small edit.
func drawVariant(t *rapid.T, v cty.Value) cty.Value {
	switch edit := rapid.IntRange(0, 9).Draw(t, "edit"); {
	case edit == 9:
		return drawValue(t, 1)
	case !value.IsCollection(v.Type()):
		return v
	case value.IsMapping(v.Type()):
		attributes := map[string]cty.Value{names.Draw(t, "absent"): cty.NullVal(cty.String)}
		for name, attribute := range v.Elements() {
			attributes[name.AsString()] = drawVariant(t, attribute)
		}
		return drawMapping(t, attributes)
	default:
		var elements []cty.Value
		for _, element := range v.Elements() {
			elements = append(elements, drawVariant(t, element))
		}
		if edit == 8 {
			slices.Reverse(elements)
		}
		return drawElements(t, elements)
	}
}

// equivalent states the contract by comparing values, with no encoding.
func equivalent(a, b cty.Value) bool {
	within := func(a, b cty.Value) bool {
		return !slices.ContainsFunc(a.AsValueSlice(), func(x cty.Value) bool {
			return !slices.ContainsFunc(b.AsValueSlice(), func(y cty.Value) bool { return equivalent(x, y) })
		})
	}
	switch s, t := a.Type(), b.Type(); {
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case value.IsMapping(s) && value.IsMapping(t):
		return !slices.ContainsFunc(append(value.Names(a), value.Names(b)...), func(name string) bool {
			return !equivalent(value.Attribute(a, name), value.Attribute(b, name))
		})
	case value.IsSequence(s) && value.IsSequence(t):
		return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), equivalent)
	case s.IsSetType() && t.IsSetType():
		return within(a, b) && within(b, a)
	default:
		return s.IsPrimitiveType() && a.RawEquals(b)
	}
}

// withoutZeros states zero_is_unset as a rewrite. Sets become objects that wrap
// a tuple, so that the rewritten elements may differ in type.
func withoutZeros(v cty.Value) (rewritten cty.Value, zero bool) {
	if !value.IsCollection(v.Type()) {
		return v, v.IsNull() || slices.ContainsFunc([]cty.Value{cty.Zero, cty.False, cty.StringVal("")}, v.RawEquals)
	}
	var elements []cty.Value
	attributes := map[string]cty.Value{}
	for key, element := range v.Elements() {
		switch inner, zero := withoutZeros(element); {
		case value.IsMapping(v.Type()) && (element.IsNull() || zero && v.Type().IsObjectType()):
		case value.IsMapping(v.Type()):
			attributes[key.AsString()] = inner
		case !zero || !element.Type().IsObjectType():
			elements = append(elements, inner)
		}
	}
	if value.IsMapping(v.Type()) {
		return cty.ObjectVal(attributes), len(attributes) == 0
	}
	if v.Type().IsSetType() {
		for _, element := range elements {
			attributes[sum(element, fingerprint.Options{})] = cty.True
		}
		return cty.ObjectVal(map[string]cty.Value{"set": cty.ObjectVal(attributes)}), len(elements) == 0
	}
	return cty.TupleVal(elements), len(elements) == 0
}

func sum(v cty.Value, options fingerprint.Options) string {
	s, _ := fingerprint.Of(v, value.Root("value"), options)
	return s.AsString()
}

func TestEqualExactlyWhenEquivalent(t *testing.T) {
	zeroIsUnset, err := fingerprint.ParseOptions(testkit.Value(t, zero))
	if err != nil {
		t.Fatal(err)
	}
	outcomes := map[bool]int{}
	testkit.Property(t, func(t *rapid.T) {
		a := drawValue(t, 3)
		b := drawVariant(t, a)
		want := equivalent(a, b)
		outcomes[want]++
		if got := sum(a, fingerprint.Options{}) == sum(b, fingerprint.Options{}); got != want {
			t.Fatalf("equal is %t for\n%#v\n%#v", got, a, b)
		}
		x, _ := withoutZeros(a)
		y, _ := withoutZeros(b)
		if got := sum(a, zeroIsUnset) == sum(b, zeroIsUnset); got != equivalent(x, y) {
			t.Fatalf("with zero_is_unset, equal is %t for\n%#v\n%#v", got, a, b)
		}
	})
	if min(outcomes[true], outcomes[false]) < 50 {
		t.Errorf("the cases are too one-sided to show much: %v", outcomes)
	}
}
