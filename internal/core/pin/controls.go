package pin

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Controls are the arguments with which the user steers the decision. The zero value
// sets none of them.
type Controls struct {
	// Initial gives the version of keys that have no pin yet.
	Initial value.PartialMap[string]
	// PreviousInitial is Initial as it was last applied. An entry that has not
	// changed since then is left over, and says nothing about today's content.
	// It is nil only if there has been no apply.
	PreviousInitial map[string]string
	// Hold names keys that keep their pin whatever their content.
	Hold value.PartialList[string]
	// Overrides replace the versions to run, and leave the pins alone.
	Overrides value.PartialMap[string]
	Renames   rename.Table
}

// Check reports the mistakes in the controls that can be found without the previous pins.
func (c Controls) Check(items Items) error {
	return c.check(items, nil)
}

// check refuses controls that name no item, or a version that would not exist.
func (c Controls) check(items Items, previous map[string]previousPin) error {
	var problems problem.List
	problems.Add(c.Renames.Check(items.keys))
	// A hold or an override runs an old version, which goes when its object is replaced.
	checkEntries := func(argument string, keys []string, needsOldVersions bool) {
		for _, key := range keys {
			it, present := items.byKey[key]
			if !present && items.Known() {
				problems.Reportf("No such key", argument, "%s names %q, which is not a key of the items%s. Remove the entry", argument, key, problem.Suggest(key, items.keys))
				continue
			}
			if !present {
				it.id = unknown
			}
			old, pinned := previous[key]
			if !pinned || !needsOldVersions {
				continue
			}
			if same := sameID(old.ID, it.id); !same.IsKnown() {
				problems.Reportf("Pinned object may be replaced", argument, "%s names %q, whose id is unknown: if the object is being replaced, the version will not exist. Remove the entry to let the pin follow it", argument, key)
			} else if same.False() {
				problems.Reportf("Pinned object was replaced", argument, "%s names %q, whose id has changed, so the version does not exist. Remove the entry to let the pin follow the new object", argument, key)
			}
		}
	}
	if c.PreviousInitial == nil {
		checkEntries("initial", c.Initial.Keys(), false)
	}
	checkEntries("hold", slices.Compact(slices.Sorted(slices.Values(c.Hold.Known))), true)
	checkEntries("overrides", c.Overrides.Keys(), true)
	return problems.Err()
}

// StrayInitial returns the entries of Initial that are new since the last apply
// but name no item. They are warnings, since they move no pin that exists.
func (c Controls) StrayInitial(items Items) error {
	if c.PreviousInitial == nil || !items.Known() {
		return nil
	}
	var strays problem.List
	for _, key := range c.Initial.Keys() {
		_, applied := c.PreviousInitial[key]
		if _, present := items.byKey[key]; !present && !applied {
			strays.Reportf("Initial version for a key that is not configured", "initial",
				"initial names %q, which is not a key of the items%s. An entry counts only in the plan that adds it, so correct it, or add it together with its key",
				key, problem.Suggest(key, items.keys))
		}
	}
	return strays.Err()
}

// initial returns the version to adopt for a key with no pin: a string, null or unknown.
func (c Controls) initial(key string) cty.Value {
	if applied, ok := c.PreviousInitial[key]; ok && applied == c.Initial.Known[key] {
		return null
	}
	return versionIn(c.Initial, key)
}

// versionToRun returns the key's override, or else the version of its pin.
func (c Controls) versionToRun(key string, p Pin) cty.Value {
	if override := versionIn(c.Overrides, key); !override.IsNull() {
		return override
	}
	return p.Version
}

// versionIn returns the version that m gives key: a string, null or unknown.
func versionIn(m value.PartialMap[string], key string) cty.Value {
	if version, ok := m.Known[key]; ok {
		return cty.StringVal(version)
	}
	if m.Open || m.Awaited[key] {
		return unknown
	}
	return null
}
