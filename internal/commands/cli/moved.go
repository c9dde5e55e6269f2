package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/verdict"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func movedCommand() *cobra.Command {
	return withIndexes(&cobra.Command{
		Use:   "moved [PLAN] [-- ARGS]",
		Short: "Print moved blocks for new keys, renamed blocks and new modules",
		Long: `Print moved blocks for a switch to for_each, for changed keys, for renamed blocks,
and for resources that move into or out of modules. If a module call is renamed in
the same edit that shifts its lists, the blocks also repair that shift.

With no PLAN, the command makes the plan, and proves its blocks with a second plan.
Instances that can't be told apart are reported, never guessed, and the exit code
is then 2.`,
		Example: "  terraform-provider-keyed moved -- -var-file=prod.tfvars >> moved.tf",
	}, runMoved)
}

func runMoved(cmd *cobra.Command, s workflow.Subject, stated []shift.Indexes) error {
	r, err := workflow.Moved(cmd.Context(), s, stated)
	switch {
	case err != nil:
		return err
	case len(r.LeftOut) > 0:
		remarkOnLeftOut(cmd, r.LeftOut)
	case r.Withheld && len(r.Doubts)+len(r.Shifting) > 0:
		cmd.PrintErrln("There are no blocks, because the objects of one item have to move together.")
	case r.Rehearsal != nil:
		remarkOnRehearsal(cmd, r.Rehearsal)
	case len(r.Blocks) > 0:
		remark(cmd, "These get other values at their new addresses, and the plan doesn't show whether that replaces them:", describeAttributes(r.Forecast.Changed))
		remark(cmd, "Of those, these seem to come from a position. "+toFindOut, describeAttributes(r.Forecast.Risks))
		remark(cmd, "These may be other items than those at their new addresses, since a value there is not known yet. "+toFindOut, addressesOf(r.Match.Unconfirmed))
		remarkOnSecrets(cmd, r.Forecast.Secrets)
		cmd.PrintErrln(notRehearsed)
	}
	remarkOnDoubts(cmd, s, "These lists are ambiguous. One that has shifted needs a new name too, or else the realign command:", r.Doubts)
	advice := "Rename them or their module call, or run the realign command:"
	if r.Withheld {
		advice = "Rename them or their module call too:"
	}
	remark(cmd, "These lists shift at their own addresses, where no moved block can help. "+advice, r.Shifting)
	remarkOnUnrepaired(cmd, r.Unrepaired, len(r.Doubts) > 0)
	if !r.Withheld {
		cmd.Print(string(r.Blocks))
		remarkOnReappearances(cmd, r.Reappearing, "write their blocks by hand")
		printGuesses(cmd, r.Match.Ambiguous)
		remarkOnMatch(cmd, s.Plan, r)
	}
	return attentionIf(r.NeedsAttention())
}

// printGuesses prints a block as a comment wherever one object has one place that it might go.
func printGuesses(cmd *cobra.Command, ambiguous []match.Ambiguity) {
	for _, a := range ambiguous {
		if len(a.From) == 1 && len(a.To) == 1 {
			cmd.Print("\n# If these are one object, uncomment this block.\n")
			for line := range strings.Lines(address.MovedBlock(a.From[0].Path(), a.To[0].Path())) {
				cmd.Print("# " + line)
			}
		}
	}
}

func remarkOnMatch(cmd *cobra.Command, p *plan.Plan, r workflow.MovedResult) {
	cmd.PrintErrf("%s.\n", problem.Count(len(r.Moves), "moved block"))
	destroyed, created := r.Match.Unmatched(p)
	if r.Rehearsal == nil {
		remark(cmd, "Still to be destroyed, since nothing new matches:", destroyed)
	}
	remark(cmd, "Still to be created, since nothing old matches:", created)
	for _, renames := range r.Match.Renames {
		remark(cmd, renames.Resource.Address+" remembers the old keys. Add this to it, so that each key keeps what it had:", renamesArgument(renames.Entries))
	}
	for _, a := range r.Match.Ambiguous {
		if len(a.From) == 1 && len(a.To) == 1 {
			cmd.PrintErrf("It is ambiguous whether %s becomes %s, so that block is printed as a comment.\n", a.From[0].Address, a.To[0].Address)
			continue
		}
		remark(cmd, "These are ambiguous: the plan doesn't show which is which, so write their blocks by hand.", addressesOf(a.From))
		remark(cmd, "Each may be one of:", addressesOf(a.To))
	}
}

func addressesOf(instances []*plan.Instance) []string {
	addresses := make([]string, len(instances))
	for i, x := range instances {
		addresses[i] = x.Address
	}
	return addresses
}

func describeAttributes(effects []verdict.Effect) []string {
	lines := make([]string, len(effects))
	for i, e := range effects {
		lines[i] = e.Address + ": " + problem.Join(e.Attributes, problem.Shown)
	}
	return lines
}
