package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/render"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// MigrateOptions are the user's choices.
type MigrateOptions struct {
	decide.Options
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
	Moves render.Moves
	// Proof compares the plans from before and after. If it has differences, the new
	// files were not kept.
	Proof proof.Comparison
	// Trial is what the next edit showed. If a position survived, the new files were not kept.
	Trial trial.Result
	// Shifting lists the blocks with a pending shift. If there are any, nothing was written.
	Shifting []string
	// Restored means that writing had begun, and every file is as it was again.
	Restored bool
	// SharedWith describes the other states that use the code.
	SharedWith []string
	// Program is the CLI that made the plans, if any were needed.
	Program string
}

// NeedsAttention reports whether any block that depends on a position still does.
func (r MigrateResult) NeedsAttention() bool {
	return len(r.Questions) > 0 || len(r.Left) > 0 || len(r.Remarks) > 0 || len(r.Shifting) > 0 || r.IsDisproved()
}

// IsDisproved reports whether the proof or the trial edit found a fault in the new files.
func (r MigrateResult) IsDisproved() bool {
	return len(r.Proof.Differences) > 0 || len(r.Trial.Survivors) > 0
}

// Migrate rewrites counted blocks to use keys, and keeps the new files only if a plan
// proves them. It makes at most five plans: of the configuration as it is, with the probes
// in it, as rewritten, and two with a trial edit. With an error, the result still says how far it came.
func Migrate(ctx context.Context, root Root, options MigrateOptions) (MigrateResult, error) {
	m := migration{root: root, options: options}
	err := m.steps(ctx)
	return m.result, err
}

// migration is one run of [Migrate].
type migration struct {
	root      Root
	options   MigrateOptions
	terraform Terraform
	result    MigrateResult
}

func (m *migration) steps(ctx context.Context) error {
	config, err := LoadSource(m.root.Files, ".", m.root.Say)
	if err != nil {
		return err
	}
	if err := checkLeftovers(config); err != nil {
		return err
	}
	selection, err := m.options.Select(config)
	if err != nil {
		return err
	}
	src := facts.Read(config)
	if m.options.Amend != nil {
		m.options.Amend(src)
	}

	// The plan to compare with and the values of the lists take a plan each, because a
	// probe is a pending change, which can put off a data source.
	var before *plan.Plan
	var state facts.State
	if probes := src.Probes(selection.NeedsValues); len(probes) > 0 {
		if err := m.findTerraform(ctx); err != nil {
			return err
		}
		if err := m.checkWorkspaces(ctx); err != nil {
			return err
		}
		if before, err = m.planAsItIs(ctx); err != nil {
			return err
		}
		if state, err = m.readLists(ctx, config, before, probes); err != nil {
			return err
		}
	}

	decisions, err := decide.Decide(src, []facts.State{state}, selection)
	if err != nil {
		return err
	}
	if m.result.Decisions = *decisions; len(decisions.Modules) == 0 {
		return nil
	}
	if m.result.Shifting = pendingShifts(decisions, state, before); len(m.result.Shifting) > 0 {
		return nil
	}
	edits := render.Source(config, decisions, m.options.ProviderSource)
	m.result.Moves = render.MovesOf(decisions, state)
	m.result.Moves.Write(config.Root(), edits)
	m.result.Files = edits.Files()
	if err := m.checkFilesOutside(); err != nil {
		return err
	}

	var edit run.Edit
	if err = m.write(&edit); err == nil {
		err = m.check(ctx, &edit, before, state)
	}
	if err == nil && !m.result.IsDisproved() {
		return nil
	}
	if failure := edit.Undo(); failure != nil {
		return fmt.Errorf("the migration failed, and some files could not be restored. Restore them from version control: %w", failure)
	}
	m.result.Restored = true
	return err
}

// oldestReleases are the first that this provider's functions run on.
var oldestReleases = map[run.Product]string{run.Terraform: "1.8", run.OpenTofu: "1.9"}

// findTerraform finds the CLI, which must be able to run the rewritten code.
func (m *migration) findTerraform(ctx context.Context) (err error) {
	if m.terraform, err = m.root.Terraform(); err != nil {
		return err
	}
	m.result.Program = m.terraform.Name()
	release, err := m.terraform.Release(ctx)
	if err != nil {
		return err
	}
	if oldest := oldestReleases[release.Product]; !release.AtLeast(oldest) {
		return fmt.Errorf("%s is too old: the rewritten code needs %s %s or later. Upgrade, or name a newer program with --cli", release, release.Product, oldest)
	}
	return nil
}

func (m *migration) checkWorkspaces(ctx context.Context) error {
	workspaces, err := m.terraform.OtherWorkspaces(ctx)
	if err != nil {
		return m.explainFailure(err)
	}
	for _, name := range workspaces {
		m.result.SharedWith = append(m.result.SharedWith, fmt.Sprintf("the workspace %q", name))
	}
	return m.checkShared()
}

func (m *migration) planAsItIs(ctx context.Context) (*plan.Plan, error) {
	m.root.Say("Planning the configuration as it is (plan 1 of 5).")
	before, err := m.plan(ctx)
	if err != nil {
		return nil, m.explainFailure(err)
	}
	if before.Incomplete {
		return nil, errors.New("the plan is partial, and only a whole one proves the result. Check TF_CLI_ARGS_plan for a -target")
	}
	return before, nil
}

func (m *migration) readLists(ctx context.Context, config *source.Config, before *plan.Plan, probes map[string][]byte) (facts.State, error) {
	m.root.Say("Reading the lists (plan 2 of 5).")
	shown, failure := m.terraform.PlanWithBlocks(ctx, probes, "-refresh=false")
	probed, err := plan.Decode(shown)
	if err != nil {
		return facts.State{}, cmp.Or(failure, cantRead("the plan", err))
	}
	// A failure elsewhere in this plan does no harm. A list that it hid would fail the proof.
	state := facts.ReadState(config.Root(), before, probed)
	if len(state.Instances) > 0 {
		return state, nil
	}
	return state, failure
}

// checkFilesOutside takes a file outside the root module's folder for shared code.
func (m *migration) checkFilesOutside() error {
	for _, file := range m.result.Files {
		if file.Before == nil {
			continue
		}
		if outside, err := m.root.Files.IsOutside(".", file.Path); err != nil {
			return err
		} else if outside {
			m.result.SharedWith = append(m.result.SharedWith, fmt.Sprintf("any other root module that uses %s, which is outside this folder", file.Path))
		}
	}
	return m.checkShared()
}

// write starts with the moves. If it is killed half way, moves without their keys fail the
// next plan, whereas keys without their moves would replace every object.
func (m *migration) write(edit *run.Edit) error {
	isMoves := func(file render.File) bool { return path.Base(file.Path) == render.MovesFile }
	files := slices.DeleteFunc(slices.Clone(m.result.Files), isMoves)
	for _, file := range m.result.Files {
		if isMoves(file) {
			files = slices.Insert(files, 0, file)
		}
	}
	for _, file := range files {
		if err := m.root.Files.Write(edit, file.Path, file.Before, file.After); err != nil {
			return err
		}
	}
	return nil
}

// check installs the provider, proves the new files, and then tries the next edit.
func (m *migration) check(ctx context.Context, edit *run.Edit, before *plan.Plan, state facts.State) error {
	m.root.Say("Installing the keyed provider.")
	// With dev_overrides, init fails although the provider is there, so the plan decides.
	initFailure := m.terraform.InstallProviders(ctx, edit)
	if _, ran := errors.AsType[*run.Failure](initFailure); initFailure != nil && !ran {
		return initFailure
	}
	after, err := m.prove(ctx, before, initFailure)
	if err != nil || m.result.IsDisproved() {
		return err
	}
	m.result.Trial, err = m.tryNextEdit(ctx, state, after)
	return err
}

// prove plans the rewritten configuration, and compares that plan with the one before.
func (m *migration) prove(ctx context.Context, before *plan.Plan, initFailure error) (*plan.Plan, error) {
	m.root.Say("Planning the rewritten configuration (plan 3 of 5).")
	after, err := m.plan(ctx)
	switch failure, ran := errors.AsType[*run.Failure](err); {
	case ran && initFailure != nil && failure.AsksForInit():
		return nil, fmt.Errorf("the keyed provider could not be installed. %w", initFailure)
	case ran:
		m.result.Proof.Differences = []string{"It does not plan. " + failure.Error()}
		return nil, nil
	case err != nil:
		return nil, err
	}
	m.result.Proof, err = proof.Compare(before, after, m.result.Moves.NewAddress)
	return after, err
}

// plan makes a plan, which must not fail.
func (m *migration) plan(ctx context.Context) (*plan.Plan, error) {
	shown, err := m.terraform.Plan(ctx)
	if err != nil {
		return nil, err
	}
	p, err := plan.Decode(shown)
	if err != nil {
		return nil, cantRead("the plan", err)
	}
	return p, nil
}

func (m *migration) checkShared() error {
	if m.options.Shared || len(m.result.SharedWith) == 0 {
		return nil
	}
	return fmt.Errorf("moved blocks fit one state, but this code is shared with %s. Pass --shared to go ahead, and to be told what the other states must do",
		problem.Join(m.result.SharedWith, problem.Shown))
}

// explainFailure says what to do about a failure from before any file was changed.
func (m *migration) explainFailure(err error) error {
	failure, ran := errors.AsType[*run.Failure](err)
	switch {
	case errors.Is(err, run.ErrRemoteExecution):
		return fmt.Errorf("%w, and migrate must make its plans on this machine. Switch to local execution for the migration", err)
	case !ran:
		return err
	case failure.AsksForInit():
		return fmt.Errorf("this folder is not initialised. Run \"%s init\" first. %w", m.terraform.Name(), err)
	}
	return fmt.Errorf("the configuration must plan as it is before it can be migrated. %w", err)
}
