package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// addCLIFlag adds --cli to a command that runs Terraform, or names it in a script.
func addCLIFlag(cmd *cobra.Command) {
	cmd.Flags().String("cli", "", "the `NAME_OR_PATH` of the program to use: terraform, tofu or terragrunt")
}

// namedCLI returns the value of --cli, which is empty if it was not given.
func namedCLI(cmd *cobra.Command) string {
	return cmd.Flag("cli").Value.String()
}

// splitArgs separates a command's own arguments from those after "--", which are
// for every plan.
func splitArgs(cmd *cobra.Command) (own, forPlans []string) {
	args := cmd.Flags().Args()
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// currentRoot returns the root module in the current folder.
func currentRoot(cmd *cobra.Command) workflow.Root {
	in := func(dir, workspace string) (workflow.Terraform, error) { return chooseCLI(cmd, dir, workspace) }
	return workflow.Root{Files: run.Disk{}, Terraform: in, Say: sayTo(cmd)}
}

// chooseCLI returns the program that --cli names, or else the one on PATH. With no folder and
// no workspace, it runs in the current ones.
func chooseCLI(cmd *cobra.Command, dir, workspace string) (cli run.CLI, err error) {
	programs := candidateCLIs(cmd, dir)
	if len(programs) == 0 {
		return run.CLI{}, errors.New("neither terraform nor tofu is on PATH. Name the program with --cli")
	}
	cli = programs[0]
	if workspace != "" {
		cli = cli.InWorkspace(workspace)
	}
	if isPath := filepath.Base(cli.Program) != cli.Program; isPath && dir != "" {
		cli.Program, err = filepath.Abs(cli.Program)
	}
	return cli, err
}

// candidateCLIs returns the program that --cli names, or else those on PATH, set to run in a folder.
func candidateCLIs(cmd *cobra.Command, dir string) (clis []run.CLI) {
	programs := []string{namedCLI(cmd)}
	if namedCLI(cmd) == "" {
		programs = run.Installed(dir)
	}
	_, forPlans := splitArgs(cmd)
	for _, program := range programs {
		clis = append(clis, run.CLI{Program: program, Dir: dir, PlanArgs: forPlans})
	}
	return clis
}

// catchInterrupts makes an interrupt cancel the command's context, so that the command
// can clean up. Until then it ends the program at once, as it must while reading from
// a terminal.
func catchInterrupts(cmd *cobra.Command) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(cmd.Context(), stop)
	cmd.SetContext(ctx)
}

// planNames returns the PLAN arguments. One that follows "--" is still PLAN if it
// is alone there and is no flag, since plans take nothing but flags.
func planNames(cmd *cobra.Command) []string {
	own, forPlans := splitArgs(cmd)
	if len(own) == 0 && len(forPlans) == 1 && (forPlans[0] == "-" || !strings.HasPrefix(forPlans[0], "-")) {
		return forPlans
	}
	return own
}

// programFor names the CLI in a script or a command line.
func programFor(cmd *cobra.Command, openTofu bool) string {
	switch {
	case namedCLI(cmd) != "":
		return namedCLI(cmd)
	case openTofu:
		return "tofu"
	default:
		return "terraform"
	}
}
