package rollout_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rollout"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// stage is the two arguments that move keys between releases.
type stage struct {
	release string
	// promoted holds identities, and is nil for all keys.
	promoted map[int]bool
}

// fleet is a configuration under random edits, with the rollout's memory. Each
// key has an identity, which a rename keeps and a key that returns does not.
type fleet struct {
	t      *rapid.T
	names  map[int]string
	stage  stage
	latest string

	initial  map[string]string
	renames  rename.Table
	removed  []string
	captured map[string]string
	serial   int

	memory rollout.Memory
	// undo holds each earlier stage, with the values that the keys had in it.
	undo []snapshot
}

type snapshot struct {
	stage  stage
	values map[int]string
}

func (f *fleet) fresh(prefix string) string {
	f.serial++
	return fmt.Sprint(prefix, f.serial)
}

func (f *fleet) identities() []int { return slices.Sorted(maps.Keys(f.names)) }

func (f *fleet) isPromoted(id int) bool { return f.stage.promoted == nil || f.stage.promoted[id] }

func (f *fleet) values() map[int]string {
	values := map[int]string{}
	for id, name := range f.names {
		values[id] = f.memory.Result[name]
	}
	return values
}

func (f *fleet) request() rollout.Request {
	req := rollout.Request{Release: f.stage.release, Latest: f.latest, Renames: f.renames, Initial: value.PartialMap[string]{Known: f.initial}}
	if f.stage.promoted != nil {
		req.Promoted = &value.PartialList[string]{}
	}
	for _, id := range f.identities() {
		req.Keys.Known = append(req.Keys.Known, f.names[id])
		if f.stage.promoted[id] {
			req.Promoted.Known = append(req.Promoted.Known, f.names[id])
		}
	}
	return req
}

func (f *fleet) plan(req rollout.Request) rollout.Outcome {
	o, err := rollout.Plan(f.memory, req)
	if err != nil {
		f.t.Fatal(err)
	}
	return o
}

// apply plans with some values unknown, plans again as Terraform does during an
// apply, stores the result, and checks that the next plan changes nothing.
func (f *fleet) apply() {
	if _, used := f.captured[f.stage.release]; !used {
		f.captured[f.stage.release] = f.latest
	}
	early := f.request()
	switch rapid.IntRange(0, 3).Draw(f.t, "unknown") {
	case 1:
		early.Latest = ""
	case 2:
		early.Initial = value.PartialMap[string]{Awaited: value.Set(early.Initial.Keys())}
	case 3:
		early.Initial = value.PartialMap[string]{Open: true}
	}
	planned, final := f.plan(early), f.plan(f.request())
	for key, v := range final.Result.Known {
		_, live := f.memory.Result[key]
		mayBeUnknown := !live || (planned.ReadsLatest && final.Running[key] == f.stage.release)
		if planned.Result.Known[key] != v && (!planned.Result.Awaited[key] || !mayBeUnknown) {
			f.t.Fatalf("%s was planned as %q and applied as %q", key, planned.Result.Known[key], v)
		}
	}
	if (!planned.Behind.Open && !slices.Equal(planned.Behind.Known, final.Behind.Known)) || (planned.History != nil && !reflect.DeepEqual(planned.History, final.History)) {
		f.t.Fatalf("planned %+v and applied %+v", planned, final)
	}

	f.memory = remember(final)
	if err := f.memory.Check(); err != nil || !maps.Equal(f.memory.Releases, f.captured) || len(f.memory.Result) != len(f.names) {
		f.t.Fatalf("stored %+v: %v", f.memory, err)
	}
	f.latest = f.fresh("image-")
	if again := f.plan(f.request()); again.ReadsLatest || !reflect.DeepEqual(remember(again), f.memory) {
		f.t.Fatalf("%+v did not converge: %+v", f.memory, remember(again))
	}
	f.initial, f.renames = nil, nil
}

// editKeys adds, removes or renames one key. It adds the value of an adopted key
// to want.
func (f *fleet) editKeys(kind string, want map[int]string) {
	if kind == "add" || len(f.names) == 0 {
		name := f.fresh("key-")
		if len(f.removed) > 0 && rapid.Bool().Draw(f.t, "returning") {
			name, f.removed = f.removed[0], f.removed[1:]
		}
		f.names[f.serial] = name
		if id := f.serial; f.stage.promoted != nil && rapid.IntRange(0, 3).Draw(f.t, "adopted") == 0 {
			want[id] = f.fresh("running-")
			f.initial = map[string]string{name: want[id]}
		}
		return
	}
	id := rapid.SampledFrom(f.identities()).Draw(f.t, "key")
	if old := f.names[id]; kind == "remove" {
		f.removed = append(f.removed, old)
		delete(f.names, id)
	} else {
		f.names[id] = f.fresh("key-")
		f.renames = rename.Table{old: f.names[id]}
	}
}

func (f *fleet) drawPromoted() map[int]bool {
	if rapid.IntRange(0, 2).Draw(f.t, "all") == 0 {
		return nil
	}
	promoted := map[int]bool{}
	for _, id := range f.identities() {
		promoted[id] = rapid.Bool().Draw(f.t, "promoted")
	}
	return promoted
}

// step makes one edit, and checks that it changes only the keys that it concerns.
func (f *fleet) step() {
	was, before := f.stage, f.values()
	kinds := []string{"add", "add", "remove", "rename", "promote", "release", "release", "old release", "revert", "revert"}
	kind := rapid.SampledFrom(kinds).Draw(f.t, "edit")
	want := maps.Clone(before)
	switch kind {
	case "add", "remove", "rename":
		f.editKeys(kind, want)
	case "revert":
		if last := len(f.undo) - 1; last >= 0 {
			f.stage, want, f.undo = f.undo[last].stage, f.undo[last].values, f.undo[:last]
		}
	case "promote":
		f.stage.promoted = f.drawPromoted()
		maps.DeleteFunc(want, func(id int, _ string) bool { return was.promoted == nil || was.promoted[id] })
	case "release":
		f.stage = stage{f.fresh("release-"), f.drawPromoted()}
	case "old release":
		f.stage, want = stage{rapid.SampledFrom(f.memory.History.Order).Draw(f.t, "name"), f.drawPromoted()}, nil
	}
	if slices.Contains([]string{"promote", "release", "old release"}, kind) {
		f.undo = append(f.undo, snapshot{was, before})
	}
	f.apply()

	for id, got := range f.values() {
		expected, concerned := want[id]
		if f.isPromoted(id) {
			expected, concerned = f.captured[f.stage.release], true
		}
		if concerned && got != expected {
			f.t.Fatalf("after %q, %s has %q, want %q", kind, f.names[id], got, expected)
		}
	}
}

func TestModel(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		f := &fleet{t: t, names: map[int]string{}, stage: stage{release: "first"}, latest: "image", captured: map[string]string{}}
		f.apply()
		for range 25 {
			f.step()
		}
	})
}

// TestForwardEdits compares the rollout with a model that keeps, for each key,
// the list of releases that it ran. That is enough while no edit goes back.
func TestForwardEdits(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		f := &fleet{t: t, names: map[int]string{0: "key"}, stage: stage{release: "first"}, latest: "image", captured: map[string]string{}}
		f.apply()
		ran := map[int][]string{0: {"first"}}
		for range 15 {
			switch rapid.IntRange(0, 2).Draw(t, "edit") {
			case 0:
				f.stage = stage{f.fresh("release-"), f.drawPromoted()}
			case 1:
				if f.stage.promoted != nil {
					f.stage.promoted[rapid.SampledFrom(f.identities()).Draw(t, "key")] = true
				}
			case 2:
				common := slices.DeleteFunc(slices.Clone(ran[0]), func(release string) bool {
					return release == f.stage.release || slices.ContainsFunc(f.identities(), func(id int) bool { return !slices.Contains(ran[id], release) })
				})
				name := f.fresh("key-")
				f.names[f.serial], ran[f.serial] = name, common
			}
			f.apply()
			for id, got := range f.values() {
				if f.isPromoted(id) || len(ran[id]) == 0 {
					ran[id] = append(ran[id], f.stage.release)
				}
				if want := f.captured[ran[id][len(ran[id])-1]]; got != want {
					t.Fatalf("%s has %q, want %q", f.names[id], got, want)
				}
			}
		}
	})
}
