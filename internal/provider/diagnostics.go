package provider

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// diagnostics returns one diagnostic for each warning and each problem.
func (a *arguments) diagnostics() []*tfprotov6.Diagnostic {
	return append(diagnose(&a.warnings, "warning", tfprotov6.DiagnosticSeverityWarning), diagnose(&a.problems, "problem", tfprotov6.DiagnosticSeverityError)...)
}

// diagnose makes diagnostics that underline the argument of each problem.
func diagnose(list *problem.List, noun string, severity tfprotov6.DiagnosticSeverity) (diags []*tfprotov6.Diagnostic) {
	shown, hidden := list.Problems()
	for i, p := range shown {
		// Two readers of one argument may both find the same fault.
		if slices.Contains(shown[:i], p) {
			continue
		}
		d := &tfprotov6.Diagnostic{Severity: severity, Summary: cmp.Or(p.Summary, "Invalid configuration"), Detail: p.Detail + "."}
		if p.Argument != "" {
			d.Summary, d.Attribute = cmp.Or(p.Summary, "Invalid value for "+p.Argument), tftypes.NewAttributePath().WithAttributeName(p.Argument)
		}
		diags = append(diags, d)
	}
	if hidden > 0 {
		diags = append(diags, &tfprotov6.Diagnostic{
			Severity: severity, Summary: problem.Count(hidden, "more "+noun),
			Detail: fmt.Sprintf("Only the first %d are shown. Correct those to see the rest.", len(shown)),
		})
	}
	return diags
}
