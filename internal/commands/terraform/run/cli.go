package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// CLI runs a program in a root module's folder.
type CLI struct {
	// Program is a name on PATH, or a path.
	Program string
	// Dir is the root module's folder. Empty means the current one.
	Dir string
	// PlanArgs are passed to every plan.
	PlanArgs []string

	// lastPlanArgs follow those, and reach no other command.
	lastPlanArgs []string
	// env is added to the environment.
	env []string
}

// Name returns the program as the user would type it.
func (c CLI) Name() string {
	return c.Program
}

// path returns a file's path as it is seen from here, given as the program sees it.
func (c CLI) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.Dir, name)
}

// lockFile is where init records the providers that it chose.
const lockFile = ".terraform.lock.hcl"

// Installed returns those of terraform and tofu that are on PATH. The one that
// initialised the folder comes first, and otherwise terraform.
func Installed(dir string) []string {
	programs := []string{"terraform", "tofu"}
	if lock, err := os.ReadFile(filepath.Join(dir, lockFile)); err == nil && bytes.Contains(lock, []byte(`provider "registry.opentofu.org/`)) {
		slices.Reverse(programs)
	}
	return slices.DeleteFunc(programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err != nil
	})
}

// Failure is a program that ran and did not succeed.
type Failure struct {
	// Command is the program and its subcommand. Flags are left out, because they
	// may hold secrets.
	Command string
	// Stderr is the program's own explanation.
	Stderr string
	// WentOn is true if the program exited with 0 all the same.
	WentOn bool
}

// errorHeading matches the start of an error, which Terragrunt may put its own prefix before.
var errorHeading = regexp.MustCompile(`(?m)^(.*STDERR.*: )?Error: `)

func (f *Failure) Error() string {
	return fmt.Sprintf("%q failed:\n%s", f.Command, strings.TrimRight(f.Stderr, "\n"))
}

var initAdvice = regexp.MustCompile(`(terraform|tofu)\s+init\b`)

// AsksForInit reports whether the program says to run init first.
func (f *Failure) AsksForInit() bool {
	return initAdvice.MatchString(f.Stderr)
}

// ErrInterrupted is the error of any step whose context was cancelled.
var ErrInterrupted = errors.New("interrupted")

// Run runs the program and returns its standard output. If the program fails,
// the error is a [*Failure].
func (c CLI) Run(ctx context.Context, args ...string) ([]byte, error) {
	return c.RunWithInput(ctx, nil, args...)
}

// RunWithInput is [CLI.Run] with something on standard input.
func (c CLI) RunWithInput(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, bytes.NewReader(input), &stdout, &stderr
	cmd.Env = slices.Concat(os.Environ(), []string{"TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1"}, terragruntSettings, c.env)
	// An interrupt lets the CLI stop its providers. If it takes too long, it is killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 20 * time.Second

	err := cmd.Run()
	if ctx.Err() != nil {
		return nil, ErrInterrupted
	}
	// Terraform 1.15 reports a variable file that it can't read, plans without it, and exits with 0.
	wentOn := err == nil && args[0] == "plan" && errorHeading.Match(stderr.Bytes())
	if _, ran := errors.AsType[*exec.ExitError](err); ran || wentOn {
		words := args
		if i := slices.IndexFunc(args, func(arg string) bool { return arg != "--" && strings.HasPrefix(arg, "-") }); i >= 0 {
			words = args[:i]
		}
		return stdout.Bytes(), &Failure{strings.Join(append([]string{c.Program}, words...), " "), stderr.String(), wentOn}
	}
	return stdout.Bytes(), err
}
