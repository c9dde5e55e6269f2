package cli

import (
	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func movedCommand() *cobra.Command {
	return withPlan(&cobra.Command{
		Use:   "moved [PLAN] [-- ARGS]",
		Short: "Print moved blocks for new keys, renamed blocks and new modules",
		Long: `Print moved blocks for a switch to for_each, for changed keys, for renamed blocks,
and for resources that move into or out of modules.

With no PLAN, the command makes the plan, and proves its blocks with a second plan.
Instances that can't be told apart are reported, never guessed, and the exit code
is then 2.`,
		Example: "  terraform-provider-keyed moved -- -var-file=prod.tfvars >> moved.tf",
	}, runMoved)
}

func runMoved(cmd *cobra.Command, s workflow.Subject) error {
	r, err := workflow.Moved(cmd.Context(), s)
	switch {
	case err != nil:
		return err
	case len(r.LeftOut) > 0:
		remarkOnLeftOut(cmd, r.LeftOut)
	case r.Rehearsal != nil:
		remarkOnRehearsal(cmd, r.Rehearsal)
	case len(r.Blocks) > 0:
		cmd.PrintErrln(notRehearsed)
	}
	if !r.Withheld {
		cmd.Print(string(r.Blocks))
		remarkOnMatch(cmd, r.Match)
	}
	return attentionIf(r.NeedsAttention())
}

func remarkOnMatch(cmd *cobra.Command, r match.Result) {
	cmd.PrintErrf("%s.\n", problem.Count(len(r.Moves), "moved block"))
	remark(cmd, "Still to be destroyed, since nothing new matches:", r.Destroyed)
	remark(cmd, "Still to be created, since nothing old matches:", r.Created)
	for _, renames := range r.Renames {
		remark(cmd, renames.Resource.Address+" remembers the old keys. Add this to it, so that each key keeps what it had:", renamesArgument(renames.Entries))
	}
	for _, a := range r.Ambiguous {
		remark(cmd, "These are ambiguous: the plan doesn't show which is which, so write their blocks by hand.", a.From)
		remark(cmd, "Each may be one of:", a.To)
	}
}
