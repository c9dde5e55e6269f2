package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/verdict"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

const toFindOut = "To find out, run this command with no PLAN, in the root module's folder."

const notRehearsed = "This was not rehearsed. With no PLAN, in the root module's folder, the command proves its remedy with a second plan."

func remarkOnRehearsal(cmd *cobra.Command, r *workflow.Rehearsal) {
	cmd.PrintErrf("Without the remedy: %s.\nWith the remedy:    %s.\n", r.Before, r.After)
	if r.Failure != nil {
		cmd.PrintErrln(r.Failure)
	}
	switch r.Verdict {
	case verdict.Harmful:
		remark(cmd, "The remedy is withheld, because it would cost these objects or their secrets, which the plan now keeps:", describeEffects(r.Harmed))
	case verdict.Unproven:
		remark(cmd, "The remedy is withheld, because the second plan doesn't show what becomes of:", r.Unseen)
	case verdict.BreaksPlanning:
		cmd.PrintErrln("The remedy is withheld, because planning fails with it.")
	case verdict.Incomplete, verdict.Sound:
		remark(cmd, "With the remedy, these change, at their new addresses:", describeEffects(r.Changed))
		remark(cmd, "With the remedy, these get another name:", describeRenames(r.Renamed))
		remark(cmd, "With the remedy, the plan destroys these, by their addresses of today:", describeEffects(r.Destroyed))
	}
	if r.Verdict == verdict.Incomplete && slices.ContainsFunc(r.Changed, func(e verdict.Effect) bool { return e.Action != plan.Update }) {
		cmd.PrintErrln("The remedy doesn't save every surviving object, so the exit code is 2. Keep the attributes above as they were, untaint what is replaced for no attribute, or accept the loss.")
	}
	remark(cmd, "These would hold another object of a counted block than before. Move that block first, with realign --indexes:", describeEffects(r.Exchanged))
	remarkOnSecrets(cmd, r.Secrets)
}

func remarkOnSecrets(cmd *cobra.Command, secrets []verdict.Effect) {
	remark(cmd, "These sensitive attributes change, so one item may get another's secret. If you did edit them, apply that edit by itself:", describeEffects(secrets))
}

func remarkOnUnrepaired(cmd *cobra.Command, findings []plan.Finding, someListInDoubt bool) {
	var lines []string
	for _, f := range findings[:min(len(findings), problem.Shown)] {
		lines = append(lines, plainText.headline(f)+" "+f.NextStep)
	}
	if more := len(findings) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which the check command lists", more))
	}
	heading := "This command can't repair these:"
	if someListInDoubt {
		heading = "Unless these only follow those lists, this command can't repair them:"
	}
	remark(cmd, heading, lines)
}

func describeRenames(renames []plan.Rename) []string {
	lines := make([]string, len(renames))
	for i, r := range renames {
		lines[i] = fmt.Sprintf("%s: %s: %s -> %s", r.Address, r.Attribute, r.Before, r.After)
	}
	return lines
}

func describeEffects(effects []verdict.Effect) []string {
	lines := make([]string, len(effects))
	for i, e := range effects {
		lines[i] = e.Address + " is " + done[e.Action]
		if len(e.Attributes) > 0 {
			lines[i] += ": " + problem.Join(e.Attributes, problem.Shown)
		}
	}
	return lines
}

// done says what an action does to an object.
var done = map[plan.Action]string{
	plan.NoOp: "left as it is", plan.Create: "created", plan.Update: "updated in place",
	plan.Replace: "replaced", plan.Delete: "destroyed", plan.Forget: "forgotten",
}
