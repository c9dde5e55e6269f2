package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// subject is the plan that a command works on.
type subject struct {
	plan *plan.Plan
	// cli made the plan, and can make another. It is nil if the user passed PLAN.
	cli *run.CLI
}

var errFailedPlan = errors.New("a plan that failed can't be called clean. Fix its error, and plan again")

// failed reports whether the command made the plan itself, and that failed part way.
func (s subject) failed() bool {
	return s.cli != nil && s.plan.Errored
}

// withPlan completes a command that takes PLAN, or else makes the plan itself.
func withPlan(cmd *cobra.Command, work func(*cobra.Command, subject) error) *cobra.Command {
	addCLIFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var s subject
		switch own := planNames(cmd); len(own) {
		case 0:
			s, err = makePlan(cmd)
		case 1:
			s.plan, err = readPlan(cmd, own[0])
		default:
			err = fmt.Errorf(`pass one plan or none, and put the arguments for plans after "--", as in: %s`, cmd.UseLine())
		}
		if err != nil {
			return err
		}
		remarkOnGaps(cmd, s.plan)
		return work(cmd, s)
	}
	return cmd
}

func makePlan(cmd *cobra.Command) (subject, error) {
	cli, err := chooseCLI(cmd)
	if err != nil {
		return subject{}, cantRehearse(err)
	}
	cli.Say("Planning with " + cli.Program + "...")
	shown, err := cli.Plan(cmd.Context())
	if shown == nil {
		return subject{}, cantRehearse(err)
	} else if err != nil {
		cmd.PrintErrln(err)
	}
	p, decodeErr := plan.Decode(shown)
	if decodeErr != nil {
		return subject{}, cantRehearse(fmt.Errorf("can't read the plan: %w", decodeErr))
	}
	// Not every release marks a plan that failed.
	p.Errored = p.Errored || err != nil
	return subject{p, &cli}, nil
}

func cantRehearse(err error) error {
	if errors.Is(err, run.ErrInterrupted) {
		return err
	}
	return fmt.Errorf("%w\nWith no PLAN, run this in an initialised root module. Where that can't work, make a plan yourself and pass it as PLAN", err)
}

func remarkOnGaps(cmd *cobra.Command, p *plan.Plan) {
	if p.Errored {
		cmd.PrintErrln("Planning failed part way, so this plan may lack changes.")
	} else if len(p.Unplanned) > 0 {
		cmd.PrintErrf("This plan is targeted: it says nothing about %s in state.\n", problem.Count(len(p.Unplanned), "object"))
	}
	if p.Redacted {
		cmd.PrintErrln("This plan is redacted: it doesn't show which objects refer to which.")
	}
}

// leavesOut reports, and explains, that the plan is too partial to support the moves.
func (s subject) leavesOut(cmd *cobra.Command, moves []plan.Move) bool {
	from := make([]address.Address, len(moves))
	for i, move := range moves {
		from[i] = move.From
	}
	leftOut := s.plan.LeftOutOf(from)
	if len(leftOut) == 0 {
		return false
	}
	remark(cmd, "There is no remedy, because the plan is partial. It leaves out these objects, which may have to move too:", leftOut)
	cmd.PrintErrln("Make a whole plan: leave out -target, and fix any error. If prevent_destroy stops the plan, turn it off while you plan.")
	return true
}
