package problem_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func TestListShowsTenAndCountsTheRest(t *testing.T) {
	var inner, outer problem.List
	formatted := 0
	for range 25 {
		inner.Addf("items", "%s", problem.Lazy(func() string { formatted++; return "bad" }))
	}
	outer.Add(nil)
	outer.Add(inner.Err())
	outer.Add(errors.New("plain"))

	err := outer.Err()
	want := "26 problems:\n" + strings.Repeat("- bad.\n", 10) + "- and 16 more"
	if err.Error() != want || problem.ArgumentOf(err) != "items" || formatted != 10 {
		t.Errorf("got %q for %q after formatting %d, want %q for items after 10", err, problem.ArgumentOf(err), formatted, want)
	}
}

func TestEmptyListIsNoError(t *testing.T) {
	var l problem.List
	if err := l.Err(); err != nil {
		t.Errorf("got %v", err)
	}
}

func TestWording(t *testing.T) {
	for want, got := range map[string]string{
		`a, b and c`:               problem.Join([]string{"a", "b", "c"}, 3),
		`a, b and 1 more`:          problem.Join([]string{"a", "b", "c"}, 2),
		`"\ufeffa" and "b "`:       problem.Names([]string{"\ufeffa", "b "}),
		`1 key`:                    problem.Count(1, "key"),
		`0 keys`:                   problem.Count(0, "key"),
		` (did you mean "Name"?)`:  problem.Suggest("name", []string{"game", "Name"})(),
		` (did you mean "label"?)`: problem.Suggest("lable", []string{"size", "label"})(),
		``:                         problem.Suggest("id", []string{"size"})(),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
