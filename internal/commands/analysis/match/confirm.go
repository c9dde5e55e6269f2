package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// What is made from another new object, such as a name with a random suffix, is unknown at the new
// address. A plan with the moves in place knows it, and may show that the two were other items.

// byIdentity names the rules whose evidence says which item an object is, and not only what it is like.
var byIdentity = []string{declaredRename, keySpelledOut, sameName, sameNameButForPosition, keyInOldName, sameReaders, keyPasses}

// unconfirmed returns the paired sources of which an unknown value may yet show another item: one whose key
// has lost a word, or a single object that only looks the same, as do all that go with it.
func (m *matching) unconfirmed() (sources []*plan.Instance) {
	var known []*plan.Block
	knownModules := map[*plan.Module]bool{}
	for _, b := range m.plan.Blocks {
		for _, s := range b.Instances {
			if !slices.Contains(byIdentity, m.pairs[s].rule) {
				continue
			}
			knownModules[s.Module] = s.Module != m.plan.Root
			if len(known) == 0 || known[len(known)-1] != b {
				known = append(known, b)
			}
		}
	}
	isKnown := func(s *plan.Instance) bool {
		return knownModules[s.Module] || slices.ContainsFunc(known, func(b *plan.Block) bool { return b == s.Block || connected(b, s.Block) })
	}
	for _, s := range m.plan.Instances {
		t := m.pairs[s].target
		switch {
		case t == nil:
		case m.pairs[s].rule == sameName && losesAWord(s, t) && slices.ContainsFunc(t.After.Unknown, t.Block.Sets),
			len(s.Block.Instances) == 1 && mayHideItsItem(s, t) && !isKnown(s):
			sources = append(sources, s)
		}
	}
	return sources
}

// Refuted returns the sources that a plan with the remedy in place shows to be other items than their targets.
func (r Result) Refuted(second *plan.Plan) (sources []*plan.Instance) {
	for _, y := range second.Instances {
		s := y.Origin
		if s == nil || r.Carried[s] || r.declared[s] {
			continue
		}
		refutes := func(c *plan.Column) bool {
			withoutNumbers := func(v plan.Values) string { return digits.ReplaceAllString(v.At(c).Value, "") }
			renamed := c.IsName() && y.Before.At(c).Kind != plan.Absent && y.After.At(c).Kind != plan.Absent && withoutNumbers(y.Before) != withoutNumbers(y.After)
			return y.Changes(c) && y.Block.Sets(c) && (renamed || slices.Contains(r.Unconfirmed, s))
		}
		if slices.ContainsFunc(y.ChangedColumns(), refutes) {
			sources = append(sources, s)
		}
	}
	return sources
}
