package pin

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// When ignore gets longer, each pin's fingerprint is taken again under the new
// list. That can't be done for a key whose changed content is held back, because
// the pinned content is not at hand. Such a key remembers the earlier list, so
// that the pinned content is still recognised if it comes back.

var ignoreType = cty.List(cty.String)

// noteEarlierOptions records the ignore list that the pin's fingerprint was taken
// under, if the pin is outdated and that list differs from the present one. Outdated
// is a bool that may be unknown.
func (d *Decision) noteEarlierOptions(outdated cty.Value, takenUnder *fingerprint.Options, now fingerprint.Options) {
	switch {
	case takenUnder == nil || outdated.RawEquals(cty.False):
	case now.Known() && slices.Equal(takenUnder.Ignored(), now.Ignored()):
	case now.Known() && outdated.IsKnown():
		d.earlierIgnore = new(value.Strings(takenUnder.Ignored()))
	default:
		d.earlierIgnore = new(cty.UnknownVal(ignoreType))
	}
}

// EarlierIgnore returns key → the ignore list that its pin's fingerprint was taken
// under, where that is not the present one. It is null if there is no such key.
func (ds Decisions) EarlierIgnore() cty.Value {
	lists := ds.collect(ignoreType, func(d Decision) (cty.Value, bool) {
		if d.earlierIgnore == nil {
			return cty.NilVal, false
		}
		return *d.earlierIgnore, true
	})
	switch {
	case !lists.IsWhollyKnown():
		return cty.UnknownVal(lists.Type())
	case lists.LengthInt() == 0:
		return cty.NullVal(lists.Type())
	default:
		return lists
	}
}

// ReadEarlierIgnore adds what [Decisions.EarlierIgnore] gave to the pins of the
// same decision, which was made under the given options.
func (p Previous) ReadEarlierIgnore(v cty.Value, at value.Path, options fingerprint.Options) error {
	if v.IsNull() {
		return nil
	}
	var problems problem.List
	entries, err := value.KeyedEntries(v, at)
	problems.Add(err)
	for _, entry := range entries {
		earlier, err := options.WithIgnore(entry.Value, at.Then(entry.Step))
		problems.Add(err)
		if old, pinned := p.pins[entry.Step.Name]; pinned {
			p.pins[entry.Step.Name] = previousPin{old.Pin, &earlier}
		}
	}
	return problems.Err()
}
