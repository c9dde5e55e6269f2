package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PLAN] [-- ARGS]",
		Short: "Find shifted instances, changed keys, and groups that roll for nothing or miss an update",
		Long: `Find shifted instances, changed keys, keyed resources that have lost their memory, and
groups that roll for nothing or miss an update. With no PLAN, the command makes the plan.

The exit code is 2 with findings that are not allowed, and 0 without. It is 1 on an error,
which includes a plan that failed part way and has no such findings.`,
		Example: "  terraform-provider-keyed check --format github --allow aws_lb_listener_rule.site tfplan",
	}
	format := cmd.Flags().String("format", "text", "text, json, markdown, sarif or github")
	addresses := cmd.Flags().StringArray("allow", nil, "leave the findings of the instance, block or module at `ADDRESS` out of the exit code (repeatable)")
	var allowed []address.Address
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if checkFormats[*format] == nil {
			return fmt.Errorf("there is no format %q. Use text, json, markdown, sarif or github", *format)
		}
		for _, text := range *addresses {
			within, err := address.Parse(text)
			if err != nil {
				return fmt.Errorf(`--allow: %w. Write it as in 'module.site["eu"].aws_instance.web', with quotes for the shell`, err)
			}
			allowed = append(allowed, within)
		}
		return nil
	}
	return withPlan(cmd, func(cmd *cobra.Command, s workflow.Subject) error { return runCheck(cmd, s, *format, allowed) })
}

func runCheck(cmd *cobra.Command, s workflow.Subject, format string, allowed []address.Address) error {
	r, inconclusive := workflow.Check(s, run.Disk{}, allowed)
	for _, within := range r.Needless {
		cmd.PrintErrf("--allow %s matches no finding. Check its spelling, or leave it out.\n", within)
	}
	return cmp.Or(checkFormats[format](cmd, r, inconclusive), inconclusive, attentionIf(r.Open() > 0))
}
