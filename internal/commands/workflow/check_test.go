package workflow_test

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

const notClean = "a plan that failed can't be called clean"

func TestCheck(t *testing.T) {
	for name, c := range map[string]struct {
		subject workflow.Subject
		kinds   []plan.Kind
		error   string
	}{
		"a clean plan":                  {given(t, unchanged), nil, ""},
		"a shift":                       {given(t, shifted), []plan.Kind{plan.Shift, plan.Shift}, ""},
		"a changed key":                 {given(t, rekeyed), []plan.Kind{plan.Rekey}, ""},
		"a failed plan with a finding":  {newFake(failsPartWay(t, rekeyed)).made(t), []plan.Kind{plan.Rekey}, ""},
		"a failed plan with none":       {newFake(failsPartWay(t, unchanged)).made(t), nil, notClean},
		"a failed plan that was passed": {given(t, plantest.Plan{Errored: true}), nil, notClean},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := workflow.Check(c.subject, newFake(), nil)
			expectError(t, err, c.error)
			var kinds []plan.Kind
			for _, f := range r.Findings {
				kinds = append(kinds, f.Kind)
			}
			expect(t, "findings", kinds, c.kinds)
		})
	}
}
