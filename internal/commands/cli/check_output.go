package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

// checkPrinter prints a result in one format. The error says why the result is inconclusive, if it is.
type checkPrinter func(cmd *cobra.Command, r workflow.CheckResult, inconclusive error) error

var checkFormats = map[string]checkPrinter{
	"text":     plainText.printResult,
	"markdown": markdown.printResult,
	"json": func(cmd *cobra.Command, r workflow.CheckResult, _ error) error {
		return printJSON(cmd, checkJSON{append([]plan.Finding{}, r.Findings...)})
	},
	"sarif": func(cmd *cobra.Command, r workflow.CheckResult, inconclusive error) error {
		return printSARIF(cmd, checkReport(r, inconclusive))
	},
	"github": func(cmd *cobra.Command, r workflow.CheckResult, inconclusive error) error {
		if inconclusive != nil && len(r.Findings) == 0 {
			return nil
		}
		return printAnnotations(cmd, checkReport(r, nil))
	},
}

// checkRules describes the kinds of finding, which are the rules that code review tools see.
var checkRules = []reportRule{
	{string(plan.Shift), "An object takes over another item's values, because they follow a position."},
	{string(plan.NestedShift), "The nested blocks of one resource take over each other's values."},
	{string(plan.Rekey), "An object is destroyed only because its address changes."},
	{string(plan.MemoryLost), "A keyed resource starts again with no memory, and changes the value of a key that is in use."},
	{string(plan.VersionChurn), "A group gets a new version of a launch template whose launch data does not change."},
	{string(plan.MissedUpdate), "A launch template's launch data changes, but a group keeps its pinned version."},
}

func checkReport(r workflow.CheckResult, inconclusive error) report {
	result := report{rules: checkRules}
	for _, f := range r.Findings {
		text := strings.Join(slices.Insert(plainText.details(f), 0, plainText.headline(f)), "\n")
		result.findings = append(result.findings, reportFinding{
			note: note{inRepository(f.File), f.Line, text}, rule: string(f.Kind), address: f.Address, allowed: f.Allowed,
		})
	}
	if inconclusive != nil {
		result.errors = []note{{text: inconclusive.Error()}}
	}
	return result
}

// inRepository returns a file's path from the top of the checkout in GitHub Actions, and otherwise
// as it is. The command runs in the root module's folder, but GitHub looks files up from the top.
func inRepository(file string) string {
	top := os.Getenv("GITHUB_WORKSPACE")
	if top == "" || file == "" {
		return file
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return file
	}
	if relative, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return file
}
