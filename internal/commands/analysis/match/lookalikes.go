package match

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// lookalikeModules finds the module calls that may have been renamed although none of their objects was
// paired, as when every name holds a random suffix and so is unknown. It returns old instance → new.
// That is too little to pair objects on, but enough to carry their lists over and see what they then show.
func (m *matching) lookalikeModules() map[*plan.Module]*plan.Module {
	contents := map[*plan.Module][]*plan.Instance{}
	for _, x := range m.plan.Instances {
		for module := x.Module; module.Parent != nil && m.modules[module] == nil && !m.claimed[module]; module = module.Parent {
			if m.modules[module.Parent] != nil || m.claimed[module.Parent] {
				contents[module] = append(contents[module], x)
			}
		}
	}
	type outline struct {
		parent *plan.Module
		key    address.Key
		blocks string
	}
	old, planned := map[outline][]*plan.Module{}, map[outline][]*plan.Module{}
	for module, instances := range contents {
		var blocks []string
		for _, x := range instances {
			blocks = append(blocks, x.Path()[len(module.Path):].Block())
		}
		slices.Sort(blocks)
		o := outline{module.Parent, module.Step().Key, strings.Join(slices.Compact(blocks), " ")}
		if !module.Existed {
			planned[o] = append(planned[o], module)
		} else if instances[0].Block.Vanished() {
			o.parent = m.modules[module.Parent]
			old[o] = append(old[o], module)
		}
	}
	found := map[*plan.Module]*plan.Module{}
	for o, from := range old {
		if to := planned[o]; len(from) == 1 && len(to) == 1 && m.mayBeOneModule(contents[from[0]], contents[to[0]], len(to[0].Path)) {
			found[from[0]] = to[0]
		}
	}
	return found
}

// mayBeOneModule reports whether a module instance has a list that may have been edited, and
// all that is known of its other new objects is as it was.
func (m *matching) mayBeOneModule(sources, targets []*plan.Instance, depth int) bool {
	byPlace := map[string]*plan.Instance{}
	for _, s := range sources {
		byPlace[s.Path()[depth:].String()] = s
	}
	isInList := func(t *plan.Instance) bool {
		for i, step := range t.Path() {
			if i >= depth-1 && step.Key.Kind == address.Counted && len(t.Block.Instances) > 1 && m.plan.MayRepeatOverList(t.Path()[:i+1]) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(targets, isInList) && !slices.ContainsFunc(targets, func(t *plan.Instance) bool {
		s := byPlace[t.Path()[depth:].String()]
		return s != nil && !looksTheSame(s, t) && !isInList(t)
	})
}
