package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/cycle"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/planscan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
)

func cycleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cycle [LOG]",
		Short:   `Explain an "Error: Cycle:" message`,
		Long:    "Explain an \"Error: Cycle:\" message, and print the remedy if one is known.\nLOG is what the failed command printed, and defaults to standard input.",
		Example: "  terraform plan -out=tfplan > plan.log 2>&1\n  terraform-provider-keyed cycle --plan tfplan plan.log",
		Args:    cobra.MaximumNArgs(1),
	}
	planName := cmd.Flags().String("plan", "", "the `PLAN` that failed, which tells exactly what is removed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := append(args, "-")[0]
		if name == "-" && *planName == "-" {
			return errors.New("only one of the plan and the log can come from standard input")
		}
		log, err := readLog(cmd, name)
		if err != nil {
			return fmt.Errorf("can't read %s: %w", describe(name), err)
		}
		var plan *planscan.Plan
		if *planName != "" {
			if plan, err = readPlan(cmd, *planName); err != nil {
				return err
			}
			log.OpenTofu = plan.OpenTofu
		}
		for i, c := range log.Cycles {
			if i > 0 {
				cmd.Println()
			}
			explainCycle(cmd, c, plan, program(log.OpenTofu))
		}
		return nil
	}
	return cmd
}

func readLog(cmd *cobra.Command, name string) (cycle.Log, error) {
	content, err := readInput(cmd, name)
	if err == nil {
		content, err = asUTF8(content)
	}
	if err != nil {
		return cycle.Log{}, err
	}
	return cycle.Parse(string(content))
}

func explainCycle(cmd *cobra.Command, c cycle.Cycle, plan *planscan.Plan, program string) {
	cmd.Println("These steps wait for each other:")
	for _, n := range c {
		cmd.Println("  " + n.Text)
	}
	cmd.Println()

	removed := c.InferRemoved()
	if plan != nil {
		removed = plan.Removed()
	}
	switch targets, feedbacks := c.RemoveFirst(removed), c.Feedbacks(); {
	case len(targets) > 0:
		for i, target := range targets {
			targets[i] = "-target=" + shellWord(target)
		}
		cmd.Printf("Dependencies are per block, so destroying a removed key is ordered against the keys that\n"+
			"stay. Destroy the removed ones first, then apply as usual:\n\n%s apply %s\n", program, strings.Join(targets, " "))
		cmd.Println("\nIf that cycles too, put the keys back, apply with no -target, and then remove them in an\napply of their own.")
		if plan == nil {
			cmd.PrintErrln("The targets are inferred from the message. Check that their plan only destroys, or pass --plan.")
		}
	case c.Destroys():
		cmd.Println("The cycle comes from the order of replacements, and involves no removed key. No remedy is\n" +
			"known for certain. If this edit changes create_before_destroy or the direction of a\n" +
			"dependency, try applying that change alone first.")
	case len(feedbacks) > 0:
		for _, f := range feedbacks {
			cmd.Printf("The output %s of %s feeds its own input %s.\n", problem.Names(f.Outputs), f.Module, problem.Names(f.Inputs))
		}
		cmd.Println("No order of applies resolves that. Derive the input from variables and locals, as the\n" +
			"output is, or split the module in two.")
	default:
		cmd.Println("These blocks refer to each other in the configuration. No command resolves that: remove\n" +
			"one of the references or a depends_on.")
	}
}
