package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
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

func runRealign(cmd *cobra.Command, s subject) error {
	r, err := shift.Realign(s.plan)
	switch {
	case err != nil:
		return err
	case len(r.Ambiguous) > 0:
		remark(cmd, "There is no script, because these lists shift but are ambiguous. Move their objects by hand.", r.Ambiguous)
		return errAttention
	case len(r.Moves) == 0:
		if s.failed() {
			return errFailedPlan
		}
		cmd.PrintErrln("Nothing shifts within count, so there is nothing to realign.")
		return nil
	case s.leavesOut(cmd, r.Moves):
		return errAttention
	}
	edit, err := stateEdit(r)
	if err != nil {
		return err
	}

	var v verdict
	if s.cli == nil {
		v = forecast(cmd, r)
	} else if v, err = rehearseEdit(cmd, s, r, &edit); err != nil {
		return err
	}
	if v == withheld {
		return errAttention
	}
	cmd.PrintErrf("%s. Read the script, run it, and plan again.\n", problem.Count(len(r.Moves), "move"))
	var dropped []string
	for _, x := range s.plan.Instances {
		if r.Dropped[x] {
			dropped = append(dropped, x.Address)
		}
	}
	remark(cmd, "The next plan will destroy what is now:", dropped)
	remark(cmd, "These have the same count, but stay at their indexes, since nothing shows that they belong to the items:", r.Unmoved)
	if r.Nested {
		cmd.PrintErrln("A module that moves has a count within it. Run this command again after the script, in case that shifts too.")
	}
	return errors.Join(printScript(cmd, s.plan, edit), v.err())
}

func stateEdit(r shift.Realignment) (edit state.Edit, err error) {
	for _, move := range r.Moves {
		edit.Moves = append(edit.Moves, state.Move{From: move.From, To: move.To.Last().Key.Index})
	}
	objects := make([]state.Object, len(r.Objects))
	for i, x := range r.Objects {
		objects[i].Path = x.Path()
		if objects[i].Attributes, err = x.Stored(); err != nil {
			return edit, err
		}
	}
	edit.Checksum = state.Checksum(edit.Moves, objects)
	return edit, nil
}

// forecast judges the moves by the one plan that there is.
func forecast(cmd *cobra.Command, r shift.Realignment) verdict {
	f := r.Forecast()
	if len(f.Risks) > 0 {
		remark(cmd, "There is no script. After the moves these would change, which might replace an object that the plan now keeps:", f.Risks)
		cmd.PrintErrln("To find out, run this command with no PLAN, in the root module's folder.")
		return withheld
	}
	remark(cmd, "These seem to come from the index, and will change even so:", f.Remaining)
	cmd.PrintErrln(notRehearsed)
	return sound
}

// rehearseEdit judges the moves by planning against a copy of the state. It ties
// the edit to the state that it copied.
func rehearseEdit(cmd *cobra.Command, s subject, r shift.Realignment, edit *state.Edit) (verdict, error) {
	s.cli.Say("Planning again, against a copy of the state with the moves made...")
	pulled, err := s.cli.PullState(cmd.Context())
	if err != nil {
		return withheld, cantRehearse(err)
	}
	current, err := state.Parse(pulled)
	if err != nil {
		return withheld, cantRehearse(err)
	}
	edit.Lineage, edit.Serial = current.Lineage, current.Serial
	edited, err := current.Apply(*edit)
	if err != nil {
		return withheld, fmt.Errorf("%w. If somebody has just applied, try again", err)
	}
	shown, err := s.cli.PlanWithState(cmd.Context(), edited)
	return s.judge(cmd, r.Remedy, shown, err)
}

func printScript(cmd *cobra.Command, p *plan.Plan, edit state.Edit) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A -var may hold the key itself, so only the names of files go into the script.
	var files []string
	if _, forPlans := splitArgs(cmd); p.OpenTofu {
		files = slices.DeleteFunc(run.VariableArgs(forPlans), func(arg string) bool { return !strings.HasPrefix(arg, "-var-file=") })
	}
	script := template.Must(template.New("").Funcs(template.FuncMap{"quote": shellWord, "command": shellCommand}).Parse(realignScript))
	return script.Execute(cmd.OutOrStdout(), struct {
		Program, Self string
		Args          []string
		Edit          state.Edit
	}{programFor(cmd, p.OpenTofu), self, files, edit})
}
