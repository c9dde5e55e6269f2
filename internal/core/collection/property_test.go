package collection_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// shape calls a keying function on records, laid out as it needs them. A record
// is an object of a unique name, a zone and some data.
type shape struct {
	call   keying
	key    string
	layOut func(records []cty.Value) cty.Value
}

type attributes = map[string]cty.Value

func column(records []cty.Value, name string) cty.Value {
	cells := make([]cty.Value, len(records))
	for i, record := range records {
		cells[i] = record.GetAttr(name)
	}
	return cty.TupleVal(cells)
}

var shapes = map[string]shape{
	"key_by":       {collection.KeyBy, "name", cty.TupleVal},
	"positions":    {collection.Positions, "name", cty.TupleVal},
	"ordered_keys": {collection.OrderedKeys, "name", cty.TupleVal},
	"group_by":     {collection.GroupBy, "zone", cty.TupleVal},
	"zip_by": {collection.ZipBy, "name", func(records []cty.Value) cty.Value {
		return cty.ObjectVal(attributes{"name": column(records, "name"), "data": column(records, "data")})
	}},
	"cross_by": {collection.CrossBy, "{record.name}/{role}", func(records []cty.Value) cty.Value {
		return cty.ObjectVal(attributes{"record": cty.TupleVal(records), "role": value.Strings([]string{"x", "y"})})
	}},
	"flatten_by, children": {flattening("records"), "child.name", func(records []cty.Value) cty.Value {
		return cty.TupleVal([]cty.Value{cty.ObjectVal(attributes{"records": cty.TupleVal(records), "id": cty.True})})
	}},
	"flatten_by, parents": {flattening("disks"), "{parent.record.name}/{child}", func(records []cty.Value) cty.Value {
		parents := make([]cty.Value, len(records))
		for i, record := range records {
			parents[i] = cty.ObjectVal(attributes{"record": record, "disks": value.Strings([]string{"x", "y"})})
		}
		return cty.TupleVal(parents)
	}},
}

func record(name, zone string, data cty.Value) cty.Value {
	return cty.ObjectVal(attributes{"name": cty.StringVal(name), "zone": cty.StringVal(zone), "data": data})
}

// entries returns the result as record name and role → entry, leaving out what
// is meant to follow the order: indexes, and the order of keys and in groups.
func (s shape) entries(t *rapid.T, function string, records []cty.Value) attributes {
	key, _ := collection.ParseKey(s.key)
	result, err := s.call(s.layOut(records), key)
	if err != nil {
		t.Fatal(err)
	}
	entries := attributes{}
	for k, entry := range result.Elements() {
		switch function {
		case "ordered_keys":
			entries[entry.AsString()] = cty.True
		case "positions":
			entries[k.AsString()] = cty.TupleVal(records).Index(entry)
		case "group_by":
			for _, member := range entry.Elements() {
				entries[member.GetAttr("name").AsString()+"/"+k.AsString()] = member
			}
		default:
			entries[k.AsString()] = entry
		}
	}
	return entries
}

func TestAnEditLeavesOtherEntriesAlone(t *testing.T) {
	data := rapid.SampledFrom([]cty.Value{cty.Zero, cty.StringVal("x"), cty.DynamicVal, cty.NullVal(cty.Bool), value.Strings([]string{"x"})})
	for function, s := range shapes {
		t.Run(function, func(t *testing.T) {
			testkit.Property(t, func(t *rapid.T) {
				names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-c.{]{1,2}`), 1, 6, rapid.ID).Draw(t, "names")
				records := make([]cty.Value, len(names))
				for i, name := range names {
					records[i] = record(name, rapid.StringMatching(`[yz]`).Draw(t, "zone"), data.Draw(t, "data"))
				}
				want := s.entries(t, function, records)
				expect := func(edit string, records []cty.Value) {
					if got := s.entries(t, function, records); !cty.ObjectVal(got).RawEquals(cty.ObjectVal(want)) {
						t.Fatalf("after %s: got %#v, want %#v", edit, got, want)
					}
				}
				if len(want) < len(records) {
					t.Fatalf("%d records gave %d entries", len(records), len(want))
				}
				expect("reordering", rapid.Permutation(records).Draw(t, "order"))

				gone := rapid.IntRange(0, len(records)-1).Draw(t, "gone")
				for key := range want {
					if name, _, _ := strings.Cut(key, "/"); name == names[gone] {
						delete(want, key)
					}
				}
				expect("a removal", slices.Delete(records, gone, gone+1))
			})
		})
	}
}

func BenchmarkKeying(b *testing.B) {
	for _, function := range []string{"key_by", "positions", "ordered_keys", "group_by", "zip_by", "cross_by", "flatten_by, children"} {
		s := shapes[function]
		b.Run(strings.TrimSuffix(function, ", children"), func(b *testing.B) {
			testkit.Growth(b, func(n int) func() error {
				records := make([]cty.Value, n)
				for i := range records {
					records[i] = record(fmt.Sprint("item-", i), fmt.Sprint("zone-", i/10), cty.Zero)
				}
				input := s.layOut(records)
				key, _ := collection.ParseKey(s.key)
				return func() error { _, err := s.call(input, key); return err }
			})
		})
	}
}

func FuzzKey(f *testing.F) {
	for _, seed := range []string{"name", ".", `tags["k"]`, "list[0]", "{name}/{tags.k}", "{{{name}}}", `{tags["}"]}`, "a[*]", "{"} {
		f.Add(seed)
	}
	items := testkit.Value(f, `[{name="a", tags={k="b", "}"="c"}, list=[1], no=null, later=unknown}]`)
	f.Fuzz(func(t *testing.T, text string) {
		text = cty.NormalizeString(text)
		key, err := collection.ParseKey(text)
		if err != nil {
			return
		}
		for _, call := range []keying{collection.KeyBy, flattening(text)} {
			if result, err := call(items, key); err == nil && result.IsKnown() && slices.Contains(value.Names(result), "") {
				t.Errorf("%q gave an empty key", text)
			}
		}
		_, _ = collection.ZipBy(cty.ObjectVal(attributes{"name": items}), key)

		exact := cty.TupleVal([]cty.Value{cty.ObjectVal(attributes{text: cty.StringVal("exact")})})
		if got, err := collection.OrderedKeys(exact, key); err != nil || !got.RawEquals(value.Strings([]string{"exact"})) {
			t.Errorf("an attribute named %q did not win: %#v, %v", text, got, err)
		}
		if path, err := value.ParsePath(text); err == nil {
			if again, err := value.ParsePath(path.String()); err != nil || again.String() != path.String() {
				t.Errorf("%q is spelt %s, which reads back as %s, %v", text, path, again, err)
			}
		}
	})
}
