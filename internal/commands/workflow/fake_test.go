package workflow_test

import (
	"context"
	"errors"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-version"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// reply is what a CLI printed, and how it ended.
type reply struct {
	printed []byte
	err     error
}

func shows(t *testing.T, p plantest.Plan) reply {
	t.Helper()
	return reply{printed: p.JSON(t)}
}

// failsPartWay is a plan that was saved although planning failed. As with some
// releases, the plan itself doesn't say so.
func failsPartWay(t *testing.T, p plantest.Plan) reply {
	t.Helper()
	return reply{p.JSON(t), failure("Invalid index")}
}

func failure(stderr string) error {
	return &run.Failure{Command: "tf", Stderr: stderr}
}

// fake is a root module's files and its CLI. It gives the replies that it is set
// up with, and notes what it is asked to do.
type fake struct {
	fstest.MapFS
	// plans are the replies to all ways of planning, in turn.
	plans      []reply
	state      reply
	release    run.Release
	workspaces []string
	// fails is a call, as calls spells it → its error.
	fails map[string]error

	calls, said []string
	// blocks, flags and pushed are what the latest plan that took them was given.
	blocks map[string][]byte
	flags  []string
	pushed []byte
	// variables has the variable file of each trial edit.
	variables []string
}

func newFake(plans ...reply) *fake {
	return &fake{MapFS: fstest.MapFS{}, plans: plans, release: release(run.Terraform, "1.8.0"), fails: map[string]error{}}
}

func release(product run.Product, number string) run.Release {
	return run.Release{Product: product, Version: version.Must(version.NewVersion(number))}
}

func (f *fake) root() workflow.Root {
	return workflow.Root{
		Files:     f,
		Terraform: func(string, string) (workflow.Terraform, error) { return f, f.call("find") },
		Say:       func(sentence string) { f.said = append(f.said, sentence) },
	}
}

func (f *fake) call(name string) error {
	f.calls = append(f.calls, name)
	return f.fails[name]
}

func (f *fake) nextPlan(name string) ([]byte, error) {
	f.calls = append(f.calls, name)
	if len(f.plans) == 0 {
		return nil, errors.New("the test expects no more plans")
	}
	next := f.plans[0]
	f.plans = f.plans[1:]
	return next.printed, next.err
}

func (f *fake) Name() string { return "tf" }

func (f *fake) Release(context.Context) (run.Release, error) { return f.release, f.call("version") }

func (f *fake) OtherWorkspaces(context.Context) ([]string, error) {
	return f.workspaces, f.call("workspaces")
}

func (f *fake) SelectedWorkspace(context.Context) (string, error) { return "default", nil }

func (f *fake) Unit(context.Context, *run.Edit) (run.Unit, error) {
	return run.Unit{ModuleDir: "."}, f.call("unit")
}

func (f *fake) Resolve(name string) (string, error) { return path.Clean(name), nil }

func (f *fake) WithBlocks(blocks map[string][]byte, use func() error) error {
	f.blocks = blocks
	return use()
}

func (f *fake) SourceDir(context.Context) (string, error) { return ".", nil }

func (f *fake) PullState(context.Context) ([]byte, error) {
	f.calls = append(f.calls, "pull")
	return f.state.printed, f.state.err
}

func (f *fake) Plan(context.Context) ([]byte, error) { return f.nextPlan("plan") }

func (f *fake) PlanWithBlocks(_ context.Context, blocks map[string][]byte, flags ...string) ([]byte, error) {
	if f.flags = flags; blocks != nil {
		f.blocks = blocks
	}
	return f.nextPlan("plan with blocks")
}

func (f *fake) PlanWithEdit(_ context.Context, _ map[string][]byte, variables []byte) ([]byte, error) {
	f.variables = append(f.variables, string(variables))
	return f.nextPlan("plan with edit")
}

func (f *fake) PlanWithState(_ context.Context, state []byte) ([]byte, error) {
	f.pushed = state
	return f.nextPlan("plan with state")
}

const lockFile = ".terraform.lock.hcl"

func (f *fake) InstallProviders(_ context.Context, edit *run.Edit) error {
	f.put(edit, lockFile, []byte("keyed"))
	return f.call("init")
}

// IsOutside takes the folder "linked" for a link that leads out of the root module's.
func (f *fake) IsOutside(_, name string) (bool, error) {
	return path.Dir(name) == "linked", f.fails["locate "+name]
}

// Write changes the file even if it then fails, as a full disk would.
func (f *fake) Write(edit *run.Edit, name string, _, after []byte) error {
	f.put(edit, name, after)
	return f.call("write " + name)
}

func (f *fake) put(edit *run.Edit, name string, content []byte) {
	old := f.MapFS[name]
	f.MapFS[name] = &fstest.MapFile{Data: content}
	edit.OnUndo(func() error {
		if err := f.fails["restore "+name]; err != nil {
			return err
		}
		if f.MapFS[name] = old; old == nil {
			delete(f.MapFS, name)
		}
		return nil
	})
}

func (f *fake) contents() map[string]string {
	contents := map[string]string{}
	for name, file := range f.MapFS {
		contents[name] = string(file.Data)
	}
	return contents
}

// made returns the fake's first plan, as a command with no PLAN gets it.
func (f *fake) made(t *testing.T) workflow.Subject {
	t.Helper()
	s, err := workflow.MakePlan(t.Context(), f.root())
	expectError(t, err, "")
	return s
}

// given returns a plan as a command gets it from PLAN.
func given(t *testing.T, p plantest.Plan) workflow.Subject {
	t.Helper()
	s, err := workflow.ReadPlan(t.Context(), input{content: shows(t, p)})
	expectError(t, err, "")
	return s
}

// input is a file that the user passed, and what a CLI shows if it is a saved plan.
type input struct {
	content, shown reply
}

func text(content string) input {
	return input{content: reply{printed: []byte(content)}}
}

var unreadable = input{content: reply{err: errors.New("permission denied")}}

func (input) Name() string                                   { return "the input" }
func (i input) Read() ([]byte, error)                        { return i.content.printed, i.content.err }
func (i input) Show(context.Context, []byte) ([]byte, error) { return i.shown.printed, i.shown.err }

// expectError checks that an error has a phrase, or that there is none for an empty one.
func expectError(t *testing.T, err error, phrase string) {
	t.Helper()
	if (err == nil) != (phrase == "") || (err != nil && !strings.Contains(err.Error(), phrase)) {
		t.Fatalf("the error is %v, want %q", err, phrase)
	}
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
