package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/lint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "List the blocks that depend on a position in a list",
		Long: `List the blocks that depend on a position in a list, in a module and the local
modules that it calls. It reads only the source, so it needs no credentials.

The exit code is 2 if there are any. To silence a block, put "# keyed:ignore"
on a line above it.`,
		Example: "  terraform-provider-keyed lint --format json environments/prod",
		Args:    cobra.MaximumNArgs(1),
		RunE:    runLint,
	}
	cmd.Flags().String("format", "text", "text or json")
	return cmd
}

func runLint(cmd *cobra.Command, args []string) error {
	format := cmd.Flag("format").Value.String()
	if format != "text" && format != "json" {
		return fmt.Errorf("--format is %q. Use text or json", format)
	}
	config, err := loadSource(cmd, append(args, ".")[0])
	if err != nil {
		return err
	}
	findings := lint.Check(config)
	if format == "json" {
		if err := printJSON(cmd, findings); err != nil {
			return err
		}
	} else {
		for _, f := range findings {
			cmd.Printf("%s:%d: %s: %s [%s]\n", f.File, f.Line, f.Address, f.Message, f.Rule)
		}
		cmd.Printf("%s.\n", problem.Count(len(findings), "finding"))
	}
	if len(findings) > 0 {
		return errAttention
	}
	return nil
}
