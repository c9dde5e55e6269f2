package provider

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
)

// diagnostics returns the warnings, and the problems as one error that points at
// the argument of the first.
func (a *arguments) diagnostics() []*tfprotov6.Diagnostic {
	err := a.problems.Err()
	if err == nil {
		return a.warnings
	}
	failure := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Invalid configuration", Detail: err.Error() + "."}
	if argument := argumentOf(err); argument != "" {
		failure.Summary, failure.Attribute = "Invalid value for "+argument, tftypes.NewAttributePath().WithAttributeName(argument)
	}
	return []*tfprotov6.Diagnostic{failure}
}

func (a *arguments) warn(summary, detail string) {
	a.warnings = append(a.warnings, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: summary, Detail: detail})
}

// report words an error of the core for a function. Terraform adds the full stop.
func (f function) report(err error) *tfprotov6.FunctionError {
	failure := &tfprotov6.FunctionError{Text: err.Error()}
	argument := argumentOf(err)
	if i := slices.IndexFunc(f.parameters, func(p parameter) bool { return p.name == argument }); i >= 0 {
		failure.FunctionArgument = new(int64(i))
	}
	return failure
}

func argumentOf(err error) string {
	if problems, ok := errors.AsType[*problem.Error](err); ok {
		return problems.Argument()
	}
	return ""
}
