package workflow

import (
	"context"
	"errors"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// An object is stranded if it is at an index of a block that has keys, and no moved block takes it
// to its own key. That is what becomes of a state when shared code is migrated from another.

// checkFinishedStates looks for stranded objects where the source has nothing left to rewrite.
// Code that doesn't use the provider was never migrated, and needs no CLI.
func (m *migration) checkFinishedStates(ctx context.Context) error {
	if !slices.ContainsFunc(m.config.Modules, mayBeMigrated) {
		return nil
	}
	for _, f := range m.folders {
		if err := m.findStates(ctx, f); errors.Is(err, run.ErrInterrupted) {
			return err
		} else if err != nil {
			m.result.States = append(m.result.States, &StateResult{Name: f.name, Unchecked: err})
		}
	}
	return m.each(ctx, m.checkFinishedState)
}

func mayBeMigrated(m *source.Module) bool {
	requirements := facts.ReadRequirements(m)
	return (requirements.Terraform.Declared || requirements.OpenTofu.Declared) && slices.ContainsFunc(m.Blocks, hasKeys)
}

func hasKeys(b *source.Block) bool { return source.Argument(b.Body, "for_each") != nil }

func (m *migration) checkFinishedState(ctx context.Context, s *migratedState) error {
	objects, err := objectsIn(ctx, s.terraform)
	if errors.Is(err, run.ErrInterrupted) {
		return err
	}
	s.Unchecked = err
	objects = slices.DeleteFunc(objects, func(path address.Address) bool { return !isAtOldIndex(s.folder.module, path) })
	if len(objects) == 0 {
		return nil
	}
	m.say(s.Name, "Planning, to see whether moved blocks take care of the old addresses (plan 1 of 1).")
	shown, failure := s.terraform.Plan(ctx)
	if errors.Is(failure, run.ErrInterrupted) {
		return failure
	}
	if p, err := plan.Decode(shown); err == nil && failure == nil {
		s.Stranded = strandedIn(s.folder.module, p)
		return nil
	}
	for _, path := range objects {
		s.Stranded = append(s.Stranded, path.String())
	}
	return nil
}

// strandedIn returns the objects that a plan destroys at an old index, or changes after a move from one.
func strandedIn(root *source.Module, p *plan.Plan) (stranded []string) {
	for _, x := range p.Instances {
		previous, _ := address.Parse(x.PreviousAddress)
		if (x.Removed() && isAtOldIndex(root, x.Path())) || (x.Action != plan.NoOp && isAtOldIndex(root, previous)) {
			stranded = append(stranded, x.Path().String())
		}
	}
	return stranded
}

func isAtOldIndex(root *source.Module, path address.Address) bool {
	for depth, b := range root.Find(path.Traversal()) {
		if path[depth].Key.Kind == address.Counted && hasKeys(b) {
			return true
		}
	}
	return false
}
