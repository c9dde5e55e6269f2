// Package rollout decides which release of a value each key runs.
//
// A promoted key runs the configured release. Any other key runs its fallback
// for that release, which is what it was running when the release was first
// used. A fallback is recorded once and never changes. A key's value therefore
// depends only on release and promoted, whatever edits led to them, which is
// why reverting an edit restores every value.
package rollout

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Request is the rollout's arguments.
type Request struct {
	// Keys are unique.
	Keys value.PartialList[string]
	// Latest and Release are empty while they are unknown.
	Latest, Release string
	// Promoted is nil if it is not set, which promotes every key.
	Promoted       *value.PartialList[string]
	Initial        value.PartialMap[string]
	Renames        rename.Table
	RenamesUnknown bool
}

// adopts reports whether initial is known to have an entry for a key.
func (req Request) adopts(key string) bool {
	return req.Initial.Known[key] != "" || req.Initial.Awaited[key]
}

// Outcome is the memory to be, as far as it is known.
type Outcome struct {
	Result, Releases value.PartialMap[string]
	Behind           value.PartialList[string]
	// History is nil while any of it is unknown.
	History *History

	// ReadsLatest is false if the outcome does not depend on Request.Latest.
	ReadsLatest bool
	// Running is key → the name of its release, or "" for its initial value.
	Running map[string]string
	// Warning, if any, names the keys that may not run what the user expects.
	Warning error
}

// Check refuses what is wrong with a request, whatever the memory.
func Check(req Request) error {
	var problems problem.List
	problems.Add(req.Renames.Check(req.Keys.Known))
	initial := req.Initial.Keys()
	problems.Add(value.CheckEntries("initial", initial, req.Keys))
	if req.Promoted != nil {
		problems.Add(value.CheckEntries("promoted", req.Promoted.Known, req.Keys))
	} else if len(initial) > 0 {
		problems.Reportf("Initial values would have no effect", "initial", "initial has no effect while promoted is not set, because every key then runs release. "+
			"To keep the running values, set promoted = []. To move every key to release, remove initial")
	}
	return problems.Err()
}

// Plan decides every key's value. The memory is empty, or has passed [Memory.Check].
func Plan(prior Memory, req Request) (Outcome, error) {
	if err := checkKnown(prior, req); err != nil {
		return Outcome{}, err
	}
	if err := Check(req); err != nil {
		return Outcome{}, err
	}
	live, err := rename.Apply(req.Renames, prior.members())
	if err != nil {
		return Outcome{}, err
	}

	o := Outcome{Releases: value.PartialMap[string]{Known: map[string]string{}, Awaited: map[string]bool{}, Open: req.Release == ""}}
	maps.Copy(o.Releases.Known, prior.Releases)
	order := prior.History.Order
	_, used := prior.Releases[req.Release]
	o.ReadsLatest = !used
	if !used && req.Release != "" {
		set(&o.Releases, req.Release, req.Latest)
		order = append(slices.Clip(order), req.Release)
		recordFallbacks(live, req.Release)
	}
	o.Result = value.PartialMap[string]{Known: make(map[string]string, len(req.Keys.Known)), Awaited: map[string]bool{}, Open: req.Keys.Open}
	if req.Keys.Open || req.Release == "" || (req.Promoted != nil && req.Promoted.Open) {
		o.Result.Awaited, o.Behind.Open = value.Set(req.Keys.Known), true
		return o, nil
	}
	o.decide(admit(live, order, o.Releases.Known, req), order, prior.History.Current, req)
	return o, nil
}

// checkKnown refuses unknown arguments that would make every live value unknown.
func checkKnown(prior Memory, req Request) error {
	var problems problem.List
	refuse := func(argument string) {
		problems.Reportf("Argument is not known yet", argument, "%s is not known until apply, so the values of all existing keys would be unknown too, and all that uses them would be updated. "+
			"Write it out, or take it from variables", argument)
	}
	if req.Release == "" && len(prior.Releases) > 0 {
		refuse("release")
	}
	if len(prior.Result) == 0 {
		return problems.Err()
	}
	if req.Keys.Open {
		refuse("keys")
	}
	if req.Promoted != nil && req.Promoted.Open {
		refuse("promoted")
	}
	if req.RenamesUnknown {
		problems.Add(rename.ErrUnknown)
	}
	return problems.Err()
}

// decide fills in the outcome for the configured keys. previous is the release
// in the prior state.
func (o *Outcome) decide(members map[string]member, order []string, previous string, req Request) {
	var promoted map[string]bool
	if req.Promoted != nil {
		promoted = value.Set(req.Promoted.Known)
	}
	o.Running = make(map[string]string, len(members))
	historyKnown := true
	var surprises surprises
	for key, m := range members {
		historyKnown = historyKnown && !m.initialUnknown
		if entry, ok := req.Initial.Known[key]; ok && m.live && entry != m.initial && entry != m.valueOf(m.running, o.Releases.Known) {
			surprises.adoptedLate = append(surprises.adoptedLate, key)
		}
		running := req.Release
		if req.Promoted != nil && !promoted[key] {
			if m.fallbacks == nil {
				// Nobody knows yet whether this new key has an entry in initial.
				o.Result.Awaited[key], o.Behind.Open = true, true
				continue
			}
			running = m.fallback(req.Release)
			if m.live && running != m.running && req.Release != previous {
				surprises.displaced = append(surprises.displaced, key)
			}
			if m.unlikePeers {
				surprises.released = append(surprises.released, key)
			}
		}
		if running != req.Release {
			o.Behind.Known = append(o.Behind.Known, key)
		}
		o.Running[key] = running
		set(&o.Result, key, m.valueOf(running, o.Releases.Known))
	}
	slices.Sort(o.Behind.Known)
	o.Warning = surprises.warning(req.Release)
	if historyKnown {
		o.History = newHistory(members, order, req.Release)
	}
}

// set stores a value, or marks it as unknown if it is empty.
func set(m *value.PartialMap[string], key, v string) {
	if v == "" {
		m.Awaited[key] = true
	} else {
		m.Known[key] = v
	}
}
