package cli

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/lint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// lintPrinter prints a result in one format.
type lintPrinter func(*cobra.Command, workflow.LintResult) error

var lintFormats = map[string]lintPrinter{
	"text":  afterRemarks(printLintText),
	"json":  afterRemarks(printLintJSON),
	"sarif": afterRemarks(func(cmd *cobra.Command, r workflow.LintResult) error { return printSARIF(cmd, lintReport(r)) }),
	// GitHub looks for its commands on standard error too, so remarks go only into annotations.
	"github": func(cmd *cobra.Command, r workflow.LintResult) error { return printAnnotations(cmd, lintReport(r)) },
}

// afterRemarks first tells people what could not be read. If that is everything, there is no result.
func afterRemarks(printResult lintPrinter) lintPrinter {
	return func(cmd *cobra.Command, r workflow.LintResult) error {
		for _, unread := range r.Unread {
			cmd.PrintErrln(unread)
		}
		if err := printSourceErrors(cmd, r.Errors, r.Files); err != nil || r.Modules == 0 {
			return err
		}
		return printResult(cmd, r)
	}
}

func printLintText(cmd *cobra.Command, r workflow.LintResult) error {
	for _, f := range r.Findings {
		cmd.Printf("%s:%d: %s: %s [%s]\n", f.File, f.Line, f.Address, f.Message, f.Rule)
		for _, step := range f.Way {
			cmd.Printf("  %s:%d: %s\n", step.File, step.Line, step.Text)
		}
	}
	if len(r.Errors) > 0 {
		cmd.Printf("%s in what could be read, and %s.\n", problem.Count(len(r.Findings), "finding"), problem.Count(len(r.Errors), "error"))
	} else {
		cmd.Printf("%s.\n", problem.Count(len(r.Findings), "finding"))
	}
	return nil
}

// lintJSON is what lint prints for programs.
type lintJSON struct {
	Findings []lint.Finding  `json:"findings"`
	Unread   []source.Unread `json:"unread,omitempty"`
	Errors   []source.Unread `json:"errors,omitempty"`
}

func printLintJSON(cmd *cobra.Command, r workflow.LintResult) error {
	return printJSON(cmd, lintJSON{append([]lint.Finding{}, r.Findings...), r.Unread, located(r.Errors)})
}

// located returns errors as a file, a line and a message.
func located(diagnostics hcl.Diagnostics) (all []source.Unread) {
	for _, d := range diagnostics {
		entry := source.Unread{Message: strings.TrimSpace(d.Summary + ". " + d.Detail)}
		if d.Subject != nil {
			entry.File, entry.Line = d.Subject.Filename, d.Subject.Start.Line
		}
		all = append(all, entry)
	}
	return all
}

// printSourceErrors prints errors as hcl does, each with the line of source that it is about.
func printSourceErrors(cmd *cobra.Command, diagnostics hcl.Diagnostics, files map[string]*hcl.File) error {
	const noWrapping = 0
	writer := hcl.NewDiagnosticTextWriter(cmd.ErrOrStderr(), files, noWrapping, false)
	for _, d := range diagnostics {
		if d.Subject == nil {
			cmd.PrintErrln("Error:", d.Summary)
			continue
		}
		// Editors and terminals make a link of file:line.
		linked := *d
		linked.Summary = source.Position(*d.Subject) + ": " + d.Summary
		if err := writer.WriteDiagnostic(&linked); err != nil {
			return err
		}
	}
	return nil
}

func lintReport(r workflow.LintResult) (result report) {
	for _, rule := range lint.Rules {
		result.rules = append(result.rules, reportRule{rule.Name, rule.Summary})
	}
	for _, f := range r.Findings {
		finding := reportFinding{note: note{f.File, f.Line, fmt.Sprintf("%s: %s", f.Address, f.Message)}, rule: f.Rule, address: f.Address, uncertain: f.Uncertain}
		for _, step := range f.Way {
			finding.way = append(finding.way, note{step.File, step.Line, step.Text})
		}
		result.findings = append(result.findings, finding)
	}
	for _, unread := range r.Unread {
		result.remarks = append(result.remarks, note{unread.File, unread.Line, unread.Message})
	}
	for _, failure := range located(r.Errors) {
		result.errors = append(result.errors, note{failure.File, failure.Line, failure.Message})
	}
	return result
}
