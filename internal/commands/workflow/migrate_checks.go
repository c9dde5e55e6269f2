package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// findPendingShifts looks for the blocks whose lists were edited since a state's last apply.
func (m *migration) findPendingShifts(_ context.Context, s *migratedState) error {
	before, err := m.shelved(s.before)
	if err != nil {
		return err
	}
	var rows []proof.Row
	for _, module := range m.result.Modules {
		for _, instance := range module.In(s.facts).Instances {
			for _, g := range module.Groups {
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
	s.Shifting = proof.PendingShifts(before, rows)
	return nil
}

// install runs init in one folder after another, since they may share a cache of providers.
func (m *migration) install(ctx context.Context) error {
	for i, s := range m.states {
		if i > 0 && m.states[i-1].folder == s.folder {
			continue
		}
		m.say(s.folder.name, "Installing the keyed provider.")
		// With dev_overrides, init fails although the provider is there, so the plan decides.
		s.folder.installFailure = s.terraform.InstallProviders(ctx, &m.edit)
		if _, ran := errors.AsType[*run.Failure](s.folder.installFailure); s.folder.installFailure != nil && !ran {
			return named(s.folder.name, s.folder.installFailure)
		}
	}
	return nil
}

// prove plans the rewritten configuration, and compares that plan with the one before.
func (m *migration) prove(ctx context.Context, s *migratedState) error {
	m.say(s.Name, "Planning the rewritten configuration (plan 3 of 5).")
	after, name, err := m.planAndShelve(ctx, s)
	switch failure, ran := errors.AsType[*run.Failure](err); {
	case ran && s.folder.installFailure != nil && failure.AsksForInit():
		return fmt.Errorf("the keyed provider could not be installed. %w", s.folder.installFailure)
	case ran:
		s.Proof.Differences = []string{"It does not plan. " + failure.Error()}
		return nil
	case err != nil:
		return err
	}
	before, err := m.shelved(s.before)
	if err != nil {
		return err
	}
	s.Proof, err = proof.Compare(before, after, s.Moves.NewAddress)
	s.proved, s.IsProved = name, err == nil && !s.IsDisproved()
	return err
}

// tryNextEdit plans the rewritten configuration without an early item of each list, and without the last.
func (m *migration) tryNextEdit(ctx context.Context, s *migratedState) error {
	proved, err := m.shelved(s.proved)
	if err != nil {
		return err
	}
	// Another state's temporary files may come and go in a module that this one uses.
	release := m.turns.take(foldersOf(m.config, s), func(string) bool { return false })
	rewritten, err := m.load(s.folder)
	release()
	if err != nil {
		return err
	}
	t := trial.New(&m.result.Decisions, s.facts, rewritten, proved)
	if t.IsEmpty() {
		s.Trial, s.IsTried = trial.Result{Lists: t.Lists}, true
		return nil
	}
	m.say(s.Name, "Trying the next edit, without an early item of each list (plan 4 of 5).")
	early, err := m.planWithout(ctx, s, t, trial.Early)
	if err != nil {
		return err
	}
	m.say(s.Name, "Trying it without the last item (plan 5 of 5).")
	last, err := m.planWithout(ctx, s, t, trial.Last)
	if err != nil {
		return err
	}
	s.Trial, s.IsTried = t.Judge(early, last), true
	return nil
}

func (m *migration) planWithout(ctx context.Context, s *migratedState, t *trial.Trial, drop trial.Drop) (outcome trial.Outcome, err error) {
	overrides, variables := t.Edit(drop)
	root, fromRoot := s.folder.module.Dir, map[string][]byte{}
	for dir, content := range overrides {
		if dir, err = run.Between(root, dir); err != nil {
			return outcome, err
		}
		fromRoot[dir] = content
	}
	// A unit plans in a copy of its own.
	isWritten := func(dir string) bool { return s.folder.unit == nil && (dir == root || overrides[dir] != nil) }
	release := m.turns.take(foldersOf(m.config, s), isWritten)
	defer release()

	shown, err := s.terraform.PlanWithEdit(ctx, fromRoot, variables)
	if failure, ran := errors.AsType[*run.Failure](err); ran {
		outcome.Errors = failure.Error()
	} else if err != nil {
		return outcome, err
	}
	outcome.Plan, err = plan.Decode(shown)
	if err != nil && outcome.Errors == "" {
		return outcome, cantRead("the plan", err)
	}
	return outcome, nil
}

// foldersOf returns the folders of the modules that a state's plans read, each once.
func foldersOf(config *source.Config, s *migratedState) (dirs []string) {
	for _, scope := range config.Scopes {
		if scope.Root() == s.folder.module {
			dirs = append(dirs, scope.Dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
