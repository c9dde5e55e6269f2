package workflow_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/lint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// TestLintAgreesWithMigrate lints what migrate makes of each golden configuration. Every block
// that it left must be a finding, and after exit 0 there must be none.
func TestLintAgreesWithMigrate(t *testing.T) {
	paths, err := filepath.Glob("../rewrite/testdata/*.txtar")
	expectError(t, err, "")
	checked := 0
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		expectError(t, err, "")
		f := newFake()
		for _, file := range archive.Files {
			// The archives abbreviate the moved blocks.
			if file.Name != "want/moved.tf" {
				f.set(strings.TrimPrefix(file.Name, "want/"), string(file.Data))
			}
		}
		findings, isSettled := workflow.Lint(f, workflow.LintOptions{Dirs: []string{"."}}).Findings, true
		for line := range strings.Lines(f.contents()["report"]) {
			fields := strings.SplitN(line, ": ", 4)
			isSettled = isSettled && (fields[0] == "rewritten" || fields[0] == "note")
			if fields[0] != "left" && !strings.Contains(line, "by a fixed or stored number") {
				continue
			}
			if checked++; !slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Address == fields[2] }) {
				t.Errorf("%s: lint doesn't report %s", path, fields[2])
			}
		}
		if isSettled && len(findings) > 0 {
			t.Errorf("%s: migrate exits 0, but lint finds %s: %s", path, findings[0].Address, findings[0].Message)
		}
	}
	if checked == 0 {
		t.Error("no configuration has a block that is left")
	}
}
