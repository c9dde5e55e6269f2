package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/guard"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

var split = strings.Fields

// list reads words, of which "?" is an unknown one.
func list(words string) value.PartialList[string] {
	return value.PartialList[string]{Known: split(strings.ReplaceAll(words, "?", "")), Open: strings.Contains(words, "?")}
}

func request(keys, removable string, limit int64) guard.Request {
	return guard.Request{Keys: list(keys), KeysArgument: "keys", Removable: list(removable), MaxRemovals: limit}
}

const unlimited = guard.Unlimited

var (
	all  = guard.Memory{Keys: split("orders users scratch"), ProtectAll: true, MaxRemovals: unlimited}
	some = guard.Memory{Keys: split("orders scratch test"), Protect: split("orders"), MaxRemovals: unlimited}
	// limited protects no key, and lets one go at a time.
	limited = guard.Memory{Keys: split("a b c"), MaxRemovals: 1}
)

func TestPlanAllows(t *testing.T) {
	for name, c := range map[string]struct {
		prior              guard.Memory
		req                guard.Request
		dropped, unguarded string
	}{
		"a first plan":                  {req: request("orders", "", 0)},
		"unknown keys at first":         {req: request("?", "", 0)},
		"new keys in a new order":       {prior: all, req: request("new users scratch orders", "", 0)},
		"an unprotected key":            {prior: some, req: request("orders test", "", unlimited), dropped: "scratch"},
		"as many as the limit":          {prior: some, req: request("orders", "", 2), dropped: "scratch test"},
		"a limit that is raised":        {prior: limited, req: request("a", "", 2), dropped: "b c"},
		"a deleted limit that is met":   {prior: limited, req: request("a", "b", unlimited), dropped: "b c"},
		"a removable key":               {prior: all, req: request("orders scratch", "users", 0), dropped: "users"},
		"a known entry beside unknowns": {prior: all, req: request("orders scratch", "users ?", 0), dropped: "users"},
		"an entry whose key has gone":   {prior: all, req: request("orders users scratch", "old", 0)},
		"an entry whose key is there":   {prior: all, req: request("orders users scratch", "users orders", 0), unguarded: `removable names "orders" and "users"`},
		"a removable key left in protect": {
			prior: some, dropped: "orders",
			req: guard.Request{Keys: list("scratch test"), Protect: split("orders"), Removable: list("orders")},
		},
		"an unknown limit that is not needed": {prior: some, req: guard.Request{Keys: list("orders scratch test"), MaxRemovalsUnknown: true}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := guard.Plan(c.prior, c.req)
			if err != nil || !slices.Equal(got.Dropped, split(c.dropped)) || (got.Warning == nil) != (c.unguarded == "") {
				t.Errorf("got %+v, %v", got, err)
			}
			if c.unguarded != "" {
				testkit.ExpectError(t, got.Warning, c.unguarded)
			}
		})
	}
}

func TestPlanRefuses(t *testing.T) {
	onceRemovable := all
	onceRemovable.Removable = split("users")
	for name, c := range map[string]struct {
		prior guard.Memory
		req   guard.Request
		want  string
	}{
		"a protected key":         {all, request("orders scratch", "", unlimited), `drops the protected key "users". If nothing should go, undo the edit to keys. Otherwise add "users" to removable`},
		"its flag deleted too":    {some, request("scratch test", "", unlimited), `protected key "orders"`},
		"an empty list":           {all, request("", "", unlimited), `keys "orders", "scratch" and "users". keys is empty`},
		"a typo":                  {all, request("ordres users scratch", "", unlimited), `It also adds "ordres" (did you mean "orders"?). Is that a typo, or a rename? A rename needs moved blocks`},
		"a typo in removable":     {all, request("users scratch", "order", unlimited), `removable names "order" (did you mean "orders"?)`},
		"an entry taken back":     {onceRemovable, request("orders scratch", "", unlimited), `protected key "users"`},
		"more than the limit":     {some, request("orders", "", 1), `drops 2 keys, and max_removals is 1: "scratch" and "test"`},
		"a limit of none":         {some, request("orders test", "", 0), `drops 1 key, and max_removals is 0`},
		"a limit deleted too":     {limited, request("a", "", unlimited), `deletes max_removals, which holds at 1 until that has been applied: "b" and "c"`},
		"unknown keys":            {all, request("orders users scratch ?", "", unlimited), "keys is not known until apply"},
		"an unknown removable":    {all, request("orders scratch", "?", unlimited), "only its known entries count"},
		"an unknown limit":        {some, guard.Request{Keys: list("orders"), MaxRemovalsUnknown: true}, "max_removals is not known until apply"},
		"a misspelt protect":      {guard.Memory{}, guard.Request{Keys: list("orders"), Protect: split("order")}, `protect names "order", which is not one of the keys (did you mean "orders"?)`},
		"protected as it is gone": {some, guard.Request{Keys: list("orders test"), Protect: split("scratch"), MaxRemovals: unlimited}, `protect names "scratch"`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := guard.Plan(c.prior, c.req)
			testkit.ExpectError(t, err, c.want)
		})
	}
}

// A user who deleted a key by mistake must not be told to delete its protection.
func TestADroppedKeyIsNotAlsoAnUnmatchedEntry(t *testing.T) {
	_, err := guard.Plan(some, guard.Request{Keys: list("scratch test"), Protect: split("orders")})
	if err == nil || strings.Contains(err.Error(), "protect names") {
		t.Errorf("got %v", err)
	}
}

func TestDestroy(t *testing.T) {
	testkit.ExpectError(t, guard.Destroy(some), `destroys the guard, and so drops the protected key "orders". If you mean to`)
	oneRemovable := limited
	oneRemovable.Removable = split("a")
	testkit.ExpectError(t, guard.Destroy(oneRemovable), `drops 2 keys, but max_removals is 1: "b" and "c"`)
}

func TestCheckProtect(t *testing.T) {
	m := guard.Memory{Keys: split("orders users"), Protect: split("users gone"), Removable: split("gone")}
	if err := m.CheckProtect(); err != nil {
		t.Error(err)
	}
	m.Protect = split("ordres")
	testkit.ExpectError(t, m.CheckProtect(), `protect names "ordres", which is not one of the keys (did you mean "orders"?)`)
}

// TestModel compares the guard with the contract, spelt out key by key.
func TestModel(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		subset := func(label string, keys []string) []string {
			return slices.DeleteFunc(slices.Clone(keys), func(string) bool { return rapid.Bool().Draw(t, label) })
		}
		allowed := func(prior guard.Memory, keys, removable []string, limit int64) bool {
			var count int64
			for _, key := range prior.Keys {
				if slices.Contains(keys, key) || slices.Contains(removable, key) {
					continue
				}
				if count++; prior.ProtectAll || slices.Contains(prior.Protect, key) {
					return false
				}
			}
			if limit == unlimited {
				limit = prior.MaxRemovals
			}
			return limit == unlimited || count <= limit
		}
		var prior guard.Memory
		for range 20 {
			names := split("a b c d e")
			next := guard.Memory{
				Keys: subset("key", names), Removable: subset("removable", names),
				ProtectAll: rapid.Bool().Draw(t, "all"), MaxRemovals: rapid.Int64Range(unlimited, 2).Draw(t, "limit"),
			}
			if !next.ProtectAll {
				next.Protect = subset("protect", next.Keys)
			}
			_, err := guard.Plan(prior, guard.Request{
				Keys: value.PartialList[string]{Known: next.Keys}, Protect: next.Protect,
				Removable: value.PartialList[string]{Known: next.Removable}, MaxRemovals: next.MaxRemovals,
			})
			if (err == nil) != allowed(prior, next.Keys, next.Removable, next.MaxRemovals) {
				t.Fatalf("from %+v to %+v: %v", prior, next, err)
			}
			if err == nil {
				prior = next
			}
			if err := guard.Destroy(prior); (err == nil) != allowed(prior, nil, prior.Removable, prior.MaxRemovals) {
				t.Fatalf("destroying %+v: %v", prior, err)
			}
		}
	})
}

func BenchmarkGrowth(b *testing.B) {
	testkit.Growth(b, func(n int) func() error {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = fmt.Sprint("key-", i)
		}
		req := guard.Request{Keys: value.PartialList[string]{Known: keys[n/2:]}, Protect: keys[n/2:], Removable: value.PartialList[string]{Known: keys[:n/2]}}
		return func() error {
			_, err := guard.Plan(guard.Memory{Keys: keys, Protect: keys}, req)
			return err
		}
	})
}
