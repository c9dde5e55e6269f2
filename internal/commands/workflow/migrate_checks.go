package workflow

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// checkLeftovers refuses the temporary files of a run that was killed.
func checkLeftovers(config *source.Config) error {
	var leftovers []string
	for _, m := range config.Modules {
		for _, file := range slices.Concat(m.Files, m.Unsupported) {
			if strings.Contains(path.Base(file.Path), run.TemporaryMark) {
				leftovers = append(leftovers, file.Path)
			}
		}
	}
	if len(leftovers) > 0 {
		return fmt.Errorf("another run is under way, or was killed and left temporary files. If it is over, delete %s", problem.Join(leftovers, problem.Shown))
	}
	return nil
}

// pendingShifts returns the blocks whose lists were edited since a state's last apply.
func pendingShifts(decisions *decide.Decisions, state facts.State, before *plan.Plan) []string {
	var rows []proof.Row
	for _, m := range decisions.Modules {
		for _, instance := range m.In(state).Instances {
			for _, g := range m.Groups {
				var row proof.Row
				if g.Form != decide.Numbered {
					row.Keys = append([]string{}, g.Keys[instance]...)
				}
				for _, b := range g.Members {
					row.Blocks = append(row.Blocks, instance.Address.Child(address.Step{Name: b.Name}).String())
				}
				rows = append(rows, row)
			}
		}
	}
	return proof.PendingShifts(before, rows)
}

// tryNextEdit plans the rewritten configuration without an early item of each list, and without the last.
func (m *migration) tryNextEdit(ctx context.Context, state facts.State, proved *plan.Plan) (trial.Result, error) {
	rewritten, err := LoadSource(m.root.Files, ".", func(string) {})
	if err != nil {
		return trial.Result{}, err
	}
	t := trial.New(&m.result.Decisions, state, rewritten, proved)
	if t.IsEmpty() {
		return trial.Result{Lists: t.Lists}, nil
	}
	m.root.Say("Trying the next edit, without an early item of each list (plan 4 of 5).")
	early, err := m.planWithout(ctx, t, trial.Early)
	if err != nil {
		return trial.Result{}, err
	}
	m.root.Say("Trying it without the last item (plan 5 of 5).")
	last, err := m.planWithout(ctx, t, trial.Last)
	if err != nil {
		return trial.Result{}, err
	}
	return t.Judge(early, last), nil
}

func (m *migration) planWithout(ctx context.Context, t *trial.Trial, drop trial.Drop) (outcome trial.Outcome, err error) {
	overrides, variables := t.Edit(drop)
	shown, err := m.terraform.PlanWithEdit(ctx, overrides, variables)
	if failure, ran := errors.AsType[*run.Failure](err); ran {
		outcome.Errors = failure.Error()
	} else if err != nil {
		return outcome, err
	}
	if outcome.Plan, err = plan.Decode(shown); err != nil && outcome.Errors == "" {
		return outcome, cantRead("the plan", err)
	}
	return outcome, nil
}
