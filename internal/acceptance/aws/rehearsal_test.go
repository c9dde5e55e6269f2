//go:build integration

package aws_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

const attachedVolumes = `
variable "names" { type = list(string) }
resource "terraform_data" "volume" {
  count = length(var.names)
  input = { name = var.names[count.index] }
}
resource "terraform_data" "attachment" {
  count            = length(var.names)
  triggers_replace = terraform_data.volume[count.index].id
}`

var droppedVolume = actions{"terraform_data.volume[3]": destroy, "terraform_data.attachment[3]": destroy}

// stateBucket makes a bucket in a new account. It returns the arguments of an S3
// backend with locking, and a count of the requests that write, locks included.
func stateBucket(t *testing.T, w *tftest.Workspace) (arguments string, writes *atomic.Int32) {
	t.Helper()
	account, writes := newAccount(t), &atomic.Int32{}
	bucket := "states-" + account.id
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			writes.Add(1)
		}
		account.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, server.URL+"/"+bucket, nil)
	tftest.Check(t, err)
	response, err := http.DefaultClient.Do(request)
	tftest.Check(t, err)
	tftest.Check(t, response.Body.Close())

	w.Dir.Env = append(w.Dir.Env, clientSettings(server.URL)...)
	return fmt.Sprintf(`
    bucket                      = %q
    key                         = "main.tfstate"
    region                      = "us-east-1"
    endpoints                   = { s3 = %q }
    use_path_style              = true
    use_lockfile                = true
    skip_credentials_validation = true
    skip_metadata_api_check     = true
    skip_requesting_account_id  = true
`, bucket, server.URL), writes
}

// misbehaving returns a CLI that runs a shell command before any plan that is a rehearsal.
func misbehaving(t *testing.T, cli toolchain.CLI, command string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cli")
	script := fmt.Sprintf("#!/bin/sh\nif [ \"$1\" = plan ] && ls | grep -q keyed_rehearsal; then %s; fi\nexec '%s' \"$@\"\n", command, cli.Path)
	tftest.Check(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

func TestRehearsalOnRemoteState(t *testing.T) {
	t.Parallel()
	w := tftest.Empty(t)
	backend, writes := stateBucket(t, w)
	w.Write("backend.tf", "terraform {\nbackend \"s3\" {"+backend+"}\n}")
	w.Config(attachedVolumes)
	w.Run("init")
	w.Run("workspace", "new", "staging")
	w.Set("names", `["logs", "cache", "data"]`)
	w.Apply()
	scratch := t.TempDir()
	w.Dir.Env = append(w.Dir.Env, "TMPDIR="+scratch)

	// rehearse runs a command to a failure, to an interrupt and to its end, and checks that each leaves no trace.
	rehearse := func(command string) (remedy string) {
		folder, written := w.Snapshot(), writes.Load()
		tftest.ExpectPhrases(t, w.Command(1, command, "--cli", misbehaving(t, w.Dir.CLI, "echo out of luck >&2; exit 1")).Stderr, "out of luck", "pass it as PLAN")
		tftest.ExpectPhrases(t, w.Command(1, command, "--cli", misbehaving(t, w.Dir.CLI, "kill -INT $PPID")).Stderr, "interrupted")
		result := w.Command(0, command)
		tftest.ExpectPhrases(t, result.Stderr, "With the remedy: 0 to add, 0 to change")
		w.ExpectSnapshot(folder)
		if left, err := filepath.Glob(filepath.Join(scratch, "keyed-*")); writes.Load() != written || len(left) > 0 || err != nil {
			t.Fatalf("%s wrote to the bucket %d times, and left %q (%v)", command, writes.Load()-written, left, err)
		}
		return result.Stdout
	}

	w.Set("names", `["logs", "data"]`)
	w.Shell(rehearse("realign"))
	w.Step(droppedVolume)

	w.Config(strings.NewReplacer("count = length(var.names)", "for_each = toset(var.names)", "count            = length(var.names)", "for_each = toset(var.names)",
		"var.names[count.index]", "each.key", "count.index", "each.key").Replace(attachedVolumes))
	w.Write("moved.tf", rehearse("moved"))
	w.Step(nil)
}

func TestRehearsalThroughTerragrunt(t *testing.T) {
	t.Parallel()
	terragrunt, err := toolchain.Program(t.Context(), "terragrunt")
	tftest.Check(t, err)
	w := tftest.Empty(t)
	backend, writes := stateBucket(t, w)
	w.Dir.Env = append(w.Dir.Env, "TG_TF_PATH="+w.Dir.CLI.Path, "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true")
	w.Write("module/main.tf", attachedVolumes)
	unit := func(names string) {
		w.Write("terragrunt.hcl", `
terraform { source = "./module" }
dependency "names" { config_path = "./names" }
inputs = { names = [for i in `+names+` : dependency.names.outputs.all[i]] }
generate "backend" {
  path      = "backend.tf"
  if_exists = "overwrite"
  contents  = <<-END
    terraform {
    backend "s3" {`+backend+`}
    }
  END
}`)
	}
	run := func(args ...string) string {
		result := w.Exec(terragrunt, args...)
		if !result.State.Success() {
			t.Fatalf("terragrunt %v failed:\n%s", args, result.Output())
		}
		return result.Output()
	}
	w.Write("names/terragrunt.hcl", "")
	w.Write("names/main.tf", `output "all" { value = ["logs", "cache", "data"] }`)
	run("--working-dir", "names", "apply", "-auto-approve")
	unit("[0, 1, 2]")
	run("apply", "-auto-approve")
	unit("[0, 2]")

	const cache = ".terragrunt-cache"
	folder, written := w.Snapshot(cache), writes.Load()
	script := w.Command(0, "realign", "--cli", terragrunt).Stdout
	if w.ExpectSnapshot(folder, cache); writes.Load() != written || strings.Contains(fmt.Sprint(w.Snapshot()), "keyed_rehearsal") {
		t.Fatal("the rehearsal wrote to the bucket, or left a file in the cache")
	}
	w.Shell(script)
	tftest.ExpectPhrases(t, run("plan", "-no-color"), "terraform_data.volume[3] will be destroyed", "0 to add, 0 to change, 2 to destroy")

	w.Write("module/main.tf", strings.ReplaceAll(strings.ReplaceAll(attachedVolumes, `"volume"`, `"disk"`), ".volume[", ".disk["))
	tftest.ExpectPhrases(t, w.Command(0, "moved", "--cli", terragrunt).Stderr, "With the remedy: 0 to add, 0 to change, 2 to destroy", "2 moved blocks")
}
