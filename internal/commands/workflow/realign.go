package workflow

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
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
	// Destroyed lists, by today's addresses, what the plan after the edit destroys.
	Destroyed []string
}

// NothingShifts reports whether the plan needs no realigning.
func (r RealignResult) NothingShifts() bool {
	return len(r.Realignment.Moves) == 0 && len(r.Realignment.Ambiguous) == 0
}

// NeedsAttention reports whether something shifts, and the edit doesn't wholly undo that.
func (r RealignResult) NeedsAttention() bool {
	return !r.NothingShifts() && (r.Edit == nil || r.Rehearsal.unsound())
}

// Realign works out the moves in state that undo a shift within count, and judges them.
func Realign(ctx context.Context, s Subject) (r RealignResult, err error) {
	if r.Realignment, err = shift.Realign(s.Plan); err != nil {
		return r, err
	}
	if r.NothingShifts() && s.failed() {
		return r, ErrFailedPlan
	}
	if len(r.Realignment.Moves) == 0 {
		return r, nil
	}
	if r.LeftOut = s.leftOut(r.Realignment.Moves); len(r.LeftOut) > 0 {
		return r, nil
	}

	edit, err := stateEdit(r.Realignment)
	if err != nil {
		return r, err
	}
	if s.canRehearse() {
		if r.Rehearsal, err = s.rehearseEdit(ctx, r.Realignment, &edit); err != nil || !r.Rehearsal.Verdict.Safe() {
			return r, err
		}
	} else if r.Forecast = new(r.Realignment.Forecast()); len(r.Forecast.Risks) > 0 {
		return r, nil
	}

	r.Edit = &edit
	for _, x := range s.Plan.Instances {
		if r.Realignment.Dropped[x] {
			r.Destroyed = append(r.Destroyed, x.Address)
		}
	}
	return r, nil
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

// rehearseEdit judges the moves by planning against a copy of the state. It ties
// the edit to the state that it copied.
func (s Subject) rehearseEdit(ctx context.Context, r shift.Realignment, edit *state.Edit) (*Rehearsal, error) {
	s.say("Planning again, against a copy of the state with the moves made...")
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
	} else if err != nil {
		return nil, err
	}
	shown, failure := s.terraform.PlanWithState(ctx, edited)
	return s.judge(r.Remedy, shown, failure)
}
