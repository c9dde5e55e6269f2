package workflow_test

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/verdict"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

const movedDisk = "\nmoved {\n  from = x.disk[0]\n  to   = x.disk[\"a\"]\n}\n"

func TestMovedWithNoRehearsal(t *testing.T) {
	twins := plantest.Of(
		plantest.Delete("x.disk[0]", diskA), plantest.Delete("x.disk[1]", diskA),
		plantest.Create(`x.disk["left"]`, diskA), plantest.Create(`x.disk["right"]`, diskA))
	for name, c := range map[string]struct {
		subject             workflow.Subject
		blocks              string
		leftOut             []string
		withheld, attention bool
	}{
		"a plan that was passed":      {subject: given(t, rekeyed), blocks: movedDisk},
		"nothing to move":             {subject: newFake(shows(t, unchanged)).made(t)},
		"objects that are just alike": {subject: given(t, twins), attention: true},
		"a partial plan": {
			subject: newFake(shows(t, leavingOut(rekeyed, "x.disk[1]"))).made(t), leftOut: []string{"x.disk[1]"}, withheld: true, attention: true,
		},
		"a partial plan that leaves out only other blocks": {subject: given(t, leavingOut(rekeyed, "x.other")), blocks: movedDisk},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := workflow.Moved(t.Context(), c.subject, nil)
			expectError(t, err, "")
			expect(t, "blocks", string(r.Blocks), c.blocks)
			expect(t, "left out", r.LeftOut, c.leftOut)
			expect(t, "rehearsal", r.Rehearsal, nil)
			expect(t, "withheld", r.Withheld, c.withheld)
			expect(t, "attention", r.NeedsAttention(), c.attention)
		})
	}
}

func TestMovedRehearses(t *testing.T) {
	bystander, saved := plantest.Keep("x.other", diskB), plantest.Keep(`x.disk["a"]`, diskA)
	first := plantest.Of(append(rekeyed.Changes, bystander)...)
	for want, c := range map[verdict.Verdict]struct {
		second reply
		blocks string
	}{
		verdict.Sound:          {shows(t, plantest.Of(saved, bystander)), movedDisk},
		verdict.Incomplete:     {shows(t, plantest.Of(plantest.Replace(saved.Address, diskA, diskA), bystander)), movedDisk},
		verdict.Harmful:        {shows(t, plantest.Of(saved, plantest.Replace("x.other", diskB, diskC))), ""},
		verdict.Unproven:       {failsPartWay(t, plantest.Of(saved)), ""},
		verdict.BreaksPlanning: {failsPartWay(t, plantest.Of(saved, bystander)), ""},
	} {
		t.Run(string(want), func(t *testing.T) {
			f := newFake(shows(t, first), c.second)
			r, err := workflow.Moved(t.Context(), f.made(t), nil)
			expectError(t, err, "")
			expect(t, "calls", f.calls, []string{"find", "plan", "plan with blocks"})
			expect(t, "rehearsed blocks", f.blocks, map[string][]byte{".": []byte(movedDisk)})
			expect(t, "verdict", r.Rehearsal.Verdict, want)
			expect(t, "failure", r.Rehearsal.Failure, c.second.err)
			expect(t, "blocks", string(r.Blocks), c.blocks)
			expect(t, "withheld", r.Withheld, c.blocks == "")
			expect(t, "attention", r.NeedsAttention(), want != verdict.Sound)
		})
	}
}

func TestMovedFails(t *testing.T) {
	for phrase, f := range map[string]*fake{
		notClean:                     newFake(failsPartWay(t, unchanged)),
		"Bad syntax" + passAPlan:     newFake(shows(t, rekeyed), reply{err: failure("Bad syntax")}),
		"interrupted":                newFake(shows(t, rekeyed), reply{err: run.ErrInterrupted}),
		"can't read the second plan": newFake(shows(t, rekeyed), reply{printed: []byte("{")}),
	} {
		r, err := workflow.Moved(t.Context(), f.made(t), nil)
		expectError(t, err, phrase)
		expect(t, "blocks", r.Blocks, nil)
	}
}
