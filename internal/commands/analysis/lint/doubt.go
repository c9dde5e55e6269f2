package lint

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
)

// doubt returns the verdict on a flow that the source doesn't settle, or nil if it does.
// The end is where the flow ends, in words such as "its for_each".
func doubt(flow *position.Flow, end string) *verdict {
	v := &verdict{flow: flow, uncertain: true}
	switch {
	case flow.Start.MayBeKey:
		v.message = fmt.Sprintf("The key of a loop over %s reaches %s, and the source doesn't show that this is a map. If it is a list, "+
			"that key is a position, which changes when an earlier item is removed. Declare its type, or loop over merge(…) of it, which takes only a map.", flow.Start.List, end)
	case flow.End.Kind == position.Unknown:
		v.message = fmt.Sprintf("A position in %s goes into %s, so removing an item may change %s for the items after it.", flow.Start.List, flow.End.Obstacle, end)
	case isParallelPick(flow) && (flow.Start.Kind == position.InOrder || flow.End.Picked.Sorted):
		v.message = fmt.Sprintf("The items of %s are paired with those of %s for %s, so removing an item shifts the later ones unless its partner goes too, and the source doesn't show that it does. "+
			"Look each value up by its key, or deal the items out with keyed_placement.", flow.Start.List, flow.End.Picked.List, end)
	case isParallelPick(flow):
		v.message = fmt.Sprintf("A position in %s picks from %s for %s, which is safe only if each edit is made to both alike. "+
			"Join parallel lists with zip_by, which checks their lengths, or deal the items out with keyed_placement.", flow.Start.List, flow.End.Picked.List, end)
	default:
		return nil
	}
	return v
}

// isParallelPick reports whether a position in one list takes the item at the same place in another.
func isParallelPick(flow *position.Flow) bool {
	return flow.End.Kind == position.Pick && flow.End.Picked.Direct && flow.Start.Kind != position.Stored
}

// doubtedLoops holds the loops that have been reported because they may be over a list. Each is
// reported at the first block that it reaches, since one change to the loop settles them all.
type doubtedLoops map[hcl.Range]bool

func (d doubtedLoops) has(v *verdict) bool { return v.doubtsLoop() && d[v.flow.Way.First().Range] }

func (d doubtedLoops) add(v *verdict) {
	if v.doubtsLoop() {
		d[v.flow.Way.First().Range] = true
	}
}

func (v *verdict) doubtsLoop() bool { return v.uncertain && v.flow != nil && v.flow.Start.MayBeKey }
