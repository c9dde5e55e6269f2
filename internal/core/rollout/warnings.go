package rollout

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// surprises holds the keys that may not run what the user expects.
type surprises struct {
	// displaced keys change release although they aren't promoted, because the request
	// returns to a release that was used before.
	displaced []string
	// released keys are new, and get the release although they aren't promoted.
	released []string
	// adoptedLate keys are live, and have an entry in initial that is neither what they
	// were adopted with nor what they run.
	adoptedLate []string
}

// warning returns nil if there are no surprises.
func (s surprises) warning(release string) error {
	var warnings problem.List
	report := func(keys []string, summary, argument, format string) {
		if len(keys) > 0 {
			warnings.Reportf(summary, argument, format, release, problem.Names(slices.Sorted(slices.Values(keys))))
		}
	}
	report(s.displaced, "Keys that are not promoted change release", "release",
		"The release %[1]q was used before, so a key that is not promoted returns to what it ran before that release. That moves %[2]s. "+
			"To have a key run %[1]q instead, add it to promoted")
	report(s.released, "New keys get the release although they are not promoted", "initial",
		"This plan gives the release %[1]q to %[2]s, because a new key has no older value to run unless the keys that are already held back agree on one. "+
			"To hold a key on another value, add it to initial before you apply. Afterwards an entry has no effect")
	report(s.adoptedLate, "Initial values come too late", "initial",
		"The entry in initial for %[2]s has no effect, because it is read only in the plan in which its key is new to the rollout. Remove the entry. "+
			"Or, to have the key run that value until it is promoted to %[1]q, take the key out of keys and initial, "+
			"apply with -target on this rollout alone, and then put the key and its entry back")
	return warnings.Err()
}
