package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/churn"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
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
	return withPlan(cmd, func(cmd *cobra.Command, s subject) error { return runCheck(cmd, s.plan, *format) })
}

func runCheck(cmd *cobra.Command, p *plan.Plan, format string) error {
	findings := slices.Concat(shift.Findings(p), match.Findings(p), churn.Findings(p))
	inconclusive := p.Errored && len(findings) == 0
	if style, isProse := styles[format]; !isProse {
		if err := printJSON(cmd, findings); err != nil {
			return err
		}
	} else if !inconclusive {
		style.print(cmd, findings)
	}
	switch {
	case inconclusive:
		return errFailedPlan
	case len(findings) > 0:
		return errAttention
	default:
		return nil
	}
}
