// Package cli is the flags and the output of the binary's commands. Their steps
// are in package workflow. Results go to standard output and remarks to standard error.
package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// The exit codes.
const (
	exitOK = iota
	exitError
	exitAttention
)

// errAttention ends a command that worked, but found something for the user to
// look at and has said so.
var errAttention = errors.New("attention needed")

func attentionIf(needed bool) error {
	if needed {
		return errAttention
	}
	return nil
}

// errReported ends a command that failed, and has said why.
var errReported = errors.New("failed")

// editsFiles marks a command whose exit code says what became of the files, even if nobody reads its report.
const editsFiles = "edits files"

// Run runs a command line and returns the exit code.
func Run(ctx context.Context, version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:     "terraform-provider-keyed",
		Version: version,
		Long: `This is the keyed provider, which Terraform and OpenTofu start by themselves.
Run by hand, it reads their plans and helps to keep what a plan would destroy.

PLAN is a saved plan, the output of "terraform show -json" for one, or - for
standard input. With no PLAN, a command makes the plan itself, in the current
folder, and passes it whatever follows "--". Only migrate changes any file.`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(checkCommand(), movedCommand(), realignCommand(), editStateCommand(), cycleCommand(), migrateCommand(), lintCommand())
	// The buffer keeps the first error in writing, so printing needs no checks.
	out := bufio.NewWriter(stdout)
	// Given nil, cobra would read the arguments of the process.
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(stderr)

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd, err := execute(ctx, root)
	if flushErr := out.Flush(); flushErr != nil {
		if _, edits := cmd.Annotations[editsFiles]; edits {
			root.PrintErrln("The report could not be printed:", flushErr)
		} else {
			err = flushErr
		}
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errAttention):
		return exitAttention
	case errors.Is(err, errReported):
		return exitError
	default:
		root.PrintErrln("Error:", err)
		return exitError
	}
}

// sayTo returns a function that prints a sentence to standard error.
func sayTo(cmd *cobra.Command) func(sentence string) {
	return func(sentence string) { cmd.PrintErrln(sentence) }
}

// remark prints a heading over its lines, if there are any, to standard error.
func remark(cmd *cobra.Command, heading string, lines []string) {
	if len(lines) > 0 {
		cmd.PrintErrln(heading + "\n  " + strings.Join(lines, "\n  "))
	}
}

// execute runs the command that the arguments name, and returns it.
func execute(ctx context.Context, root *cobra.Command) (cmd *cobra.Command, err error) {
	defer workflow.CatchFault(&err)
	cmd = root
	return root.ExecuteContextC(ctx)
}
