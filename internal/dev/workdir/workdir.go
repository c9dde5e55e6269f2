// Package workdir runs a real Terraform or OpenTofu in a folder, with this
// checkout's provider and apart from the user's own settings.
package workdir

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/registry"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// Source is the provider's address as configurations write it.
const Source = registry.Source

// RequiredProviders declares the provider.
var RequiredProviders = fmt.Sprintf("terraform {\n  required_providers {\n    keyed = { source = %q }\n  }\n}\n", Source)

// Dir is a root module.
type Dir struct {
	Path string
	CLI  toolchain.CLI
	// Env is added to the environment of every command.
	Env []string

	variables map[string]string
}

// New prepares a folder in which the CLI uses the given provider binary with no
// init, and can install nothing.
func New(path string, cli toolchain.CLI, providerBinary string) (*Dir, error) {
	d := &Dir{Path: path, CLI: cli, variables: map[string]string{}}
	return d, d.Configure(fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", Source, filepath.Dir(providerBinary)))
}

// Copy copies the folder, state included, into an empty one.
func (d *Dir) Copy(path string) (*Dir, error) {
	return &Dir{path, d.CLI, slices.Clone(d.Env), maps.Clone(d.variables)}, os.CopyFS(path, os.DirFS(d.Path))
}

// In returns one of d's folders, in which the CLI has d's configuration file.
func (d *Dir) In(folder string) *Dir {
	env := append([]string{"TF_CLI_CONFIG_FILE=" + filepath.Join(d.Path, cliConfig)}, d.Env...)
	return &Dir{filepath.Join(d.Path, folder), d.CLI, env, map[string]string{}}
}

const cliConfig = "cli.tfrc"

// Configure replaces the CLI's configuration file.
func (d *Dir) Configure(content string) error {
	return d.Write(cliConfig, content)
}

// Write creates or replaces a file, and the folders that lead to it.
func (d *Dir) Write(name, content string) error {
	path := filepath.Join(d.Path, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Set gives a variable the value of an HCL expression.
func (d *Dir) Set(name, expression string) error {
	d.variables[name] = expression
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d.variables)) {
		fmt.Fprintf(&b, "%s = %s\n", name, d.variables[name])
	}
	return d.Write("terraform.tfvars", b.String())
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	State          *os.ProcessState
}

// Output returns all that the command printed.
func (r Result) Output() string {
	return r.Stdout + r.Stderr
}

// Command prepares a program to run in the folder, with the CLI first on PATH.
func (d *Dir) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = d.Path
	cmd.Env = slices.Concat(Environ(), []string{
		"PATH=" + filepath.Dir(d.CLI.Path) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TF_CLI_CONFIG_FILE=" + filepath.Join(d.Path, cliConfig),
		"TF_IN_AUTOMATION=1", "TF_INPUT=0", "CHECKPOINT_DISABLE=1",
	}, d.Env)
	return cmd
}

// Environ is the environment without settings for Terraform or AWS.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TF_") || strings.HasPrefix(entry, "AWS_")
	})
}

// Run runs the CLI. It is an error if the exit code is not 0.
func (d *Dir) Run(ctx context.Context, args ...string) (Result, error) {
	cmd := d.Command(ctx, d.CLI.Path, args...)
	result, err := Capture(cmd)
	if err == nil && !result.State.Success() {
		err = fmt.Errorf("%s: %s\n%s", cmd, result.State, result.Output())
	}
	return result, err
}

// Capture runs a command. It is an error only if the command can't be run.
func Capture(cmd *exec.Cmd) (Result, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		err = nil
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState}, err
}
