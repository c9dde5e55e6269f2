//go:build integration

package release_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// TestPreCommitHook has pre-commit build the hook from the checkout's last commit, as it
// does for users, and run it on a repository whose modules are all in subfolders.
func TestPreCommitHook(t *testing.T) {
	preCommit, err := toolchain.Program(t.Context(), "pre-commit")
	tftest.Check(t, err)
	repository := t.TempDir()
	// pre-commit gives Go a GOPATH of its own, into which it would download every module again.
	env := append(os.Environ(), "PRE_COMMIT_HOME="+t.TempDir(), "GOMODCACHE="+strings.TrimSpace(run(t, "go", "env", "GOMODCACHE")))
	write := func(name, content string) {
		tftest.Check(t, os.MkdirAll(filepath.Join(repository, filepath.Dir(name)), 0o750))
		tftest.Check(t, os.WriteFile(filepath.Join(repository, name), []byte(content), 0o600))
	}
	runHook := func(wantExit int, phrases ...string) {
		t.Helper()
		run(t, "git", "-C", repository, "add", ".")
		cmd := exec.CommandContext(t.Context(), preCommit, "run")
		cmd.Dir, cmd.Env = repository, env
		result, err := workdir.Capture(cmd)
		if tftest.Check(t, err); result.State.ExitCode() != wantExit {
			t.Fatalf("pre-commit exited with %d:\n%s", result.State.ExitCode(), result.Output())
		}
		tftest.ExpectPhrases(t, result.Output(), phrases...)
	}

	run(t, "git", "init", repository)
	write(".pre-commit-config.yaml", fmt.Sprintf("repos:\n- repo: %q\n  rev: %q\n  hooks:\n  - id: keyed-lint\n",
		toolchain.Root(), strings.TrimSpace(run(t, "git", "rev-parse", "HEAD"))))
	write("environments/prod/main.tf", `resource "terraform_data" "site" {}`)
	write("modules/users/main.tf", `resource "terraform_data" "user" { count = length(var.names) }`)
	runHook(1, "Failed", "modules/users/main.tf:1: terraform_data.user:", "[count_over_list]")

	write("modules/users/main.tf", `resource "terraform_data" "user" { for_each = toset(var.names) }`)
	runHook(0, "Passed")
}
