package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

const (
	afterRekey          = "Run the moved command, and add the blocks that it prints."
	afterMissingRenames = "Add these entries to its renames, so that each key keeps what it had."
)

// Findings returns the objects that are destroyed only because their address
// changes, and the keyed resources that lose a value because its key does.
func Findings(p *plan.Plan) (findings []plan.Finding) {
	m := matchAll(p)
	// Identical objects may be one removed and one added, but not if the kind of key changes.
	migrating := map[*plan.Instance]bool{}
	for _, g := range m.ambiguities() {
		for _, s := range g.old {
			migrating[s] = migrating[s] || (s.Block == g.targets[0].Block && !sameKindsOfKeys(s, g.targets[0]))
		}
	}
	// Nor if their block is gone, and a new object has their name.
	renamed := map[*plan.Instance]bool{}
	for _, pool := range m.pools {
		if pool.anyModule && slices.ContainsFunc(pool.sources, m.open) {
			byName := m.byNames(pool)
			for _, s := range pool.sources {
				renamed[s] = m.open(s) && slices.ContainsFunc(byName[s], func(g *group) bool { return g.free > 0 })
			}
		}
	}
	for _, s := range p.Instances {
		pair := m.pairs[s]
		if pair.target == nil && !migrating[s] && !renamed[s] {
			continue
		}
		f := plan.NewFinding(plan.Rekey, "kind_of_key_changes", s, afterRekey)
		f.Destroys = []string{s.Address}
		if renamed[s] {
			f.Rule = "name_comes_back"
		}
		if pair.target != nil {
			f.Rule, f.Becomes = pair.rule, pair.target.Address
			for _, c := range pair.showing(s) {
				f.Show(plan.Compare(s, pair.target, c))
			}
		}
		findings = append(findings, f)
	}
	for _, r := range m.missingRenames(false) {
		if r.Loses {
			f := plan.NewFinding(plan.Rekey, "renames_missing", r.Resource, afterMissingRenames)
			f.Renames = r.Entries
			findings = append(findings, f)
		}
	}
	return findings
}

// showing returns a few columns that show the source and the target to be the same object.
func (p pairing) showing(s *plan.Instance) []*plan.Column {
	const few = 4
	columns := slices.Clone(p.columns)
	if columns == nil {
		for _, l := range p.target.After.Leaves {
			if l.Kind != plan.Bool && s.Before.At(l.Column) == l {
				columns = append(columns, l.Column)
			}
		}
	}
	slices.SortFunc(columns, plan.ByPath)
	return columns[:min(len(columns), few)]
}
