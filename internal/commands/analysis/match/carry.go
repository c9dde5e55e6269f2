package match

import (
	"cmp"
	"slices"
	"sync"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// A counted list that gets another address, as when its module call is renamed, is not matched
// object by object. It is carried over whole, and package shift then says where each object belongs.

// pattern spells an address with the indexes among its last few keys left open. The
// instances of one list share it.
func pattern(path address.Address, keys int) string {
	path = slices.Clone(path)
	for i := len(path) - 1; i >= 0 && keys > 0; i-- {
		if path[i].Key.Kind == address.Counted {
			path[i].Key.Index = -1
		}
		if path[i].Key.Kind != address.Single {
			keys--
		}
	}
	return path.String()
}

// alikeKeys counts the keys at the end of two addresses that are of the same kinds, as far as the first index among them.
func alikeKeys(from, to address.Address) (n int) {
	before, after := from.Keys(), to.Keys()
	for i := 1; i <= min(len(before), len(after)) && before[len(before)-i].Kind == after[len(after)-i].Kind; i++ {
		if before[len(before)-i].Kind == address.Counted {
			n = i
		}
	}
	return n
}

// withIndexesOf returns an address with the indexes among its last few keys taken from another.
func withIndexesOf(path, other address.Address, keys int) address.Address {
	path, theirs := slices.Clone(path), other.Keys()
	theirs = theirs[len(theirs)-keys:]
	for i := len(path) - 1; len(theirs) > 0; i-- {
		if path[i].Key.Kind == address.Counted {
			path[i].Key = theirs[len(theirs)-1]
		}
		if path[i].Key.Kind != address.Single {
			theirs = theirs[:len(theirs)-1]
		}
	}
	return path
}

// route leads from one list to another. Both are given by their patterns.
type route struct {
	from, to string
	keys     int
}

// routes returns the ways from list to list that the pairings of objects and of modules
// show, each with one of its new addresses.
func (m *matching) routes() map[route]address.Address {
	routes, lookalikes := map[route]address.Address{}, sync.OnceValue(m.lookalikeModules)
	for _, s := range m.plan.Instances {
		if s.Action != plan.Delete || !slices.ContainsFunc(s.Path().Keys(), func(k address.Key) bool { return k.Kind == address.Counted }) {
			continue
		}
		from, to := s.Path(), address.Address(nil)
		if m.paired(s) {
			to = m.pairs[s].target.Path()
		}
		for module := s.Module; to == nil; module = module.Parent {
			if successor := cmp.Or(m.modules[module], lookalikes()[module]); successor != nil {
				to = slices.Concat(successor.Path, from[len(module.Path):])
			}
		}
		if keys := alikeKeys(from, to); keys > 0 && pattern(from, keys) != pattern(to, keys) {
			routes[route{pattern(from, keys), pattern(to, keys), keys}] = to
		}
	}
	return routes
}

// carry returns the address of each object at its old index of its new list, and the
// targets in those lists. It leaves out a list that is split, merged or still in use.
func (m *matching) carry() (paths map[*plan.Instance]address.Address, reserved map[*plan.Instance]bool) {
	routes := m.routes()
	if len(routes) == 0 {
		return nil, nil
	}
	members := map[string][]*plan.Instance{}
	for _, x := range m.plan.Instances {
		for keys := range len(x.Path().Keys()) {
			if key := pattern(x.Path(), keys+1); !slices.Contains(members[key][max(len(members[key])-1, 0):], x) {
				members[key] = append(members[key], x)
			}
		}
	}
	sourceOf := map[*plan.Instance]*plan.Instance{}
	for s, pair := range m.pairs {
		sourceOf[pair.target] = s
	}
	uses := map[string]int{}
	for r := range routes {
		if len(members[r.to]) > 0 {
			uses[r.from]++
			uses[r.to]++
		}
	}
	paths, reserved = map[*plan.Instance]address.Address{}, map[*plan.Instance]bool{}
	for r, example := range routes {
		sources, targets := members[r.from], members[r.to]
		if uses[r.from] != 1 || uses[r.to] != 1 || len(sources)+len(targets) <= 2 ||
			slices.ContainsFunc(sources, func(s *plan.Instance) bool { return s.Action != plan.Delete }) ||
			slices.ContainsFunc(targets, func(t *plan.Instance) bool {
				return !t.Created() || t.DeletedOutside() || (m.taken[t] && pattern(sourceOf[t].Path(), r.keys) != r.from)
			}) {
			continue
		}
		for _, s := range sources {
			paths[s] = withIndexesOf(example, s.Path(), r.keys)
		}
		for _, t := range targets {
			reserved[t] = true
		}
	}
	return paths, reserved
}
