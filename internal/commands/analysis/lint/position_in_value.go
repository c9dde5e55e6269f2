package lint

import (
	"fmt"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
)

var positionInValue = Rule{"position_in_value", "A block has good keys, but a position in a list reaches one of its values.", func(s *subject) *verdict {
	flow := clearest(s.inValues)
	if flow == nil || len(s.inKeys) > 0 || s.cause() != position.Independent {
		return nil
	}
	if v := doubt(flow, "its "+flow.End.Argument); v != nil {
		return v
	}
	v, argument := &verdict{flow: flow}, flow.End.Argument
	switch {
	case argument == "keys" && strings.HasPrefix(s.Source.Name, "keyed_"):
		v.message = fmt.Sprintf("Its keys hold a position in %s, so removing an item gives its value to the next one. Use names as the keys.", flow.Start.List)
	case flow.Start.Kind == position.Stored:
		v.message = fmt.Sprintf("Its %s picks from %s by a fixed, stored or calculated number, so it gets another item when an earlier one is removed. Pick it by its name, or deal the items out with keyed_placement.", argument, flow.Start.List)
	case flow.Start.Kind == position.Length:
		v.message = fmt.Sprintf("Its %s is worked out from the length of %s, so adding or removing any item changes it. Use a fixed number, or take the range from keyed_cidrs.", argument, flow.Start.List)
	case flow.Start.Kind == position.InOrder:
		v.message = fmt.Sprintf("Its %s depends on where an item stands in %s, so removing an item changes it for the items after it. "+
			"Let keyed_placement or keyed_cidrs remember what each key gets.", argument, flow.Start.List)
	case flow.End.Kind == position.Pick:
		v.message = fmt.Sprintf("Its %s picks from %s by a position in %s, so removing an item changes what the items after it get. "+
			"Deal the items out with keyed_placement.", argument, flow.End.Picked.List, flow.Start.List)
	default:
		v.message = fmt.Sprintf("Its %s is worked out from a position in %s, so removing an item changes it for the items after it. Take the number from keyed_slots.", argument, flow.Start.List)
	}
	return v
}}
