package cli

import (
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
)

func movedCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "moved PLAN",
		Short: "Print moved blocks for a switch to for_each, or for changed keys",
		Long: "Print moved blocks for a switch to for_each, or for changed keys.\n" +
			"Instances that can't be told apart are reported, never guessed, and the exit code is then 2.",
		Example: "  terraform-provider-keyed moved tfplan >> moved.tf",
		Args:    onePlan,
		RunE:    runMoved,
	}
}

func runMoved(cmd *cobra.Command, args []string) error {
	plan, err := readPlan(cmd, args[0])
	if err != nil {
		return err
	}
	migration := plan.Migrate()
	for _, move := range migration.Moves {
		cmd.Printf("moved {\n  from = %s\n  to   = %s\n}\n\n",
			hclwrite.TokensForTraversal(move.From.Traversal()).Bytes(), hclwrite.TokensForTraversal(move.To.Traversal()).Bytes())
	}

	cmd.PrintErrf("%s.\n", problem.Count(len(migration.Moves), "moved block"))
	remark(cmd, "Still to be destroyed, since nothing new matches:", migration.Destroyed)
	remark(cmd, "Still to be created, since nothing old matches:", migration.Created)
	for _, a := range migration.Ambiguous {
		remark(cmd, "These are ambiguous: nothing in the plan tells them apart, so write their blocks by hand.", a.From)
		remark(cmd, "Each may be one of:", a.To)
	}
	if len(migration.Ambiguous) > 0 {
		return errAttention
	}
	return nil
}

// remark prints a heading over its lines, if there are any, to standard error.
func remark(cmd *cobra.Command, heading string, lines []string) {
	if len(lines) > 0 {
		cmd.PrintErrln(heading)
	}
	for _, line := range lines {
		cmd.PrintErrln("  " + line)
	}
}
