package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// migratedState is one workspace of a root folder. It holds no plan, only their names on the shelf.
type migratedState struct {
	*StateResult
	folder    *rootFolder
	terraform Terraform

	before, proved string
	facts          facts.State
}

// readStates finds the states, and plans each of them as it is and with the probes.
func (m *migration) readStates(ctx context.Context, probes map[string][]byte) error {
	if len(probes) == 0 {
		return m.checkFinishedStates(ctx)
	}
	for _, f := range m.folders {
		if err := m.findStates(ctx, f); err != nil {
			return named(f.name, err)
		}
		if err := m.checkRelease(ctx, m.states[len(m.states)-1].terraform); err != nil {
			return named(f.name, err)
		}
		if err := m.findOtherWorkspaces(ctx, f); err != nil {
			return named(f.name, err)
		}
	}
	// The plan to compare with and the values of the lists take a plan each, because a
	// probe is a pending change, which can put off a data source.
	if err := m.each(ctx, m.planAsItIs); err != nil || m.result.IsUnready() {
		return err
	}
	readLists := func(ctx context.Context, s *migratedState) error { return m.readLists(ctx, s, probes) }
	return m.root.Files.WithBlocks(probes, func() error { return m.each(ctx, readLists) })
}

// findStates adds the states of a folder, of which there is at least one.
func (m *migration) findStates(ctx context.Context, f *rootFolder) error {
	workspaces := []string{""}
	if m.options.Workspaces {
		selected, others, err := m.workspacesOf(ctx, f)
		if err != nil {
			return err
		}
		all := slices.Sorted(slices.Values(append(others, selected)))
		workspaces, err = m.holdingResources(ctx, f, all)
		if err != nil {
			return err
		}
		if len(workspaces) == 0 {
			workspaces = []string{selected}
		}
	}
	for _, workspace := range workspaces {
		terraform, err := m.root.Terraform(f.name, workspace)
		if err != nil {
			return err
		}
		s := &migratedState{StateResult: &StateResult{Name: stateName(f.name, workspace)}, folder: f, terraform: terraform}
		m.states = append(m.states, s)
		m.result.States = append(m.result.States, s.StateResult)
		m.result.Program = terraform.Name()
	}
	return nil
}

func stateName(folder, workspace string) string {
	if workspace == "" {
		return folder
	}
	return strings.TrimPrefix(folder+", workspace "+workspace, ", ")
}

func (m *migration) workspacesOf(ctx context.Context, f *rootFolder) (selected string, others []string, err error) {
	terraform, err := m.root.Terraform(f.name, "")
	if err != nil {
		return "", nil, err
	}
	if selected, err = terraform.SelectedWorkspace(ctx); err != nil {
		return "", nil, explainFailure(terraform, err)
	}
	if terraform, err = m.root.Terraform(f.name, selected); err != nil {
		return "", nil, err
	}
	others, err = terraform.OtherWorkspaces(ctx)
	return selected, others, explainFailure(terraform, err)
}

func (m *migration) holdingResources(ctx context.Context, f *rootFolder, workspaces []string) (holding []string, err error) {
	for _, workspace := range workspaces {
		terraform, err := m.root.Terraform(f.name, workspace)
		if err != nil {
			return nil, err
		}
		if objects, err := objectsIn(ctx, terraform); err != nil {
			return nil, fmt.Errorf("can't read the state of the workspace %q: %w", workspace, err)
		} else if len(objects) > 0 {
			holding = append(holding, workspace)
		}
	}
	return holding, nil
}

func objectsIn(ctx context.Context, terraform Terraform) ([]address.Address, error) {
	pulled, err := terraform.PullState(ctx)
	if err != nil {
		return nil, err
	}
	return state.Addresses(pulled)
}

// oldestReleases are the first that this provider's functions run on.
var oldestReleases = map[run.Product]string{run.Terraform: "1.8", run.OpenTofu: "1.9"}

// checkRelease refuses a CLI that can't run the rewritten code.
func (m *migration) checkRelease(ctx context.Context, terraform Terraform) error {
	release, err := terraform.Release(ctx)
	if err != nil {
		return err
	}
	if oldest := oldestReleases[release.Product]; !release.AtLeast(oldest) {
		return fmt.Errorf("%s is too old: the rewritten code needs %s %s or later. Upgrade, or name a newer program with --cli", release, release.Product, oldest)
	}
	return nil
}

// findOtherWorkspaces looks for states that would get a folder's moves, but are not migrated.
func (m *migration) findOtherWorkspaces(ctx context.Context, f *rootFolder) error {
	if m.options.Workspaces || m.options.Slots > 0 {
		return nil
	}
	terraform := m.states[len(m.states)-1].terraform
	others, err := terraform.OtherWorkspaces(ctx)
	if err != nil {
		return explainFailure(terraform, err)
	}
	if f.name != "" {
		if others, err = m.holdingResources(ctx, f, others); err != nil {
			return err
		}
	}
	for _, name := range others {
		m.result.SharedWith = append(m.result.SharedWith, fmt.Sprintf("the workspace %q", name))
	}
	return m.checkShared("Or pass --workspaces to migrate them all")
}

func (m *migration) checkShared(otherWay string) error {
	if m.options.Shared || len(m.result.SharedWith) == 0 {
		return nil
	}
	return fmt.Errorf("moved blocks fit one state, but this code is shared with %s. Pass --shared to go ahead, and to be told what the other states must do. %s",
		problem.Join(m.result.SharedWith, problem.Shown), otherWay)
}

func (m *migration) planAsItIs(ctx context.Context, s *migratedState) (err error) {
	m.say(s.Name, "Planning the configuration as it is (plan 1 of 5).")
	var before *plan.Plan
	if before, s.before, err = m.planAndShelve(ctx, s); err != nil {
		return explainFailure(s.terraform, err)
	}
	if before.Incomplete {
		return errors.New("the plan is partial, and only a whole one proves the result. Check TF_CLI_ARGS_plan for a -target")
	}
	s.Stranded = strandedIn(s.folder.module, before)
	return nil
}

func (m *migration) readLists(ctx context.Context, s *migratedState, probes map[string][]byte) error {
	m.say(s.Name, "Reading the lists (plan 2 of 5).")
	before, err := m.shelved(s.before)
	if err != nil {
		return err
	}
	flags := []string{"-refresh=false"}
	// This plan needs only the probes, but a CLI refuses targets that leave out a move or an import.
	if !slices.ContainsFunc(before.Instances, func(x *plan.Instance) bool { return x.PreviousAddress != "" || x.Imported }) {
		root := m.config.Roots[slices.IndexFunc(m.config.Roots, func(root *source.Scope) bool { return root.Module == s.folder.module })]
		for _, target := range facts.ProbeTargets(root, probes) {
			flags = append(flags, "-target="+target)
		}
	}
	shown, failure := s.terraform.PlanWithBlocks(ctx, nil, flags...)
	probed, err := plan.Decode(shown)
	if err != nil {
		return cmp.Or(failure, cantRead("the plan", err))
	}
	// A failure elsewhere in this plan does no harm. A list that it hid would fail the proof.
	s.facts = facts.ReadState(s.Name, s.folder.module, before, probed)
	if len(s.facts.Instances) > 0 {
		return nil
	}
	return failure
}

// planAndShelve makes a plan, which must not fail, and also returns its name on the shelf.
func (m *migration) planAndShelve(ctx context.Context, s *migratedState) (*plan.Plan, string, error) {
	shown, err := s.terraform.Plan(ctx)
	if err != nil {
		return nil, "", err
	}
	p, err := plan.Decode(shown)
	if err != nil {
		return nil, "", cantRead("the plan", err)
	}
	name, err := m.shelf.Put(shown)
	return p, name, err
}

func (m *migration) shelved(name string) (*plan.Plan, error) {
	shown, err := m.shelf.Get(name)
	if err != nil {
		return nil, err
	}
	return plan.Decode(shown)
}

// explainFailure says what to do about a failure from before any file was changed.
func explainFailure(terraform Terraform, err error) error {
	failure, ran := errors.AsType[*run.Failure](err)
	switch {
	case errors.Is(err, run.ErrRemoteExecution):
		return fmt.Errorf("%w, and migrate must make its plans on this machine. Switch to local execution for the migration", err)
	case !ran:
		return err
	case failure.AsksForInit():
		return fmt.Errorf("this folder is not initialised. Run \"%s init\" first. %w", terraform.Name(), err)
	}
	return fmt.Errorf("the configuration must plan as it is before it can be migrated. %w", err)
}
