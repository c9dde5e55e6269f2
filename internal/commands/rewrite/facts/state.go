package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// State is what the plans of one state show. It holds no plan.
type State struct {
	Root      *source.Module
	Instances []*Instance
	// SensitivePaths gives, for a block's address, where any of its instances is sensitive.
	SensitivePaths map[string][]string
	// SensitiveTexts holds the texts that are there.
	SensitiveTexts map[string]bool
}

// Instance is what a probe showed in one instance of a module.
type Instance struct {
	// State is the name of its state, if that has one.
	State string
	// Dir is the module's folder. Address is empty for the root module.
	Dir     string
	Address address.Address
	// Values has an entry for each attribute of the probe's input.
	Values map[string]cty.Value
	// Sensitive is true for the values that have any sensitive part.
	Sensitive map[string]bool
}

// ReadState takes the facts from a plan of the configuration as it is, and one with the probes in it.
func ReadState(name string, root *source.Module, before, probed *plan.Plan) State {
	s := State{Root: root, SensitivePaths: map[string][]string{}, SensitiveTexts: map[string]bool{}}
	for _, x := range before.Instances {
		paths, texts := x.SensitiveParts()
		for _, path := range paths {
			if !slices.Contains(s.SensitivePaths[x.Block.Name], path) {
				s.SensitivePaths[x.Block.Name] = append(s.SensitivePaths[x.Block.Name], path)
			}
		}
		for _, text := range texts {
			s.SensitiveTexts[text] = true
		}
	}
	for _, x := range probed.Instances {
		if x.Step.Name != "terraform_data."+probeName {
			continue
		}
		instance := &Instance{name, dirOf(root, x), x.Module.Path, map[string]cty.Value{}, map[string]bool{}}
		_, planned := x.Objects()
		if input := value.Attribute(planned, "input"); input.Type().IsObjectType() {
			for identity, v := range input.AsValueMap() {
				instance.Values[identity], instance.Sensitive[identity] = v, x.PlansSensitive("input", identity)
			}
		}
		s.Instances = append(s.Instances, instance)
	}
	return s
}

// dirOf returns the folder of the local module that an instance is in, or "".
func dirOf(root *source.Module, x *plan.Instance) string {
	if len(x.Module.Path) == 0 {
		return root.Dir
	}
	if calls := root.Find(x.Module.Path.Traversal()); len(calls) > 0 && calls[len(calls)-1].Child != nil {
		return calls[len(calls)-1].Child.Dir
	}
	return ""
}

// Variable returns the value of one of the root module's variables, if a probe showed it.
func (s State) Variable(name string) (v cty.Value, shown bool) {
	for _, instance := range s.Instances {
		if len(instance.Address) == 0 {
			v, shown = instance.Values["var."+name]
		}
	}
	return v, shown && !v.IsNull()
}

// IsSensitive reports whether an argument is, or is within, one that a plan hides.
func (s State) IsSensitive(f Feed) bool {
	return slices.ContainsFunc(s.SensitivePaths[f.Block], func(path string) bool { return strings.HasPrefix(f.Path+".", path+".") })
}

// Values is a module with its instances in any number of states.
type Values struct {
	*Module
	Instances []*Instance
	States    []State
}

// In returns the module's values in the given states.
func (m *Module) In(states ...State) Values {
	v := Values{Module: m, States: states}
	for _, state := range states {
		for _, instance := range state.Instances {
			if instance.Dir == m.Dir {
				v.Instances = append(v.Instances, instance)
			}
		}
	}
	return v
}

// OtherCalls returns the addresses of the module's calls, other than the one by which its blocks are named.
func (v Values) OtherCalls() (calls []string) {
	for _, instance := range v.Instances {
		if call := instance.Address.Block(); call != v.Address && !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	return calls
}

// InAny reports whether something holds in any instance of the module.
func (v Values) InAny(holds func(*Instance) bool) bool {
	return slices.ContainsFunc(v.Instances, holds)
}

// Value returns the value of an expression, which is unknown if no probe showed it.
func (v Values) Value(i *Instance, expr hclsyntax.Expression) cty.Value {
	if shown, ok := i.Values[v.Identity(expr)]; ok {
		return shown
	}
	return cty.DynamicVal
}

// Number returns the value of a number, or 0 if it has none.
func (v Values) Number(i *Instance, expr hclsyntax.Expression) int {
	n, _ := source.IntegerValue(v.Value(i, expr))
	return n
}

// Items returns the items of a list. Anything else has none.
func (v Values) Items(i *Instance, list hclsyntax.Expression) []cty.Value {
	if shown := v.Value(i, list); isList(shown) {
		return shown.AsValueSlice()
	}
	return nil
}

// AllItems returns the items that a list has in any instance.
func (v Values) AllItems(list hclsyntax.Expression) (items []cty.Value) {
	for _, instance := range v.Instances {
		items = append(items, v.Items(instance, list)...)
	}
	return items
}

// HoldsOnly reports whether a list has items, and all are of one type.
func (v Values) HoldsOnly(list hclsyntax.Expression, t cty.Type) bool {
	items := v.AllItems(list)
	return len(items) > 0 && !slices.ContainsFunc(items, func(item cty.Value) bool { return item.Type() != t })
}

// Sensitive reports whether any part of an expression is marked sensitive in any instance.
func (v Values) Sensitive(expr hclsyntax.Expression) bool {
	return v.InAny(func(i *Instance) bool { return i.Sensitive[v.Identity(expr)] })
}

// MayBeNull reports whether an expression is null, or fails, in any instance.
func (v Values) MayBeNull(expr hclsyntax.Expression) bool {
	return v.InAny(func(i *Instance) bool { return v.Value(i, expr).IsNull() })
}

// IsOther reports whether an expression is, in any instance, a known value that is not a list.
func (v Values) IsOther(expr hclsyntax.Expression) bool {
	return v.InAny(func(i *Instance) bool {
		shown := v.Value(i, expr)
		return shown.IsKnown() && !shown.IsNull() && !isList(shown)
	})
}

func isList(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && value.IsSequence(v.Type())
}

// Count returns how many instances a block has.
func (v Values) Count(i *Instance, b *Block) int { return v.Number(i, b.CountExpr()) }

// HasInstances reports whether a block has any instance anywhere.
func (v Values) HasInstances(b *Block) bool {
	return v.InAny(func(i *Instance) bool { return v.Count(i, b) > 0 })
}
