package position

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Analyze returns the model of a root module and of all that it calls.
func Analyze(root *source.Scope) *Model { return newAnalysis().model(root) }

// AnalyzeWithConstants is [Analyze] for any number of roots, with the flows that start at
// a [Constant] too.
func AnalyzeWithConstants(roots ...*source.Scope) *Model { return AnalyzeChosen(nil, roots...) }

// Chosen gives, for some expressions that choose between lists, the one that is taken to be chosen.
type Chosen map[hclsyntax.Expression]hclsyntax.Expression

// AnalyzeChosen is [AnalyzeWithConstants], with some choices taken as made.
func AnalyzeChosen(chosen Chosen, roots ...*source.Scope) *Model {
	a := newAnalysis()
	a.followsConstants, a.chosen = true, chosen
	return a.model(roots...)
}

// AnalyzeForAnyCaller is [AnalyzeWithConstants], but the local modules that the roots call
// could be given anything. Of what a root passes them, only a count.index is followed.
func AnalyzeForAnyCaller(roots ...*source.Scope) *Model {
	a := newAnalysis()
	a.followsConstants, a.anyCaller = true, true
	return a.model(roots...)
}

func newAnalysis() *analysis {
	return &analysis{
		Model:       Model{scopes: map[*source.Scope]*scope{}},
		identities:  identities{derived: map[derivation]identity{}, perItem: map[identity]bool{}},
		texts:       map[string]*value{},
		noPositions: map[identity]bool{},
	}
}

func (a *analysis) model(roots ...*source.Scope) *Model {
	for _, root := range roots {
		a.newScope(root, nil, nil).findEnds()
	}
	a.Flows = slices.DeleteFunc(a.Flows, a.startsAtKey)
	a.findCauses()
	a.findFamilies()
	for i, flow := range a.Flows {
		a.Flows[i].Shifts = flow.Shifts || shifts(flow)
	}
	return &a.Model
}

// analysis is a model in the making.
type analysis struct {
	Model
	identities
	// texts holds the value of each constant.
	texts map[string]*value
	// noPositions holds the collections that are used as maps, and the keys that are used as names.
	noPositions                 map[identity]bool
	followsConstants, anyCaller bool
	chosen                      Chosen
	// marks is nil unless the analysis is for [Origins].
	marks map[*Start]mark
}

// scope gives the names of a module their values, each when it is first asked for.
// Terraform, too, lets an output of a module feed an input that it doesn't depend on.
type scope struct {
	*analysis
	source *source.Scope
	parent *scope
	call   *Block

	blocks      map[*source.Block]*Block
	children    map[*source.Block]*scope
	repetitions map[*source.Block]*repetition
	// values has nil for a definition that is being evaluated.
	values map[definition]*value
}

// definition names a value that is evaluated once in a scope.
type definition struct{ prefix, name string }

func (a *analysis) newScope(src *source.Scope, parent *scope, call *Block) *scope {
	s := &scope{
		analysis: a, source: src, parent: parent, call: call, blocks: map[*source.Block]*Block{}, children: map[*source.Block]*scope{},
		repetitions: map[*source.Block]*repetition{}, values: map[definition]*value{},
	}
	a.scopes[src] = s
	for _, b := range src.Blocks {
		a.Blocks = append(a.Blocks, s.block(b))
	}
	for _, b := range src.Blocks {
		if child := src.Children[b]; child != nil {
			s.children[b] = a.newScope(child, s, s.block(b))
		}
	}
	return s
}

func (s *scope) block(b *source.Block) *Block {
	if s.blocks[b] == nil {
		s.blocks[b] = &Block{Address: s.source.AddressOf(b), Source: b, Caller: s.call, Installed: s.source.Installed}
		s.blocks[b].Unread = b.Type == "module" && (s.source.Children[b] == nil || !s.source.Children[b].IsWhole())
	}
	return s.blocks[b]
}

// once returns the value of a definition, and evaluates it only the first time.
func (s *scope) once(d definition, at hcl.Range, evaluate func() *value) *value {
	v, asked := s.values[d]
	switch {
	case !asked:
		s.values[d] = nil
		v = evaluate()
		s.values[d] = v
	case v == nil:
		s.Cycles = append(s.Cycles, &hcl.Diagnostic{
			Severity: hcl.DiagError, Summary: "cycle among references", Subject: &at,
			Detail: fmt.Sprintf("The value of %s%s depends on itself. Remove one of the references that lead back to it.", d.prefix, d.name),
		})
		return anything
	}
	return v
}

// resolve returns the value that a reference starts with, and the steps that go into it.
func (s *scope) resolve(steps hcl.Traversal) (*value, hcl.Traversal) {
	switch r := s.source.Reference(steps); {
	case r.Local != nil:
		return s.once(definition{"local.", r.Name}, r.Local.Range(), func() *value {
			return s.env().define(r.Local).through(r.Local.Range(), "local.", r.Name)
		}), r.Rest
	case r.Variable != nil:
		return s.once(definition{"var.", r.Name}, r.Variable.Range(), func() *value {
			return s.markVariable(s.input(r).convertedTo(declaredType(r.Variable)), r.Variable).named(s.fresh())
		}), r.Rest
	case r.Block != nil:
		return s.instances(r), r.Rest
	}
	// This is path or terraform, or a name that only an unread file declares.
	return anything.named(s.of(steps.RootName(), 0, 0)), steps[1:]
}

// input returns what a variable is given.
func (s *scope) input(variable source.Reference) *value {
	passed, fallback := s.source.Passed(variable.Name), s.source.Fallback(variable)
	switch {
	case passed != nil:
		v := s.parent.repetition(s.call.Source).env.define(passed)
		if s.anyCaller && s.parent.parent == nil && !s.source.Installed {
			v = like(fallback).dependingOn(slices.DeleteFunc(slices.Clone(v.all), func(t trace) bool { return t.start.Kind != CountIndex }))
		} else if _, isNumber := source.Integer(passed); isNumber && !s.source.Installed {
			// A module that is given 1 today is written for any number.
			v = v.with(func(v *value) { v.size.atMostOne = false })
		} else if v.kind == null {
			v = like(fallback).dependingOn(v.whole)
		}
		return v.through(passed.Range(), "the input ", variable.Name, " of ", s.call.Source.Name)
	case fallback != nil && s.source.Installed:
		// Nobody edits the default of an installed module, so it is the value.
		return s.env().define(fallback)
	}
	v := like(fallback)
	for _, setting := range s.source.OtherSettings(variable.Name) {
		v = either(v, like(setting))
	}
	return v
}

// output returns the value of one of the scope's outputs.
func (s *scope) output(name string) *value {
	expr := s.source.Output(name)
	if expr == nil {
		return anything
	}
	return s.once(definition{"the output ", name}, expr.Range(), func() *value {
		return s.env().define(expr).through(expr.Range(), "the output ", name, " of ", s.call.Source.Name)
	})
}

// define evaluates the definition of a name. A number that is written out gets an
// identity of its own, because two places that each say 3 need have nothing in common.
func (e env) define(expr hclsyntax.Expression) *value {
	v := e.evaluate(expr)
	if _, isNumber := source.Integer(expr); isNumber {
		return v.with(func(v *value) { v.id = e.fresh() })
	}
	return v
}
