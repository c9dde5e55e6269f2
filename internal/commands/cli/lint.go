package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [--recursive] [--format FORMAT] [DIR]...",
		Short: "List the blocks that depend on a position in a list",
		Long: `List the blocks that depend on a position in a list, in each module and in the local
and installed modules that it calls. It reads only the source, so it needs no credentials.

The exit code is 2 if there are any, and 1 if some of the source is invalid. To silence
a block, put "# keyed:ignore" on a line above it.`,
		Example:               "  terraform-provider-keyed lint --recursive --format github",
		DisableFlagsInUseLine: true,
	}
	format := cmd.Flags().String("format", "text", "text, json, sarif or github")
	recursive := cmd.Flags().Bool("recursive", false, "read every module folder below each DIR, apart from hidden ones")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error { return runLint(cmd, dirs, *format, *recursive) }
	return cmd
}

func runLint(cmd *cobra.Command, dirs []string, format string, recursive bool) error {
	printResult := lintFormats[format]
	if printResult == nil {
		return fmt.Errorf("--format is %q. Use text, json, sarif or github", format)
	}
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	// Code review tools look a file up in the repository, so its path must be relative.
	needsRelative := recursive || len(dirs) > 1 || format == "sarif" || format == "github"
	options := workflow.LintOptions{Recursive: recursive, DataDir: run.DataDir()}
	for _, dir := range dirs {
		if needsRelative {
			dir = fromWorkingFolder(dir)
		}
		options.Dirs = append(options.Dirs, filepath.ToSlash(dir))
	}

	result := workflow.Lint(run.Disk{}, options)
	switch err := printResult(cmd, result); {
	case err != nil:
		return err
	case len(result.Errors) > 0:
		return errReported
	}
	return attentionIf(len(result.Findings) > 0)
}

// fromWorkingFolder returns a path relative to the working folder, where there is such a path.
func fromWorkingFolder(path string) string {
	working, err := os.Getwd()
	if err != nil {
		return path
	}
	if relative, err := filepath.Rel(working, path); err == nil {
		return relative
	}
	return path
}
