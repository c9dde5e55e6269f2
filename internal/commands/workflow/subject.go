package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/memory"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/verdict"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// ErrFailedPlan means that a command found nothing, but in a plan that failed part way.
var ErrFailedPlan = errors.New("a plan that failed can't be called clean. Fix its error, and plan again")

// Subject is the plan that check, moved or realign works on.
type Subject struct {
	Plan *plan.Plan
	// Failure is why a plan that [MakePlan] made stopped part way, if it did.
	Failure error
	// Unread lists the source that [MakePlan] passed over. Its blocks are judged from the plan alone.
	Unread []source.Unread

	// source is empty if the user passed PLAN, which may be of other files than those at hand.
	source shift.Source
	// terraform made the plan, and can make another. It is nil if the user passed PLAN.
	terraform Terraform
	say       func(sentence string)
}

// ReadPlan takes the plan that the user passed. A remedy for it can't be rehearsed.
func ReadPlan(ctx context.Context, in PlanInput) (Subject, error) {
	p, err := readPlan(ctx, in)
	return Subject{Plan: p}, err
}

// MakePlan plans the root module. A plan that fails part way is still of use.
func MakePlan(ctx context.Context, root Root) (Subject, error) {
	terraform, err := root.Terraform("", "")
	if err != nil {
		return Subject{}, cantRehearse(err)
	}
	root.Say("Planning with " + terraform.Name() + "...")
	shown, failure := terraform.Plan(ctx)
	if shown == nil {
		return Subject{}, cantRehearse(failure)
	}
	p, err := decodePlan(shown, failure)
	if err != nil {
		return Subject{Failure: failure}, cantRehearse(cantRead("the plan", err))
	}
	dir, err := terraform.SourceDir(ctx)
	if err != nil {
		return Subject{Failure: failure}, cantRehearse(err)
	}
	s := Subject{Plan: p, Failure: failure, terraform: terraform, say: root.Say}
	if scope, unread := readRoot(root.Files, dir); scope != nil {
		s.source, s.Unread = shift.NewSource(scope), unread
	}
	return s, nil
}

// readRoot reads a root module and all that it calls. The scope is nil if there is none, which is
// no error: these commands can work from a plan alone.
func readRoot(files source.FS, dir string) (*source.Scope, []source.Unread) {
	reader := source.NewReader(files)
	reader.DataDir = run.DataDir()
	scope, err := reader.Read(dir)
	if err != nil {
		return nil, nil
	}
	return scope, reader.Unread
}

// decodePlan reads a plan that the command made, given how planning ended.
func decodePlan(shown []byte, failure error) (*plan.Plan, error) {
	p, err := plan.Decode(shown)
	if err == nil && failure != nil {
		// Not every release marks a plan that failed.
		p.Errored = true
	}
	return p, err
}

func cantRehearse(err error) error {
	if errors.Is(err, run.ErrInterrupted) {
		return err
	}
	return fmt.Errorf("%w\nWith no PLAN, run this in an initialised root module. Where that can't work, make a plan yourself and pass it as PLAN", err)
}

// CanRehearse reports whether the command made the plan itself, and so has its source and can make another.
func (s Subject) CanRehearse() bool {
	return s.terraform != nil
}

// failed reports whether planning failed part way. A plan that the user passed is taken as it is if it covers every object.
func (s Subject) failed() bool {
	return s.Plan.Errored && (s.CanRehearse() || len(s.Plan.Unplanned) > 0)
}

// leftOut returns the objects that may have to move too, but that a partial plan leaves out.
func (s Subject) leftOut(moves []plan.Move) []string {
	from := make([]address.Address, len(moves))
	for i, move := range moves {
		from[i] = move.From
	}
	return s.Plan.LeftOutOf(from)
}

// Rehearsal is what a second plan, made with a remedy in place, shows of the remedy.
type Rehearsal struct {
	verdict.Outcome
	// Failure is why the second plan stopped part way, if it did.
	Failure error

	plan *plan.Plan
}

// readRehearsal takes the second plan as it was shown, and how planning ended.
func (s Subject) readRehearsal(remedy plan.Remedy, shown []byte, failure error) (*Rehearsal, error) {
	if shown == nil {
		return nil, cantRehearse(failure)
	}
	second, err := decodePlan(shown, failure)
	if err != nil {
		return nil, cantRead("the second plan", err)
	}
	remedy.Trace(second)
	return &Rehearsal{verdict.Judge(remedy, s.Plan, second), failure, second}, nil
}

// losses returns the findings of a plan in which an item loses its object or its value,
// and that no move repairs. It leaves out the objects that a remedy has moved, which its verdict covers.
func (s Subject) losses(p *plan.Plan, moved map[string]bool) []plan.Finding {
	return without(slices.Concat(shift.Losses(p, s.source), memory.Findings(p)), moved)
}

func without(findings []plan.Finding, paths map[string]bool) []plan.Finding {
	return slices.DeleteFunc(findings, func(f plan.Finding) bool { return paths[f.Path.String()] })
}

// unsound reports whether there was a rehearsal, and it left something to look at.
func (r *Rehearsal) unsound() bool {
	return r != nil && r.Verdict != verdict.Sound
}
