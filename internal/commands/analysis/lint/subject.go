package lint

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
)

// subject is a block, with the flows that it answers for. Every flow that shifts has one subject.
type subject struct {
	*position.Block
	// ofCount holds the flows that start at its count.index, wherever they end.
	ofCount []*position.Flow
	// inKeys and inValues hold the other flows that end at it.
	inKeys, inValues []*position.Flow
	// matters is true if it is among [position.Model.BlocksThatMatter].
	matters bool
}

func subjects(model *position.Model) []*subject {
	all, of := make([]*subject, len(model.Blocks)), map[*position.Block]*subject{}
	matters := model.BlocksThatMatter()
	for i, b := range model.Blocks {
		all[i] = &subject{Block: b, matters: matters[b]}
		of[b] = all[i]
	}
	for i := range model.Flows {
		flow := &model.Flows[i]
		counter, end := of[flow.Start.Block], of[flow.End.Block]
		switch {
		case counter != nil:
			// An item that picks itself shifts too, when it is the instances that move.
			counter.ofCount = append(counter.ofCount, flow)
		case !flow.Shifts || isAnsweredFor(flow, of):
		case flow.End.InKeys():
			end.inKeys = append(end.inKeys, flow)
		default:
			end.inValues = append(end.inValues, flow)
		}
	}
	return all
}

// isAnsweredFor reports whether a position entered its end's module through a call that
// is ignored, or that has it in its own keys. A call's flows come before its module's.
func isAnsweredFor(flow *position.Flow, of map[*position.Block]*subject) bool {
	sameStart := func(other *position.Flow) bool { return other.Start == flow.Start }
	for call := flow.End.Block.Caller; call != nil && !isWithin(flow.Start.Caller, call); call = call.Caller {
		if call.Source.Ignored() || slices.ContainsFunc(of[call].inKeys, sameStart) {
			return true
		}
	}
	return false
}

// isWithin reports whether a call is the outer one, or is made within it.
func isWithin(call, outer *position.Block) bool {
	for ; call != nil; call = call.Caller {
		if call == outer {
			return true
		}
	}
	return false
}

// cause returns why the block's numbered instances shift, if they do and that matters.
func (s *subject) cause() position.Cause {
	if s.Count == nil || !s.matters {
		return position.Independent
	}
	return s.Count.Cause
}

// first returns the first flow that matches, or nil.
func first(flows []*position.Flow, matches func(*position.Flow) bool) *position.Flow {
	if at := slices.IndexFunc(flows, matches); at >= 0 {
		return flows[at]
	}
	return nil
}

// clearest returns the first flow that is certain, or else the first.
func clearest(flows []*position.Flow) *position.Flow {
	if certain := first(flows, func(f *position.Flow) bool { return doubt(f, "") == nil }); certain != nil {
		return certain
	}
	return first(flows, func(*position.Flow) bool { return true })
}
