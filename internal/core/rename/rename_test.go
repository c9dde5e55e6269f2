package rename_test

import (
	"maps"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

type (
	entries = map[string]string
	memory  = map[string]int
)

func run(e entries, m memory, keys ...string) (memory, error) {
	table, err := rename.Resolve(e)
	if err == nil {
		err = table.Check(keys)
	}
	if err != nil {
		return nil, err
	}
	return rename.Apply(table, m)
}

func TestApply(t *testing.T) {
	for name, c := range map[string]struct {
		entries      entries
		memory, want memory
	}{
		"follows":             {entries{"a": "b"}, memory{"a": 1, "x": 2}, memory{"b": 1, "x": 2}},
		"already done":        {entries{"a": "b"}, memory{"b": 1}, memory{"b": 1}},
		"target is live":      {entries{"a": "b"}, memory{"a": 1, "b": 2}, memory{"a": 1, "b": 2}},
		"chain":               {entries{"a": "b", "b": "c"}, memory{"a": 1}, memory{"c": 1}},
		"chain, half done":    {entries{"z": "b", "b": "c"}, memory{"b": 1}, memory{"c": 1}},
		"one of two is alive": {entries{"a": "c", "b": "c"}, memory{"b": 1}, memory{"c": 1}},
	} {
		if got, err := run(c.entries, c.memory); err != nil || !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	_, err := run(entries{"a": "b", "b": "c", "c": "b"}, nil)
	testkit.ExpectError(t, err, `a cycle through "b" and "c"`)
	_, err = run(entries{"a": "a"}, nil)
	testkit.ExpectError(t, err, `a cycle through "a"`)
	_, err = run(entries{"a": "b", "b": "c"}, memory{"a": 1, "b": 2})
	testkit.ExpectError(t, err, `"a" and "b" are both in state and both renamed to "c"`)
	_, err = run(entries{"a": "b"}, nil, "a", "b")
	testkit.ExpectError(t, err, `"a" is renamed to "b" but is still configured`)
}
