package cli_test

import (
	"bytes"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

const awkwardName = "a:b,\n::error::100% #1.tf"

// lintAwkwardFiles lints a folder with a finding, an uncertain one, an unread module and
// a syntax error, whose names and messages hold what the formats must escape.
func lintAwkwardFiles(t *testing.T, format string, stderr io.Writer) string {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		awkwardName:      `resource "x" "y" { count = length(split("::%0A{0}", var.text)) }`,
		"main.tf":        "module \"m\" { source = \"acme/m/x\" }\nresource \"x\" \"z\" { a = [for k, v in var.things : k] }",
		"broken/main.tf": "locals {",
	} {
		tftest.Check(t, os.MkdirAll(filepath.Dir(name), 0o750))
		tftest.Check(t, os.WriteFile(name, []byte(content), 0o600))
	}
	var stdout bytes.Buffer
	if exit := cli.Run(t.Context(), "1.2.3", []string{"lint", "--recursive", "--format", format}, nil, &stdout, stderr); exit != 1 {
		t.Fatalf("exit code %d:\n%s", exit, &stdout)
	}
	return stdout.String()
}

func TestAnnotations(t *testing.T) {
	var stderr bytes.Buffer
	lines := strings.Split(lintAwkwardFiles(t, "github", &stderr)+stderr.String(), "\n")
	want := []string{
		"::error file=broken/main.tf,line=1,title=invalid source::syntax error: Unclosed configuration block.",
		`::error file=a%3Ab%2C%0A%3A%3Aerror%3A%3A100%25 #1.tf,line=1,title=count_over_list::x.y: It is counted over split("::%250A{0}", var.text), so`,
		"::warning file=main.tf,line=2,title=position_in_value::x.z: The key of a loop over var.things",
		"::notice file=main.tf,line=1,title=not read::module.m was not read",
		"2 findings.", "",
	}
	for i := range min(len(lines), len(want)) {
		lines[i] = lines[i][:min(len(lines[i]), len(want[i]))]
	}
	if diff := cmp.Diff(want, lines); diff != "" {
		t.Errorf("the starts of the lines (-want +got):\n%s", diff)
	}
}

func TestSARIF(t *testing.T) {
	log, err := sarif.FromString(lintAwkwardFiles(t, "sarif", io.Discard))
	tftest.Check(t, err)
	tftest.Check(t, log.Validate())

	run := log.Runs[0]
	counted, uncertain := run.Results[0], run.Results[1]
	file, err := url.Parse(*counted.Locations[0].PhysicalLocation.ArtifactLocation.URI)
	tftest.Check(t, err)
	got := []any{
		filepath.Clean(file.Path), counted.Level, *run.Tool.Driver.Rules[counted.RuleIndex].ID, strings.Contains(*counted.Message.Text, "{{0}}"),
		uncertain.Level, len(uncertain.CodeFlows[0].ThreadFlows[0].Locations), *run.Invocations[0].ExecutionSuccessful, len(run.Invocations[0].ToolExecutionNotifications),
	}
	if diff := cmp.Diff([]any{awkwardName, "error", "count_over_list", true, "warning", 2, false, 2}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	// The schema does refuse a wrong log.
	counted.Level = "grave"
	if log.Validate() == nil {
		t.Error("a result with an unknown level is valid")
	}
}

func TestCheckPrintsValidSARIF(t *testing.T) {
	var stdout bytes.Buffer
	plan := filepath.Join(tftest.RecordedPlans, "Realign-removal.json")
	if exit := cli.Run(t.Context(), "1.2.3", []string{"check", "--format", "sarif", "--allow", "terraform_data.subnet", plan}, nil, &stdout, io.Discard); exit != 0 {
		t.Fatalf("exit code %d:\n%s", exit, &stdout)
	}
	log, err := sarif.FromString(stdout.String())
	tftest.Check(t, err)
	tftest.Check(t, log.Validate())
	if results := log.Runs[0].Results; len(results) != 1 || len(results[0].Suppressions) != 1 {
		t.Errorf("want one suppressed result in:\n%s", &stdout)
	}
}
