package state_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
)

// The fixtures are frozen: a script that a user has saved must keep working.
func fixture(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/v1/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func apply(moves, text string) ([]byte, error) {
	edit, err := state.ParseEdit(moves)
	if err != nil {
		return nil, err
	}
	s, err := state.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return s.Apply(edit)
}

func TestOnlyAddressesAndTheSerialChange(t *testing.T) {
	edited, err := apply(fixture(t, "moves.txt"), fixture(t, "before.json"))
	if err != nil {
		t.Fatal(err)
	}
	decode := func(text string) (v any) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	if diff := cmp.Diff(decode(fixture(t, "after.json")), decode(string(edited))); diff != "" {
		t.Errorf("state (-want +got):\n%s", diff)
	}
}

func TestAnEditIsSpeltAsItWasRead(t *testing.T) {
	edit, err := state.ParseEdit(fixture(t, "moves.txt"))
	if err != nil || edit.String() != fixture(t, "moves.txt") {
		t.Errorf("got %v:\n%s", err, edit)
	}
}

func TestOtherStatesAreRefused(t *testing.T) {
	moves, before := fixture(t, "moves.txt"), fixture(t, "before.json")
	for name, text := range map[string]string{
		"an empty one":      "",
		"the edited one":    strings.Replace(fixture(t, "after.json"), `"serial": 8`, `"serial": 7`, 1),
		"a later one":       strings.Replace(before, `"serial": 7`, `"serial": 8`, 1),
		"another lineage":   strings.Replace(before, `"first"`, `"second"`, 1),
		"a replaced object": strings.Replace(before, `"vol-b"`, `"vol-x"`, 1),
	} {
		if _, err := apply(moves, text); !errors.Is(err, state.ErrNotPlanned) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestBadInput(t *testing.T) {
	moves, before := fixture(t, "moves.txt"), fixture(t, "before.json")
	for want, input := range map[string][2]string{
		"Run realign again":                {"format 2", before},
		"names no new index":               {moves + "move x.disk[0]", before},
		"not a move from one index":        {moves + `move x.disk["a"] to [1]`, before},
		"two objects would be at x.disk[1": {strings.Replace(moves, "x.disk[1] to [0]", "x.disk[1] to [1]", 1), before},
		"not a state of format version 4":  {moves, `{"version": 5}`},
	} {
		if _, err := apply(input[0], input[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
