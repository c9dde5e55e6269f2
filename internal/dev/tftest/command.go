package tftest

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// Command runs one of the binary's commands in the workspace, and checks its
// exit code.
func (w *Workspace) Command(exit int, args ...string) workdir.Result {
	w.t.Helper()
	result := w.TryCommand(args...)
	if got := result.State.ExitCode(); got != exit {
		w.t.Fatalf("%v exited with %d, want %d:\n%s", args, got, exit, result.Output())
	}
	return result
}

// TryCommand runs one of the binary's commands in the workspace, however it ends.
func (w *Workspace) TryCommand(args ...string) workdir.Result {
	w.t.Helper()
	// A workspace has no lock file to show that it is OpenTofu's, so a command that
	// plans by itself would prefer any terraform that the machine has.
	plansByItself := len(args) == 1 || (len(args) > 1 && strings.HasPrefix(args[1], "--") && !slices.Contains(args, "--cli") && !slices.Contains(args, "plan.json"))
	if w.Dir.CLI.OpenTofu && plansByItself && slices.Contains([]string{"check", "moved", "realign"}, args[0]) {
		args = slices.Insert(slices.Clone(args), 1, "--cli", w.Dir.CLI.Path)
	}
	return w.Exec(Binary(w.t), args...)
}

// Command runs one of the binary's commands on the plan's JSON.
func (p *Plan) Command(exit int, args ...string) workdir.Result {
	p.w.t.Helper()
	p.w.Write("plan.json", p.JSON())
	p.record()
	return p.w.Command(exit, append(args, "plan.json")...)
}

// ExpectFindings checks that the check command finds exactly these, each given
// as "kind address".
func (p *Plan) ExpectFindings(want ...string) *Plan {
	p.w.t.Helper()
	exit := 0
	if len(want) > 0 {
		exit = 2
	}
	output := p.Command(exit, "check", "--format", "json").Stdout
	var report struct {
		Findings []struct{ Kind, Address string }
	}
	Check(p.w.t, json.Unmarshal([]byte(output), &report))
	var got []string
	for _, f := range report.Findings {
		got = append(got, f.Kind+" "+f.Address)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		p.w.t.Fatalf("findings (-want +got):\n%s\n%s", diff, output)
	}
	return p
}

// AddMovedBlocks adds the output of the moved command to the configuration.
func (p *Plan) AddMovedBlocks(exit int) workdir.Result {
	p.w.t.Helper()
	result := p.Command(exit, "moved")
	p.w.Write("moved.tf", result.Stdout)
	return result
}

// Realign runs the script that the realign command prints.
func (p *Plan) Realign() workdir.Result {
	p.w.t.Helper()
	result := p.Command(0, "realign")
	p.w.Shell(result.Stdout)
	return result
}

// Shell runs a script, which must succeed.
func (w *Workspace) Shell(script string) {
	w.t.Helper()
	if result := w.Exec("sh", "-c", script); !result.State.Success() {
		w.t.Fatalf("%s\nfailed:\n%s", script, result.Output())
	}
}
