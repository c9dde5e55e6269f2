package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

const notRehearsed = "This was not rehearsed. With no PLAN, in the root module's folder, the command proves its remedy with a second plan."

// verdict is what to do with a remedy.
type verdict uint8

const (
	// sound is a remedy to print.
	sound verdict = iota
	// incomplete is one to print, although it leaves something for the user to look at.
	incomplete
	// withheld is one that does harm, or may.
	withheld
)

func (v verdict) err() error {
	if v == sound {
		return nil
	}
	return errAttention
}

// judge reports on a rehearsal, given the second plan as it was shown and how planning ended.
func (s subject) judge(cmd *cobra.Command, remedy plan.Remedy, shown []byte, failure error) (verdict, error) {
	if shown == nil {
		return withheld, cantRehearse(failure)
	}
	second, err := plan.Decode(shown)
	if err != nil {
		return withheld, fmt.Errorf("can't read the second plan: %w", err)
	}
	outcome := remedy.Judge(s.plan, second)
	cmd.PrintErrf("Without the remedy: %s.\nWith the remedy:    %s.\n", outcome.Before, outcome.After)
	if failure != nil {
		cmd.PrintErrln(failure)
	}
	return s.verdictOn(cmd, outcome, failure != nil), nil
}

func (s subject) verdictOn(cmd *cobra.Command, outcome plan.Outcome, failed bool) verdict {
	switch {
	case len(outcome.Harmed) > 0:
		remark(cmd, "The remedy is withheld, because it would cost these objects, which the plan now keeps:", describeEffects(outcome.Harmed))
		return withheld
	case len(outcome.Unseen) > 0:
		remark(cmd, "The remedy is withheld, because the second plan doesn't show what becomes of:", outcome.Unseen)
		return withheld
	case failed && !s.plan.Errored:
		cmd.PrintErrln("The remedy is withheld, because planning fails with it.")
		return withheld
	}
	remark(cmd, "With the remedy, these change:", describeEffects(outcome.Changed))
	if failed || slices.ContainsFunc(outcome.Changed, func(e plan.Effect) bool { return e.Action != plan.Update }) {
		return incomplete
	}
	return sound
}

func describeEffects(effects []plan.Effect) []string {
	lines := make([]string, len(effects))
	for i, e := range effects {
		if lines[i] = e.Address + " is " + done[e.Action]; len(e.Attributes) > 0 {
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
