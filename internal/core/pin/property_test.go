package pin_test

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/pin"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

var keys = []string{"a", "b", "c"}

// drawConfig draws a whole configuration as one value, so that any part of it
// can be made unknown.
func drawConfig(t *rapid.T) cty.Value {
	pick := func(label string, values ...cty.Value) cty.Value { return rapid.SampledFrom(values).Draw(t, label) }
	one, two, none := cty.StringVal("1"), cty.StringVal("2"), cty.NullVal(cty.String)
	items, hold, overrides := map[string]cty.Value{}, map[string]cty.Value{}, map[string]cty.Value{}
	for _, key := range keys {
		items[key] = cty.ObjectVal(map[string]cty.Value{
			"version": pick("version", one, two),
			"id":      pick("id", one, one, one, two, none),
			"content": cty.ObjectVal(map[string]cty.Value{"x": pick("x", one, one, two), "y": pick("y", one, one, two, none)}),
		})
		hold[key] = pick("hold", cty.False, cty.False, cty.False, cty.True)
		overrides[key] = pick("override", none, none, none, two)
	}
	return cty.ObjectVal(map[string]cty.Value{
		"items": cty.ObjectVal(items), "hold": cty.ObjectVal(hold), "overrides": cty.ObjectVal(overrides),
		"options": cty.ObjectVal(map[string]cty.Value{"ignore": pick("ignore", cty.EmptyTupleVal, value.Strings([]string{"y"}))}),
	})
}

// obscure makes some parts of v unknown.
func obscure(t *rapid.T, v cty.Value) cty.Value {
	if !v.IsKnown() || !v.Type().IsObjectType() {
		return v
	}
	attributes := v.AsValueMap()
	for _, name := range value.Names(v) {
		if attributes[name] = obscure(t, attributes[name]); rapid.IntRange(0, 11).Draw(t, name) == 7 {
			attributes[name] = cty.DynamicVal
		}
	}
	return cty.ObjectVal(attributes)
}

// state is what the resource remembers.
type state struct {
	previous pin.Previous
	options  *fingerprint.Options
}

func (s state) decide(t *rapid.T, config cty.Value) (pin.Decisions, state, error) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	in := pin.Input{Previous: s.previous, PreviousOptions: s.options}
	var err error
	in.Options, err = fingerprint.ParseOptions(config.GetAttr("options"))
	must(err)
	in.Items, err = pin.ReadItems(config.GetAttr("items"), value.Root("items"), in.Options, pin.RequireVersions)
	must(err)
	hold, overrides := &in.Controls.Hold, &in.Controls.Overrides
	overrides.Known = map[string]string{}
	for _, key := range keys {
		held, override := value.Attribute(config.GetAttr("hold"), key), value.Attribute(config.GetAttr("overrides"), key)
		hold.Open, overrides.Open = hold.Open || !held.IsKnown(), overrides.Open || !override.IsKnown()
		if held.RawEquals(cty.True) {
			hold.Known = append(hold.Known, key)
		}
		if version, ok := value.Text(override); ok {
			overrides.Known[key] = version
		}
	}
	decisions, refusal := pin.Decide(in)
	previous, err := pin.ReadPrevious(decisions.Pins(), value.Root("pins"))
	must(err)
	if earlier := decisions.EarlierIgnore(); earlier.IsKnown() {
		must(previous.ReadEarlierIgnore(earlier, value.Root("earlier_ignore"), in.Options))
	}
	return decisions, state{previous, &in.Options}, refusal
}

func outputs(ds pin.Decisions) cty.Value {
	return cty.TupleVal([]cty.Value{ds.Pins(), ds.Versions(), ds.Pending(), ds.Fingerprints(), ds.EarlierIgnore()})
}

// fulfils is Terraform's check of a final plan against the first.
func fulfils(final, planned cty.Value) bool {
	if !planned.IsKnown() || planned.IsWhollyKnown() {
		return !planned.IsKnown() || planned.RawEquals(final)
	}
	if !final.IsKnown() || final.LengthInt() != planned.LengthInt() {
		return false
	}
	for i, element := range planned.AsValueSlice() {
		if !fulfils(final.AsValueSlice()[i], element) {
			return false
		}
	}
	return true
}

func TestKnownOutputsNeverChange(t *testing.T) {
	compared := 0
	testkit.Property(t, func(t *rapid.T) {
		_, s, _ := state{}.decide(t, drawConfig(t))
		final := drawConfig(t)
		partial := obscure(t, final)
		planned, _, refusal := s.decide(t, obscure(t, partial))
		for _, config := range []cty.Value{partial, final} {
			later, _, err := s.decide(t, config)
			if refusal != nil || err != nil {
				continue
			}
			compared++
			if !fulfils(outputs(later), outputs(planned)) {
				t.Fatalf("planned %#v\nthen %#v", outputs(planned), outputs(later))
			}
		}
	})
	if compared < 200 {
		t.Errorf("only %d cases were not refused", compared)
	}
}

func TestSecondPlanIsEmpty(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		_, s, _ := state{}.decide(t, drawConfig(t))
		config := drawConfig(t)
		first, s, err := s.decide(t, config)
		if err != nil {
			return
		}
		if second, _, err := s.decide(t, config); err != nil || !outputs(second).RawEquals(outputs(first)) {
			t.Fatalf("first %#v\nthen %#v, %v", outputs(first), outputs(second), err)
		}
	})
}

// TestHeldChangesLeaveNoTrace holds every key through random edits and a longer
// ignore, and then puts the first content back and lifts the hold.
func TestHeldChangesLeaveNoTrace(t *testing.T) {
	with := func(config cty.Value, held bool, ignore ...string) cty.Value {
		attributes, hold, items := config.AsValueMap(), map[string]cty.Value{}, map[string]cty.Value{}
		for _, key := range keys {
			item := config.GetAttr("items").GetAttr(key).AsValueMap()
			delete(item, "id")
			item["version"] = cty.StringVal(fmt.Sprint(held, ignore))
			hold[key], items[key] = cty.BoolVal(held), cty.ObjectVal(item)
		}
		attributes["hold"], attributes["items"], attributes["overrides"] = cty.ObjectVal(hold), cty.ObjectVal(items), cty.EmptyObjectVal
		attributes["options"] = cty.ObjectVal(map[string]cty.Value{"ignore": value.Strings(ignore)})
		return cty.ObjectVal(attributes)
	}
	testkit.Property(t, func(t *rapid.T) {
		original := drawConfig(t)
		first, s, _ := state{}.decide(t, with(original, false))
		for _, ignore := range [][]string{nil, {"y"}, {"z", "y"}} {
			_, s, _ = s.decide(t, with(drawConfig(t), true, ignore...))
		}
		last, _, err := s.decide(t, with(original, false, "z", "y"))
		if err != nil || !last.Versions().RawEquals(first.Versions()) || !last.EarlierIgnore().IsNull() {
			t.Fatalf("first %#v\nlast %#v, %v", outputs(first), outputs(last), err)
		}
	})
}
