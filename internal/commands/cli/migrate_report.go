package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func printQuestions(cmd *cobra.Command, questions []rewrite.Question) {
	for _, q := range questions {
		cmd.Printf("%s: %s: %s\n", q.Position, q.Address, q.Text)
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

func printLeft(cmd *cobra.Command, left []rewrite.Left) {
	if len(left) > 0 {
		cmd.Printf("\nLeft with a count, %s:\n", problem.Count(len(left), "block"))
	}
	for _, block := range left {
		cmd.Printf("  %s: %s: %s.\n", block.Position, block.Address, strings.TrimSuffix(block.Reason, "."))
	}
}

func printMigration(cmd *cobra.Command, r workflow.MigrateResult) {
	result, comparison := r.Rewrite, r.Proof
	cmd.Printf("Rewrote %s:\n", problem.Count(len(result.Rewritten), "block"))
	for _, block := range result.Rewritten {
		cmd.Printf("  %s: %s, keyed by %s\n", block.Address, problem.Count(block.Instances, "instance"), block.KeyList)
	}
	cmd.Printf("\nWrote %s:\n", problem.Count(len(result.Files), "file"))
	for _, file := range result.Files {
		cmd.Println("  " + file.Path)
	}
	cmd.Printf("\nThe new plan equals the old one, apart from %s and %s.\n",
		problem.Count(result.Moves.Len(), "move"), problem.Count(len(comparison.Allocators), "new allocator"))
	if len(comparison.Pending) > 0 {
		cmd.Printf("Both plans also change %s. If that is a shift, don't apply it: restore the files, undo the edit to the list, and migrate first.\n",
			problem.Count(len(comparison.Pending), "object"))
		printSome(cmd, comparison.Pending)
	}
	for _, note := range result.Notes {
		cmd.Println(note)
	}
	printLeft(cmd, result.Left)

	cmd.Printf("\nNext, review the changes and run \"%s apply\". Edit no list before that apply: the allocators take their first values from today's order.\n", filepath.Base(r.Program))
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
