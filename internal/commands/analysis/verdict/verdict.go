// Package verdict judges a remedy by its rehearsal: it compares the plan without the
// remedy with the plan that was made with the remedy in place.
package verdict

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Verdict is what a rehearsal shows of a remedy.
type Verdict string

// The verdicts. Where several apply, the first of these is given.
const (
	// Harmful means that the remedy costs an object which the first plan keeps.
	Harmful Verdict = "harmful"
	// Unproven means that the second plan doesn't show what becomes of some object.
	Unproven Verdict = "unproven"
	// BreaksPlanning means that only the second plan fails.
	BreaksPlanning Verdict = "breaks_planning"
	// Incomplete means that the remedy does no harm, but an object that moves is
	// still lost, or planning still fails.
	Incomplete Verdict = "incomplete"
	// Sound means that at most some updates in place remain.
	Sound Verdict = "sound"
)

// Safe reports whether the user may be given the remedy.
func (v Verdict) Safe() bool {
	return v == Sound || v == Incomplete
}

// Effect is what a plan does to an object once a remedy is in place.
type Effect struct {
	Address string
	Action  plan.Action
	// Attributes are those that force the replacement, or else those that change.
	Attributes []string
}

// Outcome is a verdict and the grounds for it.
type Outcome struct {
	Verdict       Verdict
	Before, After plan.Totals
	// Harmed lists the surviving objects that the first plan keeps and the second doesn't.
	Harmed []Effect
	// Changed lists the other objects that the second plan changes, of those that
	// move and those that the first plan leaves alone.
	Changed []Effect
	// Unseen lists the objects that the second plan didn't get to, since it failed.
	Unseen []string
}

// Judge compares a plan with the one that was made with the remedy in place.
func Judge(remedy plan.Remedy, first, second *plan.Plan) Outcome {
	o := compare(remedy, first, second)
	switch {
	case len(o.Harmed) > 0:
		o.Verdict = Harmful
	case len(o.Unseen) > 0:
		o.Verdict = Unproven
	case second.Errored && !first.Errored:
		o.Verdict = BreaksPlanning
	case second.Errored || slices.ContainsFunc(o.Changed, func(e Effect) bool { return e.Action != plan.Update }):
		o.Verdict = Incomplete
	default:
		o.Verdict = Sound
	}
	return o
}

func compare(remedy plan.Remedy, first, second *plan.Plan) Outcome {
	o := Outcome{Before: first.Totals(), After: second.Totals()}
	byPath := second.ByPath()
	for _, x := range first.Instances {
		if x.Created() || remedy.Dropped[x] {
			continue
		}
		path, moved := remedy.Moved[x]
		if !moved {
			path = x.Path()
		}
		switch y := byPath[path.String()]; {
		case !moved && !x.Kept():
			// The object is lost either way, and the remedy doesn't claim to save it.
		case y == nil:
			o.Unseen = append(o.Unseen, path.String())
		case x.Kept() && !y.Kept():
			o.Harmed = append(o.Harmed, effectOn(y))
		case y.Action != plan.NoOp && (moved || x.Action == plan.NoOp):
			o.Changed = append(o.Changed, effectOn(y))
		}
	}
	return o
}

func effectOn(x *plan.Instance) Effect {
	return Effect{x.Address, x.Action, x.ChangedAttributes()}
}
