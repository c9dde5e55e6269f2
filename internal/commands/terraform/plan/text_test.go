package plan_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

func TestAsSequence(t *testing.T) {
	for values, want := range map[string]*plan.Sequence{
		"web-0 web-1":                           {First: 0, Step: 1},
		"app-09 app-10 app-11":                  {First: 9, Step: 1},
		"10.0.0.0/20 10.0.16.0/20 10.0.32.0/20": {First: 0, Step: 16},
		"100 90 80":                             {First: 100, Step: -10},
		"/dev/sdf /dev/sdg":                     {First: 'f', Step: 1, Letters: true},
		"80 443":                                nil,
		"1 2 4":                                 nil,
		"a b c":                                 nil,
		"web db":                                nil,
		"same same":                             nil,
		"x x1 x11":                              nil,
		"1":                                     nil,
	} {
		if got, ok := plan.AsSequence(strings.Fields(values)); ok != (want != nil) || (ok && got != *want) {
			t.Errorf("%s: got %+v, %t, want %+v", values, got, ok, want)
		}
	}
}

func TestIndexWords(t *testing.T) {
	for part, want := range map[string]int{"app": 0, "eu-1": 4, "app/eu": 0, "pp": -1, "eu-": -1, "": -1} {
		if got := plan.IndexWords("app/eu-1", part); got != want {
			t.Errorf("%q: got %d, want %d", part, got, want)
		}
	}
}
