package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrRemoteExecution means that plans are made by a service, not on this machine.
var ErrRemoteExecution = errors.New("this workspace uses remote execution")

// refusedFlags would make a plan write to the folder, read another state, or
// answer another question than what an apply would do.
var refusedFlags = []string{"out", "state", "generate-config-out", "destroy", "refresh-only", "detailed-exitcode", "json"}

// A service refuses any parallelism but the default before it creates a run, and on this
// machine the flag is harmless. Nothing else tells the two apart without making a plan.
const (
	localOnlyFlag    = "-parallelism=9"
	localOnlyRefusal = "Custom parallelism values are currently not supported"
)

// planArgs returns the arguments that every plan gets.
func (c CLI) planArgs(ctx context.Context) ([]string, error) {
	if flag, found := FindFlag(c.PlanArgs, refusedFlags...); found {
		return nil, fmt.Errorf("%s can't be passed to these plans. Leave it out", flag)
	}
	args := slices.Concat([]string{"plan"}, c.PlanArgs, c.lastPlanArgs, []string{"-input=false", "-lock=false", "-no-color"})
	if _, found := FindFlag(c.PlanArgs, "parallelism"); found {
		return args, nil
	}
	mayRunRemotely, err := c.mayRunRemotely(ctx)
	if mayRunRemotely {
		args = append(args, localOnlyFlag)
	}
	return args, err
}

// Plan makes a plan and returns it as JSON.
//
// When planning fails part way, the CLI still saves what it has. Plan then
// returns that, together with the [*Failure].
func (c CLI) Plan(ctx context.Context) (shown []byte, err error) {
	args, err := c.planArgs(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "keyed-plan-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	file := filepath.Join(scratch, "tfplan")
	_, failure := c.Run(ctx, append(args, "-out="+file)...)
	if reported, ran := errors.AsType[*Failure](failure); ran && reported.WentOn {
		// What it saved is a whole plan of something else.
		return nil, failure
	}
	saved, err := os.ReadFile(file)
	switch {
	case failure != nil && strings.Contains(failure.Error(), localOnlyRefusal):
		return nil, ErrRemoteExecution
	case errors.Is(failure, ErrInterrupted), failure != nil && err != nil:
		return nil, failure
	case err != nil:
		return nil, fmt.Errorf("%s saved no plan", c.Program)
	case IsRemotePlan(saved):
		return nil, ErrRemoteExecution
	}
	if shown, err = c.Show(ctx, file); err != nil {
		return nil, errors.Join(failure, err)
	}
	return shown, failure
}

// Show returns a saved plan as JSON. Only the program that made the plan can
// show it, and only in the folder where it was made.
func (c CLI) Show(ctx context.Context, file string) ([]byte, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	variables, err := c.earlyVariables(ctx)
	if err != nil {
		return nil, err
	}
	return c.Run(ctx, slices.Concat([]string{"show", "-json", "-no-color"}, variables, []string{file})...)
}

// ShowSaved is [CLI.Show] for a saved plan that has been read from a file, or from
// a pipe, which can't be read again. Standard input has no file name.
func (c CLI) ShowSaved(ctx context.Context, file string, saved []byte) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		return c.Show(ctx, file)
	}
	return withFile(os.TempDir(), "keyed-*.tfplan", saved, func(file string) ([]byte, error) { return c.Show(ctx, file) })
}

// IsSavedPlan reports whether a file is what "plan -out" writes: a zip archive,
// the envelope in which OpenTofu encrypts one, or a pointer to a remote plan.
func IsSavedPlan(content []byte) bool {
	return bytes.HasPrefix(content, []byte("PK\x03\x04")) || IsRemotePlan(content) ||
		(bytes.HasPrefix(content, []byte(`{"meta":`)) && bytes.Contains(content, []byte(`"encrypted_data":`)))
}

// IsRemotePlan reports whether a saved plan only points to a run in HCP Terraform.
func IsRemotePlan(content []byte) bool {
	const longestPointer = 4096
	return len(content) <= longestPointer && bytes.Contains(content, []byte(`"remote_plan_format"`))
}
