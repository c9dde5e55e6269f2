package workflow_test

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/cycle"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

const (
	indexCycle = "Error: Cycle: x.disk[2] (destroy), x.group\n"
	blockCycle = "Error: Cycle: x.a, x.b\n"
)

func TestCycle(t *testing.T) {
	lastDropped := plantest.Of(plantest.Keep("x.disk[0]", diskA), plantest.Keep("x.disk[1]", diskB), plantest.Delete("x.disk[2]", diskC))
	edited := plantest.Of(lastDropped.Changes[0], plantest.Update("x.disk[1]", diskB, `{"name": "d"}`), lastDropped.Changes[2])
	for name, c := range map[string]struct {
		log                 string
		plan                workflow.PlanInput
		causes              []cycle.Cause
		openTofu, attention bool
	}{
		"an index, with no plan":       {log: indexCycle, causes: []cycle.Cause{cycle.RemovedIndex}, attention: true},
		"an index that has shifted":    {log: indexCycle, plan: input{content: shows(t, shifted)}, causes: []cycle.Cause{cycle.ShiftedItem}},
		"an index that is dropped":     {log: indexCycle, plan: input{content: shows(t, lastDropped)}, causes: []cycle.Cause{cycle.RemovedKey}},
		"an index that may be either":  {log: indexCycle, plan: input{content: shows(t, edited)}, causes: []cycle.Cause{cycle.ItemInDoubt}, attention: true},
		"two cycles":                   {log: indexCycle + blockCycle, causes: []cycle.Cause{cycle.RemovedIndex, cycle.MutualReferences}, attention: true},
		"a log that mentions OpenTofu": {log: "$ tofu plan\n" + blockCycle, causes: []cycle.Cause{cycle.MutualReferences}, openTofu: true},
		"the same, with Terraform's plan": {
			log: "$ tofu plan\n" + blockCycle, plan: input{content: shows(t, unchanged)}, causes: []cycle.Cause{cycle.MutualReferences},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := workflow.Cycle(t.Context(), text(c.log), c.plan)
			expectError(t, err, "")
			var causes []cycle.Cause
			for _, explained := range r.Cycles {
				causes = append(causes, explained.Cause)
			}
			expect(t, "causes", causes, c.causes)
			expect(t, "inferred", r.Inferred, c.plan == nil)
			expect(t, "OpenTofu", r.OpenTofu, c.openTofu)
			expect(t, "attention", r.NeedsAttention(), c.attention)
		})
	}
}

func TestCycleFails(t *testing.T) {
	for phrase, c := range map[string]struct{ log, plan input }{
		"can't read the input: permission denied":         {unreadable, text("")},
		`can't read the input: it has no "Error: Cycle:"`: {text("Error: Invalid index"), text("")},
		"can't read the input: it is empty":               {text(blockCycle), text("")},
	} {
		_, err := workflow.Cycle(t.Context(), c.log, c.plan)
		expectError(t, err, phrase)
	}
}
