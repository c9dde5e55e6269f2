package source

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Reference is what the first steps of a traversal stand for. At most one of Local,
// Variable and Block is set, and none if the module declares no such thing.
type Reference struct {
	// Name is that of the local or the variable.
	Name string
	// Local is the definition of a local.
	Local hclsyntax.Expression
	// Variable is the declaration of a variable.
	Variable *hclsyntax.Body
	Block    *Block
	// Rest is the steps that go into its value.
	Rest hcl.Traversal
}

// Reference looks up what a traversal starts with.
func (m *Module) Reference(steps hcl.Traversal) Reference {
	if len(steps) < 2 {
		return Reference{}
	}
	root, name, rest := StepName(steps[0]), StepName(steps[1]), steps[2:]
	switch {
	case root == "local":
		return Reference{Name: name, Local: m.locals[name], Rest: rest}
	case root == "var":
		return Reference{Name: name, Variable: m.variables[name], Rest: rest}
	case root == "resource" && len(rest) > 0:
		root, name, rest = name, StepName(rest[0]), rest[1:]
	case (root == "data" || root == "ephemeral") && len(rest) > 0:
		name, rest = name+"."+StepName(rest[0]), rest[1:]
	}
	return Reference{Block: m.blocks[root+"."+name], Rest: rest}
}

// Attribute returns the first name after the thing referred to, past any index: the
// attribute of a resource, or the output of a module. It is "" if there is none.
func (r Reference) Attribute() string {
	for _, step := range r.Rest {
		if name := StepName(step); name != "" {
			return name
		}
	}
	return ""
}

// Target returns the block that a reference starts with, if any, and the steps after it.
func (m *Module) Target(steps hcl.Traversal) (*Block, hcl.Traversal) {
	r := m.Reference(steps)
	return r.Block, r.Rest
}

// StandsAlone reports whether an expression would mean the same anywhere in the module.
func (m *Module) StandsAlone(expr hclsyntax.Expression) bool {
	return !slices.ContainsFunc(expr.Variables(), func(steps hcl.Traversal) bool {
		r := m.Reference(steps)
		return r.Local == nil && r.Variable == nil && r.Block == nil
	})
}
