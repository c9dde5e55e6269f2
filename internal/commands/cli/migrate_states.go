package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// printFaults prints what kept each state from being migrated.
func printFaults(cmd *cobra.Command, r workflow.MigrateResult) {
	for _, s := range r.States {
		if s.Name != "" && (s.IsUnready() || s.IsDisproved()) {
			cmd.Printf("\n%s:\n", s.Name)
		}
		switch {
		case s.Unchecked != nil:
			cmd.Println("There is nothing to rewrite, but the state could not be read, so it may still hold the addresses from before a migration.")
			cmd.Printf("Run init, and then this command again, before you apply. %s\n", s.Unchecked)
		case len(s.Stranded) > 0:
			printStranded(cmd, s.Stranded)
		case len(s.Shifting) > 0:
			printPendingShift(cmd, s.Shifting)
		case len(s.Proof.Differences) > 0:
			printDisproof(cmd, s.Proof.Differences)
		case len(s.Trial.Survivors) > 0:
			printSurvivors(cmd, s.Trial.Survivors)
		}
	}
	if len(r.UnlikeWorkspaces) > 0 {
		cmd.Printf("The lists differ between %s, and workspaces share one moved.tf, so no file was changed.\n", strings.Join(r.UnlikeWorkspaces, " and "))
		cmd.Println("Add --slots N, where N is the most items that a list may have. Its moves fit every workspace.")
	}
}

func printStranded(cmd *cobra.Command, objects []string) {
	cmd.Println("The code already uses keys, but this state still holds old addresses, and a plan would destroy or change these objects:")
	printSome(cmd, objects)
	cmd.Print(`No file was changed. Don't apply this plan. Do one of these:
  - Restore the code from before its migration, and migrate all its states in one run: name each root, or pass --workspaces.
  - Or delete any blocks in moved.tf that were written for another state. Then run init, and "terraform-provider-keyed moved >> moved.tf".
`)
}

// printStates ends the report of a run for which the user named roots or workspaces.
func printStates(cmd *cobra.Command, r workflow.MigrateResult) {
	if !slices.ContainsFunc(r.States, func(s *workflow.StateResult) bool { return s.Name != "" }) {
		return
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	rows := []byte("STATE\tMOVES\tVERDICT\n")
	for _, s := range r.States {
		rows = fmt.Appendf(rows, "%s\t%d\t%s\n", s.Name, s.Moves.Len(), verdictOn(s, r.Restored))
	}
	// A builder takes whatever it is given.
	_, _ = table.Write(rows)
	_ = table.Flush()
	cmd.Print("\n" + text.String())
}

func verdictOn(s *workflow.StateResult, restored bool) string {
	switch {
	case s.Unchecked != nil:
		return "could not be read"
	case len(s.Stranded) > 0:
		return "holds old addresses"
	case len(s.Shifting) > 0:
		return "has a pending shift"
	case len(s.Proof.Differences) > 0:
		return "its plan differs"
	case len(s.Trial.Survivors) > 0:
		return "a position survives"
	case s.IsProved && restored:
		return "proved, but not kept"
	case !s.IsTried || restored:
		return "not migrated"
	}
	tried := len(slices.DeleteFunc(slices.Clone(s.Trial.Lists), func(l trial.List) bool { return l.Untried != "" }))
	return fmt.Sprintf("proved, and the next edit tried on %d of %s", tried, problem.Count(len(s.Trial.Lists), "list"))
}

// allStates adds up the proofs and the trials. A list counts as tried if it was in any state.
func allStates(states []*workflow.StateResult) (moves, allocators int, pending []string, lists []trial.List) {
	for _, s := range states {
		moves, allocators = moves+s.Moves.Len(), allocators+len(s.Proof.Allocators)
		for _, object := range s.Proof.Pending {
			pending = append(pending, strings.TrimPrefix(s.Name+": "+object, ": "))
		}
		for _, list := range s.Trial.Lists {
			if at := slices.IndexFunc(lists, func(l trial.List) bool { return l.Name == list.Name }); at < 0 {
				lists = append(lists, list)
			} else if list.Untried == "" {
				lists[at] = list
			}
		}
	}
	return moves, allocators, pending, lists
}

// printUpgradeNotes prints what the callers of a module with static moves must be told.
func printUpgradeNotes(cmd *cobra.Command, options workflow.MigrateOptions) {
	cmd.Printf(`
For the module's upgrade notes:
  This version gives stable keys to resources that were numbered, so their addresses change from [0] to ["0"] and so on.
  It needs Terraform 1.8 or OpenTofu 1.9, and the provider %s. Run init to install that.
  Edit no list in the same apply as the upgrade. Its plan should only move objects and create keyed_* resources.
  A data source that waits for this module, through a depends_on or because it has a precondition or a postcondition, is
  put off once, which can replace what uses its data. To avoid that, first apply with -target on the module.
  A list, or a product of two, may have at most %s. Their keys must be unique and known in the plan. No key, and no
  item of a list that instances are spread over, may be null or blank, and no part of those lists may be sensitive.
  Otherwise the plan fails.
`, options.ProviderSource, problem.Count(options.Slots, "item"))
}
