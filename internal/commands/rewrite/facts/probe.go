package facts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// probeName is the name of the terraform_data resource that shows a module's values.
const probeName = "keyed_migrate_probe"

// An expression may fail while its block is switched off, and is then null. For a list,
// try won't do, since it makes the whole unknown for one unknown item.
const listProbe, numberProbe = "can(length(%[1]s)) ? (%[1]s) : null", "try(%s, null)"

// Probes returns folder → a block to add for one plan, to show the values that the
// given blocks need. A plan shows no locals and no variables of child modules, but it does
// show a resource's arguments, in every instance of its module.
func (s *Source) Probes(wanted func(*Block) bool) map[string][]byte {
	// inputs is folder → identity → expression.
	inputs := map[string]map[string]string{}
	put := func(dir, identity, format, text string) {
		if inputs[dir] == nil {
			inputs[dir] = map[string]string{}
		}
		inputs[dir][identity] = fmt.Sprintf(format, text)
	}
	for _, m := range s.Modules {
		for _, b := range m.Counted {
			if !wanted(b) {
				continue
			}
			for _, number := range b.sizes() {
				put(m.Dir, m.Identity(number), numberProbe, m.Text(number.Range()))
			}
			for _, list := range b.lists() {
				put(m.Dir, m.Identity(list), listProbe, m.Text(list.Range()))
			}
			// The trial edit needs the variables in which the items are written.
			for _, input := range b.inputs {
				put(input.Module.Dir, "var."+input.Label, listProbe, "var."+input.Label)
			}
		}
	}
	for _, fork := range s.forks {
		format := numberProbe
		if fork.Test == fork.Results[0] {
			format = listProbe
		}
		put(fork.In.Dir, fork.In.Identity(fork.Test), format, fork.In.Text(fork.Test.Range()))
	}
	probes := map[string][]byte{}
	for dir, expressions := range inputs {
		var b strings.Builder
		fmt.Fprintf(&b, "# The migrate command writes this file for one plan. If it is still here, delete it.\n"+
			"resource \"terraform_data\" %q {\n  input = {\n", probeName)
		for _, identity := range slices.Sorted(maps.Keys(expressions)) {
			fmt.Fprintf(&b, "    %s = (%s)\n", address.Quote(identity), expressions[identity])
		}
		probes[dir] = []byte(b.String() + "  }\n}\n")
	}
	return probes
}

// ProbeTargets returns the addresses that a plan must target to show all the probes below a
// root. No address reaches into every instance of a repeated call, so that is targeted whole.
func ProbeTargets(s *source.Scope, probes map[string][]byte) (targets []string) {
	if probes[s.Dir] != nil {
		targets = append(targets, strings.TrimPrefix(s.Address+".terraform_data."+probeName, "."))
	}
	for _, call := range s.Blocks {
		child := s.Children[call]
		if child == nil || child.Installed {
			continue
		}
		within := ProbeTargets(child, probes)
		if isRepeated := source.Argument(call.Body, "count") != nil || source.Argument(call.Body, "for_each") != nil || s.UnsupportedFileWith(call.Name) != ""; isRepeated && len(within) > 0 {
			within = []string{child.Address}
		}
		targets = append(targets, within...)
	}
	return targets
}

// sizes returns the numbers that say how many instances a block has, and how many items it picks among.
func (b *Block) sizes() []hclsyntax.Expression {
	sizes := []hclsyntax.Expression{b.CountExpr(), b.Count.Size}
	for _, length := range b.Count.Parts(b.Module) {
		sizes = append(sizes, length.Size)
	}
	for _, factor := range b.Count.Factors {
		sizes = append(sizes, factor.Size)
	}
	for _, l := range b.Lookups {
		if l.Modulus != nil {
			sizes = append(sizes, l.Modulus)
		}
		if l.Target != nil {
			sizes = append(sizes, l.Target.CountExpr())
		}
	}
	return sizes
}
