package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func (r *migrateRun) printQuestions(questions []rewrite.Question) {
	for _, q := range questions {
		r.cmd.Printf("%s: %s: %s\n", q.Position, q.Address, q.Text)
		for _, answer := range q.Answers {
			r.cmd.Println(strings.TrimRight(fmt.Sprintf("  %s %s  %s", answer.Flag, flagValue(answer.Value), answer.Meaning), " "))
		}
		r.cmd.Println()
	}
	r.cmd.Println("No file was changed. Run the command again with one flag for each question.")
}

// flagValue quotes a value only if a shell would change it.
func flagValue(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-.=") == "" {
		return text
	}
	return shellWord(text)
}

func (r *migrateRun) printDisproof(differences []string) {
	r.cmd.Println("The rewritten configuration does not give the same plan, so it was not kept.")
	r.printSome(differences)
	r.cmd.Println("To migrate the other blocks, name them with --only, or put \"# keyed:ignore\" above the one at fault.")
}

func (r *migrateRun) printLeft(left []rewrite.Left) {
	if len(left) > 0 {
		r.cmd.Printf("\nLeft with a count, %s:\n", problem.Count(len(left), "block"))
	}
	for _, block := range left {
		r.cmd.Printf("  %s: %s: %s.\n", block.Position, block.Address, strings.TrimSuffix(block.Reason, "."))
	}
}

func (r *migrateRun) printResult(result *rewrite.Result, comparison proof.Comparison) {
	r.cmd.Printf("Rewrote %s:\n", problem.Count(len(result.Rewritten), "block"))
	for _, block := range result.Rewritten {
		r.cmd.Printf("  %s: %s, keyed by %s\n", block.Address, problem.Count(block.Instances, "instance"), block.KeyList)
	}
	r.cmd.Printf("\nWrote %s:\n", problem.Count(len(result.Files), "file"))
	for _, file := range result.Files {
		r.cmd.Println("  " + file.Path)
	}
	r.cmd.Printf("\nThe new plan equals the old one, apart from %s and %s.\n",
		problem.Count(result.Moves.Len(), "move"), problem.Count(len(comparison.Allocators), "new allocator"))
	if len(comparison.Pending) > 0 {
		r.cmd.Printf("Both plans also change %s. If that is a shift, don't apply it: restore the files, undo the edit to the list, and migrate first.\n",
			problem.Count(len(comparison.Pending), "object"))
		r.printSome(comparison.Pending)
	}
	for _, note := range result.Notes {
		r.cmd.Println(note)
	}
	r.printLeft(result.Left)

	r.cmd.Printf("\nNext, review the changes and run \"%s apply\". Edit no list before that apply: the allocators take their first values from today's order.\n", filepath.Base(r.cli.Program))
	if r.shared {
		r.printSharedSteps()
	}
}

func (r *migrateRun) printSharedSteps() {
	r.cmd.Println("\nThe blocks in moved.tf fit only this state. With another list, they would move objects to the wrong keys.")
	if len(r.others) > 0 {
		r.cmd.Println("The code is shared with:")
		r.printSome(r.others)
	}
	r.cmd.Print(`Before the next apply of every other state:
  1. Run init, and plan it. Where the plan has only moves and new keyed_* resources, apply it.
  2. For any other, first apply this state, and delete the new blocks from moved.tf.
  3. Then run "terraform-provider-keyed moved" for it, add the blocks that it prints, and go back to step 1.
`)
}

// printSome prints the first few lines, and counts the rest.
func (r *migrateRun) printSome(lines []string) {
	for _, line := range lines[:min(len(lines), problem.Shown)] {
		r.cmd.Println("  " + line)
	}
	if more := len(lines) - problem.Shown; more > 0 {
		r.cmd.Printf("  and %d more\n", more)
	}
}
