package workflow

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
)

// RealignResult is the edit to the state that undoes a shift, or the reason that
// there is none.
type RealignResult struct {
	Realignment shift.Realignment
	// LeftOut lists what a partial plan leaves out, although it may have to move too.
	LeftOut []string
	// Rehearsal judges the moves if the command made the plan, and Forecast if the
	// user passed it. Both are nil if there was nothing to judge.
	Rehearsal *Rehearsal
	Forecast  *shift.Forecast
	// Edit is nil if nothing shifts, or if the moves can't be shown to be safe.
	Edit *state.Edit
	// Dropped lists, by today's addresses, the objects whose items have left their list.
	Dropped []string
	// Again names the lists that may still shift after the edit, within the module instances that it moves.
	Again []string
	// Unrepaired lists what else takes an item's object or value from it.
	Unrepaired []plan.Finding
}

// NothingShifts reports whether the plan needs no realigning.
func (r RealignResult) NothingShifts() bool {
	return len(r.Realignment.Shifting()) == 0
}

// NeedsAttention reports whether some object may not be its own item's, even with the edit.
func (r RealignResult) NeedsAttention() bool {
	mayStillLose := r.Rehearsal.unsound() || (r.Forecast != nil && len(r.Forecast.Losses) > 0)
	return mayStillLose || len(r.Unrepaired)+len(r.Again)+len(r.Realignment.Reappearing) > 0 || (r.Edit == nil && !r.NothingShifts())
}

// Realign works out the moves in state that undo a shift within count, and judges them.
func Realign(ctx context.Context, s Subject, stated []shift.Indexes) (r RealignResult, err error) {
	if r.Realignment, err = shift.Realign(s.Plan, s.source, stated); err != nil {
		return r, err
	}
	if r.NothingShifts() && s.failed() {
		return r, ErrFailedPlan
	}
	if len(r.Realignment.Moves) == 0 {
		r.Unrepaired = s.unrealigned(s.Plan, nil)
		return r, nil
	}
	if err := r.Realignment.CheckState(); err != nil {
		return r, err
	}
	r.LeftOut = s.leftOut(r.Realignment.Moves)
	if len(r.LeftOut) > 0 {
		return r, nil
	}

	edit, err := stateEdit(r.Realignment)
	if err != nil {
		return r, err
	}
	judge := s.forecastEdit
	if s.CanRehearse() {
		judge = s.rehearseEdit
	}
	if safe, err := judge(ctx, &r, &edit); err != nil || !safe {
		return r, err
	}
	r.Edit = &edit
	for _, x := range s.Plan.Instances {
		if r.Realignment.Dropped[x] {
			r.Dropped = append(r.Dropped, x.Address)
		}
	}
	return r, nil
}

// unrealigned returns the findings of a plan that moves within count don't repair, apart from those at some addresses.
func (s Subject) unrealigned(p *plan.Plan, realigned map[string]bool) []plan.Finding {
	return append(s.losses(p, realigned), without(match.Findings(p), realigned)...)
}

func stateEdit(r shift.Realignment) (edit state.Edit, err error) {
	for _, move := range r.Moves {
		edit.Moves = append(edit.Moves, state.Move{From: move.From, To: move.To.Last().Key.Index})
	}
	objects := make([]state.Object, len(r.Objects))
	for i, x := range r.Objects {
		objects[i].Path = x.Path()
		if objects[i].Attributes, err = x.Stored(); err != nil {
			return edit, err
		}
	}
	edit.Checksum = state.Checksum(edit.Moves, objects)
	return edit, nil
}

// forecastEdit judges the moves from the one plan that there is.
func (s Subject) forecastEdit(_ context.Context, r *RealignResult, _ *state.Edit) (safe bool, err error) {
	realigned := map[string]bool{}
	for _, x := range r.Realignment.Objects {
		realigned[x.Path().String()] = true
	}
	r.Forecast, r.Again, r.Unrepaired = new(r.Realignment.Forecast()), r.Realignment.Nested, s.unrealigned(s.Plan, realigned)
	return len(r.Forecast.Risks)+len(r.Forecast.Secrets) == 0, nil
}

// rehearseEdit judges the moves by planning against a copy of the state. It ties
// the edit to the state that it copied.
func (s Subject) rehearseEdit(ctx context.Context, r *RealignResult, edit *state.Edit) (safe bool, err error) {
	s.say("Planning again, against a copy of the state with the moves made...")
	edited, err := s.editedState(ctx, edit)
	if err != nil {
		return false, err
	}
	shown, failure := s.terraform.PlanWithState(ctx, edited)
	r.Rehearsal, err = s.readRehearsal(r.Realignment.Remedy, shown, failure)
	if err != nil || !r.Rehearsal.Verdict.Safe() {
		return false, err
	}
	within, err := r.Realignment.Within(r.Rehearsal.plan)
	realigned := map[string]bool{}
	for _, x := range r.Realignment.Objects {
		realigned[r.Realignment.PathOf(x).String()] = true
	}
	r.Again, r.Unrepaired = within.Shifting(), s.unrealigned(r.Rehearsal.plan, realigned)
	return true, err
}

func (s Subject) editedState(ctx context.Context, edit *state.Edit) ([]byte, error) {
	pulled, err := s.terraform.PullState(ctx)
	if err != nil {
		return nil, cantRehearse(err)
	}
	current, err := state.Parse(pulled)
	if err != nil {
		return nil, cantRehearse(err)
	}
	edit.Lineage, edit.Serial = current.Lineage, current.Serial
	edited, err := current.Apply(*edit)
	if errors.Is(err, state.ErrNotPlanned) {
		return nil, fmt.Errorf("%w. If somebody has just applied, try again. %s", err, state.IfOutdated)
	}
	return edited, err
}
