package order_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/order"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// list reads words, of which "?" is an unknown one.
func list(words string) value.PartialList[string] {
	return value.PartialList[string]{Known: strings.Fields(strings.ReplaceAll(words, "?", "")), Open: strings.Contains(words, "?")}
}

func TestPlan(t *testing.T) {
	for name, c := range map[string]struct {
		prior, keys, movable string
		renames              rename.Table
		want, warns, fails   string
	}{
		"the first list is as written":      {keys: "c a b", want: "c a b"},
		"unknown first keys":                {keys: "a ?"},
		"sorted":                            {prior: "c a b", keys: "a b c", want: "c a b"},
		"new keys go to the end":            {prior: "a b", keys: "z a y b", want: "a b z y"},
		"removed from the end":              {prior: "a b c", keys: "a", want: "a"},
		"all removed":                       {prior: "a b"},
		"a hole":                            {prior: "a b c d", keys: "a c d", fails: `Removing "b" leaves a hole at index 1, which count can't have, so "d" would have to move there from index 3`},
		"a hole, and the wrong key movable": {prior: "a b c d", keys: "a c d", movable: "c", fails: `add "d" to movable`},
		"a hole that the last key fills":    {prior: "a b c d", keys: "a c d", movable: "c d", want: "a d c"},
		"two holes":                         {prior: "a b c d e", keys: "e d c", movable: "d e", want: "d e c"},
		"two holes, and one key movable":    {prior: "a b c d e", keys: "c d e", movable: "e", fails: `add "d" to movable`},
		"a new key fills a hole":            {prior: "a b c", keys: "x y a c", movable: "c", want: "a x c y", warns: `"x" takes index 1 from "b", so it inherits`},
		"a new key in place of the last":    {prior: "a b", keys: "x a", want: "a x", warns: `"x" takes index 1 from "b"`},
		"a new key and the last fill holes": {prior: "a b c d", keys: "c d x", movable: "d", want: "x d c", warns: `"x" takes index 0`},
		"a rename":                          {prior: "a b c", keys: "c b z", renames: rename.Table{"a": "z"}, want: "z b c"},
		"a rename that is done":             {prior: "z b", keys: "b z", renames: rename.Table{"a": "z"}, want: "z b"},
		"a renamed key has to move":         {prior: "a b", keys: "z", renames: rename.Table{"b": "z"}, fails: `add "z" to movable`},
		"a misspelt rename":                 {prior: "a old", keys: "a new", renames: rename.Table{"old": "nwe"}, want: "a new", warns: `(did you mean "new"?)`},
		"a renamed key that is still there": {prior: "a", keys: "a z", renames: rename.Table{"a": "z"}, fails: "is still configured"},
		"two keys renamed to one":           {prior: "a b", keys: "z", renames: rename.Table{"a": "z", "b": "z"}, fails: "both renamed"},
		"unknown keys":                      {prior: "a", keys: "a ?", fails: "keys is not known until apply"},
		"an unknown movable that is unread": {prior: "a b", keys: "b a c", movable: "?", want: "a b c"},
		"an unknown movable that is needed": {prior: "a b", keys: "b", movable: "?", fails: "only its known entries count"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := order.Plan(strings.Fields(c.prior), order.Request{Keys: list(c.keys), Movable: list(c.movable), Renames: c.renames})
			if c.fails != "" {
				testkit.ExpectError(t, err, c.fails)
			} else if err != nil || strings.Join(got.Result, " ") != c.want || (c.warns == "" && got.Warning != nil) {
				t.Errorf("got %+v, %v", got, err)
			}
			if c.warns != "" {
				testkit.ExpectError(t, got.Warning, c.warns)
			}
		})
	}
	_, err := order.Plan([]string{"a"}, order.Request{Keys: list("a"), RenamesUnknown: true})
	testkit.ExpectError(t, err, "renames is not known until apply")
}

// TestModel makes random edits. A live key keeps its index unless it is movable and the
// list no longer reaches that index, and a plan fails only if such a key is not movable.
func TestModel(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var prior []string
		for step := range 20 {
			req := order.Request{Renames: rename.Table{}}
			was := map[string]int{}
			for i, key := range prior {
				switch rapid.IntRange(0, 5).Draw(t, "edit") {
				case 0:
					continue
				case 1:
					req.Renames[key] = key + "'"
					key += "'"
				}
				req.Keys.Known, was[key] = append(req.Keys.Known, key), i
				if rapid.Bool().Draw(t, "movable") {
					req.Movable.Known = append(req.Movable.Known, key)
				}
			}
			for i := range rapid.IntRange(0, 2).Draw(t, "new keys") {
				req.Keys.Known = append(req.Keys.Known, fmt.Sprint(step, "-", i))
			}
			req.Keys.Known = rapid.Permutation(req.Keys.Known).Draw(t, "order")
			size := len(req.Keys.Known)
			stuck := slices.ContainsFunc(req.Keys.Known, func(key string) bool { return was[key] >= size && !slices.Contains(req.Movable.Known, key) })

			got, err := order.Plan(prior, req)
			if (err != nil) != stuck {
				t.Fatalf("from %q with %+v: %v", prior, req, err)
			} else if stuck {
				continue
			}
			inherits := false
			for i, key := range got.Result {
				from, live := was[key]
				if live && from != i && from < size {
					t.Fatalf("%q moved needlessly, from %q to %q", key, prior, got.Result)
				}
				inherits = inherits || (!live && i < len(prior))
			}
			if !slices.Equal(slices.Sorted(slices.Values(got.Result)), slices.Sorted(slices.Values(req.Keys.Known))) || inherits != (got.Warning != nil) {
				t.Fatalf("from %q with %+v: got %+v", prior, req, got)
			}
			if again, err := order.Plan(got.Result, req); err != nil || again.Warning != nil || !slices.Equal(again.Result, got.Result) {
				t.Fatalf("%q did not converge: %+v, %v", got.Result, again, err)
			}
			prior = got.Result
		}
	})
}

func BenchmarkGrowth(b *testing.B) {
	testkit.Growth(b, func(n int) func() error {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = fmt.Sprint("key-", i)
		}
		later := value.PartialList[string]{Known: keys[n/2:]}
		return func() error {
			_, err := order.Plan(keys, order.Request{Keys: later, Movable: later})
			return err
		}
	})
}
