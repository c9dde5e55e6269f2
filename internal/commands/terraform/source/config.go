package source

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Config is some root modules and the local modules that they call, callers first. Each
// folder is in it once, however often it is called, because that is how it is edited.
type Config struct {
	Modules []*Module
	// Scopes lists each root, and then every call of a module below it, installed ones too.
	Scopes []*Scope
	// Roots lists the scopes that have no caller.
	Roots []*Scope
	// Unread lists the files and the modules that were passed over.
	Unread []Unread
}

// Load reads the module in each folder, and every module that those call. It is an error
// if any of them doesn't parse.
func (r *Reader) Load(dirs ...string) (*Config, error) {
	config := &Config{}
	for _, dir := range dirs {
		if config.RootIn(dir) != nil {
			continue
		}
		root, err := r.Read(dir)
		if err != nil {
			return nil, err
		}
		config.Roots = append(config.Roots, root)
	}
	var problems problem.List
	for _, d := range r.Errors {
		problems.Addf("", "%s: %s. %s", Position(*d.Subject), d.Summary, strings.TrimSuffix(d.Detail, "."))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	for _, root := range config.Roots {
		config.add(root)
	}
	config.Unread = r.Unread
	return config, nil
}

// add puts a scope and its module in the configuration, and then those that it calls.
func (c *Config) add(s *Scope) {
	c.Scopes = append(c.Scopes, s)
	if !s.Installed && !slices.Contains(c.Modules, s.Module) {
		c.Modules = append(c.Modules, s.Module)
		s.Module.Address = s.Address
	}
	for _, call := range s.Blocks {
		switch child := s.Children[call]; {
		case child == nil:
		case child.Installed:
			c.add(child)
		case call.Child == nil:
			call.Child, child.TakesInputs = child.Module, true
			c.add(child)
		case call.Child == child.Module:
			c.add(child)
		default:
			s.tree.passOver(call.DefRange(), child.Address+" was not read, because its source differs from one caller to the next.")
		}
	}
}

// Root returns the first root module.
func (c *Config) Root() *Module { return c.Roots[0].Module }

// RootIn returns the root module in a folder, or nil.
func (c *Config) RootIn(dir string) *Module {
	if at := slices.IndexFunc(c.Roots, func(s *Scope) bool { return s.Dir == path.Clean(dir) }); at >= 0 {
		return c.Roots[at].Module
	}
	return nil
}

// Find is [Module.Find] from the first root.
func (c *Config) Find(address hcl.Traversal) []*Block { return c.Root().Find(address) }

// Find returns the module calls that lead to an address, and then the block that it
// names. Instance keys are ignored. It returns nil if there is no such block.
func (m *Module) Find(address hcl.Traversal) []*Block {
	var found []*Block
	address = slices.DeleteFunc(slices.Clone(address), func(step hcl.Traverser) bool { return StepName(step) == "" })
	for len(address) > 0 {
		if m == nil {
			return nil
		}
		block, rest := m.Target(address)
		if block == nil {
			return nil
		}
		found = append(found, block)
		m, address = block.Child, rest
	}
	return found
}
