package pin

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/preset"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// item is what the configuration says of one key.
type item struct {
	at                   value.Path
	version, id, content cty.Value
}

// Items is a parsed items argument.
type Items struct {
	keys  []string // sorted
	byKey map[string]item
}

// Known reports whether the keys are known.
func (items Items) Known() bool {
	return items.byKey != nil
}

// Keys returns the keys, sorted.
func (items Items) Keys() value.PartialList[string] {
	return value.PartialList[string]{Known: items.keys, Open: !items.Known()}
}

// HasUnknownVersion reports whether the version of some item is unknown.
func (items Items) HasUnknownVersion() bool {
	for _, it := range items.byKey {
		if !it.version.IsKnown() {
			return true
		}
	}
	return false
}

// Versions says whether items must have a version.
type Versions bool

// A data source can't wait for versions, so there they are optional.
const (
	RequireVersions  Versions = true
	OptionalVersions Versions = false
)

// ReadItems parses key → item. An item is { version, content, id }, or a whole
// resource object if the options have a preset.
func ReadItems(v cty.Value, at value.Path, options fingerprint.Options, versions Versions) (Items, error) {
	if !v.IsKnown() {
		return Items{}, nil
	}
	entries, err := value.KeyedEntries(v, at)
	r := reader{}
	r.problems.Add(err)
	items := Items{byKey: make(map[string]item, len(entries))}
	whole, presetKnown := options.Preset()
	for _, entry := range entries {
		it := item{at: at.Then(entry.Step), version: unknown, id: unknown, content: cty.DynamicVal}
		switch {
		case !entry.Value.IsKnown() || !presetKnown:
		case whole != nil:
			r.whole(&it, entry.Value, whole, versions)
		default:
			r.plain(&it, entry.Value, versions)
		}
		items.keys = append(items.keys, entry.Step.Name)
		items.byKey[entry.Step.Name] = it
	}
	return items, r.problems.Err()
}

// Previous is the pins of an earlier decision. The zero value has none.
type Previous struct {
	pins    map[string]previousPin
	unknown bool
}

type previousPin struct {
	Pin
	// options are those that the fingerprint was taken under. They are nil if
	// those are the options of the whole earlier decision.
	options *fingerprint.Options
}

// Keys returns the keys that have a pin, in no order.
func (p Previous) Keys() []string {
	return slices.Collect(maps.Keys(p.pins))
}

// ReadPrevious parses key → pin, as [Decisions.Pins] gives it.
func ReadPrevious(v cty.Value, at value.Path) (Previous, error) {
	if !v.IsKnown() {
		return Previous{unknown: true}, nil
	}
	entries, err := value.KeyedEntries(v, at)
	r := reader{}
	r.problems.Add(err)
	pins := make(map[string]previousPin, len(entries))
	for _, entry := range entries {
		pins[entry.Step.Name] = previousPin{Pin: r.pin(entry.Value, at.Then(entry.Step))}
	}
	return Previous{pins: pins}, r.problems.Err()
}

// reader gathers the problems of many items.
type reader struct {
	problems problem.List
}

func (r *reader) plain(it *item, v cty.Value, versions Versions) {
	if err := value.CheckObject(v, it.at, "version", "content", "id"); err != nil {
		if p := recognise(v); p != nil {
			err = problem.Newf("Missing preset", it.at.Argument(), "%s looks like a whole %s. Set preset = %q", it.at, p.Noun, p.Name)
		}
		r.problems.Add(err)
		return
	}
	it.version = r.text(v, it.at, "version", bool(versions))
	it.id = r.text(v, it.at, "id", false)
	if it.content = value.Attribute(v, "content"); it.content.IsNull() {
		r.problems.Reportf("Missing content", it.at.Argument(), "%s is missing or null. Set it to the values whose change should move the pin", it.at.Attr("content"))
	}
}

// recognise returns the preset for a whole resource object, or nil for any other value.
func recognise(v cty.Value) *preset.Preset {
	for _, p := range preset.All() {
		if !value.Attribute(v, p.Signature).IsNull() {
			return p
		}
	}
	return nil
}

func (r *reader) whole(it *item, v cty.Value, p *preset.Preset, versions Versions) {
	other := recognise(v)
	if v.IsNull() || !value.IsMapping(v.Type()) || !value.Attribute(v, "content").IsNull() || (other != nil && other != p) {
		r.problems.Reportf("Item does not fit the preset", it.at.Argument(), "%s is not a %s. Pass whole %s objects, or remove the preset and pass { version, content, id }", it.at, p.Noun, p.Name)
		return
	}
	if p.Publish != "" && value.Attribute(v, p.Publish).RawEquals(cty.False) {
		r.problems.Reportf("Versions are not published", it.at.Argument(), "%s is false, so a change makes no version to pin. Set %s = true in the %s", it.at.Attr(p.Publish), p.Publish, p.Noun)
	}
	it.version = r.text(v, it.at, p.Version, bool(versions))
	it.id = r.text(v, it.at, "id", false)
	it.content = v
}

func (r *reader) pin(v cty.Value, at value.Path) Pin {
	if !v.IsKnown() {
		return Pin{unknown, unknown, unknown}
	}
	if err := value.CheckObject(v, at, "version", "fingerprint", "id"); err != nil {
		r.problems.Add(err)
		return Pin{}
	}
	p := Pin{r.text(v, at, "version", true), r.text(v, at, "fingerprint", true), r.text(v, at, "id", false)}
	if text, ok := value.Text(p.Fingerprint); ok && !fingerprint.WellFormed(text) {
		r.problems.Reportf("Malformed fingerprint", at.Argument(), "%s is not 64 lowercase hex digits. Restore it, or delete the key's entry to pin its latest version", at.Attr("fingerprint"))
	}
	return p
}

// text reads an attribute that holds a string or a number, as a string.
func (r *reader) text(object cty.Value, at value.Path, name string, required bool) cty.Value {
	v := value.Attribute(object, name)
	text, ok := value.Text(v)
	fault := value.Describe(v)
	switch {
	case !v.IsKnown():
		return unknown
	case ok && strings.TrimSpace(text) != "":
		return cty.StringVal(text)
	case v.IsNull() && !required:
		return null
	case v.IsNull():
		fault = "missing or null"
	case ok:
		fault = "blank"
	}
	r.problems.Reportf("String or number required", at.Argument(), "%s is %s. Give it a string or a number", at.Attr(name), fault)
	return null
}
