package cli

import (
	"bytes"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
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

func runMoved(cmd *cobra.Command, s subject) error {
	r := match.Match(s.plan)
	if s.leavesOut(cmd, r.Moves) {
		return errAttention
	}
	if len(r.Moves) == 0 && s.failed() {
		return errFailedPlan
	}
	blocks, v := movedBlocks(r.Moves), sound
	if len(r.Moves) > 0 && s.cli == nil {
		cmd.PrintErrln(notRehearsed)
	} else if len(r.Moves) > 0 {
		s.cli.Say("Planning again, with the moved blocks...")
		shown, err := s.cli.PlanWithBlocks(cmd.Context(), map[string][]byte{".": blocks})
		if v, err = s.judge(cmd, r.Remedy, shown, err); err != nil {
			return err
		}
	}
	if v == withheld {
		return errAttention
	}
	cmd.Print(string(blocks))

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
	if len(r.Ambiguous) > 0 {
		return errAttention
	}
	return v.err()
}

func movedBlocks(moves []plan.Move) []byte {
	var blocks bytes.Buffer
	for _, move := range moves {
		blocks.WriteString(address.MovedBlock(move.From, move.To) + "\n")
	}
	return blocks.Bytes()
}
