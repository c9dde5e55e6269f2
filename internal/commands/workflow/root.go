package workflow

import (
	"context"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Root is a root module, and the ways in which a workflow may reach it.
type Root struct {
	Files Files
	// Terraform finds the CLI. It is called only once a plan is needed, so that
	// what needs none works with no CLI installed.
	// An empty folder or workspace is the current one.
	Terraform func(dir, workspace string) (Terraform, error)
	// Say tells the user at once, as before a slow step.
	Say func(sentence string)
}

// Terraform is a CLI in a root module's folder. It never applies, and never writes
// the real state. [run.CLI] is the real one, and documents each method.
//
// A plan is returned as JSON. One that fails part way is returned together with its
// [*run.Failure].
type Terraform interface {
	Name() string
	Release(ctx context.Context) (run.Release, error)
	SelectedWorkspace(ctx context.Context) (string, error)
	OtherWorkspaces(ctx context.Context) ([]string, error)
	SourceDir(ctx context.Context) (string, error)
	PullState(ctx context.Context) ([]byte, error)

	Plan(ctx context.Context) ([]byte, error)
	PlanWithBlocks(ctx context.Context, blocks map[string][]byte, flags ...string) ([]byte, error)
	PlanWithEdit(ctx context.Context, overrides map[string][]byte, variables []byte) ([]byte, error)
	PlanWithState(ctx context.Context, state []byte) ([]byte, error)

	InstallProviders(ctx context.Context, edit *run.Edit) error
	Unit(ctx context.Context, edit *run.Edit) (run.Unit, error)
}

// Files is the source that migrate reads and edits. [run.Disk] is the real one, and
// documents each method.
type Files interface {
	source.FS
	source.LinkedFS
	WithBlocks(blocks map[string][]byte, use func() error) error
	IsOutside(dir, name string) (bool, error)
	Write(edit *run.Edit, name string, before, after []byte) error
}
