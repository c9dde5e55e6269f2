package planscan

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// module is an instance of a module.
type module struct {
	parent  *module
	address address.Address
	// existed and remains tell whether it holds anything before and after the plan.
	existed, remains bool
}

func (m *module) step() address.Step {
	return m.address[len(m.address)-1]
}

// block is a resource block, with its instances in every instance of its module.
type block struct {
	name      string
	instances []*instance
	columns   column // the root
	// configured holds the top-level attributes that the configuration sets. It
	// is nil if the plan doesn't say.
	configured map[string]*tfjson.Expression
}

// instance is one object, before and after the plan.
type instance struct {
	*tfjson.ResourceChange
	block  *block
	module *module
	step   address.Step
	// before is empty for a new object, and after for one that is destroyed.
	before, after attributes
	// parents are the objects whose ids it holds, and children those that hold its.
	parents, children []*instance
}

func (x *instance) created() bool  { return x.Change.Actions.Create() }
func (x *instance) deleted() bool  { return x.Change.Actions.Delete() }
func (x *instance) replaced() bool { return x.Change.Actions.Replace() }

// survives reports whether the address is in use both before and after.
func (x *instance) survives() bool { return !x.created() && !x.deleted() }

func (x *instance) address() address.Address {
	return append(slices.Clip(x.module.address), x.step)
}

// builder adds resource changes to a plan.
type builder struct {
	plan    *Plan
	config  *tfjson.Config
	modules map[string]*module
	blocks  map[string]*block
}

func (b *builder) add(rc *tfjson.ResourceChange) error {
	if rc == nil || rc.Change == nil || len(rc.Change.Actions) == 0 {
		return errors.New("it has no actions")
	}
	if rc.Mode == tfjson.DataResourceMode || rc.DeposedKey != "" || slices.Contains(rc.Change.Actions, tfjson.ActionForget) {
		return nil
	}
	m, err := b.module(rc.ModuleAddress)
	if err != nil {
		return err
	}
	x := &instance{ResourceChange: rc, module: m, step: address.Step{Name: rc.Type + "." + rc.Name}}
	if !hclsyntax.ValidIdentifier(rc.Type) || !hclsyntax.ValidIdentifier(rc.Name) {
		return errors.New("its type or name is not an identifier")
	}
	switch index := rc.Index.(type) {
	case string:
		x.step.Key = address.Key{Kind: address.Named, Name: index}
	case json.Number:
		i, err := strconv.ParseUint(string(index), 10, 31)
		if err != nil {
			return errors.New("its index is not a whole number")
		}
		x.step.Key = address.Index(int(i))
	}

	x.block = b.block(x.address())
	x.block.instances, b.plan.instances = append(x.block.instances, x), append(b.plan.instances, x)
	for ; m != nil; m = m.parent {
		m.existed, m.remains = m.existed || !x.created(), m.remains || !x.deleted()
	}
	f := flattener{secrets: b.plan.secrets, planned: x.created()}
	x.before = f.flatten(&x.block.columns, rc.Change.Before, nil, rc.Change.BeforeSensitive)
	if x.after = x.before; !rc.Change.Actions.NoOp() {
		x.after = f.flatten(&x.block.columns, rc.Change.After, rc.Change.AfterUnknown, rc.Change.AfterSensitive)
	}
	return nil
}

func (b *builder) module(text string) (*module, error) {
	if m, ok := b.modules[text]; ok {
		return m, nil
	}
	steps, err := address.Parse(text)
	if err != nil {
		return nil, err
	}
	m := b.plan.root
	for i := range steps {
		prefix := steps[:i+1].String()
		if b.modules[prefix] == nil {
			b.modules[prefix] = &module{parent: m, address: steps[:i+1]}
		}
		m = b.modules[prefix]
	}
	b.modules[text] = m
	return m, nil
}

func (b *builder) block(a address.Address) *block {
	name := a.Block()
	if b.blocks[name] == nil {
		b.blocks[name] = &block{name: name, configured: b.expressions(a)}
		b.plan.blocks = append(b.plan.blocks, b.blocks[name])
	}
	return b.blocks[name]
}

// expressions finds the arguments of a resource in the plan's configuration.
func (b *builder) expressions(a address.Address) map[string]*tfjson.Expression {
	if b.config == nil {
		return nil
	}
	m := b.config.RootModule
	for _, step := range a[:len(a)-1] {
		if m == nil || m.ModuleCalls[strings.TrimPrefix(step.Name, "module.")] == nil {
			return nil
		}
		m = m.ModuleCalls[strings.TrimPrefix(step.Name, "module.")].Module
	}
	if m == nil {
		return nil
	}
	for _, resource := range m.Resources {
		if resource != nil && resource.Address == a[len(a)-1].Name {
			if resource.Expressions == nil {
				return map[string]*tfjson.Expression{}
			}
			return resource.Expressions
		}
	}
	return nil
}
