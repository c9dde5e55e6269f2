// Package pin decides which version each key is pinned to.
//
// A pin stays the same as long as its key's content and id do, however many new
// versions are made. The decision depends on nothing but its input, and a result
// that is known does not change when unknown input becomes known. Terraform demands
// both, because it plans again during apply.
package pin

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Type is the Terraform type of a pin.
var Type = cty.Object(map[string]cty.Type{"version": cty.String, "fingerprint": cty.String, "id": cty.String})

var (
	unknown = cty.UnknownVal(cty.String)
	null    = cty.NullVal(cty.String)
)

// Pin is a version, with the fingerprint and the id that it was taken for. Each
// is a string that may be unknown, and ID may be null.
type Pin struct {
	Version, Fingerprint, ID cty.Value
}

// Reason says why a pin is what it is.
type Reason string

// The reasons for a decision.
const (
	New            Reason = "no previous pin"
	Adopted        Reason = "adopted from initial"
	Unchanged      Reason = "content unchanged"
	ContentChanged Reason = "content changed"
	IDChanged      Reason = "id changed"
	Held           Reason = "held"
	NoItems        Reason = "items ignored"
	Undecided      Reason = "not yet known"
)

// Decision is the outcome for one key.
type Decision struct {
	// Pin has a null version if it should take the item's version, but the item has none.
	Pin    Pin
	Reason Reason
	// Version is the pin's version, or the key's override.
	Version cty.Value
	// Content is the fingerprint of the item as it is now.
	Content cty.Value
	// Pending is a bool: whether a hold is keeping back changed content.
	Pending cty.Value

	// earlierIgnore is the ignore list that the pin's fingerprint was taken under.
	// It is nil if that is the present one.
	earlierIgnore *cty.Value
}

// Decisions is the outcome for every key. It is nil if the keys are unknown.
type Decisions map[string]Decision

// Pins returns key → pin, for the keys that have a version.
func (ds Decisions) Pins() cty.Value {
	return ds.collect(Type, func(d Decision) (cty.Value, bool) {
		p := d.Pin
		return cty.ObjectVal(map[string]cty.Value{"version": p.Version, "fingerprint": p.Fingerprint, "id": p.ID}), !p.Version.IsNull()
	})
}

// Versions returns key → version with overrides, for the keys that have one.
func (ds Decisions) Versions() cty.Value {
	return ds.collect(cty.String, func(d Decision) (cty.Value, bool) { return d.Version, !d.Version.IsNull() })
}

// Fingerprints returns key → the fingerprint of its present content.
func (ds Decisions) Fingerprints() cty.Value {
	return ds.collect(cty.String, func(d Decision) (cty.Value, bool) { return d.Content, true })
}

// Pending returns the sorted held keys whose content differs from their pin's.
func (ds Decisions) Pending() cty.Value {
	known := ds != nil
	var pending []string
	for _, key := range slices.Sorted(maps.Keys(ds)) {
		if p := ds[key].Pending; !p.IsKnown() {
			known = false
		} else if p.True() {
			pending = append(pending, key)
		}
	}
	if !known {
		return cty.UnknownVal(cty.List(cty.String))
	}
	return value.Strings(pending)
}

func (ds Decisions) collect(element cty.Type, pick func(Decision) (cty.Value, bool)) cty.Value {
	if ds == nil {
		return cty.UnknownVal(cty.Map(element))
	}
	entries := make(map[string]cty.Value, len(ds))
	for key, d := range ds {
		if v, ok := pick(d); ok {
			entries[key] = v
		}
	}
	return value.Map(element, entries)
}
