package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Plan is the managed resources of a plan. [Plan.Records] has its other changes too.
type Plan struct {
	// Errored means that planning failed, so changes may be missing.
	Errored bool
	// Incomplete means that the CLI itself calls the plan partial, as after -target.
	// Not every release says so.
	Incomplete bool
	// OpenTofu means that OpenTofu, not Terraform, made the plan.
	OpenTofu bool
	// Version is that of the program which made the plan. It is nil if the plan doesn't say.
	Version *version.Version
	// Redacted means that the plan has neither configuration nor prior state, as
	// when HCP Terraform redacts it, so nothing in it can be linked.
	Redacted bool

	// Instances and Blocks are in the plan's order.
	Instances []*Instance
	Blocks    []*Block
	Root      *Module
	// Unplanned is the objects in state that the plan says nothing about.
	Unplanned []Unplanned

	blocks  map[string]*Block
	modules map[string]*Module
	// columns holds the root column of each resource type.
	columns map[string]*Column
	// secrets holds every value that the plan marks sensitive anywhere. A computed
	// attribute that copies one has lost the mark.
	secrets map[string]bool
	config  *configModule
	// resourceChanges and outputChanges are what [Plan.Records] reads.
	resourceChanges []*tfjson.ResourceChange
	outputChanges   map[string]*tfjson.Change
}

// Decode reads the output of terraform show -json, as UTF-8.
func Decode(text []byte) (*Plan, error) {
	doc, err := readDocument(text)
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Errored: doc.Errored, Incomplete: doc.Complete != nil && !*doc.Complete,
		OpenTofu: doc.fromOpenTofu(), Version: doc.version(), Redacted: doc.RedactedVersion != "" && doc.Configuration == nil,
		columns: map[string]*Column{}, secrets: map[string]bool{},
		config: readConfiguration(doc), resourceChanges: doc.ResourceChanges, outputChanges: doc.OutputChanges,
	}
	p.clear()
	for i, change := range doc.ResourceChanges {
		if err := p.add(change); err != nil {
			return nil, fmt.Errorf("it is damaged at resource_changes[%d]: %w. %s", i, err, howToPlan)
		}
	}
	if err := p.readPriorState(doc); err != nil {
		return nil, fmt.Errorf("it is damaged at prior_state: %w. %s", err, howToPlan)
	}
	p.link()
	return p, nil
}

// clear leaves the plan with no instances.
func (p *Plan) clear() {
	p.Instances, p.Blocks, p.Root = nil, nil, &Module{}
	p.blocks, p.modules = map[string]*Block{}, map[string]*Module{"": p.Root}
}

func (p *Plan) add(rc *tfjson.ResourceChange) error {
	if rc == nil || rc.Change == nil || len(rc.Change.Actions) == 0 {
		return errors.New("it has no actions")
	}
	if rc.Mode != tfjson.ManagedResourceMode || rc.DeposedKey != "" {
		return nil
	}
	if !hclsyntax.ValidIdentifier(rc.Type) || !hclsyntax.ValidIdentifier(rc.Name) {
		return errors.New("its type or name is not an identifier")
	}
	module, err := p.module(rc.ModuleAddress)
	if err != nil {
		return err
	}
	x := &Instance{
		Address: rc.Address, PreviousAddress: rc.PreviousAddress, Imported: rc.Change.Importing != nil,
		Module: module, Step: address.Step{Name: rc.Type + "." + rc.Name}, raw: rc.Change,
	}
	switch index := rc.Index.(type) {
	case string:
		x.Step.Key = address.Name(index)
	case json.Number:
		i, err := strconv.ParseUint(string(index), 10, 31)
		if err != nil {
			return errors.New("its index is not a whole number")
		}
		x.Step.Key = address.Index(int(i))
	}
	p.addInstance(x, rc.Type, rc.ProviderName)
	return nil
}

// addInstance reads the change of an instance that has its address.
func (p *Plan) addInstance(x *Instance, resourceType, provider string) {
	x.Action, x.Block = actionOf(x.raw.Actions), p.block(x.Path(), resourceType, provider)
	x.Block.Instances, p.Instances = append(x.Block.Instances, x), append(p.Instances, x)
	for module := x.Module; module != nil; module = module.Parent {
		module.Existed, module.Remains = module.Existed || !x.Created(), module.Remains || !x.Removed()
	}
	x.Before = x.flatten(x.Block.root, x.raw.Before, nil, x.raw.BeforeSensitive)
	x.After = x.Before
	if x.Action != NoOp {
		x.After = x.flatten(x.Block.root, x.raw.After, x.raw.AfterUnknown, x.raw.AfterSensitive)
	}
}

func (p *Plan) module(text string) (*Module, error) {
	if m, ok := p.modules[text]; ok {
		return m, nil
	}
	steps, err := address.Parse(text)
	if err != nil {
		return nil, err
	}
	m := p.Root
	for i := range steps {
		prefix := steps[:i+1].String()
		if p.modules[prefix] == nil {
			p.modules[prefix] = &Module{Parent: m, Path: steps[:i+1]}
		}
		m = p.modules[prefix]
	}
	p.modules[text] = m
	return m, nil
}

func (p *Plan) block(path address.Address, resourceType, provider string) *Block {
	name := path.Block()
	if b := p.blocks[name]; b != nil {
		return b
	}
	if p.columns[resourceType] == nil {
		p.columns[resourceType] = &Column{}
	}
	b := &Block{
		Name: name, Type: resourceType, Provider: provider,
		plan: p, root: p.columns[resourceType], sensitive: map[*Column]bool{}, planned: map[*Column]bool{}, recorded: map[string]bool{},
		sets: map[*Column]bool{}, sources: map[sourcesKey]Sources{},
	}
	b.module, b.resource = p.config.find(path)
	p.blocks[name], p.Blocks = b, append(p.Blocks, b)
	return b
}
