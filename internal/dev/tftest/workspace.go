// Package tftest drives a real Terraform or OpenTofu from tests, step by step,
// and asserts the planned action of every address.
//
// KEYED_CLI picks the CLI, as [toolchain.FindCLI] describes.
package tftest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

var (
	selectedCLI   = sync.OnceValues(func() (toolchain.CLI, error) { return toolchain.SelectedCLI(context.Background()) })
	builtProvider = sync.OnceValues(func() (string, error) { return toolchain.Provider(context.Background()) })
)

// CLI returns the Terraform or OpenTofu under test.
func CLI(t testing.TB) toolchain.CLI {
	t.Helper()
	cli, err := selectedCLI()
	Check(t, err)
	return cli
}

// Binary returns the path of the provider, built from the checkout.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := builtProvider()
	Check(t, err)
	return binary
}

// Needs skips the test on a CLI older than the release that brought a feature.
func Needs(t testing.TB, release string) {
	t.Helper()
	if cli := CLI(t); !cli.Has(release) {
		t.Skipf("needs release %s, and this is %s", release, cli)
	}
}

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Workspace is a root module with its state. Its methods end the test on failure.
type Workspace struct {
	Dir *workdir.Dir
	t   testing.TB
}

// Empty returns a workspace with no configuration.
func Empty(t testing.TB) *Workspace {
	t.Helper()
	dir, err := workdir.New(t.TempDir(), CLI(t), Binary(t))
	Check(t, err)
	// The CLI spends most of a short run collecting garbage, and making a TLS certificate
	// for each start of a provider.
	dir.Env = []string{"GOGC=400", "TF_DISABLE_PLUGIN_TLS=1"}
	return &Workspace{dir, t}
}

// New returns a workspace of one configuration, with the provider declared.
func New(t testing.TB, config string) *Workspace {
	t.Helper()
	w := Empty(t)
	w.Write("providers.tf", workdir.RequiredProviders)
	w.Config(config)
	return w
}

// Fork returns a copy of w, state included, to try something on.
func (w *Workspace) Fork(t testing.TB) *Workspace {
	t.Helper()
	dir, err := w.Dir.Copy(t.TempDir())
	Check(t, err)
	return &Workspace{dir, t}
}

// In returns the root module in one of w's folders, which has w's settings for the CLI.
func (w *Workspace) In(folder string) *Workspace {
	return &Workspace{w.Dir.In(folder), w.t}
}

// UseMirror makes init install the provider, as it does for users. It returns the mirror's folder.
func (w *Workspace) UseMirror() (mirror string) {
	w.t.Helper()
	mirror = w.t.TempDir()
	dir := filepath.Join(mirror, w.Dir.CLI.Registry(), workdir.Source, "0.1.0", toolchain.Platform)
	Check(w.t, os.MkdirAll(dir, 0o750))
	Check(w.t, os.Symlink(Binary(w.t), filepath.Join(dir, "terraform-provider-keyed_v0.1.0")))
	Check(w.t, w.Dir.Configure(fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror)))
	return mirror
}

// Encrypt encrypts the state and the plans with var.passphrase. It skips the test unless the CLI is OpenTofu.
func (w *Workspace) Encrypt() {
	w.t.Helper()
	if !w.Dir.CLI.OpenTofu {
		w.t.Skip("only OpenTofu encrypts state")
	}
	w.Write("encryption.tf", `variable "passphrase" {}

terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "all" { keys = key_provider.pbkdf2.key }
    state {
      method   = method.aes_gcm.all
      enforced = true
    }
    plan { method = method.aes_gcm.all }
  }
}
`)
}

// UseTLS has the CLI speak to providers over TLS, as it does for users.
func (w *Workspace) UseTLS() {
	w.Dir.Env = append(w.Dir.Env, "TF_DISABLE_PLUGIN_TLS=")
}

// Config replaces main.tf.
func (w *Workspace) Config(config string) {
	w.t.Helper()
	w.Write("main.tf", config)
}

// Edit replaces text, which must be there, in main.tf.
func (w *Workspace) Edit(old, replacement string) {
	w.t.Helper()
	config := w.Read("main.tf")
	if !strings.Contains(config, old) {
		w.t.Fatalf("main.tf has no %q", old)
	}
	w.Config(strings.ReplaceAll(config, old, replacement))
}

// Write creates or replaces a file.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	Check(w.t, w.Dir.Write(name, content))
}

// Read returns the content of a file.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir.Path, name))
	Check(w.t, err)
	return string(content)
}

// Set gives a variable the value of an HCL expression.
func (w *Workspace) Set(name, expression string) {
	w.t.Helper()
	Check(w.t, w.Dir.Set(name, expression))
}

// Run runs the CLI, which must succeed, and returns its standard output.
func (w *Workspace) Run(args ...string) string {
	w.t.Helper()
	result, err := w.Dir.Run(w.t.Context(), args...)
	Check(w.t, err)
	return result.Stdout
}

// Exec runs any program in the workspace, however it ends.
func (w *Workspace) Exec(program string, args ...string) workdir.Result {
	w.t.Helper()
	result, err := workdir.Capture(w.Dir.Command(w.t.Context(), program, args...))
	Check(w.t, err)
	return result
}

// Apply applies whatever the plan is, to set a scene.
func (w *Workspace) Apply(args ...string) {
	w.t.Helper()
	w.Run(append([]string{"apply", "-no-color", "-auto-approve"}, args...)...)
}

// Step checks that exactly the wanted actions are planned, applies them, and
// checks that the next plan is empty.
func (w *Workspace) Step(want Actions, args ...string) {
	w.t.Helper()
	w.Plan(args...).Expect(want).Settle()
}

// ExpectEmptyPlan checks that nothing at all would change, outputs included.
func (w *Workspace) ExpectEmptyPlan() {
	w.t.Helper()
	w.Run("plan", "-no-color", "-detailed-exitcode")
}

// Prints checks that a command such as "plan" succeeds and says each of the phrases.
func (w *Workspace) Prints(command string, phrases ...string) {
	w.t.Helper()
	ExpectPhrases(w.t, w.Run(append(strings.Fields(command), "-no-color")...), phrases...)
}

// Fails checks that a command such as "plan" or "validate" fails without a
// crash and says each of the phrases. It returns the output.
func (w *Workspace) Fails(command string, phrases ...string) string {
	w.t.Helper()
	result := w.Exec(w.Dir.CLI.Path, append(strings.Fields(command), "-no-color")...)
	if result.State.Success() || crash.MatchString(result.Output()) {
		w.t.Fatalf("%s should fail cleanly, but printed:\n%s", command, result.Output())
	}
	ExpectPhrases(w.t, result.Output(), phrases...)
	return result.Output()
}

var crash = regexp.MustCompile(`panic:|Plugin did not respond|plugin crashed|[Ii]nconsistent|invalid plan`)

// ExpectPhrases checks that text has each of the phrases, however it is wrapped.
func ExpectPhrases(t testing.TB, text string, phrases ...string) {
	t.Helper()
	unwrapped := strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		if !strings.Contains(unwrapped, phrase) {
			t.Fatalf("want %q in:\n%s", phrase, text)
		}
	}
}

// Output returns the value of an output as compact JSON with sorted keys.
func (w *Workspace) Output(name string) string {
	w.t.Helper()
	var state struct {
		Outputs map[string]struct{ Value json.RawMessage }
	}
	Check(w.t, json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state))
	var compact bytes.Buffer
	Check(w.t, json.Compact(&compact, state.Outputs[name].Value))
	return compact.String()
}

// ExpectOutput checks the value of an output, given as compact JSON.
func (w *Workspace) ExpectOutput(name, want string) {
	w.t.Helper()
	if got := w.Output(name); got != want {
		w.t.Fatalf("output %s is\n%s\nwant\n%s", name, got, want)
	}
}

// Moved returns a moved block.
func Moved(from, to string) string {
	return "moved {\n  from = " + from + "\n  to   = " + to + "\n}\n"
}
