package plan

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// configModule is a module of the configuration, which all its instances share.
// Its methods accept nil, for a plan that has no configuration.
type configModule struct {
	*tfjson.ConfigModule
	parent *configModule
	call   *tfjson.ModuleCall
	// prefix starts the names of its blocks, as in "module.network.".
	prefix    string
	depth     int
	children  map[string]*configModule
	resources map[string]*tfjson.ConfigResource

	// Only the root has these. attributes is resource type → what some block sets.
	variables  map[string]*tfjson.PlanVariable
	attributes map[string]map[string]bool
}

func readConfiguration(doc document) *configModule {
	if doc.Configuration == nil || doc.Configuration.RootModule == nil {
		return nil
	}
	root := &configModule{ConfigModule: doc.Configuration.RootModule, variables: doc.Variables, attributes: map[string]map[string]bool{}}
	root.index(root.attributes)
	return root
}

func (m *configModule) index(attributes map[string]map[string]bool) {
	m.children, m.resources = map[string]*configModule{}, map[string]*tfjson.ConfigResource{}
	for _, resource := range m.Resources {
		if resource == nil {
			continue
		}
		m.resources[resource.Address] = resource
		if attributes[resource.Type] == nil {
			attributes[resource.Type] = map[string]bool{}
		}
		for name := range resource.Expressions {
			attributes[resource.Type][name] = true
		}
	}
	for name, call := range m.ModuleCalls {
		if call != nil && call.Module != nil {
			child := &configModule{ConfigModule: call.Module, parent: m, call: call, prefix: m.prefix + "module." + name + ".", depth: m.depth + 1}
			m.children["module."+name] = child
			child.index(attributes)
		}
	}
}

func (m *configModule) attributesOf(resourceType string) map[string]bool {
	if m == nil {
		return nil
	}
	return m.attributes[resourceType]
}

// find returns the module that an address's last step is in, and the resource
// that the step names.
func (m *configModule) find(path address.Address) (*configModule, *tfjson.ConfigResource) {
	for _, step := range path.Module() {
		if m != nil {
			m = m.children[step.Name]
		}
	}
	if m == nil {
		return nil, nil
	}
	return m, m.resources[path.Last().Name]
}

// RepeatedOver returns the variables, locals and blocks that the count or for_each
// of a resource or a module call refers to.
func (p *Plan) RepeatedOver(path address.Address) []string {
	return p.config.repeatedOver(path)
}

// MayRepeatOverList reports whether the count or for_each of a resource or a module call
// could come from a list. It can't if it refers only to variables that hold one value.
func (p *Plan) MayRepeatOverList(path address.Address) bool {
	m, expressions := p.config.repetition(path)
	return p.config == nil || slices.ContainsFunc(expressions, m.mayReadList)
}

func (m *configModule) mayReadList(e *tfjson.Expression) bool {
	return slices.ContainsFunc(references(e), func(reference string) bool {
		names := words(reference)
		if len(names) < 2 || names[0] != "var" {
			return true
		} else if m.parent != nil && len(references(m.call.Expressions[names[1]])) > 0 {
			return m.parent.mayReadList(m.call.Expressions[names[1]])
		}
		_, isScalar := m.variable(names[1:])
		return !isScalar
	})
}

// repetition returns the count and the for_each of a resource or a module call, and the module that it is in.
func (m *configModule) repetition(path address.Address) (*configModule, []*tfjson.Expression) {
	m, resource := m.find(path)
	if resource != nil {
		return m, []*tfjson.Expression{resource.CountExpression, resource.ForEachExpression}
	} else if m != nil && m.children[path.Last().Name] != nil {
		call := m.children[path.Last().Name].call
		return m, []*tfjson.Expression{call.CountExpression, call.ForEachExpression}
	}
	return m, nil
}

func (m *configModule) repeatedOver(path address.Address) (names []string) {
	m, expressions := m.repetition(path)
	for _, e := range expressions {
		for _, reference := range references(e) {
			names = append(names, m.prefix+reference)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// references returns what an expression refers to. A plan lists var.a after
// var.a.b, and only the longer one is kept.
func references(e *tfjson.Expression) (found []string) {
	if e == nil || e.ExpressionData == nil {
		return nil
	}
	for i, reference := range e.References {
		if i == 0 || !extends(e.References[i-1], reference) {
			found = append(found, reference)
		}
	}
	for _, body := range e.NestedBlocks {
		for _, nested := range body {
			found = append(found, references(nested)...)
		}
	}
	return found
}

// extends reports whether long is short and then an attribute or an index.
func extends(long, short string) bool {
	rest, ok := strings.CutPrefix(long, short)
	return ok && rest != "" && (rest[0] == '.' || rest[0] == '[')
}

// words splits a reference into its names, leaving out any indexes.
func words(reference string) (names []string) {
	path, err := address.Parse(reference)
	if err != nil {
		return nil
	}
	return strings.Split(path.Block(), ".")
}
