package churn

import (
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	for name, c := range map[string]struct {
		facts facts
		want  string
	}{
		"an empty block makes a version":  {facts{makesVersion: true, getsNewVersion: true}, "same_launch_data"},
		"only tags change":                {facts{getsNewVersion: true}, ""},
		"the image changes too":           {facts{makesVersion: true, getsNewVersion: true, launchDataChanges: true}, ""},
		"the image is not known yet":      {facts{makesVersion: true, getsNewVersion: true, launchDataUnknown: true}, ""},
		"a hold is released":              {facts{makesVersion: true, getsNewVersion: true, catchesUp: true}, ""},
		"a pin absorbs the churn":         {facts{makesVersion: true, pinStays: true}, ""},
		"a disk size is not in the pin":   {facts{launchDataChanges: true, pinStays: true}, "pin_misses_change"},
		"the group's version is not ours": {facts{launchDataChanges: true}, ""},
	} {
		var got []string
		for _, r := range rules {
			if r.applies(c.facts) {
				got = append(got, r.name)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
