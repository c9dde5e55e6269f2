package allocate_test

import (
	"fmt"
	"maps"
	"math/bits"
	"net/netip"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// rules is an allocator beside a model of it that lists every value.
type rules[V comparable] struct {
	allocator allocate.Allocator[V]
	// allowed lists the values that a key may have, in the order of preference.
	allowed func(key string) []V
	// capacity is how many keys may have overlapping values.
	capacity int64
	overlap  func(a, b V) bool
	// balanced prefers the least loaded value, and rising leaves the choice open.
	balanced, rising bool
}

func same[V comparable](a, b V) bool { return a == b }

func drawNumbers(t *rapid.T) (allocate.Numbers, func(string) []int64) {
	lowest, highest, reserved := rapid.Int64Range(0, 2).Draw(t, "min"), rapid.Int64Range(6, 16).Draw(t, "max"), rapid.Int64Range(0, 20).Draw(t, "reserved")
	var allowed []int64
	for v := lowest; v <= highest; v++ {
		if v != reserved {
			allowed = append(allowed, v)
		}
	}
	return numbers(lowest, highest, reserved), func(string) []int64 { return allowed }
}

func TestSlotsModel(t *testing.T) {
	checkModel(t, func(t *rapid.T) rules[int64] {
		n, allowed := drawNumbers(t)
		return rules[int64]{allocator: allocate.Slots(n), allowed: allowed, capacity: 1, overlap: same[int64]}
	})
}

func drawPriorities(t *rapid.T) rules[int64] {
	n, allowed := drawNumbers(t)
	a := allocate.Priorities(n, rapid.Int64Range(1, 5).Draw(t, "step"))
	return rules[int64]{allocator: a, allowed: allowed, capacity: 1, overlap: same[int64], rising: true}
}

func TestPrioritiesModel(t *testing.T) {
	checkModel(t, drawPriorities)
}

func TestPlacementModel(t *testing.T) {
	checkModel(t, func(t *rapid.T) rules[string] {
		targets := rapid.Permutation([]string{"w", "x", "y", "z"}).Draw(t, "targets")[:rapid.IntRange(3, 4).Draw(t, "count")]
		capacity := rapid.SampledFrom([]int64{1, 2, allocate.Unlimited}).Draw(t, "capacity")
		return rules[string]{
			allocator: allocate.Placement(targets, capacity), allowed: func(string) []string { return targets },
			capacity: capacity, overlap: same[string], balanced: true,
		}
	})
}

func TestCIDRsModel(t *testing.T) {
	checkModel(t, func(t *rapid.T) rules[netip.Prefix] {
		ranges := rapid.SampledFrom([]string{"10.0.0.0/27", "10.0.0.16/28 10.0.0.0/28", "10.0.0.0/28 10.0.0.24/29"}).Draw(t, "ranges")
		reserved := rapid.SampledFrom([]string{"", "10.0.0.5/32", "10.0.0.24/29"}).Draw(t, "reserved")
		lengths := at{"k1": rapid.Int64Range(28, 32).Draw(t, "k1"), "k2": rapid.Int64Range(29, 31).Draw(t, "k2")}
		allowed := func(key string) (fitting []netip.Prefix) {
			length := 30
			if own, ok := lengths[key]; ok {
				length = int(own)
			}
			for first := 0; first < 32; first += 1 << (32 - length) {
				block := netip.PrefixFrom(netip.AddrFrom4([4]byte{10, 0, 0, byte(first)}), length)
				holds := func(r netip.Prefix) bool { return r.Overlaps(block) && r.Bits() <= length }
				if slices.ContainsFunc(blocks(ranges), holds) && !slices.ContainsFunc(blocks(reserved), block.Overlaps) {
					fitting = append(fitting, block)
				}
			}
			return fitting
		}
		return rules[netip.Prefix]{allocator: cidrs(ranges, reserved, 30, lengths), allowed: allowed, capacity: 1, overlap: netip.Prefix.Overlaps}
	})
}

// world is an applied configuration.
type world[V comparable] struct {
	rules[V]
	req    allocate.Request[V]
	memory allocate.Memory[V]
	// freed is every value that was given up, with the key that had it.
	freed []had[V]
}

type had[V comparable] struct {
	key   string
	value V
}

// edit makes one to three edits, and reports whether the plan must succeed.
func (w *world[V]) edit(t *rapid.T, draw func(*rapid.T) rules[V], fresh func() string) (harmless bool) {
	keys := slices.Clone(w.req.Keys.Known)
	w.req.Fixed.Known, w.req.Movable, w.req.Renames, harmless = map[string]V{}, nil, nil, true
	for range rapid.IntRange(1, 3).Draw(t, "edits") {
		kind := rapid.SampledFrom([]string{"add", "add", "add", "remove", "reorder", "rename", "fix", "range", "movable"}).Draw(t, "edit")
		if len(keys) == 0 {
			kind = "add"
		}
		i := rapid.IntRange(0, max(0, len(keys)-1)).Draw(t, "index")
		switch kind {
		case "add":
			if key := fmt.Sprint("k", rapid.IntRange(0, 7).Draw(t, "key")); !slices.Contains(keys, key) && w.req.Renames[key] == "" {
				keys = slices.Insert(keys, rapid.IntRange(0, len(keys)).Draw(t, "place"), key)
			}
		case "remove":
			delete(w.req.Fixed.Known, keys[i])
			keys = slices.Delete(keys, i, i+1)
		case "reorder":
			keys = rapid.Permutation(keys).Draw(t, "order")
		case "rename":
			if _, live := w.memory.Live[keys[i]]; live && w.req.Renames == nil {
				delete(w.req.Fixed.Known, keys[i])
				w.req.Renames = rename.Table{keys[i]: fresh()}
				keys[i] = w.req.Renames[keys[i]]
			}
		case "fix":
			if allowed := w.allowed(keys[i]); len(allowed) > 0 {
				w.req.Fixed.Known[keys[i]] = rapid.SampledFrom(allowed).Draw(t, "value")
			}
		case "range":
			w.rules = draw(t)
		case "movable":
			w.req.Movable = slices.Clone(keys[i:])
		}
		harmless = harmless && (kind == "remove" || kind == "movable" || (kind == "reorder" && !w.rising))
	}
	w.req.Keys.Known = keys
	return harmless
}

func checkModel[V comparable](t *testing.T, draw func(*rapid.T) rules[V]) {
	t.Helper()
	cases, applied := 0, 0
	testkit.Property(t, func(t *rapid.T) {
		cases++
		reuse := rapid.SampledFrom([]allocate.Reuse{allocate.NextApply, allocate.Immediately, allocate.Never}).Draw(t, "reuse")
		w := world[V]{rules: draw(t), req: request[V](nil, reuse)}
		for i := range 15 {
			next := w
			harmless := next.edit(t, draw, func() string { return fmt.Sprint("r", i) })
			outcome, err := allocate.Plan(next.allocator, w.memory, next.req)
			if again, errAgain := allocate.Plan(next.allocator, w.memory, next.req); !reflect.DeepEqual(again, outcome) || fmt.Sprint(errAgain) != fmt.Sprint(err) {
				t.Fatalf("planned %v, %v and then %v, %v", outcome, err, again, errAgain)
			}
			if err != nil {
				if harmless {
					t.Fatal(err)
				}
				continue
			}
			next.apply(t, allocate.Memory[V]{Live: outcome.Result.Known, Retired: outcome.Retired.Known})
			if err := clashIn(next.memory); err != nil {
				t.Fatalf("%v would be refused as damaged: %v", next.memory, err)
			}
			if again, err := allocate.Plan(next.allocator, next.memory, next.req); err != nil || !reflect.DeepEqual(again, outcome) {
				t.Fatalf("after applying %v, planned %v, %v", outcome, again, err)
			}
			w = next
			applied++
		}
	})
	// Refusing most edits would pass the property too. -short runs fewer cases.
	if applied < 5*cases {
		t.Errorf("only %d edits were applied in %d cases", applied, cases)
	}
}

// clashIn makes the check that a state or an import id of this kind must pass.
func clashIn(memory any) error {
	switch m := memory.(type) {
	case allocate.Memory[int64]:
		return allocate.CheckDistinct(m)
	case allocate.Memory[netip.Prefix]:
		return allocate.CheckDisjoint(m)
	default:
		return nil
	}
}

// apply checks the next memory against the last, and moves on to it.
func (w *world[V]) apply(t *rapid.T, next allocate.Memory[V]) {
	renamed := func(key string) string {
		if target, ok := w.req.Renames[key]; ok {
			return target
		}
		return key
	}
	var withheld []had[V]
	if w.req.Reuse == allocate.Never {
		// A key regains only the place that it freed last. If it lands on a target
		// that it left earlier, it takes a second place there.
		regainable := maps.Clone(w.memory.Retired)
		for _, h := range w.freed {
			v, live := next.Live[renamed(h.key)]
			if last, ok := regainable[h.key]; ok && live && v == h.value && v == last {
				delete(regainable, h.key)
			} else {
				withheld = append(withheld, had[V]{renamed(h.key), h.value})
			}
		}
	}
	before := map[string]V{}
	for key, v := range w.memory.Live {
		before[renamed(key)] = v
		if now, live := next.Live[renamed(key)]; (!live || now != v) && w.req.Reuse != allocate.Immediately {
			withheld = append(withheld, had[V]{renamed(key), v})
		}
	}
	w.check(t, before, next.Live, withheld)
	for _, h := range withheld {
		if w.req.Reuse == allocate.Never && !slices.Contains(slices.Collect(maps.Values(next.Retired)), h.value) {
			t.Fatalf("%v is not among the retired %v", h, next.Retired)
		}
	}
	w.memory, w.freed = next, withheld
}

func (w *world[V]) check(t *rapid.T, before, after map[string]V, withheld []had[V]) {
	keys := w.req.Keys.Known
	if len(after) != len(keys) {
		t.Fatalf("%v has other keys than %v", after, keys)
	}
	load := func(holdings []had[V], key string, v V) (n int64) {
		for _, h := range holdings {
			if h.key != key && w.overlap(h.value, v) {
				n++
			}
		}
		return n
	}
	// The keys that kept, regained or were fixed at a value are placed first.
	var placed, assigned []had[V]
	for i, key := range keys {
		h := had[V]{key, after[key]}
		old, live := before[key]
		fixedAt, isFixed := w.req.Fixed.Known[key]
		kept, regained := live && old == h.value, slices.ContainsFunc(w.freed, func(f had[V]) bool {
			return f.value == h.value && (f.key == key || w.req.Renames[f.key] == key) && w.memory.Retired[f.key] == h.value
		})
		switch {
		case !slices.Contains(w.allowed(key), h.value), isFixed && h.value != fixedAt:
			t.Fatalf("%v breaks the rules", h)
		case live && !kept && !isFixed && !slices.Contains(w.req.Movable, key):
			t.Fatalf("%v moved from %v", h, old)
		case w.rising && i > 0 && slices.Index(w.allowed(key), after[keys[i-1]]) >= slices.Index(w.allowed(key), h.value):
			t.Fatalf("%v does not rise along %v", after, keys)
		case kept || regained:
			placed = append(placed, h)
		case load(withheld, key, h.value) >= w.capacity:
			t.Fatalf("%v reuses one of %v", h, withheld)
		case isFixed:
			placed = append(placed, h)
		default:
			assigned = append(assigned, h)
		}
	}
	for _, h := range assigned {
		room := slices.DeleteFunc(slices.Clone(w.allowed(h.key)), func(v V) bool {
			return load(placed, h.key, v)+load(withheld, h.key, v) >= w.capacity
		})
		if w.balanced {
			slices.SortStableFunc(room, func(a, b V) int { return int(load(placed, h.key, a) - load(placed, h.key, b)) })
		}
		// Only its latest retired value is open to a key, which the model doesn't track.
		hasPast := slices.ContainsFunc(w.freed, func(f had[V]) bool { return f.key == h.key || w.req.Renames[f.key] == h.key })
		if !slices.Contains(room, h.value) || (!w.rising && !hasPast && h.value != room[0]) {
			t.Fatalf("%v is not the best of %v", h, room)
		}
		placed = append(placed, h)
	}
	for _, h := range placed {
		if load(placed, h.key, h.value) >= w.capacity {
			t.Fatalf("%v is shared in %v", h, after)
		}
	}
}

// TestFewestPrioritiesMove compares with trying every set of keys to keep.
func TestFewestPrioritiesMove(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		r := drawPriorities(t)
		keys := []string{"a", "b", "c", "d", "e", "f"}[:rapid.IntRange(1, 6).Draw(t, "keys")]
		req := request[int64](keys, rapid.SampledFrom([]allocate.Reuse{allocate.NextApply, allocate.Immediately}).Draw(t, "reuse"))
		req.Movable = keys
		prior := at{}
		for i, v := range rapid.Permutation(r.allowed("")).Draw(t, "values") {
			if i < len(keys) && rapid.IntRange(0, 3).Draw(t, "live") < 3 {
				prior[keys[i]] = v
			}
		}
		free := slices.DeleteFunc(slices.Clone(r.allowed("")), func(v int64) bool {
			return req.Reuse == allocate.NextApply && slices.Contains(slices.Collect(maps.Values(prior)), v)
		})
		// The highest bit is the first key, so the larger of two sets keeps earlier keys.
		bit := func(i int) uint { return 1 << (len(keys) - 1 - i) }
		possible := func(kept uint) bool {
			last := int64(-1)
			for i, key := range keys {
				v, ok := prior[key]
				if kept&bit(i) == 0 {
					next, _ := slices.BinarySearch(free, last+1)
					if ok = next < len(free); ok {
						v = free[next]
					}
				}
				if !ok || v <= last {
					return false
				}
				last = v
			}
			return true
		}
		want, feasible := uint(0), false
		for kept := range uint(1) << len(keys) {
			if possible(kept) && (!feasible || bits.OnesCount(kept) >= bits.OnesCount(want)) {
				want, feasible = kept, true
			}
		}

		outcome, err := allocate.Plan(r.allocator, allocate.Memory[int64]{Live: prior}, req)
		got := uint(0)
		for i, key := range keys {
			if v, live := prior[key]; live && err == nil && outcome.Result.Known[key] == v {
				got |= bit(i)
			}
		}
		if got != want || feasible != (err == nil) {
			t.Fatalf("from %v got %v, %v; want to keep %06b", prior, outcome.Result.Known, err, want)
		}
	})
}
