package match

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// declaredRenames returns old key → new key, from the renames of the plan's keyed resources.
func declaredRenames(p *plan.Plan) map[string]string {
	renames := map[string]string{}
	for _, x := range p.Instances {
		if !x.Block.IsKeyed() || x.Removed() {
			continue
		}
		_, after := x.Objects()
		entries := value.Attribute(after, "renames")
		if !entries.IsKnown() || entries.IsNull() {
			continue
		}
		for from, entry := range entries.AsValueMap() {
			if to, ok := value.Text(entry); ok {
				renames[from] = to
			}
		}
	}
	return renames
}

// byDeclaredRename pairs the objects whose key a keyed resource's renames changes, whole or
// as a part of a longer key. The user has said that it is one item, whatever its name.
func (m *matching) byDeclaredRename(p *pool) {
	if len(m.renames) == 0 || p.renamed {
		return
	}
	targets := map[string]*plan.Instance{}
	for _, t := range p.targets {
		targets[t.Path().String()] = t
	}
	candidates := map[*plan.Instance][]*plan.Instance{}
	for _, s := range p.sources {
		found := map[*plan.Instance]bool{}
		for _, path := range m.renamedPaths(s.Path()) {
			if t := targets[path.String()]; t != nil {
				found[t] = true
			}
		}
		if sole := slices.Collect(maps.Keys(found)); len(sole) == 1 {
			candidates[sole[0]] = append(candidates[sole[0]], s)
		}
	}
	for _, t := range p.targets {
		if len(candidates[t]) == 1 {
			m.pairDespiteNames(p, candidates[t][0], t)
		}
	}
}

// renamedPaths returns what an address becomes by each rename of a key or of some of its words.
// A rename applies to all the keys of the address, and may lead on to another.
func (m *matching) renamedPaths(path address.Address) (paths []address.Address) {
	for _, key := range path.Keys() {
		for _, from := range append(slices.Collect(phrases(key.Name)), key.Name) {
			seen := map[string]bool{}
			for to, ok := m.renames[from]; ok && !seen[to]; to, ok = m.renames[to] {
				seen[to] = true
				renamed := slices.Clone(path)
				for i, step := range renamed {
					if at := plan.IndexWords(step.Key.Name, from); at >= 0 {
						renamed[i].Key.Name = step.Key.Name[:at] + to + step.Key.Name[at+len(from):]
					}
				}
				paths = append(paths, renamed)
			}
		}
	}
	return paths
}
