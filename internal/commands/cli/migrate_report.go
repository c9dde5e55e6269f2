package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func printQuestions(cmd *cobra.Command, questions []decide.Question) {
	for _, q := range questions {
		cmd.Printf("%s: %s: %s\n", source.Position(q.At), q.Address, q.Text)
		for _, answer := range q.Answers {
			cmd.Println(strings.TrimRight(fmt.Sprintf("  %s %s  %s", answer.Flag, flagValue(answer.Value), answer.Meaning), " "))
		}
		cmd.Println()
	}
	cmd.Println("No file was changed. Run the command again with one flag for each question.")
}

// flagValue quotes a value only if a shell would change it.
func flagValue(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-.=") == "" {
		return text
	}
	return shellWord(text)
}

func printDisproof(cmd *cobra.Command, differences []string) {
	cmd.Println("The rewritten configuration does not give the same plan, so it was not kept.")
	printSome(cmd, differences)
	cmd.Println("To migrate the other blocks, name them with --only, or put \"# keyed:ignore\" above the one at fault.")
}

func printPendingShift(cmd *cobra.Command, blocks []string) {
	cmd.Println("A list seems to have been edited since the last apply, so these objects may not be at their items' indexes:")
	printSome(cmd, blocks)
	cmd.Println("Moves would give them to the wrong keys for good, so no file was changed. Don't apply this plan.")
	cmd.Println("Undo the edit, migrate and apply, and then make the edit again. If only the end of the list changed, you can apply first instead.")
}

func printSurvivors(cmd *cobra.Command, survivors []trial.Survivor) {
	cmd.Println("A trial edit shows that a position would survive the rewrite, so it was not kept. Without an early item of each list:")
	var lines []string
	for _, s := range survivors {
		attributes := problem.Join(s.Attributes, problem.Shown)
		switch {
		case s.Fails:
			lines = append(lines, strings.TrimSuffix(s.Address+" picks past the end of a list, in "+attributes, ", in "))
		case len(s.Attributes) == 0:
			lines = append(lines, s.Address+" gives other items new keys")
		default:
			lines = append(lines, s.Address+" changes for another item, in "+attributes)
		}
	}
	printSome(cmd, lines)
	cmd.Println("Take the position out of it or, if the change is meant, put \"# keyed:ignore\" above it. Then run the command again.")
}

func printTrial(cmd *cobra.Command, lists []trial.List, someAreReported bool) {
	var tried, untried []string
	for _, list := range lists {
		if list.Untried == "" {
			tried = append(tried, list.Name)
		} else {
			untried = append(untried, list.Name+": "+list.Untried+".")
		}
	}
	if len(tried) > 0 {
		besides := ""
		if someAreReported {
			besides = ", apart from any that are reported below"
		}
		cmd.Printf("A trial edit dropped an item from %s, and showed no position that would survive%s.\n", problem.Join(tried, len(tried)), besides)
	}
	if len(untried) > 0 {
		cmd.Println("These lists could not be tried, so only the source speaks for them:\n  " + strings.Join(untried, "\n  "))
	}
}

// printUnsettled prints all that still depends on an order.
func printUnsettled(cmd *cobra.Command, d decide.Decisions) {
	printVerdicts(cmd, "Left with a count, "+problem.Count(len(d.Left), "block"), d.Left)
	printVerdicts(cmd, "The order of a list still matters in "+problem.Count(len(d.Remarks), "place"), d.Remarks)
}

func printVerdicts(cmd *cobra.Command, heading string, verdicts []decide.Verdict) {
	if len(verdicts) > 0 {
		cmd.Printf("\n%s:\n", heading)
	}
	for _, v := range verdicts {
		cmd.Printf("  %s: %s: %s.\n", source.Position(v.At), v.Address, strings.TrimSuffix(v.Reason, "."))
	}
}

// printMigration reports a migration that was kept.
func printMigration(cmd *cobra.Command, r workflow.MigrateResult, options workflow.MigrateOptions) {
	moves, allocators, pending, lists := allStates(r.States)
	cmd.Printf("Rewrote %s:\n", problem.Count(len(r.Rewritten), "block"))
	for _, block := range r.Rewritten {
		place := ""
		// With several roots, an address alone may be ambiguous.
		if len(options.Roots) > 1 {
			place = source.Position(block.At) + ": "
		}
		cmd.Printf("  %s%s: %s\n", place, block.Address, block.Reason)
	}
	cmd.Printf("\nWrote %s:\n", problem.Count(len(r.Files), "file"))
	for _, file := range r.Files {
		cmd.Println("  " + file.Path)
	}
	plans, where := "The new plan equals the old one", ""
	if len(r.States) > 1 {
		plans, where = "In each state, the new plan equals the old one", " in each state"
	}
	cmd.Printf("\n%s, apart from %s and %s.\n", plans,
		problem.Count(moves, "move"), problem.Count(allocators, "new allocator"))
	if len(pending) > 0 {
		cmd.Printf("Both plans also change %s:\n", problem.Count(len(pending), "object"))
		printSome(cmd, pending)
	}
	printTrial(cmd, lists, len(r.Left)+len(r.Remarks) > 0)
	for _, note := range r.Notes {
		cmd.Println(note)
	}
	if printUnsettled(cmd, r.Decisions); len(r.Left)+len(r.Remarks) > 0 {
		cmd.Println("The line numbers are from before the rewrite.")
	}

	cmd.Printf("\nNext, review the changes and run \"%s apply\"%s. Edit no list before that apply: the moves and any allocators follow today's order.\n", filepath.Base(r.Program), where)
	switch {
	case options.Slots > 0:
		printUpgradeNotes(cmd, options)
	case options.Shared:
		printSharedSteps(cmd, r.SharedWith)
	case len(options.Roots) > 0:
		cmd.Println("If a root that you didn't name uses these modules too, its next plan destroys their objects. Restore the files, and name it too.")
	}
}

func printSharedSteps(cmd *cobra.Command, others []string) {
	cmd.Println("\nThe blocks in moved.tf fit only this state. With another list, they would move objects to the wrong keys.")
	if len(others) > 0 {
		cmd.Println("The code is shared with:")
		printSome(cmd, others)
	}
	cmd.Print(`Before the next apply of every other state:
  1. Run init, and plan it. Where the plan has only moves and new keyed_* resources, apply it.
  2. For any other, first apply this state, and delete the new blocks from moved.tf.
  3. Then run "terraform-provider-keyed moved" for it, add the blocks that it prints, and go back to step 1.
`)
}

// printSome prints the first few lines, and counts the rest.
func printSome(cmd *cobra.Command, lines []string) {
	for _, line := range lines[:min(len(lines), problem.Shown)] {
		cmd.Println("  " + line)
	}
	if more := len(lines) - problem.Shown; more > 0 {
		cmd.Printf("  and %d more\n", more)
	}
}
