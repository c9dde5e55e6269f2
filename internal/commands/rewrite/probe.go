package rewrite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// probeName is the name of the terraform_data resource that shows a module's values.
const probeName = "keyed_migrate_probe"

// Instance is what a probe showed in one instance of a module.
type Instance struct {
	// Address is empty for the root module.
	Address address.Address
	// Values has an entry for each attribute of the probe's input.
	Values map[string]cty.Value
	// Sensitive is true for the values that have any sensitive part.
	Sensitive map[string]bool
}

// Probes returns folder → a block to add for one plan, for each module with
// candidates. A plan shows no locals and no variables of child modules, but it does
// show a resource's arguments, in every instance of its module.
func (mg *Migration) Probes() map[string][]byte {
	probes := map[string][]byte{}
	for _, m := range mg.modules {
		if inputs := m.probeInputs(); len(inputs) > 0 {
			var b strings.Builder
			fmt.Fprintf(&b, "# The migrate command writes this file for one plan. If it is still here, delete it.\n"+
				"resource \"terraform_data\" %q {\n  input = {\n", probeName)
			for _, identity := range slices.Sorted(maps.Keys(inputs)) {
				fmt.Fprintf(&b, "    %s = %s\n", address.Quote(identity), inputs[identity])
			}
			probes[m.Dir] = []byte(b.String() + "  }\n}\n")
		}
	}
	return probes
}

// probeInputs returns identity → expression. An expression may fail while its block
// is switched off, and is then null.
func (m *module) probeInputs() map[string]string {
	inputs := map[string]string{}
	add := func(format string, expr hclsyntax.Expression) {
		if expr != nil {
			inputs[m.Identity(expr)] = fmt.Sprintf(format, m.Text(expr.Range()))
		}
	}
	// try would make a whole list unknown for one unknown item.
	const list, number = "can(length(%[1]s)) ? (%[1]s) : null", "try(%s, null)"
	for _, b := range m.remaining() {
		add(number, countOf(b))
		add(number, b.Count.Size)
		for _, length := range b.Count.Lengths(m.Module) {
			add(number, length.Size)
			add(list, length.List)
		}
		for _, lookup := range b.Lookups {
			add(number, lookup.Modulus)
			if lookup.Target == nil {
				add(list, lookup.List)
				add(list, m.cutToLength(lookup.List))
			} else {
				add(number, countOf(lookup.Target))
			}
		}
	}
	return inputs
}

// ReadProbes returns the values in a plan that was made with the probes in place.
func ReadProbes(probed *plan.Plan) (instances []Instance) {
	for _, x := range probed.Instances {
		if x.Step.Name != "terraform_data."+probeName {
			continue
		}
		instance := Instance{x.Module.Path, map[string]cty.Value{}, map[string]bool{}}
		_, planned := x.Objects()
		if input := value.Attribute(planned, "input"); input.Type().IsObjectType() {
			for identity, v := range input.AsValueMap() {
				instance.Values[identity], instance.Sensitive[identity] = v, x.PlansSensitive("input", identity)
			}
		}
		instances = append(instances, instance)
	}
	return instances
}

func (i Instance) moduleIn(config *source.Config) *source.Module {
	if calls := config.Find(i.Address.Traversal()); len(calls) > 0 {
		return calls[len(calls)-1].Child
	}
	return config.Root()
}

func (m *module) value(i Instance, expr hclsyntax.Expression) cty.Value {
	if v, ok := i.Values[m.Identity(expr)]; ok {
		return v
	}
	return cty.DynamicVal
}

// number returns the value of a number, or 0 if it has none.
func (m *module) number(i Instance, expr hclsyntax.Expression) int {
	n, _ := source.IntegerValue(m.value(i, expr))
	return n
}

// count returns how many instances a candidate has.
func (m *module) count(i Instance, b *counted.Block) int {
	return m.number(i, countOf(b))
}

// items returns the items of a list. Anything else has none.
func (m *module) items(i Instance, list hclsyntax.Expression) []cty.Value {
	if v := m.value(i, list); isList(v) {
		return v.AsValueSlice()
	}
	return nil
}

// allItems returns the items that a list has in any instance.
func (m *module) allItems(list hclsyntax.Expression) (items []cty.Value) {
	for _, instance := range m.instances {
		items = append(items, m.items(instance, list)...)
	}
	return items
}

func (m *module) sensitive(expr hclsyntax.Expression) bool {
	return m.inAny(func(i Instance) bool { return i.Sensitive[m.Identity(expr)] })
}

// isOther reports whether an expression is, in any instance, a known value that is not a list.
func (m *module) isOther(expr hclsyntax.Expression) bool {
	return m.inAny(func(i Instance) bool {
		v := m.value(i, expr)
		return v.IsKnown() && !v.IsNull() && !isList(v)
	})
}

func (m *module) inAny(holds func(Instance) bool) bool {
	return slices.ContainsFunc(m.instances, holds)
}

func isList(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && value.IsSequence(v.Type())
}
