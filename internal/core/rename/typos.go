package rename

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Typos returns the entries that look misspelt, so that a key is about to lose
// its value. They are warnings, because an edit may rename a key and remove it.
// The live keys are those in state, and keys are those now configured.
func (t Table) Typos(live []string, keys value.PartialList[string]) error {
	if len(t) == 0 || keys.Open {
		return nil
	}
	isLive, configured := value.Set(live), value.Set(keys.Known)
	added := slices.DeleteFunc(slices.Clone(keys.Known), func(key string) bool { return isLive[key] })
	dropped := slices.DeleteFunc(slices.Sorted(slices.Values(live)), func(key string) bool { return configured[key] || t[key] != "" })
	served := map[string]bool{}
	for old, target := range t {
		served[target] = served[target] || isLive[old]
	}

	var typos problem.List
	// Each search compares with every dropped key, so the number of searches is limited.
	searches := 100
	for _, old := range slices.Sorted(maps.Keys(t)) {
		switch target := t[old]; {
		case isLive[target]:
		case isLive[old] && !configured[target]:
			typos.Reportf("Rename to a key that is not configured", argument,
				"%q is renamed to %q, which is not one of the keys%s, so its value will be lost. Correct the entry, or ignore this if you mean to remove the key",
				old, target, problem.Suggest(target, added))
		case configured[target] && !served[target] && searches > 0:
			searches--
			if suggestion := problem.Suggest(old, dropped)(); suggestion != "" {
				typos.Reportf("Rename of a key that is not in state", argument,
					"%q is renamed from %q, which is not in state%s, so it will get a new value. Correct the entry, or ignore this if the key is new",
					target, old, suggestion)
			}
		}
	}
	return typos.Err()
}
