package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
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
	moves, err := readInput(cmd, "-")
	if err != nil {
		return err
	}
	edit, err := state.ParseEdit(string(moves))
	if err != nil {
		return err
	}
	pulled, err := readInput(cmd, args[0])
	if err != nil {
		return fmt.Errorf("can't read %s: %w", describe(args[0]), err)
	}
	var edited []byte
	current, err := state.Parse(pulled)
	if err == nil {
		edited, err = current.Apply(edit)
	}
	if errors.Is(err, state.ErrNotPlanned) {
		cmd.PrintErrln("The state is not the one that was planned, so nothing was moved. Plan again.")
		return errReported
	} else if err != nil {
		return err
	}
	cmd.Println(string(edited))
	return nil
}
