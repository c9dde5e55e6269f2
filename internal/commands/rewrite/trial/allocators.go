package trial

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// fixAllocators returns folder → overrides that give the allocators which are not yet applied
// today's values. Without those, they would deal out new ones from the shortened lists.
//
// One override serves all instances of a module, so each takes the smallest of today's
// results that has all of its keys. Where that is another instance's, [disturbed] shows it.
func fixAllocators(config *source.Config, proved *plan.Plan) map[string][]byte {
	results := map[*source.Block][]cty.Value{}
	for _, x := range proved.Instances {
		if !x.Created() || (x.Block.Type != "keyed_slots" && x.Block.Type != "keyed_placement") {
			continue
		}
		if found, result := config.Find(x.Path().Traversal()), resultOf(x); len(found) > 0 && result.IsWhollyKnown() && len(partsOf(result)) > 0 {
			results[found[len(found)-1]] = append(results[found[len(found)-1]], result)
		}
	}
	overrides := map[string][]byte{}
	for _, m := range config.Modules {
		for _, b := range m.Blocks {
			keys := source.Argument(b.Body, "keys")
			if len(results[b]) == 0 || keys == nil {
				continue
			}
			slices.SortStableFunc(results[b], func(a, b cty.Value) int { return a.LengthInt() - b.LengthInt() })
			stays := "true"
			if targets := source.Argument(b.Body, "targets"); targets != nil {
				stays = fmt.Sprintf("contains(formatlist(\"%%s\", %s), today[key])", enclosed(m, targets))
			}
			overrides[m.Dir] = fmt.Appendf(overrides[m.Dir], fixedOverride, b.Labels[0], b.Labels[1], joinValues(results[b]), enclosed(m, keys), stays)
		}
	}
	return overrides
}

const fixedOverride = `resource %q %q {
  fixed = concat([
    for today in [%s] : { for key in %[4]s : key => today[key] if %[5]s }
    if alltrue([for key in %[4]s : can(today[key])])
  ], [{}])[0]
}
`

func resultOf(x *plan.Instance) cty.Value {
	_, planned := x.Objects()
	return value.Attribute(planned, "result")
}

func partsOf(v cty.Value) map[string]cty.Value {
	if !v.IsKnown() || v.IsNull() || !v.Type().IsObjectType() {
		return nil
	}
	return v.AsValueMap()
}

// disturbed returns the addresses of the allocators that give a key another value in an
// edited plan. That is the trial's doing, or else the key's target is the item that was dropped.
func disturbed(proved map[string]*plan.Instance, edited *plan.Plan) map[string]bool {
	blocks := map[string]bool{}
	for _, x := range edited.Instances {
		today := proved[x.Path().String()]
		if !x.Block.IsKeyed() || today == nil {
			continue
		}
		was := partsOf(resultOf(today))
		for key, v := range partsOf(resultOf(x)) {
			if earlier, had := was[key]; had && !earlier.RawEquals(v) {
				blocks[x.Block.Name] = true
			}
		}
	}
	return blocks
}
