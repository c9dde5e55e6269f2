package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PLAN] [-- ARGS]",
		Short: "Find shifted instances, changed keys, and groups that roll for nothing or miss an update",
		Long: `Find shifted instances, changed keys, and groups that roll for nothing or miss an update.
With no PLAN, the command makes the plan.

The exit code is 2 with findings and 0 without. It is 1 on an error, which
includes a plan that failed part way and has no findings.`,
	}
	format := cmd.Flags().String("format", "text", "text, json or markdown")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if _, isProse := styles[*format]; !isProse && *format != "json" {
			return fmt.Errorf("there is no format %q. Use text, json or markdown", *format)
		}
		return nil
	}
	return withPlan(cmd, func(cmd *cobra.Command, s workflow.Subject) error { return runCheck(cmd, s, *format) })
}

func runCheck(cmd *cobra.Command, s workflow.Subject, format string) error {
	findings, inconclusive := workflow.Check(s)
	// A program gets its JSON in any case, but a person is not told that a failed plan has no findings.
	if style, isProse := styles[format]; !isProse {
		if err := printJSON(cmd, checkJSON{append([]plan.Finding{}, findings...)}); err != nil {
			return err
		}
	} else if inconclusive == nil {
		style.print(cmd, findings)
	}
	return cmp.Or(inconclusive, attentionIf(len(findings) > 0))
}
