package churn

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// pin is what a keyed_pins has for one key.
type pin struct {
	resource *plan.Instance
	key      string
	version  string
	// pending means that changed content was being held back before this plan.
	pending bool
	// withheld means that the key is held or overridden, so that the user expects no update.
	withheld bool
	// stays means that the plan leaves its version as it is.
	stays bool
}

// pins finds the pins of a plan by their template's id, or by key if they have no id.
type pins struct {
	byID, byKey map[string][]pin
}

func readPins(p *plan.Plan) pins {
	ps := pins{map[string][]pin{}, map[string][]pin{}}
	for _, x := range p.Instances {
		if x.Block.Type != "keyed_pins" || !x.Stays() {
			continue
		}
		before, after := x.Objects()
		pending, held := texts(value.Attribute(before, "pending")), texts(value.Attribute(after, "hold"))
		stored, overrides := value.Attribute(before, "pins"), value.Attribute(after, "overrides")
		if stored.IsNull() {
			continue
		}
		for _, key := range value.Names(stored) {
			version := value.Attribute(value.Attribute(before, "versions"), key)
			found := pin{
				resource: x, key: key, pending: pending[key], withheld: held[key] || !value.Attribute(overrides, key).IsNull(),
				stays: version.RawEquals(value.Attribute(value.Attribute(after, "versions"), key)),
			}
			found.version, _ = value.Text(version)
			if id, ok := value.Text(value.Attribute(value.Attribute(stored, key), "id")); ok {
				ps.byID[id] = append(ps.byID[id], found)
			} else {
				ps.byKey[key] = append(ps.byKey[key], found)
			}
		}
	}
	return ps
}

func texts(list cty.Value) map[string]bool {
	found := map[string]bool{}
	if list.IsKnown() && !list.IsNull() && list.CanIterateElements() {
		for _, element := range list.AsValueSlice() {
			if text, ok := value.Text(element); ok {
				found[text] = true
			}
		}
	}
	return found
}

// of returns the pins of a template. One with no id must have the template's key,
// and be computed from its block.
func (ps pins) of(t template) []pin {
	found := slices.Clip(ps.byID[t.id])
	for _, key := range t.Path().Keys() {
		for _, p := range ps.byKey[key.Name] {
			if p.resource.Block.DependsOn(t.Block) {
				found = append(found, p)
			}
		}
	}
	return found
}

// feeds reports whether a group takes its version from the pin.
func (p pin) feeds(g group) bool {
	return g.Block.MayFillFrom(g.version, p.resource.Block) && g.Before.At(g.version).Value == p.version
}
