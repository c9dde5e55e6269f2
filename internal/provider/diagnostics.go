package provider

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
)

// report adds an error of the core, if any, to diags, pointing at its argument.
func report(diags *diag.Diagnostics, err error) {
	if err == nil {
		return
	}
	if argument := argumentOf(err); argument != "" {
		diags.AddAttributeError(path.Root(argument), "Invalid value for "+argument, err.Error()+".")
	} else {
		diags.AddError("Invalid configuration", err.Error()+".")
	}
}

// report is the same for a function. Terraform adds the full stop.
func (f function) report(err error) *tfprotov6.FunctionError {
	if err == nil {
		return nil
	}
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
