package workflow

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/verdict"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// MovedResult is the moved blocks for a plan, or the reason that there are none.
type MovedResult struct {
	Match match.Result
	Moves []plan.Move
	// LeftOut lists what a partial plan leaves out, although it may have to move too.
	LeftOut []string
	// Doubts are the lists of which nothing shows where their objects go, and Shifting
	// names those that shift at their own addresses, where no moved block can help.
	Doubts   []shift.Doubt
	Shifting []string
	// Reappearing lists the items that pass from a carried list to another.
	Reappearing []shift.Reappearance
	// Rehearsal is nil if there was none. Forecast then stands in for it.
	Rehearsal *Rehearsal
	Forecast  verdict.Forecast
	// Unrepaired lists what else takes an item's object or value from it.
	Unrepaired []plan.Finding
	// Withheld means that something speaks against the moves. There are then no blocks.
	Withheld bool
	Blocks   []byte
}

// NeedsAttention reports whether adding the blocks is not all that the user has to do.
func (r MovedResult) NeedsAttention() bool {
	return r.Withheld || r.Rehearsal.unsound() || slices.ContainsFunc(r.Match.Renames, func(r match.Renames) bool { return r.Loses }) ||
		len(r.Match.Ambiguous)+len(r.Match.Unconfirmed)+len(r.Doubts)+len(r.Shifting)+len(r.Reappearing)+len(r.Forecast.Secrets)+len(r.Forecast.Risks)+len(r.Unrepaired) > 0
}

// Moved pairs what a plan destroys with what it creates, and rehearses the moves if it can.
func Moved(ctx context.Context, s Subject, stated []shift.Indexes) (r MovedResult, err error) {
	r.Match = match.Match(s.Plan)
	r.LeftOut = s.leftOut(r.Match.Moves(s.Plan))
	if len(r.LeftOut) > 0 {
		r.Withheld = true
		return r, nil
	}
	if len(r.Match.Paths) == 0 && s.failed() {
		return r, ErrFailedPlan
	}

	next, err := s.confirmPairs(ctx, &r)
	if err != nil {
		return r, err
	}
	next, err = s.placeCarriedLists(ctx, &r, next, stated)
	if err != nil || r.Withheld {
		return r, err
	}
	moved := map[string]bool{}
	for _, path := range r.Match.Paths {
		moved[path.String()] = true
	}
	r.Moves, r.Unrepaired = r.Match.Moves(s.Plan), s.losses(next, moved)
	if r.Rehearsal == nil {
		r.Forecast = verdict.Foresee(r.Match.Remedy, s.Plan)
	} else if r.Withheld = !r.Rehearsal.Verdict.Safe(); r.Withheld {
		return r, nil
	}
	r.Blocks = movedBlocks(r.Moves)
	return r, nil
}

// confirmPairs tries the remedy, and matches again without the objects that a rehearsal shows
// to be other items. It returns the plan with the remedy in place.
func (s Subject) confirmPairs(ctx context.Context, r *MovedResult) (*plan.Plan, error) {
	var refuted []*plan.Instance
	for announcement := "Planning again, with the moved blocks..."; ; announcement = "Planning again, without the blocks that would join two items..." {
		next, err := s.tryBlocks(ctx, r, announcement)
		if err != nil || r.Rehearsal == nil {
			return next, err
		}
		more := r.Match.Refuted(next)
		if len(more) == 0 {
			r.Match.Unconfirmed = nil
			return next, nil
		}
		refuted = append(refuted, more...)
		r.Match, r.Rehearsal = match.Match(s.Plan, refuted...), nil
	}
}

// placeCarriedLists puts the objects of the carried lists at their items' indexes, given the plan
// with the remedy so far. It returns the plan with the final remedy in place.
func (s Subject) placeCarriedLists(ctx context.Context, r *MovedResult, next *plan.Plan, stated []shift.Indexes) (*plan.Plan, error) {
	// A count within a counted module can be placed only once the module is.
	for realignment, err := shift.Realign(next, s.source, stated); ; realignment, err = realignment.Within(next) {
		if err != nil {
			return nil, err
		}
		isCarried := func(y *plan.Instance) bool { return r.Match.Carried[y.Origin] }
		if r.Doubts = realignment.Doubts; len(r.Doubts) == 0 && r.Match.IsAnyListAmbiguous() {
			r.Doubts = realignment.DoubtUnshown(isCarried)
		}
		if len(r.Doubts) == 0 {
			r.Doubts = realignment.DoubtLeftCounted(r.Match.Remedy)
		}
		r.Shifting = realignment.ListsWith(func(y *plan.Instance) bool { return !isCarried(y) })
		placesCarried := len(realignment.ListsWith(isCarried)) > 0
		// Half a family must not move, and a list in doubt may be of the same family.
		r.Withheld = (placesCarried && len(r.Shifting) > 0) || (len(r.Doubts) > 0 && len(r.Match.Carried) > 0)
		if r.Withheld {
			return next, nil
		}
		if !placesCarried {
			r.dropThosePastTheEnd(s.Plan)
			return next, nil
		}
		r.follow(realignment)
		if len(realignment.Nested) == 0 {
			r.dropThosePastTheEnd(s.Plan)
		}
		if next, err = s.tryBlocks(ctx, r, "Planning again, with each object at its item's index..."); err != nil {
			return nil, err
		}
	}
}

// follow changes the remedy by the realignment of a plan in which it was in place.
func (r *MovedResult) follow(realignment shift.Realignment) {
	r.Reappearing = append(r.Reappearing, realignment.Reappearing...)
	for _, y := range realignment.Objects {
		r.Match.Paths[y.Origin] = realignment.PathOf(y)
		if realignment.Dropped[y] {
			delete(r.Match.Paths, y.Origin)
		}
	}
}

// dropThosePastTheEnd leaves an object at its old address if its new list is too short for it. It is destroyed either way.
func (r *MovedResult) dropThosePastTheEnd(p *plan.Plan) {
	if len(r.Match.Carried) > 0 {
		planned := p.ByPath()
		maps.DeleteFunc(r.Match.Paths, func(_ *plan.Instance, path address.Address) bool { return planned[path.String()] == nil })
	}
}

// tryBlocks returns the plan with the remedy in place: a real one if there can be a rehearsal, and otherwise an imagined one.
func (s Subject) tryBlocks(ctx context.Context, r *MovedResult, announcement string) (*plan.Plan, error) {
	remedy := r.Match.Remedy
	switch {
	case len(remedy.Paths) == 0, !s.CanRehearse() && len(r.Match.Carried) == 0:
		return s.Plan, nil
	case !s.CanRehearse():
		return s.Plan.Imagine(remedy)
	}
	s.say(announcement)
	shown, failure := s.terraform.PlanWithBlocks(ctx, map[string][]byte{".": movedBlocks(remedy.Moves(s.Plan))})
	planned := s.Plan.ByPath()
	clear(remedy.Dropped)
	for x, path := range remedy.Paths {
		remedy.Dropped[x] = planned[path.String()] == nil
	}
	rehearsal, err := s.readRehearsal(remedy, shown, failure)
	r.Rehearsal = rehearsal
	if err != nil {
		return nil, err
	}
	return rehearsal.plan, nil
}

// movedBlocks starts each block with a line break, so that they can be appended to a file that lacks its last one.
func movedBlocks(moves []plan.Move) []byte {
	var blocks bytes.Buffer
	for _, move := range moves {
		blocks.WriteString("\n" + address.MovedBlock(move.From, move.To))
	}
	return blocks.Bytes()
}
