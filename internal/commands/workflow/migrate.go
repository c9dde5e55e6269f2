package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/render"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// MigrateOptions are the user's choices.
type MigrateOptions struct {
	decide.Options
	// Roots lists the folders of the root modules. With none, it is the current folder, whose
	// code other states may share.
	Roots []string
	// Units is true if those are Terragrunt units.
	Units bool
	// Workspaces takes each root's workspaces that hold resources, in place of the selected one.
	Workspaces bool
	// Plans is how many plans may run side by side.
	Plans int
	// ProviderSource is the provider's address, for a configuration that doesn't yet require it.
	ProviderSource string
	// Amend is for tests. It changes the facts of the source, to show that the trial edit
	// catches what the position model would miss.
	Amend func(*facts.Source)
}

// MigrateResult is what became of a migration.
type MigrateResult struct {
	// Decisions has the questions, or else what becomes of each block.
	decide.Decisions
	// Files lists the files that are new or changed.
	Files []render.File
	// States says how each state fared.
	States []*StateResult
	// UnlikeWorkspaces lists states that share a moved.tf, but need different moves. If there
	// are any, nothing was written.
	UnlikeWorkspaces []string
	// Restored means that writing had begun, and every file is as it was again.
	Restored bool
	// SharedWith describes the other states that use the code.
	SharedWith []string
	// Program is the CLI that made the plans, if any were needed.
	Program string
}

// StateResult is what became of one state.
type StateResult struct {
	// Name is its root's folder and its workspace, as far as the user named any.
	Name  string
	Moves render.Moves
	// Stranded lists the objects that are still at the indexes of a block which already has
	// keys, and Shifting the blocks with a pending shift. With either, nothing was written.
	Stranded, Shifting []string
	// Unchecked says why the state could not be searched for stranded objects, if it could not.
	Unchecked error
	// Proof compares the plans from before and after, and Trial is what the next edit showed.
	// If either found a fault, the new files were not kept.
	Proof proof.Comparison
	Trial trial.Result
	// IsProved is true once the proof has found no fault, and IsTried once the trial is over.
	IsProved, IsTried bool
}

// IsDisproved reports whether the proof or the trial edit found a fault in the new files.
func (s *StateResult) IsDisproved() bool {
	return len(s.Proof.Differences) > 0 || len(s.Trial.Survivors) > 0
}

// IsUnready reports whether something must be done to the state before it can be migrated.
func (s *StateResult) IsUnready() bool {
	return len(s.Stranded) > 0 || len(s.Shifting) > 0 || s.Unchecked != nil
}

// IsDisproved reports whether the new files failed in any state.
func (r MigrateResult) IsDisproved() bool {
	return slices.ContainsFunc(r.States, (*StateResult).IsDisproved)
}

// IsUnready reports whether any state kept the migration from being written.
func (r MigrateResult) IsUnready() bool {
	return len(r.UnlikeWorkspaces) > 0 || slices.ContainsFunc(r.States, (*StateResult).IsUnready)
}

// NeedsAttention reports whether any block that depends on a position still does.
func (r MigrateResult) NeedsAttention() bool {
	return len(r.Questions) > 0 || len(r.Left) > 0 || len(r.Remarks) > 0 || r.IsUnready() || r.IsDisproved()
}

// Migrate makes one rewrite of counted blocks that fits all the states, and keeps the new files
// only if each state's plan proves them. It makes at most five plans of a state: of the
// configuration as it is, with the probes in it, as rewritten, and two with a trial edit. With
// an error, the result still says how far it came.
func Migrate(ctx context.Context, root Root, options MigrateOptions) (MigrateResult, error) {
	shelf, err := run.NewShelf()
	if err != nil {
		return MigrateResult{}, err
	}
	m := &migration{root: root, options: options, shelf: shelf}
	err = errors.Join(m.steps(ctx), shelf.Close())
	if err == nil && m.hasWritten && !m.result.IsDisproved() {
		return m.result, nil
	}
	if failure := m.edit.Undo(); failure != nil {
		return m.result, fmt.Errorf("the migration failed, and some files could not be restored. Restore them from version control: %w", failure)
	}
	m.result.Restored = m.hasWritten
	return m.result, err
}

// migration is one run of [Migrate].
type migration struct {
	root    Root
	options MigrateOptions
	shelf   *run.Shelf
	turns   turns

	folders []*rootFolder
	config  *source.Config
	states  []*migratedState

	edit       run.Edit
	hasWritten bool
	result     MigrateResult
}

func (m *migration) steps(ctx context.Context) (err error) {
	defer CatchFault(&err)
	if err := m.readSource(ctx); err != nil {
		return err
	}
	selection, err := m.options.Select(m.config)
	if err != nil {
		return err
	}
	src := selection.Facts(m.config)
	if m.options.Amend != nil {
		m.options.Amend(src)
	}
	if err := m.readStates(ctx, src.Probes(selection.NeedsValues)); err != nil || m.result.IsUnready() {
		return err
	}

	var seen []facts.State
	for _, s := range m.states {
		seen = append(seen, s.facts)
	}
	decisions, err := decide.Decide(src, seen, selection)
	if err != nil {
		return err
	}
	m.result.Decisions = *decisions
	if len(decisions.Modules) == 0 {
		return nil
	}
	if err := m.each(ctx, m.findPendingShifts); err != nil || m.result.IsUnready() {
		return err
	}
	if err := m.renderFiles(); err != nil || m.result.IsUnready() {
		return err
	}

	if err := m.write(); err != nil {
		return err
	}
	if err := m.install(ctx); err != nil {
		return err
	}
	if err := m.each(ctx, m.prove); err != nil || m.result.IsDisproved() {
		return err
	}
	return m.each(ctx, m.tryNextEdit)
}
