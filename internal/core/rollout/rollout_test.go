package rollout_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rollout"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// list reads words, of which "?" is an unknown one.
func list(words string) value.PartialList[string] {
	return value.PartialList[string]{Known: strings.Fields(strings.ReplaceAll(words, "?", "")), Open: strings.Contains(words, "?")}
}

// request reads settings such as "keys=a,b release=r1 promoted=a initial=b:old",
// in which "?" is unknown. By default, the keys are a, b and c, and latest is the
// release's name in capitals.
func request(settings string) rollout.Request {
	given := map[string]string{"keys": "a b c"}
	for setting := range strings.FieldsSeq(settings) {
		name, words, _ := strings.Cut(setting, "=")
		given[name] = strings.ReplaceAll(words, ",", " ")
	}
	pairs := func(name string) value.PartialMap[string] {
		m := value.PartialMap[string]{Known: map[string]string{}, Awaited: map[string]bool{}, Open: given[name] == "?"}
		for pair := range strings.FieldsSeq(given[name]) {
			if key, v, ok := strings.Cut(pair, ":"); v == "?" {
				m.Awaited[key] = true
			} else if ok {
				m.Known[key] = v
			}
		}
		return m
	}
	req := rollout.Request{
		Keys: list(given["keys"]), Release: strings.Trim(given["release"], "?"), Latest: strings.ToUpper(given["release"]),
		Initial: pairs("initial"), Renames: rename.Table(pairs("renames").Known), RenamesUnknown: pairs("renames").Open,
	}
	if latest, ok := given["latest"]; ok {
		req.Latest = strings.Trim(latest, "?")
	}
	if promoted, ok := given["promoted"]; ok {
		req.Promoted = new(list(promoted))
	}
	return req
}

func remember(o rollout.Outcome) rollout.Memory {
	return rollout.Memory{Result: o.Result.Known, Releases: o.Releases.Known, Behind: o.Behind.Known, History: *o.History}
}

// run applies requests that semicolons separate, and plans the last.
func run(t *testing.T, requests string) (o rollout.Outcome, err error) {
	t.Helper()
	var memory rollout.Memory
	for i, settings := range strings.Split(requests, ";") {
		if err != nil {
			t.Fatal(err)
		} else if i > 0 {
			memory = remember(o)
		}
		o, err = rollout.Plan(memory, request(settings))
	}
	return o, err
}

// show gives the values in the order of their keys, and the keys that are behind.
func show(o rollout.Outcome) string {
	var words []string
	for _, key := range o.Result.Keys() {
		if v, known := o.Result.Known[key]; known {
			words = append(words, v)
		} else {
			words = append(words, "?")
		}
	}
	switch {
	case o.Result.Open:
		return "?"
	case o.Behind.Open:
		words = append(words, "behind=?")
	case len(o.Behind.Known) > 0:
		words = append(words, "behind="+strings.Join(o.Behind.Known, ","))
	}
	return strings.Join(words, " ")
}

func TestPlan(t *testing.T) {
	const (
		canary  = "release=r1; release=r2 promoted=a; "
		adopted = "release=r1 promoted= initial=a:x,b:y,c:y; "
	)
	for name, c := range map[string][2]string{
		"every key by default":               {"release=r1; release=r2", "R2 R2 R2"},
		"nothing older to run":               {"release=r1 promoted=a", "R1 R1 R1"},
		"a newer latest alone":               {"release=r1; release=r1 latest=new", "R1 R1 R1"},
		"nobody promoted":                    {"release=r1; release=r2 promoted=", "R1 R1 R1 behind=a,b,c"},
		"a wave gets the canary's value":     {canary + "release=r2 latest=new promoted=a,b", "R2 R2 R1 behind=c"},
		"a demoted key":                      {canary + "release=r2 promoted=", "R1 R1 R1 behind=a,b,c"},
		"an old name keeps its value":        {canary + "release=r1 latest=new", "R1 R1 R1"},
		"a release that was given up":        {canary + "release=r3 promoted=b", "R2 R3 R1 behind=a,c"},
		"a release that was rolled back":     {"release=r1; release=r2; release=r1; release=r3 promoted=a", "R3 R1 R1 behind=b,c"},
		"a rollback, reverted":               {"release=r1; release=r2; release=r3 promoted=a; release=r1; release=r3 promoted=a", "R3 R2 R2 behind=b,c"},
		"names are ordered by first use":     {"release=z; release=a promoted=a", "A Z Z behind=b,c"},
		"a new key joins the last wave":      {canary + "release=r2 promoted=a keys=a,b,c,d", "R2 R1 R1 R1 behind=b,c,d"},
		"a new key with a new release":       {canary + "release=r3 promoted=a keys=a,b,c,d", "R3 R1 R1 R1 behind=b,c,d"},
		"a new key in place of all":          {canary + "release=r2 promoted= keys=d", "R1 behind=d"},
		"a new key skips what some skipped":  {canary + "release=r3 promoted=b,c; release=r4 promoted= keys=a,b,c,d", "R2 R3 R3 R1 behind=a,b,c,d"},
		"a new key skips a rollback":         {"release=r1; release=r2; release=r3 promoted=a; release=r1; release=r4 promoted= keys=a,d", "R1 R1 behind=a,d"},
		"a new key is rolled back too":       {canary + "release=r2 keys=a,d; release=r2 promoted=a keys=a,d", "R2 R1 behind=d"},
		"a key that returns is new":          {canary + "release=r3 promoted= keys=b; release=r3 promoted= keys=a,b", "R1 R1 behind=a,b"},
		"a renamed key":                      {canary + "release=r3 promoted= keys=b,z renames=a:z", "R1 R2 behind=b,z"},
		"adoption":                           {adopted + "release=r1 promoted=a", "R1 y y behind=b,c"},
		"back to the adopted values":         {adopted + "release=r1; release=r2; release=r1 promoted=", "x y y behind=a,b,c"},
		"a later adoption":                   {canary + "release=r2 promoted=a keys=a,d initial=d:x", "R2 x behind=d"},
		"initial for a key with a history":   {canary + "release=r2 promoted=a initial=b:x", "R2 R1 R1 behind=b,c"},
		"a new key among adopted ones":       {adopted + "release=r2 promoted= keys=a,d", "x x behind=a,d"},
		"a new key beside an adopted canary": {adopted + "release=r2 promoted=a; release=r2 promoted=a keys=a,b,c,d", "R2 y y y behind=b,c,d"},
		"a new key among differing ones":     {adopted + "release=r2 promoted=c keys=a,b,c,d", "x y R2 R2 behind=a,b"},
		"a new key where all are promoted":   {adopted + "release=r2 promoted=a keys=a,d", "R2 R2"},
		"a new key in place of adopted ones": {"release=r1 keys=a promoted= initial=a:x; release=r1 promoted= keys=d", "x behind=d"},
		"a new canary is rolled back too":    {adopted + "release=r2 promoted=d keys=b,d; release=r2 promoted= keys=b,d", "y y behind=b,d"},
		"a release that only some ran":       {adopted + "release=r1 promoted=b,c; release=r2 promoted=a keys=a,b,c,d", "R2 R1 R1 R1 behind=b,c,d"},
		"a new key and an unknown latest":    {adopted + "release=r2 latest=? promoted=a keys=a,b,d", "? y y behind=b,d"},
		"an unknown latest that is unread":   {canary + "release=r2 latest=? promoted=a,b", "R2 R2 R1 behind=c"},
		"an unknown latest that is read":     {"release=r1; release=r2 latest=? promoted=a", "? R1 R1 behind=b,c"},
		"an unknown initial value":           {canary + "release=r2 promoted=a keys=a,b,d initial=d:?", "R2 R1 ? behind=b,d"},
		"an unknown initial":                 {canary + "release=r2 promoted=a,e keys=a,b,d,e initial=?", "R2 R1 ? R2 behind=?"},
		"an unknown initial that is unread":  {canary + "release=r2 promoted=a initial=?", "R2 R1 R1 behind=b,c"},
		"an unknown first release":           {"release=?", "? ? ? behind=?"},
		"an unknown first promoted":          {"release=r1 promoted=?", "? ? ? behind=?"},
		"unknown first keys":                 {"release=r1 keys=?", "?"},
	} {
		t.Run(name, func(t *testing.T) {
			if o, err := run(t, c[0]); err != nil || show(o) != c[1] {
				t.Errorf("got %q, %v, want %q", show(o), err, c[1])
			}
		})
	}
}

func TestWarnsWhenKeysMoveUnpromoted(t *testing.T) {
	const waves = "release=r1; release=r2; release=r3 promoted=a; "
	for last, want := range map[string]string{
		"release=r2": "", "release=r3 promoted=": "", "release=r4 promoted=b": "", "release=r2 promoted=a": `That moves "b" and "c"`,
	} {
		if o, err := run(t, waves+last); want != "" {
			testkit.ExpectError(t, o.Warning, want)
		} else if err != nil || o.Warning != nil {
			t.Errorf("%s: got %v, %v", last, o.Warning, err)
		}
	}
}

func TestWarnsOfKeysThatInitialMisses(t *testing.T) {
	const (
		adopted   = "release=r1 promoted= initial=a:x,b:y,c:y; "
		forgotten = "release=r1 promoted= initial=a:x,b:x"
	)
	for requests, want := range map[string]string{
		forgotten:                                      `gives the release "r1" to "c"`,
		"release=r1 promoted=":                         `to "a", "b" and "c"`,
		"release=r1 promoted=a initial=b:?":            `to "c"`,
		adopted + "release=r2 promoted=c keys=a,b,c,d": `gives the release "r2" to "d"`,
		forgotten + "; " + forgotten + ",c:x":          `The entry in initial for "c" has no effect`,
		adopted + "release=r1 promoted= initial=a:z":   `The entry in initial for "a" has no effect`,

		"release=r1 promoted=a":                                "",
		"release=r1 promoted=c initial=a:x,b:x":                "",
		forgotten + "; " + forgotten:                           "",
		adopted + "release=r2 promoted=a keys=a,b,c,d":         "",
		adopted + "release=r2 promoted=c,d keys=a,b,c,d":       "",
		"release=r1 promoted=a; release=r1 promoted= keys=a,d": "",
		// An entry may stay, and may come from a lookup of what is running.
		adopted + "release=r1 promoted=a; release=r1 promoted=a initial=a:x":  "",
		adopted + "release=r1 promoted=a; release=r1 promoted=a initial=a:R1": "",
	} {
		if o, err := run(t, requests); want != "" {
			testkit.ExpectError(t, o.Warning, want)
		} else if err != nil || o.Warning != nil {
			t.Errorf("%s: got %v, %v", requests, o.Warning, err)
		}
	}
}

func TestPlanRefuses(t *testing.T) {
	for requests, want := range map[string]string{
		"release=r1 keys=web promoted=wbe":              `promoted names "wbe", which is not one of the keys (did you mean "web"?)`,
		"release=r1 promoted= initial=z:x":              `initial names "z"`,
		"release=r1 initial=a:x":                        "set promoted = []",
		"release=r1 renames=a:z":                        "is still configured",
		"release=r1; release=r1 keys=z renames=a:z,b:z": "both renamed",
		"release=r1; release=?":                         "release is not known until apply",
		"release=r1 keys=; release=? keys=":             "release is not known until apply",
		"release=r1; release=r1 keys=a,?":               "keys is not known until apply",
		"release=r1; release=r1 promoted=a,?":           "promoted is not known until apply",
		"release=r1; release=r1 renames=?":              "renames is not known until apply",
	} {
		_, err := run(t, requests)
		testkit.ExpectError(t, err, want)
	}
}

func TestDamagedMemory(t *testing.T) {
	for want, damage := range map[string]func(*rollout.Memory){
		"history.order":                   func(m *rollout.Memory) { delete(m.Releases, "r1") },
		"list each name in releases once": func(m *rollout.Memory) { m.History.Order = append(m.History.Order, "r1") },
		"history.current":                 func(m *rollout.Memory) { m.History.Current = "r9" },
		"does not name an older release":  func(m *rollout.Memory) { m.History.Fallbacks["0"]["r1"] = "r2" },
		`fallbacks["0"]["r9"]`:            func(m *rollout.Memory) { m.History.Fallbacks["0"]["r9"] = "r1" },
		`result lacks the key "b"`:        func(m *rollout.Memory) { delete(m.Result, "b") },
		`lacks the group of the key "a"`:  func(m *rollout.Memory) { m.History.Groups["a"] = "7" },
		`result["b"] is not the value`:    func(m *rollout.Memory) { m.Behind = nil },
	} {
		o, _ := run(t, "release=r1; release=r2 promoted=a")
		memory := remember(o)
		damage(&memory)
		testkit.ExpectError(t, memory.Check(), want)
	}
}

func numberedKeys(n int) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = fmt.Sprint("key-", i)
	}
	return keys
}

// inWaves rolls releases out in three waves, and gives every third one up early.
func inWaves(tb testing.TB, keys []string, releases int) (memory rollout.Memory) {
	tb.Helper()
	for release := range releases {
		for _, wave := range []int{1, len(keys) / 10, len(keys)}[:3-release%3] {
			o, err := rollout.Plan(memory, rollout.Request{
				Keys: value.PartialList[string]{Known: keys}, Promoted: &value.PartialList[string]{Known: keys[:wave]},
				Release: fmt.Sprintf("r%03d", release), Latest: fmt.Sprintf("ami-%03d", release),
			})
			if err != nil {
				tb.Fatal(err)
			}
			memory = remember(o)
		}
	}
	return memory
}

func TestStateGrowsWithKeysPlusReleases(t *testing.T) {
	size := func(keys, releases int) int {
		encoded, err := json.Marshal(inWaves(t, numberedKeys(keys), releases))
		if err != nil {
			t.Fatal(err)
		}
		return len(encoded)
	}
	// 90 more releases must cost many keys no more than they cost few.
	few, many := size(20, 100)-size(20, 10), size(1000, 100)-size(1000, 10)
	if many > few {
		t.Errorf("90 releases add %d bytes for 20 keys, and %d for 1,000", few, many)
	}
}

func BenchmarkGrowth(b *testing.B) {
	testkit.Growth(b, func(n int) func() error {
		keys := numberedKeys(n)
		memory := inWaves(b, keys[:n/2], 6)
		req := rollout.Request{Keys: value.PartialList[string]{Known: keys}, Promoted: new(list("key-0")), Release: "new", Latest: "new"}
		return func() error {
			_, err := rollout.Plan(memory, req)
			return err
		}
	})
}
