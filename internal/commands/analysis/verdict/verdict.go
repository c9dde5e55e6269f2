// Package verdict judges a remedy by its rehearsal: it compares the plan without the
// remedy with the plan that was made with the remedy in place.
//
// A survivor is an object that the remedy doesn't count as dropped. The remedy answers
// for the survivors of each block in which it moves something, and for whatever it
// changes in other blocks.
package verdict

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Verdict is what a rehearsal shows of a remedy.
type Verdict string

// The verdicts. Where several apply, the first of these is given.
const (
	// Harmful means that the remedy costs an object or a secret which the first plan keeps.
	Harmful Verdict = "harmful"
	// Unproven means that the second plan doesn't show what becomes of some object.
	Unproven Verdict = "unproven"
	// BreaksPlanning means that only the second plan fails.
	BreaksPlanning Verdict = "breaks_planning"
	// Incomplete means that the remedy does no harm, but a survivor is still lost or
	// gets another secret or another's object, or planning still fails.
	Incomplete Verdict = "incomplete"
	// Sound means that at most some updates in place remain, and none is of a secret.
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
	// Harmed lists the survivors that the first plan keeps and the second doesn't, and
	// those in which only the second changes a secret.
	Harmed []Effect
	// Changed lists the other survivors that the second plan changes, of those that the
	// remedy answers for.
	Changed []Effect
	// Secrets lists the sensitive attributes that change in place in any of those.
	Secrets []Effect
	// Exchanged lists the attributes by which a moved object held a counted object of its own, and now holds another.
	Exchanged []Effect
	// Unseen lists the objects that the second plan didn't get to, since it failed.
	Unseen []string
	// Destroyed lists all that the second plan destroys or replaces, by today's addresses.
	Destroyed []Effect
	// Renamed lists the names that the second plan changes in place.
	Renamed []plan.Rename
}

// Judge compares a plan with the one that was made with the remedy in place.
func Judge(remedy plan.Remedy, first, second *plan.Plan) Outcome {
	o := compare(remedy, first, second)
	o.Destroyed, o.Renamed = destroyed(remedy, second), second.Renames()
	switch {
	case len(o.Harmed) > 0:
		o.Verdict = Harmful
	case len(o.Unseen) > 0:
		o.Verdict = Unproven
	case second.Errored && !first.Errored:
		o.Verdict = BreaksPlanning
	case second.Errored || len(o.Secrets)+len(o.Exchanged) > 0 || slices.ContainsFunc(o.Changed, func(e Effect) bool { return e.Action != plan.Update }):
		o.Verdict = Incomplete
	default:
		o.Verdict = Sound
	}
	return o
}

func compare(remedy plan.Remedy, first, second *plan.Plan) Outcome {
	o := Outcome{Before: first.Totals(), After: second.Totals()}
	byPath, moving := second.ByPath(), map[*plan.Block]bool{}
	for x := range remedy.Paths {
		moving[x.Block] = true
	}
	for _, x := range first.Instances {
		if x.Created() || remedy.Dropped[x] {
			continue
		}
		path := remedy.PathOf(x)
		isOnlyTainted := x.Replaced() && len(x.ChangedColumns()) == 0
		answersFor := remedy.Paths[x] != nil || (moving[x.Block] && x.Stays() && !isOnlyTainted)
		switch y := byPath[path.String()]; {
		case !answersFor && !x.Kept():
			// The object is lost either way, and the remedy doesn't claim to save it.
		case y == nil:
			o.Unseen = append(o.Unseen, path.String())
		case x.Kept() && !y.Kept():
			o.Harmed = append(o.Harmed, effectOn(y))
		case y.Action != plan.NoOp:
			o.noteChange(x, y, answersFor)
			o.Exchanged = withUpdate(o.Exchanged, y, exchanged(remedy, x, y))
		}
	}
	return o
}

// noteChange takes an object as each plan shows it. The second changes it.
func (o *Outcome) noteChange(x, y *plan.Instance, answersFor bool) {
	var secrets []string
	if y.Kept() {
		secrets = y.SpellSecrets(y.ChangedColumns())
	}
	changedAnyway := x.SpellSecrets(x.ChangedColumns())
	onlyNow := x.Kept() && slices.ContainsFunc(secrets, func(name string) bool { return !slices.Contains(changedAnyway, name) })
	if len(secrets) > 0 && (answersFor || onlyNow) {
		o.Secrets = append(o.Secrets, Effect{y.Address, y.Action, secrets})
	}
	if onlyNow {
		o.Harmed = append(o.Harmed, effectOn(y))
	} else if answersFor || x.Action == plan.NoOp {
		o.Changed = append(o.Changed, effectOn(y))
	}
}

// exchanged names the attributes by which x alone held a counted object that stays where it is, and that get another value at y.
func exchanged(remedy plan.Remedy, x, y *plan.Instance) (attributes []string) {
	if remedy.Paths[x] == nil {
		return nil
	}
	changed := y.ChangedAttributes()
	for _, l := range x.Links {
		held, attribute := l.Parent, x.Block.Spell(l.Column)
		isShared := slices.ContainsFunc(held.Children, func(other *plan.Instance) bool { return other != x && other.Block == x.Block })
		isInAPool := held.Step.Key.Kind == address.Counted && len(held.Block.Instances) > 1
		if isInAPool && !isShared && remedy.Paths[held] == nil && !remedy.Dropped[held] && held.Kept() && len(x.Block.Instances) > 1 && slices.Contains(changed, attribute) {
			attributes = append(attributes, attribute)
		}
	}
	return attributes
}

func destroyed(remedy plan.Remedy, second *plan.Plan) (effects []Effect) {
	today := make(map[string]string, len(remedy.Paths))
	for x, path := range remedy.Paths {
		today[path.String()] = x.Address
	}
	for _, y := range second.Instances {
		if y.Action != plan.Delete && !y.Replaced() {
			continue
		}
		e := effectOn(y)
		if address, moved := today[y.Path().String()]; moved {
			e.Address = address
		}
		effects = append(effects, e)
	}
	return effects
}

func effectOn(x *plan.Instance) Effect {
	return Effect{x.Address, x.Action, x.ChangedAttributes()}
}
