package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/zclconf/go-cty/cty"
)

// resourceDefinition describes a resource that stands for nothing outside its own
// state, so that its plan does all the work.
//
// Its functions add the user's mistakes to args.problems and args.warnings.
// Whatever they add to state.problems is reported as damage to the state.
type resourceDefinition struct {
	schema schema.Schema
	// validate checks the arguments, any of which may still be unknown.
	validate func(args *arguments)
	// plan decides from the arguments and the prior state, which is null at first.
	// Terraform calls it again during apply, and can't say which call is which.
	// Its result has every computed attribute. It may also give an argument its
	// prior value, so that a change to that argument plans nothing.
	plan func(ctx context.Context, args, state *arguments) computed
	// planDestroy, if set, may refuse to let the resource be destroyed.
	planDestroy func(state *arguments) error
	memory      memory
}

// memory describes what a resource remembers from one apply to the next, which
// is also what an import id holds.
type memory struct {
	// required and optional name the remembered attributes. A state or an id in
	// which a required one is null is refused before the definition sees it.
	required, optional []string
	// example is the shortest valid import id, for error messages.
	example string
	// restore checks the remembered attributes of an import id, and returns the
	// computed ones. The others are stored as they are.
	restore func(id *arguments) computed
}

func (m memory) checkComplete(stored *arguments) {
	for _, name := range m.required {
		if stored.get(name).IsNull() {
			stored.problems.Addf(name, "%s is missing or null", name)
		}
	}
}

func (d resourceDefinition) validateConfig(args *arguments, writeOnlyAllowed bool) {
	checkRequired(args, d.schema.Attributes)
	checkReadOnly(args, d.schema.Attributes)
	for _, name := range d.writeOnly() {
		if !writeOnlyAllowed && !args.get(name).IsNull() {
			args.problems.Reportf("Write-only arguments are not supported", name,
				"%s is write-only, which needs Terraform or OpenTofu 1.11. Use %s on this release", name, strings.TrimSuffix(name, "_wo"))
		}
	}
	d.validate(args)
}

// planChange plans a create, an update or, if args is null, a destroy. It leaves
// every problem in args.
//
// With ignore_changes, Terraform puts prior values into the arguments, even for
// computed attributes. The result replaces those.
func (d resourceDefinition) planChange(ctx context.Context, args, state *arguments) (result computed) {
	if args.isNull() && (d.planDestroy == nil || state.isNull()) {
		return nil
	}
	if !state.isNull() {
		d.memory.checkComplete(state)
	}
	switch {
	case state.failed():
	case args.isNull():
		if err := d.planDestroy(state); !state.failed() {
			args.problems.Add(err)
		}
	default:
		checkRequired(args, d.schema.Attributes)
		result = d.plan(ctx, args, state)
	}
	if state.failed() {
		args.problems.Reportf("The state is damaged", "",
			"The state of this resource is damaged: %s.\n\nRestore the state from a backup. Or remove the resource with \"terraform state rm\", "+
				"and import it again with the values that are in use, in an id such as %s", state.problems.Err(), d.memory.example)
	}
	if args.failed() || args.isNull() {
		return nil
	}
	for _, name := range d.writeOnly() {
		result[name] = cty.NullVal(args.types[name])
	}
	return result
}

func (d resourceDefinition) writeOnly() (names []string) {
	for name, attribute := range d.schema.Attributes {
		if attribute.IsWriteOnly() {
			names = append(names, name)
		}
	}
	return names
}
