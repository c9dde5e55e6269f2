package guard_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/guard"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// pairs reads words such as "a:1". A value of "?" is unknown, and a lone "?" is an unknown map.
func pairs(words string) value.PartialMap[string] {
	m := value.PartialMap[string]{Known: map[string]string{}, Awaited: map[string]bool{}, Open: words == "?"}
	for _, word := range split(words) {
		if key, v, ok := strings.Cut(word, ":"); v == "?" {
			m.Awaited[key] = true
		} else if ok {
			m.Known[key] = v
		}
	}
	return m
}

func withIDs(ids value.PartialMap[string]) guard.Request {
	return guard.Request{Keys: value.PartialList[string]{Known: ids.Keys(), Open: ids.Open}, KeysArgument: "ids", IDs: ids, MaxRemovals: unlimited}
}

func TestIDs(t *testing.T) {
	// The keys a and b are protected, and so is bare, which has no id.
	prior := guard.Memory{Keys: split("a b free bare"), IDs: pairs("a:1 b:2 free:3").Known, Protect: split("a b bare"), MaxRemovals: unlimited}
	for name, c := range map[string]struct{ keys, ids, removable, replaceable, renames, warns, fails string }{
		"no change":                    {ids: "a:1 b:2 free:3"},
		"a first id, and a new key":    {ids: "a:1 b:2 bare:? new:?"},
		"an unprotected key's new id":  {ids: "a:1 b:2 free:?"},
		"a replacement":                {ids: "a:? b:2", fails: `"a" has the id "1", and its next id is not known until apply.`},
		"its remedy":                   {ids: "a:? b:2", fails: "add this to replaceable:\n\n  \"a\" = \"1\"\n"},
		"a shift":                      {ids: "new:1 a:2 b:?", fails: `"a" has the id "1", and would get another. The old id would go to the key "new".`},
		"a swap":                       {ids: "a:2 b:1", fails: "each of 2 protected keys"},
		"an id that is gone":           {keys: "a b bare", ids: "b:2", fails: `"a" has the id "1", and would have none`},
		"ids deleted":                  {keys: "a b bare", fails: `"b" has the id "2", and would have none`},
		"a null id":                    {ids: "a: b:2", fails: `"a" has the id "1", and would have none`},
		"a new key's null id":          {ids: "a:1 b:2 new:", fails: `ids["new"] is null or blank`},
		"an id for no key":             {keys: "a b bare", ids: "a:1 b:2 bear:4", fails: `ids names "bear", which is not one of the keys`},
		"unknown ids":                  {ids: "?", fails: "ids is not known until apply, so the guard can't tell which of its keys"},
		"unknown ids beside keys":      {keys: "a b bare", ids: "?", fails: "ids as a whole is not known until apply"},
		"a dropped key":                {ids: "a:1", fails: `drops the protected key "b". If nothing should go, undo the edit to ids`},
		"removable is not replaceable": {ids: "a:? b:2", removable: "a", fails: `"a" has the id "1"`},
		"replaceable is not removable": {ids: "b:2", replaceable: "a:1", fails: `drops the protected key "a"`},

		"a permitted replacement":       {ids: "a:? b:2", replaceable: "a:1 b:?"},
		"a permitted loss":              {keys: "a b bare", ids: "b:2", replaceable: "a:1"},
		"entries that are left behind":  {ids: "a:1 b:2", replaceable: "a:0 gone:9"},
		"a second replacement":          {ids: "a:? b:2", replaceable: "a:0", fails: "Its entry in replaceable names another id"},
		"another key's entry":           {ids: "a:? b:2", replaceable: "b:1", fails: `"a" has the id "1"`},
		"an unknown entry":              {ids: "a:? b:2", replaceable: "a:?", fails: "only its known entries count"},
		"an entry that is not used yet": {ids: "a:1 b:2", replaceable: "a:1", warns: `replaceable names the present id of the key "a"`},

		"a rename with moved blocks":        {ids: "z:1 b:2", renames: "a:z"},
		"a rename without them":             {ids: "z:? b:2", renames: "a:z", fails: `"z" has the id "1"`},
		"a rename and a replacement":        {ids: "z:? b:2", renames: "a:z", replaceable: "z:1"},
		"an unprotected key's rename":       {ids: "a:1 b:2 z:?", renames: "free:z", warns: `The id of the renamed key "z" does not follow`},
		"a rename with no id to check":      {keys: "a b z", ids: "a:1 b:2", renames: "bare:z", warns: `remembers no id for the renamed key "z"`},
		"a rename to no key":                {ids: "z:1 b:2", renames: "a:y", fails: `renames takes "a" to "y", which is not a new key`},
		"a rename to a live key":            {ids: "b:2", renames: "a:b", fails: `drops the protected key "a"`},
		"a renamed key that is removed":     {ids: "b:2", renames: "a:y", removable: "a", warns: "which is not one of the keys"},
		"a renamed key that is still there": {ids: "a:1 b:2 z:?", renames: "a:z", fails: "is still configured"},
		"two keys renamed to one":           {ids: "z:1", renames: "a:z b:z", fails: "both renamed"},
		"unknown renames":                   {ids: "a:1 b:2", renames: "?", fails: "renames is not known until apply"},
	} {
		t.Run(name, func(t *testing.T) {
			req := withIDs(pairs(c.ids))
			if c.keys != "" {
				req.Keys, req.KeysArgument = list(c.keys), "keys"
			} else if !slices.Contains(req.Keys.Known, "bare") {
				req.Keys.Known = append(req.Keys.Known, "bare")
			}
			req.Removable, req.Replaceable = list(c.removable), pairs(c.replaceable)
			req.Renames, req.RenamesUnknown = pairs(c.renames).Known, pairs(c.renames).Open
			switch got, err := guard.Plan(prior, req); {
			case c.fails != "":
				testkit.ExpectError(t, err, c.fails)
			case c.warns != "" && err == nil:
				testkit.ExpectError(t, got.Warning, c.warns)
			case err != nil || got.Warning != nil:
				t.Errorf("got %v, %v", got.Warning, err)
			}
		})
	}
}

func TestTheEntryToPasteIsHCL(t *testing.T) {
	const key, id = `a "b"`, "${x}\n%{y}\\"
	prior := guard.Memory{Keys: []string{key}, IDs: map[string]string{key: id}, ProtectAll: true}
	_, err := guard.Plan(prior, withIDs(value.PartialMap[string]{Known: map[string]string{key: "the new id"}}))
	testkit.ExpectError(t, err, "replaceable:\n\n")
	_, entries, _ := strings.Cut(err.Error(), "replaceable:\n\n")
	entries, _, _ = strings.Cut(entries, "\n\n")
	if got := testkit.Value(t, "{"+entries+"}").GetAttr(key).AsString(); got != id || strings.Contains(err.Error(), "the new id") {
		t.Errorf("the entry gives %q in: %v", got, err)
	}
}

func TestManyReplacementsAreCounted(t *testing.T) {
	prior := guard.Memory{IDs: map[string]string{}, ProtectAll: true}
	for i := range 25 {
		prior.Keys, prior.IDs[fmt.Sprint(i)] = append(prior.Keys, fmt.Sprint(i)), "old"
	}
	_, err := guard.Plan(prior, withIDs(value.PartialMap[string]{Awaited: value.Set(prior.Keys)}))
	testkit.ExpectError(t, err, "There are 15 more")
}

// TestModelOfIDs makes random edits to keys and objects, and leaves old entries in place.
// It plans each edit twice, as Terraform does: first while the new objects' ids are unknown.
func TestModelOfIDs(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		prior := guard.Memory{MaxRemovals: unlimited}
		entries, serial := map[string]string{}, 0
		fresh := func() string { serial++; return fmt.Sprint("n", serial) }
		for range 20 {
			early, final := pairs(""), pairs("")
			renames, replaceable := rename.Table{}, maps.Clone(entries)
			var removable, protect []string
			create := func(key string) { early.Awaited[key], final.Known[key] = true, fresh() }
			allowed := true
			for _, old := range prior.Keys {
				key, id, protected := old, prior.IDs[old], slices.Contains(prior.Protect, old)
				edit, permitted := rapid.IntRange(0, 9).Draw(t, "edit"), rapid.IntRange(0, 2).Draw(t, "permitted") > 0
				if edit == 0 {
					if permitted {
						removable = append(removable, key)
					}
					allowed = allowed && (permitted || !protected)
					continue
				}
				if rapid.IntRange(0, 4).Draw(t, "renamed") == 0 {
					key = fresh()
					renames[old] = key
				}
				switch edit {
				case 1:
					create(key)
				case 2:
					final.Known[key] = prior.IDs[rapid.SampledFrom(prior.Keys).Draw(t, "shifted from")]
					early.Known[key] = final.Known[key]
				default:
					early.Known[key], final.Known[key] = id, id
				}
				if final.Known[key] != id {
					if permitted {
						replaceable[key] = id
					}
					allowed = allowed && (replaceable[key] == id || !protected)
				}
			}
			if rapid.Bool().Draw(t, "new key") {
				create(fresh())
			}
			for _, key := range final.Keys() {
				if rapid.IntRange(0, 3).Draw(t, "protected") > 0 {
					protect = append(protect, key)
				}
			}
			plan := func(prior guard.Memory, ids value.PartialMap[string]) error {
				req := withIDs(ids)
				req.Protect, req.Removable.Known, req.Replaceable.Known, req.Renames = protect, removable, replaceable, renames
				_, err := guard.Plan(prior, req)
				return err
			}
			for _, ids := range []value.PartialMap[string]{early, final} {
				if err := plan(prior, ids); (err == nil) != allowed {
					t.Fatalf("from %+v to %+v, with %v, %v and %v: %v", prior, ids, removable, replaceable, renames, err)
				}
			}
			if allowed {
				prior.Keys, prior.IDs, prior.Protect, entries = final.Keys(), final.Known, protect, replaceable
				if err := plan(prior, final); err != nil {
					t.Fatalf("%+v did not converge: %v", prior, err)
				}
			}
		}
	})
}
