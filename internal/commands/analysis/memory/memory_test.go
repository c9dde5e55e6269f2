package memory_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/memory"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
)

func TestAReplacedResource(t *testing.T) {
	const withHole = `{"result": {"ci": 0, "web": 2}}`
	for name, c := range map[string]struct {
		change plantest.Change
		want   []string
	}{
		"the hole closes":            {plantest.Replace("keyed_slots.x", withHole, `{"result": {"ci": 0, "web": 1}}`), []string{"result.web"}},
		"an order starts as written": {plantest.Replace("keyed_order.x", `{"result": ["b", "a"]}`, `{"result": ["a", "b"]}`), []string{"result[0]", "result[1]"}},
		"a pin lets go":              {plantest.Replace("keyed_pins.x", `{"versions": {"web": "3"}}`, `{"versions": {"web": "7"}}`), []string{"versions.web"}},
		"every key keeps its value":  {plantest.Replace("keyed_slots.x", withHole, withHole), nil},
		"only keys come and go":      {plantest.Replace("keyed_slots.x", withHole, `{"result": {"ci": 0, "new": 1}}`), nil},
		"it keeps its memory":        {plantest.Update("keyed_slots.x", withHole, `{"result": {"ci": 0, "web": 1}}`), nil},
		"it is another provider's":   {plantest.Replace("other_slots.x", withHole, `{"result": {"ci": 0, "web": 1}}`), nil},
	} {
		var got []string
		for _, f := range memory.Findings(plantest.Of(c.change).Decode(t)) {
			for _, d := range f.Attributes {
				got = append(got, d.Attribute)
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
