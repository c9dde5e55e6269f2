package rollout

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// initialValue stands where a release's name would, for a key that runs its
// entry in initial.
const initialValue = ""

// fallbacks is release → the older release that a key runs while it isn't
// promoted to that one. Keys with the same past share one by its pointer, so the
// work of a plan grows with keys plus releases, and not with their product.
type fallbacks struct {
	byRelease map[string]string
}

// member is what is known of one key.
type member struct {
	// fallbacks is nil for a new key while the keys of initial are unknown.
	fallbacks *fallbacks
	// initial is the value that the key was adopted with, or took from its peers, if any.
	initial        string
	initialUnknown bool
	// live keys are in the prior state, and running is their release there.
	live    bool
	running string
	// unlikePeers marks a new key that has nothing older than the release to run,
	// although other keys that aren't promoted are held back from it.
	unlikePeers bool
}

// fallback returns what m runs while it isn't promoted to the release.
func (m member) fallback(release string) string {
	if older, ok := m.fallbacks.byRelease[release]; ok {
		return older
	}
	if m.initial != "" || m.initialUnknown {
		return initialValue
	}
	return release
}

// valueOf returns m's value in a release, or "" if that is unknown.
func (m member) valueOf(release string, releases map[string]string) string {
	if release == initialValue {
		return m.initial
	}
	return releases[release]
}

// recordFallbacks makes what each key runs now its fallback for a new release.
func recordFallbacks(live map[string]member, release string) {
	type past struct {
		fallbacks *fallbacks
		running   string
	}
	extended := map[past]*fallbacks{}
	for key, m := range live {
		if m.running == initialValue {
			continue
		}
		p := past{m.fallbacks, m.running}
		if extended[p] == nil {
			extended[p] = &fallbacks{map[string]string{release: m.running}}
			maps.Copy(extended[p].byRelease, m.fallbacks.byRelease)
		}
		m.fallbacks = extended[p]
		live[key] = m
	}
}

// admit returns a member for each configured key, live or new.
func admit(live map[string]member, order []string, releases map[string]string, req Request) map[string]member {
	members := make(map[string]member, len(req.Keys.Known))
	var added []string
	for _, key := range req.Keys.Known {
		if m, ok := live[key]; ok {
			members[key] = m
		} else {
			added = append(added, key)
		}
	}
	if len(added) == 0 {
		return members
	}
	// New keys take after the keys that stay. If none does, those that go are
	// still the best evidence of what has been tested.
	fleet := members
	if len(fleet) == 0 {
		fleet = live
	}
	newcomer := member{fallbacks: commonFallbacks(fleet, order)}
	noFallbacks := &fallbacks{map[string]string{}}
	if req.Promoted != nil && newcomer.fallback(req.Release) == req.Release {
		held := heldValues(fleet, releases, req)
		if len(held) == 1 {
			newcomer.initial = held[0]
		} else {
			// A first plan that promotes nobody is meant to adopt every key.
			adopting := slices.ContainsFunc(added, req.adopts) || (len(live) == 0 && len(req.Promoted.Known) == 0)
			newcomer.unlikePeers = len(held) > 1 || adopting
		}
	}
	for _, key := range added {
		switch {
		case req.Promoted == nil:
			// Here initial can only turn out to be empty, or fail the apply.
			members[key] = newcomer
		case req.Initial.Open:
			members[key] = member{initialUnknown: true}
		case req.adopts(key):
			members[key] = member{fallbacks: noFallbacks, initial: req.Initial.Known[key], initialUnknown: req.Initial.Awaited[key]}
		default:
			members[key] = newcomer
		}
	}
	return members
}

// heldValues returns the distinct values that the keys which aren't promoted run, or
// none if they all run the release. The values are known, because a live key that
// isn't promoted never runs a release that this plan captures.
func heldValues(fleet map[string]member, releases map[string]string, req Request) []string {
	promoted, values, behind := value.Set(req.Promoted.Known), map[string]bool{}, false
	for key, m := range fleet {
		if !promoted[key] {
			running := m.fallback(req.Release)
			values[m.valueOf(running, releases)] = true
			behind = behind || running != req.Release
		}
	}
	if !behind {
		return nil
	}
	return slices.Collect(maps.Keys(values))
}

// commonFallbacks gives each release the newest older one that every key ran.
// It follows each key's fallbacks back from the release, so it passes over a
// release that a key was rolled back from.
func commonFallbacks(fleet map[string]member, order []string) *fallbacks {
	distinct := map[*fallbacks]bool{}
	for _, m := range fleet {
		distinct[m.fallbacks] = true
	}
	pasts, position := slices.Collect(maps.Keys(distinct)), positions(order)
	common := &fallbacks{map[string]string{}}
	for _, release := range order {
		if older, ok := newestCommon(pasts, release, position); ok {
			common.byRelease[release] = older
		}
	}
	return common
}

func newestCommon(pasts []*fallbacks, release string, position map[string]int) (candidate string, ok bool) {
	// Each past in turn steps back until it reaches the candidate, or passes it
	// and so names an older candidate.
	reached := slices.Repeat([]string{release}, len(pasts))
	candidate = release
	for i, agreed := 0, 0; agreed < len(pasts); i = (i + 1) % len(pasts) {
		for reached[i] == release || position[reached[i]] > position[candidate] {
			if reached[i], ok = pasts[i].byRelease[reached[i]]; !ok {
				return "", false
			}
		}
		if reached[i] != candidate {
			candidate, agreed = reached[i], 0
		}
		agreed++
	}
	return candidate, len(pasts) > 0
}

// positions returns release → its index in the order of first use.
func positions(order []string) map[string]int {
	position := make(map[string]int, len(order))
	for i, release := range order {
		position[release] = i
	}
	return position
}
