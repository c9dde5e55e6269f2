package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// withIndexes completes a command that works on a plan, and takes the user's own account of an edit.
func withIndexes(cmd *cobra.Command, work func(*cobra.Command, workflow.Subject, []shift.Indexes) error) *cobra.Command {
	texts := cmd.Flags().StringArray("indexes", nil, "state the edit to a counted block as `ADDRESS=0,2,new`: for each new index in turn, the old index or new (repeatable)")
	var stated []shift.Indexes
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, text := range *texts {
			indexes, err := shift.ParseIndexes(text)
			if err != nil {
				return err
			}
			stated = append(stated, indexes)
		}
		return nil
	}
	return withPlan(cmd, func(cmd *cobra.Command, s workflow.Subject) error {
		var files []string
		for _, unread := range s.Unread {
			files = append(files, strings.TrimSuffix(fmt.Sprint(unread.File, ":", unread.Line), ":0"))
		}
		remark(cmd, "This source was not read, so its module is judged from the plan alone:", files)
		return work(cmd, s, stated)
	})
}

// remarkOnDoubts says why some lists can't be placed, and how the user can settle that.
func remarkOnDoubts(cmd *cobra.Command, s workflow.Subject, heading string, doubts []shift.Doubt) {
	var reasons, flags []string
	for _, d := range doubts {
		reasons = append(reasons, d.String())
		if d.Suggestion != nil {
			flag := "--indexes " + shellWord(d.Suggestion.String())
			if d.Suggestion.MovesNothing() {
				flag += "    # This says that no item has moved."
			}
			flags = append(flags, flag)
		}
	}
	remark(cmd, heading, reasons)
	if len(flags) > 0 && !s.CanRehearse() {
		cmd.PrintErrln("The source may show more than this plan does. " + toFindOut)
	}
	remark(cmd, `To state the edit, add what follows. It gives, for each new index in turn, the old index or "new". It is only a guess, so correct it:`, flags)
}

func remarkOnReappearances(cmd *cobra.Command, reappearing []shift.Reappearance, advice string) {
	lines := make([]string, len(reappearing))
	for i, r := range reappearing {
		lines[i] = r.String()
	}
	remark(cmd, "These items seem to pass to another list. To keep their objects, "+advice+":", lines)
}
