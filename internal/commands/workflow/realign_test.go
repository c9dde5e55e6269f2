package workflow_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/verdict"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// stateOf returns a state with these objects at the indexes of x.disk.
func stateOf(objects ...string) reply {
	instances := make([]string, len(objects))
	for i, object := range objects {
		instances[i] = fmt.Sprintf(`{"index_key": %d, "attributes": %s}`, i, object)
	}
	return reply{printed: fmt.Appendf(nil, `{"version": 4, "lineage": "ours", "serial": 7,
		"resources": [{"mode": "managed", "type": "x", "name": "disk", "instances": [%s]}]}`, strings.Join(instances, ","))}
}

// indexesIn returns a disk's name → its index in a state.
func indexesIn(t *testing.T, state []byte) map[string]int {
	t.Helper()
	var decoded struct {
		Resources []struct {
			Instances []struct {
				Index      int `json:"index_key"`
				Attributes struct{ Name string }
			}
		}
	}
	expectError(t, json.Unmarshal(state, &decoded), "")
	indexes := map[string]int{}
	for _, instance := range decoded.Resources[0].Instances {
		indexes[instance.Attributes.Name] = instance.Index
	}
	return indexes
}

// realigned has the dropped disk past the end of the old list.
var realigned = map[string]int{"b": 0, "c": 1, "a": 3}

func TestRealignRehearses(t *testing.T) {
	b, c, dropped := plantest.Keep("x.disk[0]", diskB), plantest.Keep("x.disk[1]", diskC), plantest.Delete("x.disk[3]", diskA)
	for want, second := range map[verdict.Verdict]reply{
		verdict.Sound:          shows(t, plantest.Of(b, c, dropped)),
		verdict.Incomplete:     shows(t, plantest.Of(b, plantest.Replace(c.Address, diskC, diskA), dropped)),
		verdict.Harmful:        shows(t, plantest.Of(plantest.Replace(b.Address, diskB, diskA), c, dropped)),
		verdict.Unproven:       failsPartWay(t, plantest.Of(b)),
		verdict.BreaksPlanning: failsPartWay(t, plantest.Of(b, c, dropped)),
	} {
		t.Run(string(want), func(t *testing.T) {
			f := newFake(shows(t, shifted), second)
			f.state = stateOf(diskA, diskB, diskC)
			r, err := workflow.Realign(t.Context(), f.made(t), nil)
			expectError(t, err, "")
			expect(t, "calls", f.calls, []string{"find", "plan", "pull", "plan with state"})
			expect(t, "the rehearsed state", indexesIn(t, f.pushed), realigned)
			expect(t, "verdict", r.Rehearsal.Verdict, want)
			expect(t, "attention", r.NeedsAttention(), want != verdict.Sound)
			if expect(t, "has an edit", r.Edit != nil, want == verdict.Sound || want == verdict.Incomplete); r.Edit != nil {
				expect(t, "the edit's state", fmt.Sprint(r.Edit.Lineage, " ", r.Edit.Serial), "ours 7")
				expect(t, "destroyed", r.Dropped, []string{"x.disk[0]"})
			}
		})
	}
}

func TestRealignForecastsForAPlanThatWasPassed(t *testing.T) {
	r, err := workflow.Realign(t.Context(), given(t, shifted), nil)
	expectError(t, err, "")
	expect(t, "rehearsal", r.Rehearsal, nil)
	expect(t, "risks", r.Forecast.Risks, nil)
	expect(t, "moves", len(r.Edit.Moves), 3)
	expect(t, "lineage", r.Edit.Lineage, "")
	expect(t, "attention", r.NeedsAttention(), false)
}

func TestRealignWhereNothingShifts(t *testing.T) {
	r, err := workflow.Realign(t.Context(), newFake(shows(t, unchanged)).made(t), nil)
	expectError(t, err, "")
	expect(t, "nothing shifts", r.NothingShifts(), true)
	expect(t, "edit", r.Edit, nil)
	expect(t, "attention", r.NeedsAttention(), false)
}

func TestRealignRefuses(t *testing.T) {
	inZone := func(name string, zone int) string { return fmt.Sprintf(`{"name": %q, "zone": %d}`, name, zone) }
	for name, c := range map[string]struct {
		plan    plantest.Plan
		reasons func(workflow.RealignResult) []string
		want    string
	}{
		"an item that may have been renamed": {
			plantest.Of(shifted.Changes[0], plantest.Update("x.disk[1]", diskB, `{"name": "d"}`), shifted.Changes[2]),
			func(r workflow.RealignResult) []string { return []string{r.Realignment.Doubts[0].String()} }, "x.disk: the plan can't tell whether an item was edited",
		},
		"a partial plan": {leavingOut(shifted, "x.disk[3]"), func(r workflow.RealignResult) []string { return r.LeftOut }, "x.disk[3]"},
		"a change that might replace a kept object": {
			plantest.Of(plantest.Update("x.disk[0]", inZone("a", 1), inZone("b", 1)), plantest.Update("x.disk[1]", inZone("b", 2), inZone("c", 2)),
				plantest.Delete("x.disk[2]", inZone("c", 3))),
			func(r workflow.RealignResult) []string { return r.Forecast.Risks }, "x.disk: zone",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := workflow.Realign(t.Context(), given(t, c.plan), nil)
			expectError(t, err, "")
			expect(t, "edit", r.Edit, nil)
			expect(t, "attention", r.NeedsAttention(), true)
			if got := c.reasons(r); len(got) != 1 || !strings.HasPrefix(got[0], c.want) {
				t.Errorf("the reasons are %q, want %q", got, c.want)
			}
		})
	}
}

func TestRealignFails(t *testing.T) {
	alsoMoved := plantest.Of(slices.Clone(shifted.Changes)...)
	alsoMoved.Changes[0].PreviousAddress = "x.volume[0]"
	planned := stateOf(diskA, diskB, diskC)
	for phrase, c := range map[string]struct{ first, state, second reply }{
		notClean:                          {first: failsPartWay(t, unchanged)},
		"the plan also moves x.volume[0]": {first: shows(t, alsoMoved)},
		"Access denied" + passAPlan:       {first: shows(t, shifted), state: reply{err: failure("Access denied")}},
		"not a state of format version 4": {first: shows(t, shifted), state: reply{printed: []byte("{}")}},
		"somebody has just applied":       {first: shows(t, shifted), state: stateOf(diskB, diskC)},
		"Backend changed" + passAPlan:     {shows(t, shifted), planned, reply{err: failure("Backend changed")}},
		"can't read the second plan":      {shows(t, shifted), planned, reply{printed: []byte("{")}},
	} {
		f := newFake(c.first, c.second)
		f.state = c.state
		r, err := workflow.Realign(t.Context(), f.made(t), nil)
		expectError(t, err, phrase)
		expect(t, "edit", r.Edit, nil)
	}
}
