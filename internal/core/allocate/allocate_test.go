package allocate_test

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func numbers(lowest, highest int64, reserved ...int64) allocate.Numbers {
	n, err := allocate.NewNumbers(lowest, highest, reserved)
	if err != nil {
		panic(err)
	}
	return n
}

func slots(lowest, highest int64, reserved ...int64) allocate.Allocator[int64] {
	return allocate.Slots(numbers(lowest, highest, reserved...))
}

func priorities(lowest, highest, step int64, reserved ...int64) allocate.Allocator[int64] {
	return allocate.Priorities(numbers(lowest, highest, reserved...), step)
}

func placement(targets string, capacity int64) allocate.Allocator[string] {
	return allocate.Placement(strings.Fields(targets), capacity)
}

func blocks(texts string) (parsed []netip.Prefix) {
	for text := range strings.FieldsSeq(texts) {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

func cidrs(ranges, reserved string, length int64, lengths map[string]int64) allocate.Allocator[netip.Prefix] {
	c, err := allocate.CIDRs(blocks(ranges), blocks(reserved), allocate.Sizes{Default: length, ByKey: value.PartialMap[int64]{Known: lengths}})
	if err != nil {
		panic(err)
	}
	return c
}

// step is one plan. It wants "key=value …", with any retired values after " | ",
// or else an error with the phrase. Its rules and its reuse last until changed.
type step[V comparable] struct {
	rules         allocate.Allocator[V]
	keys, movable string
	fixed         map[string]V
	renames       rename.Table
	reuse         allocate.Reuse
	want, fails   string
}

func request[V comparable](keys []string, reuse allocate.Reuse) allocate.Request[V] {
	return allocate.Request[V]{Keys: value.PartialList[string]{Known: keys}, KeysArgument: "keys", Reuse: reuse}
}

func spell[V comparable](values map[string]V, keys []string) string {
	pairs := make([]string, len(keys))
	for i, key := range keys {
		pairs[i] = fmt.Sprintf("%s=%v", key, values[key])
	}
	return strings.Join(pairs, " ")
}

func run[V comparable](t *testing.T, name string, steps []step[V]) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		var memory allocate.Memory[V]
		var rules allocate.Allocator[V]
		reuse := allocate.NextApply
		for i, s := range steps {
			if s.rules != nil {
				rules = s.rules
			}
			if s.reuse != "" {
				reuse = s.reuse
			}
			req := request[V](strings.Fields(s.keys), reuse)
			req.Fixed.Known, req.Renames, req.Movable = s.fixed, s.renames, strings.Fields(s.movable)
			outcome, err := allocate.Plan(rules, memory, req)
			if s.fails != "" {
				testkit.ExpectError(t, err, s.fails)
				continue
			}
			memory = allocate.Memory[V]{Live: outcome.Result.Known, Retired: outcome.Retired.Known}
			got := spell(memory.Live, req.Keys.Known)
			if len(memory.Retired) > 0 {
				got += " | " + spell(memory.Retired, slices.Sorted(maps.Keys(memory.Retired)))
			}
			if err != nil || got != s.want {
				t.Fatalf("step %d: got %s, %v; want %s", i, got, err, s.want)
			}
		}
	})
}

type at = map[string]int64

func TestSlots(t *testing.T) {
	run(t, "list order", []step[int64]{
		{rules: slots(0, allocate.MaxNumber, 1), keys: "c b a", want: "c=0 b=2 a=3"},
		{keys: "a d c", want: "a=3 d=4 c=0"},
		{keys: "e a d c", want: "e=2 a=3 d=4 c=0"},
	})
	run(t, "exhaustion and reuse", []step[int64]{
		{rules: slots(1, 2), keys: "a b c d", fails: `4 slots needed and 2 free, which leaves none for "c" and "d". Raise max`},
		{keys: "a b", want: "a=1 b=2"},
		{keys: "a c", fails: `1 slot needed and 0 free, which leaves none for "c". Values that this plan frees go to no other key until the next plan. Apply the removal first`},
		{keys: "a c", reuse: allocate.Immediately, want: "a=1 c=2"},
	})
	run(t, "never", []step[int64]{
		{rules: slots(0, 2), reuse: allocate.Never, keys: "a b", want: "a=0 b=1"},
		{keys: "b", want: "b=1 | a=0"},
		{keys: "b c", want: "b=1 c=2 | a=0"},
		{keys: "b c d", fails: `with reuse = "never", a value that one key had goes to no other`},
		{keys: "b c a", want: "b=1 c=2 a=0"},
		{keys: "b c", want: "b=1 c=2 | a=0"},
		{keys: "b c z", renames: rename.Table{"a": "z"}, want: "b=1 c=2 z=0"},
	})
	run(t, "a key frees two values", []step[int64]{
		{rules: slots(0, 9), reuse: allocate.Never, keys: "a", want: "a=0"},
		{keys: "a", fixed: at{"a": 1}, want: "a=1 | a=0"},
		{keys: "b", want: "b=2 | a=1 a (former 1)=0"},
		{keys: "b a c", want: "b=2 a=1 c=3 | a (former 1)=0"},
		{keys: "b a c d", reuse: allocate.NextApply, want: "b=2 a=1 c=3 d=0"},
	})
	run(t, "fixed", []step[int64]{
		{rules: slots(0, 9, 8), keys: "a b", fixed: at{"b": 0}, want: "a=1 b=0"},
		{keys: "a b", want: "a=1 b=0"},
		{keys: "a b", fixed: at{"bb": 0}, fails: `fixed names "bb", which is not one of the keys (did you mean "b"?)`},
		{keys: "a b", fixed: at{"a": 5, "b": 5}, fails: `"b" can't be fixed at 5: "a" has that`},
		{keys: "a b", fixed: at{"a": 8}, fails: `"a" can't be fixed at 8: that is reserved`},
		{keys: "a b c", fixed: at{"c": 1}, fails: `"a" would have to move from 1: "c" has that`},
		{keys: "a b", fixed: at{"a": 0, "b": 1}, fails: `"a" can't be fixed at 0: "b" had that. Values that this plan frees`},
		{keys: "a b", fixed: at{"a": 0, "b": 1}, reuse: allocate.Immediately, want: "a=0 b=1"},
	})
	run(t, "moves and renames", []step[int64]{
		{rules: slots(0, 9), keys: "a b c", want: "a=0 b=1 c=2"},
		{keys: "z c", renames: rename.Table{"a": "z"}, want: "z=0 c=2"},
		{rules: slots(0, 1), keys: "z c", fails: `"c" would have to move from 2: that is above max (1). Undo the change, or add the key to movable`},
		{keys: "z c", movable: "z c", want: "z=0 c=1"},
	})
}

func TestFirstPriority(t *testing.T) {
	from := func(first int64) allocate.Allocator[int64] {
		a, err := allocate.PrioritiesFrom(numbers(100, 4096), 100, first)
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	run(t, "leaves room in front, and then has no say", []step[int64]{
		{rules: from(1000), keys: "a b", want: "a=1000 b=1100"},
		{rules: from(2000), keys: "z a b", want: "z=549 a=1000 b=1100"},
		{keys: "", want: ""},
		{keys: "c", want: "c=2000"},
	})
	run(t, "narrows the step", []step[int64]{{rules: from(4090), keys: "a b c", want: "a=4090 b=4092 c=4094"}})
	run(t, "yields to the key's fixed value", []step[int64]{{rules: from(1000), keys: "a b", fixed: at{"a": 200}, want: "a=200 b=300"}})
	run(t, "is never bent", []step[int64]{
		{rules: from(1000), keys: "a b", fixed: at{"b": 1000}, fails: `the first key can't get 1000: "b" has that`},
		{keys: "a b", fixed: at{"b": 500}, fails: "priorities must rise"},
		{keys: "a b", fixed: at{"b": 3000}, want: "a=1000 b=3000"},
	})
	_, err := allocate.PrioritiesFrom(numbers(1, 9, 5), 1, 5)
	testkit.ExpectError(t, err, "the first key can't get 5: that is reserved")
}

func TestPriorities(t *testing.T) {
	usual := priorities(1, 50000, 100)
	run(t, "insertions", []step[int64]{
		{rules: usual, keys: "a z", want: "a=100 z=200"},
		{keys: "a m z", want: "a=100 m=150 z=200"},
		{keys: "0 a b c d m z zz", want: "0=50 a=100 b=112 c=125 d=137 m=150 z=200 zz=300"},
	})
	run(t, "nearest free", []step[int64]{
		{rules: priorities(1, 50000, 100, 200, 199), keys: "a b c", want: "a=100 b=201 c=300"},
		{keys: "a x c", want: "a=100 x=198 c=300"},
	})
	run(t, "min above step", []step[int64]{{rules: priorities(1000, 50000, 100), keys: "a b", want: "a=1000 b=1100"}})
	run(t, "narrowed", []step[int64]{
		{rules: priorities(1, 19, 100), keys: "a b c", want: "a=5 b=10 c=15"},
		{keys: "a b c d", want: "a=5 b=10 c=15 d=17"},
	})
	run(t, "full", []step[int64]{
		{rules: priorities(1, 3, 100), keys: "a b c d", fails: "4 numbers needed and 3 free between min (1) and max (3)"},
		{keys: "a b c", want: "a=1 b=2 c=3"},
		{keys: "a x c", fails: `1 number needed and 0 free between "a" (1) and "c" (3). Values that this plan frees`},
	})
	run(t, "no room", []step[int64]{
		{rules: priorities(1, 99, 1), keys: "a b", want: "a=1 b=2"},
		{keys: "a x b", fails: `"b" would have to move from 2: 1 number needed and 0 free between "a" (1) and "b" (2)`},
		{keys: "a x b", fails: "movable to let it move. Where the order of the numbers doesn't matter, use keyed_slots"},
		{keys: "a x b", movable: "a b", want: "a=1 x=3 b=4"},
	})
	run(t, "reordering", []step[int64]{
		{rules: usual, keys: "a b c d", want: "a=100 b=200 c=300 d=400"},
		{keys: "d a b c", fails: `"d" would have to move from 400: priorities must rise, and order puts it before "a" (100)`},
		{keys: "d a b c", movable: "a b c d", want: "d=50 a=100 b=200 c=300"},
		{keys: "d a c b", movable: "a b c d", want: "d=50 a=100 c=300 b=400"},
		{keys: "a d c b", movable: "a", want: "a=25 d=50 c=300 b=400"},
		{keys: "a d", fixed: at{"a": 9, "d": 8}, fails: `"d" can't be fixed at 8: priorities must rise, and order puts it after "a" (9)`},
	})
	run(t, "huge", []step[int64]{
		{rules: priorities(-allocate.MaxNumber, allocate.MaxNumber, allocate.MaxNumber), keys: "z", want: "z=9007199254740992"},
		{keys: "a z", want: "a=-1 z=9007199254740992"},
	})
}

func TestPlacement(t *testing.T) {
	run(t, "zones", []step[string]{
		{rules: placement("x y z", allocate.Unlimited), keys: "a b c d", want: "a=x b=y c=z d=x"},
		{keys: "a c d e", want: "a=x c=z d=x e=y"},
		{rules: placement("w z y x", allocate.Unlimited), keys: "a c d e", want: "a=x c=z d=x e=y"},
		{rules: placement("w y x", allocate.Unlimited), keys: "a c d e", fails: `"c" would have to move from z: that is not one of the targets`},
		{keys: "a c d e", movable: "c", want: "a=x c=w d=x e=y"},
		{rules: placement("v w y x", 1), keys: "a c d e", fails: `"d" would have to move from x: that is at capacity, and "a" has the last place`},
		{keys: "a c d e", movable: "a d", want: "a=x c=w d=v e=y"},
	})
	run(t, "repeats", []step[string]{
		{rules: placement("x x y x z", allocate.Unlimited), keys: "a b c d e f g h", want: "a=x b=x c=y d=x e=z f=x g=x h=y"},
		{keys: "a b d e f g h i", want: "a=x b=x d=x e=z f=x g=x h=y i=y"},
		{rules: placement("z y x", allocate.Unlimited), keys: "a b d e", want: "a=x b=x d=x e=z"},
		{rules: placement("x z x x", 1), keys: "a b d e", want: "a=x b=x d=x e=z"},
		{keys: "a b d e f", fails: "1 place needed and 0 free"},
	})
	run(t, "devices", []step[string]{
		{rules: placement("", 1), keys: "a", fails: "1 place needed and 0 free"},
		{rules: placement("f g h", 1), keys: "a b", want: "a=f b=g"},
		{keys: "b c", want: "b=g c=h"},
		{keys: "b c d", want: "b=g c=h d=f"},
		{keys: "b c e", fails: "Apply the removal first"},
	})
}

func TestCIDRs(t *testing.T) {
	run(t, "mixed sizes", []step[netip.Prefix]{
		{rules: cidrs("10.0.0.0/16", "10.0.2.7/32", 24, at{"s": 26, "t": 26}), keys: "s a b t", want: "s=10.0.0.0/26 a=10.0.1.0/24 b=10.0.3.0/24 t=10.0.0.64/26"},
		{rules: cidrs("10.0.0.0/16", "10.0.3.0/25", 24, nil), keys: "a b", fails: `"b" would have to move from 10.0.3.0/24: that overlaps the reserved 10.0.3.0/25`},
		{rules: cidrs("10.0.0.0/23", "", 24, nil), keys: "a b", fails: "that is outside the ranges"},
		{rules: cidrs("10.0.0.0/16", "", 24, at{"a": 25}), keys: "a b", fails: "asks for a /25"},
	})
	run(t, "ranges don't merge", []step[netip.Prefix]{
		{rules: cidrs("10.0.1.0/24 10.0.0.0/24", "", 23, nil), keys: "a", fails: "1 /23 block needed and 0 free"},
		{rules: cidrs("10.0.1.0/24 10.0.0.0/24", "", 24, nil), keys: "a b", want: "a=10.0.0.0/24 b=10.0.1.0/24"},
	})
	run(t, "growing in place", []step[netip.Prefix]{
		{rules: cidrs("10.0.0.0/24", "", 25, nil), keys: "a", want: "a=10.0.0.0/25"},
		{rules: cidrs("10.0.0.0/24", "", 24, nil), keys: "a", movable: "a", want: "a=10.0.0.0/24"},
	})
	run(t, "huge", []step[netip.Prefix]{
		{rules: cidrs("2001:db8::/32", "2001:db8::/33", 64, at{"b": 128}), keys: "a b", want: "a=2001:db8:8000::/64 b=2001:db8:8000:1::/128"},
	})
	run(t, "everything", []step[netip.Prefix]{{rules: cidrs("0.0.0.0/0", "", 0, nil), keys: "a", want: "a=0.0.0.0/0"}})
}

func TestBadRanges(t *testing.T) {
	for want, c := range map[string][2]string{
		"10.0.0.0/8 and 10.9.0.0/16 overlap": {"10.9.0.0/16 9.0.0.0/8 10.1.0.0/16 10.0.0.0/8", ""},
		"10.0.0.0/8 and 10.0.0.0/8 overlap":  {"10.0.0.0/8 10.0.0.0/8", ""},
		"mix IPv4 and IPv6":                  {"2001:db8::/32", "10.0.0.0/8"},
		"IPv4 addresses have 32 bits":        {"10.0.0.0/8", ""},
	} {
		_, err := allocate.CIDRs(blocks(c[0]), blocks(c[1]), allocate.Sizes{Default: 64})
		testkit.ExpectError(t, err, want)
	}
	_, err := allocate.ParseBlock("10.0.1.0/16")
	testkit.ExpectError(t, err, `is not aligned. Write the block's first address: "10.0.0.0/16"`)
}

func TestUnknownArguments(t *testing.T) {
	prior := allocate.Memory[int64]{Live: at{"old": 0, "loose": 1, "reset": 2}}
	req := request[int64]([]string{"kept", "loose", "reset", "set", "new"}, allocate.NextApply)
	req.Incomplete, req.Renames, req.Movable = true, rename.Table{"old": "kept"}, []string{"loose"}
	req.Fixed = value.PartialMap[int64]{Known: at{"set": 7}, Awaited: value.Set([]string{"reset"})}
	outcome, err := allocate.Plan(nil, prior, req)
	if err != nil || !maps.Equal(outcome.Result.Known, at{"kept": 0, "set": 7}) || len(outcome.Result.Awaited) != 3 || outcome.Unchecked != 1 {
		t.Errorf("got %+v, %v", outcome, err)
	}

	req.RenamesUnknown = true
	_, err = allocate.Plan(nil, prior, req)
	testkit.ExpectError(t, err, "renames is not known until apply")
	req.Keys.Open = true
	_, err = allocate.Plan(nil, prior, req)
	testkit.ExpectError(t, err, "keys is not known until apply")
	if outcome, err := allocate.Plan(nil, allocate.Memory[int64]{}, req); err != nil || !outcome.Result.Open {
		t.Errorf("with no live keys: got %+v, %v", outcome, err)
	}
}

// BenchmarkPlan replaces every tenth key of a full allocator, with all movable.
func BenchmarkPlan(b *testing.B) {
	b.Run("slots", benchmark(slots(0, allocate.MaxNumber)))
	b.Run("priorities", benchmark(priorities(1, allocate.MaxNumber, 100)))
	b.Run("placement", benchmark(placement("x y z", allocate.Unlimited)))
	b.Run("cidrs", benchmark(cidrs("2001:db8::/32", "", 64, nil)))
}

func benchmark[V comparable](a allocate.Allocator[V]) func(*testing.B) {
	return func(b *testing.B) {
		testkit.Growth(b, func(n int) func() error {
			keys := make([]string, n)
			for i := range keys {
				keys[i] = fmt.Sprint("key-", i)
			}
			first, edit := request[V](keys, allocate.NextApply), request[V](slices.Clone(keys), allocate.NextApply)
			for i := 0; i < n; i += 10 {
				edit.Keys.Known[i] += "-new"
			}
			edit.Movable = keys
			return func() error {
				outcome, err := allocate.Plan(a, allocate.Memory[V]{}, first)
				if err == nil {
					_, err = allocate.Plan(a, allocate.Memory[V]{Live: outcome.Result.Known}, edit)
				}
				return err
			}
		})
	}
}
