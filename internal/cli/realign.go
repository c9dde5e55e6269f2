package cli

import (
	_ "embed"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/planscan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
)

//go:embed realign.sh.tmpl
var realignScript string

func realignCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "realign PLAN",
		Short: "Print a script that undoes a shift within count",
		Long: "Print a shell script of \"terraform state mv\" commands that undoes a shift within count.\n" +
			"The script saves a copy of the state first. If instances can't be told apart, there is\nno script, and the exit code is 2.",
		Example: "  terraform-provider-keyed realign tfplan > realign.sh",
		Args:    onePlan,
		RunE:    runRealign,
	}
}

func runRealign(cmd *cobra.Command, args []string) error {
	plan, err := readPlan(cmd, args[0])
	if err != nil {
		return err
	}
	r, err := plan.Realign()
	switch {
	case err != nil:
		return err
	case len(r.Ambiguous) > 0:
		remark(cmd, "These shift, but are ambiguous: some of their instances can't be told apart, so move them by hand.", r.Ambiguous)
		return errAttention
	case len(r.Moves) == 0:
		cmd.PrintErrln("Nothing shifts within count, so there is nothing to realign.")
		return nil
	}

	cmd.PrintErrf("%s. Read the script, run it, and plan again.\n", problem.Count(len(r.Moves), "move"))
	remark(cmd, "The next plan will destroy what is now:", r.Removed)
	remaining := make([]string, len(r.Remaining))
	for i, rest := range r.Remaining {
		remaining[i] = rest.Block + ": " + rest.Attribute
	}
	remark(cmd, "These seem to come from the index, and will change even so:", remaining)
	script := template.Must(template.New("").Funcs(template.FuncMap{"quote": shellWord}).Parse(realignScript))
	return script.Execute(cmd.OutOrStdout(), struct {
		planscan.Realignment
		Program string
	}{r, program(plan.OpenTofu)})
}
