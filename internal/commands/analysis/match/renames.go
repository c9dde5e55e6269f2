package match

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Renames is what the renames argument of a keyed resource lacks.
type Renames struct {
	Resource *plan.Instance
	// Entries is old key → new key.
	Entries map[string]string
	// Loses means that the plan doesn't give each new key what the old one had.
	Loses bool
}

// keyChange is an object that goes from one for_each key to another.
type keyChange struct {
	from, to string
	// old and now are its block before and after.
	old, now *plan.Block
}

// keyChanges returns the changes that moved blocks in the configuration make, and
// perhaps those that the pairings call for.
func (m *matching) keyChanges(withPairings bool) (changes []keyChange) {
	add := func(from, to address.Address, old, now *plan.Block) {
		before, after := from.Keys(), to.Keys()
		for i := range min(len(before), len(after)) {
			if a, b := before[i], after[i]; a.Kind == address.Named && b.Kind == address.Named && a != b {
				changes = append(changes, keyChange{a.Name, b.Name, old, now})
			}
		}
	}
	for _, x := range m.plan.Instances {
		if withPairings && m.paired(x) {
			add(x.Path(), m.pairs[x].target.Path(), x.Block, m.pairs[x].target.Block)
		} else if x.PreviousAddress != "" {
			if previous, err := address.Parse(x.PreviousAddress); err == nil {
				add(previous, x.Path(), x.Block, x.Block)
			}
		}
	}
	return changes
}

// missingRenames finds the keyed resources that forget an old key and take up its
// new one, with no entry in renames to join the two.
func (m *matching) missingRenames(withPairings bool) (found []Renames) {
	var changes []keyChange
	for _, x := range m.plan.Instances {
		if !x.Block.IsKeyed() || x.Action != plan.Update {
			continue
		}
		before, after := x.Objects()
		if !before.Type().IsObjectType() || !before.Type().HasAttribute("renames") {
			continue
		}
		if changes == nil {
			changes = m.keyChanges(withPairings)
		}
		if r := renamesOf(x, before, after, changes); len(r.Entries) > 0 {
			found = append(found, r)
		}
	}
	return found
}

func renamesOf(x *plan.Instance, before, after cty.Value, changes []keyChange) Renames {
	remembered := "result"
	if before.Type().HasAttribute("pins") {
		remembered = "pins"
	}
	had, has, renames := value.Attribute(before, remembered), value.Attribute(after, remembered), value.Attribute(after, "renames")
	entry := func(mapping cty.Value, key string) (cty.Value, bool) {
		v, found := value.Child(mapping, value.Step{Name: key})
		return v, found && mapping.IsKnown()
	}
	r := Renames{Resource: x, Entries: map[string]string{}}
	for _, change := range changes {
		old, hadOld := entry(had, change.from)
		_, hadNew := entry(had, change.to)
		_, hasOld := entry(has, change.from)
		planned, hasNew := entry(has, change.to)
		_, renamed := entry(renames, change.from)
		connected := change.old.DependsOn(x.Block) || change.now.DependsOn(x.Block) || x.Block.DependsOn(change.old)
		if hadOld && hasNew && !hadNew && !hasOld && !renamed && connected {
			r.Entries[change.from], r.Loses = change.to, r.Loses || !old.RawEquals(planned)
		}
	}
	return r
}
