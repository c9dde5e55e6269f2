// Package guard decides whether a plan may drop keys, or take their objects away.
//
// Protection is read from the prior state and permission from the
// configuration. An edit that deletes an item together with its flag therefore
// lifts nothing, and an edit that names a key as removable needs only one apply.
package guard

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Unlimited is the value of MaxRemovals when the user sets none.
const Unlimited = -1

// Memory is the guard's arguments as they were last applied.
type Memory struct {
	Keys []string
	// IDs is key → the id of its object, for the keys that have one.
	IDs map[string]string
	// Protect lists the protected keys, unless ProtectAll is set.
	Protect     []string
	ProtectAll  bool
	Removable   []string
	MaxRemovals int64
}

// Request is the guard's arguments in the configuration.
type Request struct {
	// Keys are unique, and KeysArgument is the name of the argument that gives them.
	Keys         value.PartialList[string]
	KeysArgument string
	// IDs has "" for an id that is null or blank.
	IDs value.PartialMap[string]
	// Protect is only checked. It takes effect once it has been applied.
	Protect            []string
	Removable          value.PartialList[string]
	Replaceable        value.PartialMap[string]
	MaxRemovals        int64
	MaxRemovalsUnknown bool
	Renames            rename.Table
	RenamesUnknown     bool
}

// Outcome describes a plan that the guard allows.
type Outcome struct {
	// Dropped holds the live keys that the plan drops. Replaced holds those that stay,
	// and are not known to keep their id. Both are sorted.
	Dropped, Replaced []string
	// Warning, if any, names what the guard does not protect or can't see.
	Warning error
}

// Check refuses what is wrong with a request, whatever the memory.
func Check(req Request) error {
	var problems problem.List
	problems.Add(req.Renames.Check(req.Keys.Known))
	problems.Add(value.CheckEntries("ids", req.IDs.Keys(), req.Keys))
	return problems.Err()
}

// Plan refuses a request that drops a protected key or too many keys, or in which a
// protected key loses its object.
//
// What is unknown permits nothing. Terraform destroys the objects before it updates
// the guard, so a refusal during the apply would come too late. It follows that the
// plan which Terraform makes during apply, with more known, allows all that the first did.
func Plan(prior Memory, req Request) (Outcome, error) {
	switch {
	case len(prior.Keys) > 0 && req.Keys.Open:
		return Outcome{}, errUnknownKeys(req.KeysArgument)
	case len(prior.Keys) > 0 && req.RenamesUnknown:
		return Outcome{}, rename.ErrUnknown
	case req.Keys.Open:
		return Outcome{}, Check(req)
	}
	if err := Check(req); err != nil {
		return Outcome{}, err
	}
	var problems, warnings problem.List
	warnings.Add(req.Renames.Typos(prior.Keys, req.Keys))
	prior, renamed, err := prior.renamed(req)
	if err != nil {
		return Outcome{}, err
	}
	o := Outcome{Dropped: without(prior.Keys, req.Keys.Known), Replaced: replaced(prior, req)}
	problems.Add(checkDropped(o.Dropped, prior, req))
	problems.Add(checkReplaced(o.Replaced, prior, req))
	if err := problems.Err(); err != nil {
		return Outcome{}, err
	}
	warnings.Add(warnUnguarded(among(req.Removable.Known, req.Keys.Known)))
	warnings.Add(warnReplaceable(stillReplaceable(req)))
	warnings.Add(warnUncheckedRenames(renamed, o.Replaced, prior, req))
	o.Warning = warnings.Err()
	return o, nil
}

// renamed returns m under its new keys, and the keys that are new by a rename.
// A rename to a key that is not configured has no effect, so that it is the old key
// which the plan drops, and which removable has to name.
func (m Memory) renamed(req Request) (_ Memory, renamed []string, _ error) {
	if len(req.Renames) == 0 {
		return m, nil, nil
	}
	configured, renames := value.Set(req.Keys.Known), maps.Clone(req.Renames)
	maps.DeleteFunc(renames, func(_, target string) bool { return !configured[target] })
	former := make(map[string]string, len(m.Keys))
	for _, key := range m.Keys {
		former[key] = key
	}
	former, err := rename.Apply(renames, former)

	ids, protected := m.IDs, value.Set(m.Protect)
	m.Keys, m.IDs, m.Protect = slices.Sorted(maps.Keys(former)), make(map[string]string, len(ids)), nil
	for _, key := range m.Keys {
		if id, ok := ids[former[key]]; ok {
			m.IDs[key] = id
		}
		if key != former[key] {
			renamed = append(renamed, key)
		}
		if protected[former[key]] {
			m.Protect = append(m.Protect, key)
		}
	}
	return m, renamed, err
}

// checkDropped refuses the removal of a protected key, or of too many keys.
func checkDropped(dropped []string, prior Memory, req Request) error {
	unlisted := without(dropped, req.Removable.Known)
	hint := func(keys []string) problem.Lazy {
		return func() string { return hints(keys, prior, req) }
	}

	var problems problem.List
	protected := prior.protectedAmong(unlisted)
	if len(protected) > 0 {
		problems.Add(errProtected(req.KeysArgument, protected, hint(protected)))
	}
	switch {
	case len(unlisted) == len(protected):
		// The remedy for the protected keys also settles the limit.
	case req.MaxRemovalsUnknown:
		problems.Add(errUnknownLimit(unlisted))
	case exceeds(unlisted, req.MaxRemovals):
		problems.Add(errTooMany(req.KeysArgument, unlisted, req.MaxRemovals, hint(unlisted)))
	case req.MaxRemovals == Unlimited && exceeds(unlisted, prior.MaxRemovals):
		// A higher limit is a permission, but a deleted one may be part of the same accident.
		problems.Add(errLimitDeleted(req.KeysArgument, unlisted, prior.MaxRemovals, hint(unlisted)))
	}
	problems.Add(value.CheckEntries("protect", without(req.Protect, req.Removable.Known, protected), req.Keys))
	return problems.Err()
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

// CheckProtect refuses an entry of Protect that names no key, and so leaves the key that
// was meant unprotected. No apply stores such an entry, but an import id may have one.
func (m Memory) CheckProtect() error {
	return value.CheckEntries("protect", without(m.Protect, m.Removable), value.PartialList[string]{Known: m.Keys})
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
