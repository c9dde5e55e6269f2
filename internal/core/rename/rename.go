// Package rename carries what a resource remembers from an old key to a new one.
package rename

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

const argument = "renames"

// ErrUnknown refuses renames that are unknown while there are keys in state, because
// any of those keys might be about to lose or gain a value.
var ErrUnknown = problem.Newf("Renames are not known yet", argument, "renames is not known until apply, so the values of all existing keys would be unknown too. Write the entries in the configuration, or take them from variables")

// Table maps each old key to the end of its chain of renames.
type Table map[string]string

// Resolve follows the chains in entries, old key → new key, and refuses a cycle.
func Resolve(entries map[string]string) (Table, error) {
	table := make(Table, len(entries))
	visited := make(map[string]bool, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		var chain []string
		for {
			next, renamed := entries[key]
			if !renamed {
				break
			}
			if final, resolved := table[key]; resolved {
				key = final
				break
			}
			if visited[key] {
				cycle := chain[slices.Index(chain, key):]
				return nil, problem.Newf("Cycle of renames", argument, "renames has a cycle through %s. Remove an entry: to undo a rename, replace it with its reverse", problem.Names(cycle))
			}
			visited[key] = true
			chain, key = append(chain, key), next
		}
		for _, old := range chain {
			table[old] = key
		}
	}
	return table, nil
}

// Check refuses an old key that is still among the configured keys.
func (t Table) Check(keys []string) error {
	var problems problem.List
	for _, key := range keys {
		if final, renamed := t[key]; renamed {
			problems.Reportf("Renamed key is still configured", argument, "%q is renamed to %q but is still configured. Remove the key, or its entry in renames", key, final)
		}
	}
	return problems.Err()
}

// Apply returns memory under its new keys. A rename takes effect only if the old key
// is in memory and the new key is not. So an entry can stay in the configuration
// after the rename, and has no further effect.
func Apply[V any](t Table, memory map[string]V) (map[string]V, error) {
	if len(t) == 0 {
		return memory, nil
	}
	var problems problem.List
	renamed := maps.Clone(memory)
	sources := map[string]string{}
	for _, old := range slices.Sorted(maps.Keys(t)) {
		target := t[old]
		v, live := memory[old]
		if _, done := memory[target]; !live || done {
			continue
		}
		if other, taken := sources[target]; taken {
			problems.Reportf("Two keys renamed to one", argument, "%q and %q are both in state and both renamed to %q. Keep only the entry of the key whose value the new key should get", other, old, target)
			continue
		}
		sources[target] = old
		renamed[target] = v
		delete(renamed, old)
	}
	return renamed, problems.Err()
}
