// Package order keeps each key at its index in a list that has no holes, as count needs.
package order

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Request is the arguments in the configuration.
type Request struct {
	// Keys are unique. Their order counts only among new keys.
	Keys value.PartialList[string]
	// Movable permits nothing by its unknown entries.
	Movable        value.PartialList[string]
	Renames        rename.Table
	RenamesUnknown bool
}

// Outcome is the list to be.
type Outcome struct {
	// Result is nil while the keys are unknown.
	Result []string
	// Warning, if any, names the new keys that take a removed key's index, and the
	// renames that look misspelt.
	Warning error
}

// Check refuses what is wrong with a request, whatever the prior list.
func Check(req Request) error {
	return req.Renames.Check(req.Keys.Known)
}

// Plan arranges the keys so that those of prior, which has no duplicates, keep their
// indexes. New keys take the lowest free indexes, in the order in which they are written.
// If the list gets shorter, the keys past its new end fill the holes that remain, in
// their old order, and each of them must be movable.
func Plan(prior []string, req Request) (Outcome, error) {
	switch {
	case len(prior) > 0 && req.Keys.Open:
		return Outcome{}, errUnknownKeys
	case len(prior) > 0 && req.RenamesUnknown:
		return Outcome{}, rename.ErrUnknown
	}
	if err := Check(req); err != nil || req.Keys.Open {
		return Outcome{}, err
	}
	indexes := make(map[string]int, len(prior))
	for i, key := range prior {
		indexes[key] = i
	}
	indexes, err := rename.Apply(req.Renames, indexes)
	if err != nil {
		return Outcome{}, err
	}

	result := make([]string, len(req.Keys.Known))
	var added, pastTheEnd []string
	for _, key := range req.Keys.Known {
		switch i, live := indexes[key]; {
		case !live:
			added = append(added, key)
		case i < len(result):
			result[i] = key
		default:
			pastTheEnd = append(pastTheEnd, key)
		}
	}
	slices.SortFunc(pastTheEnd, func(a, b string) int { return indexes[a] - indexes[b] })

	var problems, warnings problem.List
	warnings.Add(req.Renames.Typos(prior, req.Keys))
	movable, waiting := value.Set(req.Movable.Known), slices.Concat(added, pastTheEnd)
	for i := range result {
		if result[i] != "" {
			continue
		}
		key := waiting[0]
		result[i], waiting = key, waiting[1:]
		switch from, live := indexes[key]; {
		case live && !movable[key]:
			problems.Reportf("Key would have to move", "keys",
				"Removing %q leaves a hole at index %d, which count can't have, so %q would have to move there from index %d. "+
					"Its own objects would be destroyed, and it would get those of %[1]q, replaced or updated in place. "+
					"Put %[1]q back, or add %[3]q to movable to let it move%[5]s", prior[i], i, key, from, unknownEntries(req.Movable))
		case !live && i < len(prior):
			warnings.Reportf("A new key takes a removed key's index", "keys",
				"%q takes index %d from %q, so it inherits whatever the module updates in place, with any data in it. "+
					"If it should start afresh, check that the plan replaces those objects. If this is a rename, say so in renames", key, i, prior[i])
		}
	}
	if err := problems.Err(); err != nil {
		return Outcome{}, err
	}
	return Outcome{result, warnings.Err()}, nil
}

var errUnknownKeys = problem.Newf("Keys are not known yet", "keys",
	"keys is not known until apply, so the index of every existing key would be unknown too. Take the keys from variables or other inputs")

func unknownEntries(movable value.PartialList[string]) string {
	if movable.Open {
		return ". movable is not wholly known until apply, and only its known entries count"
	}
	return ""
}
