package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// editStateCommand is the step of realign's script between pulling the state and pushing it.
func editStateCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "edit-state STATE",
		Short:  "Print a state with the moves on standard input made. The script of realign calls this",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   runEditState,
	}
}

func runEditState(cmd *cobra.Command, args []string) error {
	edited, err := workflow.EditState(input{cmd, "-"}, input{cmd, args[0]})
	if errors.Is(err, state.ErrNotPlanned) {
		cmd.PrintErrln("The state is not the one that was planned, so nothing was moved. Plan again. " + state.IfOutdated + ".")
		return errReported
	} else if err != nil {
		return err
	}
	cmd.Println(string(edited))
	return nil
}
