package cli

import (
	_ "embed"
	"errors"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

//go:embed realign.sh.tmpl
var realignScript string

func realignCommand() *cobra.Command {
	return withPlan(&cobra.Command{
		Use:   "realign [PLAN] [-- ARGS]",
		Short: "Print a script that undoes a shift within count",
		Long: `Print a shell script that undoes a shift within count, by moving objects in state.
The script saves a copy of the state, and then changes the state in one write.

With no PLAN, the command makes the plan, and proves its moves with a second plan
against a copy of the state. If the moves can't be shown to be safe, there is no
script, and the exit code is 2.`,
		Example: "  terraform-provider-keyed realign -- -var-file=prod.tfvars > realign.sh",
	}, runRealign)
}

func runRealign(cmd *cobra.Command, s workflow.Subject) error {
	r, err := workflow.Realign(cmd.Context(), s)
	switch {
	case err != nil:
		return err
	case r.NothingShifts():
		cmd.PrintErrln("Nothing shifts within count, so there is nothing to realign.")
	case len(r.Realignment.Ambiguous) > 0:
		remark(cmd, "There is no script, because these lists shift but are ambiguous. Move their objects by hand.", r.Realignment.Ambiguous)
	case len(r.LeftOut) > 0:
		remarkOnLeftOut(cmd, r.LeftOut)
	case r.Rehearsal != nil:
		remarkOnRehearsal(cmd, r.Rehearsal)
	case len(r.Forecast.Risks) > 0:
		remark(cmd, "There is no script. After the moves these would change, which might replace an object that the plan now keeps:", r.Forecast.Risks)
		cmd.PrintErrln("To find out, run this command with no PLAN, in the root module's folder.")
	default:
		remark(cmd, "These seem to come from the index, and will change even so:", r.Forecast.Remaining)
		cmd.PrintErrln(notRehearsed)
	}
	if r.Edit != nil {
		remarkOnMoves(cmd, r)
		err = printScript(cmd, s.Plan, *r.Edit)
	}
	return errors.Join(err, attentionIf(r.NeedsAttention()))
}

func remarkOnMoves(cmd *cobra.Command, r workflow.RealignResult) {
	cmd.PrintErrf("%s. Read the script, run it, and plan again.\n", problem.Count(len(r.Edit.Moves), "move"))
	remark(cmd, "The next plan will destroy what is now:", r.Destroyed)
	remark(cmd, "These have the same count, but stay at their indexes, since nothing shows that they belong to the items:", r.Realignment.Unmoved)
	if r.Realignment.Nested {
		cmd.PrintErrln("A module that moves has a count within it. Run this command again after the script, in case that shifts too.")
	}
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
