package lint

import (
	"fmt"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
)

var positionInValue = Rule{"position_in_value", "A block has good keys, but a position in a list reaches one of its values.", func(s *subject) *verdict {
	// A position that is in the keys too has its finding there, and a block that shifts has one already.
	flow := clearest(slices.DeleteFunc(slices.Clone(s.inValues), func(f *position.Flow) bool {
		return slices.ContainsFunc(s.inKeys, func(key *position.Flow) bool { return key.Start == f.Start })
	}))
	if flow == nil || s.cause() != position.Independent {
		return nil
	}
	if v := doubt(flow, "its "+flow.End.Argument); v != nil {
		return v
	}
	v, argument := &verdict{flow: flow}, flow.End.Argument
	switch {
	case flow.Start.Kind == position.Stored:
		v.message = fmt.Sprintf("Its %s picks from %s by a fixed or stored number, so it gets another instance when an earlier one is removed. Pick it by its key.", argument, flow.Start.List)
	case flow.End.Kind == position.Pick:
		v.message = fmt.Sprintf("Its %s picks from %s by a position in %s, so removing an item from one of them changes what the later items get. "+
			"Join parallel lists with zip_by, or deal the items out with keyed_placement.", argument, flow.End.Picked.List, flow.Start.List)
	default:
		v.message = fmt.Sprintf("Its %s is worked out from a position in %s, so removing an item changes it for the items after it. Take the number from keyed_slots.", argument, flow.Start.List)
	}
	return v
}}
