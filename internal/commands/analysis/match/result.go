package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Ambiguity is objects that can't be told apart, and the places they might go.
type Ambiguity struct {
	From, To []*plan.Instance
}

// Result is how to keep the objects that a plan would destroy and create anew.
type Result struct {
	plan.Remedy
	// Carried holds the objects of the counted lists that get another address. The remedy
	// keeps each at its index, which is right only if the list doesn't shift.
	Carried   map[*plan.Instance]bool
	Ambiguous []Ambiguity
	// Renames are the entries that keyed resources need, to follow the new keys.
	Renames []Renames
	// Unconfirmed lists the moved objects that only a rehearsal can show to be the items at their new addresses.
	Unconfirmed []*plan.Instance

	// declared holds the objects that the renames of a keyed resource moves.
	declared map[*plan.Instance]bool
}

// Match pairs the instances that the plan destroys with those that it creates,
// other than those that [Result.Refuted] returned for an earlier result.
func Match(p *plan.Plan, refuted ...*plan.Instance) Result {
	m := matchAll(p, refuted...)
	r := Result{
		Remedy: plan.NewRemedy(), Carried: map[*plan.Instance]bool{}, Renames: m.missingRenames(true),
		Unconfirmed: m.unconfirmed(), declared: map[*plan.Instance]bool{},
	}
	for s, pair := range m.pairs {
		r.Paths[s], r.declared[s] = pair.target.Path(), pair.rule == declaredRename
	}
	carried, reserved := m.carry()
	for s, path := range carried {
		r.Paths[s], r.Carried[s] = path, true
	}
	for _, g := range m.doubts() {
		a := Ambiguity{
			From: slices.DeleteFunc(g.old, func(s *plan.Instance) bool { return r.Carried[s] }),
			To:   slices.DeleteFunc(g.targets, func(t *plan.Instance) bool { return reserved[t] }),
		}
		if len(a.From) > 0 && len(a.To) > 0 {
			r.Ambiguous = append(r.Ambiguous, a)
		}
	}
	return r
}

// IsAnyListAmbiguous reports whether some ambiguous object has an index.
func (r Result) IsAnyListAmbiguous() bool {
	hasIndex := func(s *plan.Instance) bool {
		return slices.ContainsFunc(s.Path().Keys(), func(k address.Key) bool { return k.Kind == address.Counted })
	}
	return slices.ContainsFunc(r.Ambiguous, func(a Ambiguity) bool { return slices.ContainsFunc(a.From, hasIndex) })
}

// Unmatched returns the addresses that the plan destroys and creates even with the remedy,
// other than the ambiguous ones.
func (r Result) Unmatched(p *plan.Plan) (destroyed, created []string) {
	accounted := map[string]bool{}
	for s, path := range r.Paths {
		accounted[s.Path().String()], accounted[path.String()] = true, true
	}
	for _, a := range r.Ambiguous {
		for _, x := range slices.Concat(a.From, a.To) {
			accounted[x.Path().String()] = true
		}
	}
	for _, x := range p.Instances {
		if x.Action == plan.Delete && !accounted[x.Path().String()] {
			destroyed = append(destroyed, x.Address)
		} else if x.Created() && !accounted[x.Path().String()] {
			created = append(created, x.Address)
		}
	}
	return destroyed, created
}

// ambiguities returns the groups of open sources and free targets that look the same.
func (m *matching) ambiguities() (found []group) {
	for _, p := range m.pools {
		if p.final() && slices.ContainsFunc(p.sources, m.open) {
			found = append(found, m.undecided(p, m.alike(p))...)
		}
	}
	return found
}

// Wanted returns the objects that the plan destroys although their items are
// still configured, or may be, under another address.
func Wanted(p *plan.Plan) map[*plan.Instance]bool {
	m := matchAll(p)
	wanted := map[*plan.Instance]bool{}
	for s := range m.pairs {
		wanted[s] = true
	}
	for _, g := range m.ambiguities() {
		for _, s := range g.old {
			wanted[s] = true
		}
	}
	return wanted
}
