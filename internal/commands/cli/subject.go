package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// withPlan completes a command that takes PLAN, or else makes the plan itself.
func withPlan(cmd *cobra.Command, work func(*cobra.Command, workflow.Subject) error) *cobra.Command {
	addCLIFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var s workflow.Subject
		switch own := planNames(cmd); len(own) {
		case 0:
			catchInterrupts(cmd)
			s, err = workflow.MakePlan(cmd.Context(), currentRoot(cmd))
		case 1:
			s, err = workflow.ReadPlan(cmd.Context(), input{cmd, own[0]})
		default:
			err = fmt.Errorf(`pass one plan or none, and put the arguments for plans after "--", as in: %s`, cmd.UseLine())
		}
		if s.Failure != nil {
			cmd.PrintErrln(s.Failure)
		}
		if err != nil {
			return err
		}
		remarkOnGaps(cmd, s.Plan)
		return work(cmd, s)
	}
	return cmd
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

// remarkOnLeftOut explains that the plan is too partial to support a remedy.
func remarkOnLeftOut(cmd *cobra.Command, leftOut []string) {
	remark(cmd, "There is no remedy, because the plan is partial. It leaves out these objects, which may have to move too:", leftOut)
	cmd.PrintErrln("Make a whole plan: leave out -target, and fix any error. If prevent_destroy stops the plan, turn it off while you plan.")
}
