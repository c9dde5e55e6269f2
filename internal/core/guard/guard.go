// Package guard decides whether a plan may drop keys.
//
// Protection is read from the prior state and permission from the
// configuration. An edit that deletes an item together with its flag therefore
// lifts nothing, and an edit that names a key as removable needs only one apply.
package guard

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Unlimited is the value of MaxRemovals when the user sets none.
const Unlimited = -1

// Memory is the guard's arguments as they were last applied.
type Memory struct {
	Keys []string
	// Protect lists the protected keys, unless ProtectAll is set.
	Protect     []string
	ProtectAll  bool
	Removable   []string
	MaxRemovals int64
}

// Request is the guard's arguments in the configuration.
type Request struct {
	// Keys are unique.
	Keys value.PartialList[string]
	// Protect is only checked. It takes effect once it has been applied.
	Protect            []string
	Removable          value.PartialList[string]
	MaxRemovals        int64
	MaxRemovalsUnknown bool
}

// Outcome describes a plan that the guard allows.
type Outcome struct {
	// Dropped holds the live keys that the plan drops, sorted.
	Dropped []string
	// Warning, if any, names the keys in removable that are still configured.
	Warning error
}

// Plan refuses a request that drops a protected key, or too many keys.
//
// What is unknown permits nothing. Terraform destroys a dropped key's resources
// before it updates the guard, so a refusal during the apply would come too late.
func Plan(prior Memory, req Request) (Outcome, error) {
	if req.Keys.Open {
		if len(prior.Keys) > 0 {
			return Outcome{}, errUnknownKeys
		}
		return Outcome{}, nil
	}
	dropped := without(prior.Keys, req.Keys.Known)
	unlisted := without(dropped, req.Removable.Known)
	hint := func(keys []string) problem.Lazy {
		return func() string { return hints(keys, prior, req) }
	}

	var problems problem.List
	protected := prior.protectedAmong(unlisted)
	if len(protected) > 0 {
		problems.Add(errProtected(protected, hint(protected)))
	}
	switch {
	case len(unlisted) == len(protected):
		// The remedy for the protected keys also settles the limit.
	case req.MaxRemovalsUnknown:
		problems.Add(errUnknownLimit(unlisted))
	case exceeds(unlisted, req.MaxRemovals):
		problems.Add(errTooMany(unlisted, req.MaxRemovals, hint(unlisted)))
	}
	for _, entry := range without(req.Protect, req.Keys.Known, req.Removable.Known, protected) {
		problems.Add(errUnmatched(entry, req.Keys.Known))
	}
	if err := problems.Err(); err != nil {
		return Outcome{}, err
	}
	return Outcome{Dropped: dropped, Warning: warnUnguarded(among(req.Removable.Known, req.Keys.Known))}, nil
}

// Destroy refuses to destroy a guard unless it could drop all of its keys. There
// may be no configuration left, so the prior state alone decides.
func Destroy(prior Memory) error {
	unlisted := without(prior.Keys, prior.Removable)
	if exceeds(unlisted, prior.MaxRemovals) {
		return errDestroyTooMany(unlisted, prior.MaxRemovals)
	}
	if protected := prior.protectedAmong(unlisted); len(protected) > 0 {
		return errDestroyProtected(protected)
	}
	return nil
}

func (m Memory) protectedAmong(keys []string) []string {
	if m.ProtectAll {
		return keys
	}
	return among(keys, m.Protect)
}

func exceeds(keys []string, limit int64) bool {
	return limit != Unlimited && int64(len(keys)) > limit
}

// without returns the keys that are in none of the other lists, sorted.
func without(keys []string, others ...[]string) []string {
	return filter(keys, slices.Concat(others...), false)
}

// among returns the keys that are also in the other list, sorted.
func among(keys, other []string) []string {
	return filter(keys, other, true)
}

func filter(keys, other []string, wanted bool) (kept []string) {
	if len(keys) == 0 {
		return nil
	}
	inOther := value.Set(other)
	for _, key := range keys {
		if inOther[key] == wanted {
			kept = append(kept, key)
		}
	}
	slices.Sort(kept)
	return kept
}
