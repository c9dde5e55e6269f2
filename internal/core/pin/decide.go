package pin

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Input is all that a decision depends on.
type Input struct {
	Items    Items
	Options  fingerprint.Options
	Previous Previous
	// PreviousOptions are those that Previous was decided under, if remembered.
	PreviousOptions *fingerprint.Options
	Controls        Controls
}

// Resolve is [Decide] for callers that have no state, and so no controls.
func Resolve(items, previous cty.Value, options fingerprint.Options, versions Versions) (Decisions, error) {
	in := Input{Options: options}
	var problems problem.List
	var err error
	in.Items, err = ReadItems(items, value.Root("items"), options, versions)
	problems.Add(err)
	in.Previous, err = ReadPrevious(previous, value.Root("previous"))
	problems.Add(err)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return Decide(in)
}

// Decide pins every key.
func Decide(in Input) (Decisions, error) {
	previous, err := rename.Apply(in.Controls.Renames, in.Previous.pins)
	if err != nil {
		return nil, err
	}
	if err := in.Controls.check(in.Items, previous); err != nil || !in.Items.Known() {
		return nil, err
	}

	var problems problem.List
	fingerprintOf := func(it item, options fingerprint.Options) cty.Value {
		sum, err := fingerprint.OfPlanned(it.content, it.at, options)
		problems.Add(err)
		return sum
	}
	extendsPrevious := in.PreviousOptions != nil && in.Options.Extends(*in.PreviousOptions)
	extends := func(older *fingerprint.Options) bool {
		if older == in.PreviousOptions {
			return extendsPrevious
		}
		return in.Options.Extends(*older)
	}
	hold := value.Set(in.Controls.Hold.Known)

	decisions := make(Decisions, len(in.Items.keys))
	for _, key := range in.Items.keys {
		it := in.Items.byKey[key]
		c := candidate{it, fingerprintOf(it, in.Options)}
		old, pinned := previous[key]
		if in.Previous.unknown {
			old, pinned = previousPin{Pin: Pin{unknown, unknown, unknown}}, true
		}

		var d Decision
		if pinned {
			same := c.fingerprint.Equals(old.Fingerprint)
			// A longer ignore changes fingerprints although the content has not changed.
			takenUnder := cmp.Or(old.options, in.PreviousOptions)
			if takenUnder != nil && (!in.Options.Known() || extends(takenUnder)) {
				if in.Options.Known() {
					same = same.Or(fingerprintOf(it, *takenUnder).Equals(old.Fingerprint))
				}
				old.Fingerprint = choose(same, c.fingerprint, old.Fingerprint)
			}
			held := cty.BoolVal(hold[key])
			if in.Controls.Hold.Open {
				held = held.Or(cty.UnknownVal(cty.Bool))
			}
			d = c.compare(old.Pin, same, held)
			d.noteEarlierOptions(d.Pending, takenUnder, in.Options)
		} else {
			d = c.first(in.Controls.initial(key))
		}

		d.Content, d.Version = c.fingerprint, in.Controls.versionToRun(key, d.Pin)
		decisions[key] = d
	}
	return decisions, problems.Err()
}

// Keep leaves every pin as it is, for a plan that has no items. Renames and initial
// have no effect in such a plan. A pending key stays pending as long as it is held.
func Keep(in Input, pending []string) Decisions {
	hold, wasPending := value.Set(in.Controls.Hold.Known), value.Set(pending)
	decisions := make(Decisions, len(in.Previous.pins))
	for key, old := range in.Previous.pins {
		d := Decision{Pin: old.Pin, Reason: NoItems, Version: in.Controls.versionToRun(key, old.Pin), Content: unknown}
		d.Pending = cty.BoolVal(wasPending[key] && hold[key])
		if wasPending[key] && !hold[key] && in.Controls.Hold.Open {
			d.Pending = cty.UnknownVal(cty.Bool)
		}
		d.noteEarlierOptions(cty.True, cmp.Or(old.options, in.PreviousOptions), in.Options)
		decisions[key] = d
	}
	return decisions
}

// candidate is an item with the fingerprint of its content.
type candidate struct {
	item
	fingerprint cty.Value
}

// first decides for a key that has no pin.
func (c candidate) first(initial cty.Value) Decision {
	if initial.IsNull() {
		return Decision{Pin: c.pinAt(c.version), Reason: New, Pending: cty.False}
	}
	return Decision{Pin: c.pinAt(initial), Reason: Adopted, Pending: cty.False}
}

// compare decides for a key that has a pin. Both sameContent and held are bools that
// may be unknown. And and Or still give a known result where the known operand
// settles it.
func (c candidate) compare(old Pin, sameContent, held cty.Value) Decision {
	kept := old
	if !c.id.IsNull() {
		kept.ID = c.id
	}
	sameID := sameID(old.ID, c.id)
	d := Decision{Pending: held.And(sameContent.Not())}
	switch stays := held.Or(sameContent.And(sameID)); {
	case !stays.IsKnown():
		d.Pin, d.Reason = Pin{unknown, unknown, choose(stays, kept.ID, c.id)}, Undecided
	case stays.True() && sameContent.RawEquals(cty.True):
		d.Pin, d.Reason = kept, Unchanged
	case stays.True():
		d.Pin, d.Reason = kept, Held
	case sameID.RawEquals(cty.False):
		d.Pin, d.Reason = c.pinAt(c.version), IDChanged
	default:
		d.Pin, d.Reason = c.pinAt(c.version), ContentChanged
	}
	return d
}

// pinAt returns a pin of the present content at a version.
func (c candidate) pinAt(version cty.Value) Pin {
	if !version.IsKnown() {
		// The version does not exist yet, and the provider that makes it may return the
		// content in another form than it planned. A known fingerprint would then fail the
		// apply.
		return Pin{unknown, unknown, c.id}
	}
	return Pin{version, c.fingerprint, c.id}
}

// sameID reports whether two ids are equal. A null id counts as equal to any other.
func sameID(recorded, id cty.Value) cty.Value {
	if recorded.IsNull() || id.IsNull() {
		return cty.True
	}
	return recorded.Equals(id)
}

// choose is a conditional over strings, on a condition that may be unknown.
func choose(condition, ifTrue, ifFalse cty.Value) cty.Value {
	switch {
	case condition.RawEquals(cty.False):
		return ifFalse
	case condition.RawEquals(cty.True) || ifTrue.RawEquals(ifFalse):
		return ifTrue
	default:
		return unknown
	}
}
