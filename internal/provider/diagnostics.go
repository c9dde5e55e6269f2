package provider

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// diagnostics returns one diagnostic for each warning and each problem.
func (a *arguments) diagnostics() diag.Diagnostics {
	return append(diagnose(&a.warnings, "warning", diag.NewWarningDiagnostic), diagnose(&a.problems, "problem", diag.NewErrorDiagnostic)...)
}

// diagnose makes diagnostics that underline the argument of each problem.
func diagnose[D diag.Diagnostic](list *problem.List, noun string, diagnostic func(summary, detail string) D) (diags diag.Diagnostics) {
	shown, hidden := list.Problems()
	for _, p := range shown {
		if p.Argument == "" {
			diags.Append(diagnostic(cmp.Or(p.Summary, "Invalid configuration"), p.Detail+"."))
		} else {
			diags.Append(diag.WithPath(path.Root(p.Argument), diagnostic(cmp.Or(p.Summary, "Invalid value for "+p.Argument), p.Detail+".")))
		}
	}
	if hidden > 0 {
		diags.Append(diagnostic(problem.Count(hidden, "more "+noun), fmt.Sprintf("Only the first %d are shown. Correct those to see the rest.", len(shown))))
	}
	return diags
}
