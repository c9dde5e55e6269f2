package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Memory is what a rollout remembers between plans.
type Memory struct {
	// Result is key → value, and Releases is name → value. No value is empty.
	Result, Releases map[string]string
	// Behind holds the keys that don't run the current release.
	Behind  []string
	History History
}

// History is what a rollout needs to take keys back to older releases.
type History struct {
	// Order lists the releases by first use, and Current is the configured one.
	Order   []string `cty:"order"`
	Current string   `cty:"current"`
	// Fallbacks has a map for each group of keys with the same past: release → the
	// older release that those keys run while they aren't promoted to it. Without
	// an entry, a key runs its initial value if it has one, and otherwise the
	// release itself. The groups are numbered from the largest. They are not a
	// list, because a plan would print each changed element of one whole.
	Fallbacks map[string]map[string]string `cty:"fallbacks"`
	// Groups is key → its group in Fallbacks. It leaves out the largest group.
	Groups map[string]string `cty:"groups"`
	// Initial is key → the value that it was adopted with, or took from its peers.
	Initial map[string]string `cty:"initial"`
}

func (h History) groupOf(key string) string {
	return cmp.Or(h.Groups[key], "0")
}

// members returns the live keys.
func (m Memory) members() map[string]member {
	groups := make(map[string]*fallbacks, len(m.History.Fallbacks))
	for group, byRelease := range m.History.Fallbacks {
		groups[group] = &fallbacks{byRelease}
	}
	behind := value.Set(m.Behind)
	members := make(map[string]member, len(m.Result))
	for key := range m.Result {
		live := member{fallbacks: groups[m.History.groupOf(key)], initial: m.History.Initial[key], live: true, running: m.History.Current}
		if behind[key] {
			live.running = live.fallback(m.History.Current)
		}
		members[key] = live
	}
	return members
}

// newHistory stores the members, with equal fallbacks stored once.
func newHistory(members map[string]member, order []string, current string) *History {
	type group struct {
		// spelling is equal for equal fallbacks, because fmt sorts a map's keys.
		spelling  string
		byRelease map[string]string
		keys      []string
	}
	h := &History{Order: order, Current: current, Fallbacks: map[string]map[string]string{}, Groups: map[string]string{}, Initial: map[string]string{}}
	byPointer, bySpelling := map[*fallbacks]*group{}, map[string]*group{}
	for key, m := range members {
		g := byPointer[m.fallbacks]
		if g == nil {
			spelling := fmt.Sprintf("%q", m.fallbacks.byRelease)
			g = cmp.Or(bySpelling[spelling], &group{spelling: spelling, byRelease: m.fallbacks.byRelease})
			byPointer[m.fallbacks], bySpelling[spelling] = g, g
		}
		g.keys = append(g.keys, key)
		if m.initial != "" {
			h.Initial[key] = m.initial
		}
	}
	largestFirst := slices.SortedFunc(maps.Values(bySpelling), func(a, b *group) int {
		return cmp.Or(cmp.Compare(len(b.keys), len(a.keys)), cmp.Compare(a.spelling, b.spelling))
	})
	for i, g := range largestFirst {
		name := strconv.Itoa(i)
		h.Fallbacks[name] = g.byRelease
		if i > 0 {
			for _, key := range g.keys {
				h.Groups[key] = name
			}
		}
	}
	return h
}

// Check refuses a memory whose parts disagree, as after an edit by hand. Its
// error is a lowercase fragment that quotes keys and release names only.
func (m Memory) Check() error {
	h, position := m.History, positions(m.History.Order)
	if !slices.Equal(slices.Sorted(slices.Values(h.Order)), slices.Sorted(maps.Keys(m.Releases))) {
		return errors.New("history.order does not list each name in releases once")
	}
	if _, ok := position[h.Current]; !ok {
		return fmt.Errorf("history.current is %q, which is not in releases", h.Current)
	}
	for _, group := range slices.Sorted(maps.Keys(h.Fallbacks)) {
		byRelease := h.Fallbacks[group]
		for _, release := range slices.Sorted(maps.Keys(byRelease)) {
			if older, ok := position[byRelease[release]]; !ok || older >= position[release] {
				return fmt.Errorf("history.fallbacks[%q][%q] does not name an older release", group, release)
			}
		}
	}
	for _, key := range slices.Concat(m.Behind, slices.Sorted(maps.Keys(h.Groups)), slices.Sorted(maps.Keys(h.Initial))) {
		if _, ok := m.Result[key]; !ok {
			return fmt.Errorf("result lacks the key %q, which behind or history names", key)
		}
	}
	keys := slices.Sorted(maps.Keys(m.Result))
	for _, key := range keys {
		if h.Fallbacks[h.groupOf(key)] == nil {
			return fmt.Errorf("history.fallbacks lacks the group of the key %q", key)
		}
	}
	members := m.members()
	for _, key := range keys {
		if live := members[key]; live.valueOf(live.running, m.Releases) != m.Result[key] {
			return fmt.Errorf("result[%q] is not the value that releases, behind and history give that key", key)
		}
	}
	return nil
}
