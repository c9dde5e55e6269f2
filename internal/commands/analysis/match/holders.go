package match

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Values may be equal by chance, or be edited to another item's. The titles by which the
// configuration knows an object outweigh them: the names and keys in its address, and in
// those of whatever holds it.

// titles returns the names of the blocks and module calls in an address, and its for_each keys.
func titles(x *plan.Instance) (all []string) {
	for _, step := range x.Path() {
		all = append(all, step.Name[strings.LastIndex(step.Name, ".")+1:])
		if step.Key.Kind == address.Named {
			all = append(all, step.Key.Name)
		}
	}
	return all
}

// oldTitles returns those of an old object, those of the objects that refer to it and stay,
// and the names and keys that lead to it in an output.
func (m *matching) oldTitles(s *plan.Instance) []string {
	all := titles(s)
	for _, child := range s.Children {
		if child.Stays() {
			all = append(all, titles(child)...)
		}
	}
	if m.outputTitles == nil {
		m.outputTitles = map[string][]string{}
		for _, e := range m.plan.OutputEntries() {
			m.outputTitles[e.Before] = append(append(m.outputTitles[e.Before], e.Output), e.Keys...)
		}
	}
	for _, l := range s.Before.Leaves {
		if l.Kind == plan.Text && !s.Block.Sets(l.Column) {
			all = append(all, m.outputTitles[l.Value]...)
		}
	}
	return all
}

// titleIndex finds the instances of one side of a pool by their titles.
type titleIndex struct {
	of     map[*plan.Instance][]string
	having map[string][]*plan.Instance
}

func indexTitles(instances []*plan.Instance, titlesOf func(*plan.Instance) []string) titleIndex {
	index := titleIndex{map[*plan.Instance][]string{}, map[string][]*plan.Instance{}}
	for _, x := range instances {
		index.of[x] = slices.Compact(slices.Sorted(slices.Values(titlesOf(x))))
		for _, title := range index.of[x] {
			index.having[title] = append(index.having[title], x)
		}
	}
	return index
}

// hasBetter reports whether another instance has all that x has of some titles, and more.
func (index titleIndex) hasBetter(x *plan.Instance, wanted []string) bool {
	has := func(y *plan.Instance, title string) bool {
		_, found := slices.BinarySearch(index.of[y], title)
		return found
	}
	losesNone := func(other *plan.Instance) bool {
		return !slices.ContainsFunc(wanted, func(title string) bool { return has(x, title) && !has(other, title) })
	}
	return slices.ContainsFunc(wanted, func(title string) bool { return !has(x, title) && slices.ContainsFunc(index.having[title], losesNone) })
}

// titlesIn returns the titles of a pool's sources, and those of its targets.
func (m *matching) titlesIn(p *pool) (sources, targets titleIndex) {
	if p.titles[0].of == nil {
		p.titles = [2]titleIndex{indexTitles(p.sources, m.oldTitles), indexTitles(p.targets, titles)}
	}
	return p.titles[0], p.titles[1]
}

// titlesDisagree reports whether the titles speak for another target than t, or another source than s.
func (m *matching) titlesDisagree(p *pool, s, t *plan.Instance) bool {
	sources, targets := m.titlesIn(p)
	return targets.hasBetter(t, sources.of[s]) || sources.hasBetter(s, targets.of[t])
}

// keyedByTitle returns the targets whose key is one of the titles of s, other than its own key.
func (m *matching) keyedByTitle(p *pool, s *plan.Instance) (found []*plan.Instance) {
	sources, targets := m.titlesIn(p)
	for _, title := range sources.of[s] {
		for _, t := range targets.having[title] {
			if title != label(s) && title == label(t) && m.scope(p, t) == m.scope(p, s) && p.fits(s, t) {
				found = append(found, t)
			}
		}
	}
	return found
}

// mayChangeHolder reports whether a vanished block's only object has no name, and what held it
// speaks against a new block being its own. Either all its holders are gone, and the new block
// may serve their successors, or one of them now holds an object that exists already.
func (m *matching) mayChangeHolder(s *plan.Instance) bool {
	if len(s.Block.Instances) > 1 || slices.ContainsFunc(s.Before.Leaves, func(l plan.Leaf) bool { return l.Column.IsName() }) {
		return false
	}
	return m.isChildless(s) || (label(s) == "" && slices.ContainsFunc(s.Children, func(reader *plan.Instance) bool {
		return slices.ContainsFunc(reader.Links, func(l plan.Link) bool {
			return l.Parent == s && !l.ByName && reader.Changes(l.Column) && reader.After.At(l.Column).Kind != plan.Absent
		})
	}))
}
