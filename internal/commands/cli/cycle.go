package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/cycle"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func cycleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cycle [LOG]",
		Short: `Explain an "Error: Cycle:" message`,
		Long: `Explain an "Error: Cycle:" message, and print the remedy if one is known.
LOG is what the failed command printed, and defaults to standard input.
The exit code is 2 if the remedy can't be told from what it is given.`,
		Example: "  terraform plan -out=tfplan > plan.log 2>&1\n  terraform-provider-keyed cycle --plan tfplan plan.log",
		Args:    cobra.MaximumNArgs(1),
	}
	addCLIFlag(cmd)
	planName := cmd.Flags().String("plan", "", "the `PLAN` that failed, which tells exactly what is removed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		logName := "-"
		if len(args) > 0 {
			logName = args[0]
		}
		return runCycle(cmd, logName, *planName)
	}
	return cmd
}

func runCycle(cmd *cobra.Command, logName, planName string) error {
	if logName == "-" && planName == "-" {
		return errors.New("only one of the plan and the log can come from standard input")
	}
	var failed workflow.PlanInput
	if planName != "" {
		failed = input{cmd, planName}
	}
	r, err := workflow.Cycle(cmd.Context(), input{cmd, logName}, failed)
	if err != nil {
		return err
	}
	for i, c := range r.Cycles {
		if i > 0 {
			cmd.Println()
		}
		cmd.Println("These steps wait for each other:")
		for _, n := range c.Nodes {
			cmd.Println("  " + n.Text)
		}
		cmd.Printf("\n%s\n", describeCause(c.Explanation, shellCommand(programFor(cmd, r.OpenTofu))))
		if c.Cause == cycle.RemovedKey && r.Inferred {
			cmd.PrintErrln("The targets are inferred from the message. Check that their plan only destroys, or pass --plan.")
		}
	}
	return attentionIf(r.NeedsAttention())
}

func describeCause(e cycle.Explanation, program string) string {
	subjects := problem.Join(e.Subjects, problem.Shown)
	switch e.Cause {
	case cycle.RemovedKey:
		targets := make([]string, len(e.Subjects))
		for i, target := range e.Subjects {
			targets[i] = "-target=" + shellWord(target)
		}
		return `Dependencies are per block, so destroying a removed key is ordered against the keys that
stay. Destroy the removed ones first, then apply as usual:

` + program + " apply " + strings.Join(targets, " ") + `

If that cycles too, put the keys back, apply with no -target, and then remove them in an
apply of their own.`
	case cycle.RemovedIndex:
		return `The cycle destroys an instance whose key is a number. That is always the last of its list,
whichever item was removed, so it may be one that you mean to keep. The message can't
tell. Save the failing plan with -out, and pass it with --plan.`
	case cycle.ItemInDoubt:
		return "The cycle destroys " + subjects + `, at the end of a list in which other items
change too. The plan can't tell whether its item is gone, or has moved up and been edited.
Remove the item in one apply, and make the other changes in the next.`
	case cycle.ShiftedItem:
		return "The cycle destroys " + subjects + `, but its item is still configured: the list has
shifted. Don't destroy it. Run the realign command and its script, and then plan again.`
	case cycle.ChangedKey:
		return "The cycle destroys " + subjects + `, but its item is still configured, under another
key. Don't destroy it. Run the moved command, add its blocks, and then plan again.`
	case cycle.ReplacementOrder:
		return `The cycle comes from the order of replacements, and involves no removed key. No remedy is
known for certain. If this edit changes create_before_destroy or the direction of a
dependency, try applying that change alone first.`
	case cycle.WholeModule:
		return "A reference to the whole of " + subjects + ` feeds that module's own input. A splat, an
index that is an expression, a "for" over the module and depends_on each wait for everything
in it. Refer to its instances by literal keys, as in module.name["key"].output, or split
it into two calls, of which the second reads the first.`
	case cycle.OutputFeedsInput:
		var b strings.Builder
		for _, f := range e.Feedbacks {
			fmt.Fprintf(&b, "The output %s of %s feeds its own input %s.\n", problem.Names(f.Outputs), f.Module, problem.Names(f.Inputs))
		}
		return b.String() + `No order of applies resolves that. Derive the input from variables and locals, as the
output is, or split the module in two.`
	case cycle.ProviderFromResource:
		return subjects + ` is configured from a resource that needs
that provider. Configure it from variables, or give that resource a provider configuration
of its own, with an alias.`
	case cycle.InstancesOfOneBlock:
		return "Instances of " + subjects + ` refer to each other. Dependencies are per block, so
a block can't refer to itself, even by another key. Use a block for each layer, so that
each refers only to the one before it. For a chain of any length, see the recipe "Rules that
each name their neighbour" in the provider's guide "Recipes".`
	default:
		return `These blocks refer to each other in the configuration. No command resolves that: remove
one of the references or a depends_on.`
	}
}
