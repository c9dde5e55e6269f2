package cli

import (
	"cmp"
	_ "embed"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

//go:embed realign.sh.tmpl
var realignScript string

func realignCommand() *cobra.Command {
	return withIndexes(&cobra.Command{
		Use:   "realign [PLAN] [-- ARGS]",
		Short: "Print a script that undoes a shift within count",
		Long: `Print a shell script that undoes a shift within count, by moving objects in state.
The script saves a copy of the state, and then changes the state in one write.

With no PLAN, the command makes the plan, and proves its moves with a second plan
against a copy of the state. If the moves can't be shown to be safe, there is no
script, and the exit code is 2. Where nothing shows which item an object belongs
to, --indexes says so.

To repair a shift in a pull request instead, rename the module call and run moved.`,
		Example: "  terraform-provider-keyed realign -- -var-file=prod.tfvars > realign.sh",
	}, runRealign)
}

const inAPullRequest = "To repair this in a pull request, with no state command, rename the module call or the blocks in the same edit, and run the moved command."

func runRealign(cmd *cobra.Command, s workflow.Subject, stated []shift.Indexes) error {
	r, err := workflow.Realign(cmd.Context(), s, stated)
	switch {
	case err != nil:
		return err
	case r.NothingShifts():
		cmd.PrintErrln("Nothing shifts within count, so there is nothing to realign.")
	case len(r.Realignment.Doubts) > 0:
		remarkOnDoubts(cmd, s, "There is no script, because these lists are ambiguous:", r.Realignment.Doubts)
	case len(r.LeftOut) > 0:
		remarkOnLeftOut(cmd, r.LeftOut)
	case r.Rehearsal != nil:
		remarkOnRehearsal(cmd, r.Rehearsal)
	case r.Edit == nil:
		remark(cmd, "There is no script. After the moves these would change, which might replace an object that the plan now keeps:", r.Forecast.Risks)
		remark(cmd, "There is no script. After the moves these sensitive attributes might change, which could give one item another's secret:", r.Forecast.Secrets)
		cmd.PrintErrln(toFindOut + "\n" + inAPullRequest)
	default:
		remark(cmd, "These seem to come from the index, and will change even so:", r.Forecast.Remaining)
		remark(cmd, "These change even so, which might still replace a moved object. "+toFindOut, r.Forecast.Losses)
		remark(cmd, "The next plan will destroy at least what is now:", r.Dropped)
		cmd.PrintErrln("A plan doesn't show the source, so blocks with the same count are taken to be read in the same order.\n" + notRehearsed)
	}
	remarkOnUnrepaired(cmd, r.Unrepaired, len(r.Realignment.Doubts) > 0)
	if r.Edit != nil {
		remarkOnReappearances(cmd, r.Realignment.Reappearing, "run the moved command after the script, before you apply")
		remark(cmd, "These may shift too, within a module that moves. Run this command again after the script, before you apply:", r.Again)
		cmd.PrintErrf("%s. Read the script, run it, and plan again.\n%s\n", problem.Count(len(r.Edit.Moves), "move"), inAPullRequest)
		err = printScript(cmd, s.Plan, *r.Edit)
	}
	return cmp.Or(err, attentionIf(r.NeedsAttention()))
}

func printScript(cmd *cobra.Command, p *plan.Plan, edit state.Edit) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A -var may hold a secret, so only the names of files go into the script.
	var files []string
	if _, forPlans := splitArgs(cmd); run.ReadsVariablesEarly(p.OpenTofu, p.Version) {
		variables := run.VariableArgs(forPlans)
		files = slices.DeleteFunc(slices.Clone(variables), func(arg string) bool { return !strings.HasPrefix(arg, "-var-file=") })
		if len(files) < len(variables) {
			cmd.PrintErrln("The script holds no -var, which may be a secret. If one gives a module's source or an encryption key, pass it to the script too.")
		}
	}
	script := template.Must(template.New("").Funcs(template.FuncMap{"quote": shellWord, "command": shellCommand}).Parse(realignScript))
	return script.Execute(cmd.OutOrStdout(), struct {
		Program, Self string
		Args          []string
		Edit          state.Edit
	}{programFor(cmd, p.OpenTofu), self, files, edit})
}
