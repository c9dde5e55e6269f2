package facts

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Feed is an argument that a lookup's item reaches.
type Feed struct {
	// Block is an address without keys, and Path is as in "ingress.from_port".
	Block, Path string
}

// readFlows holds every flow from a count.index against the allow-list.
func (r reader) readFlows() {
	for _, flow := range slices.Concat(r.model.Flows, r.looseFlows()) {
		if b := r.counter(flow); b != nil {
			b.admit(flow, flow.Way.Steps())
		}
	}
}

func (r reader) looseFlows() (flows []position.Flow) {
	for _, scope := range r.Config.Scopes {
		flows = append(flows, r.model.LooseFlows(scope)...)
	}
	return flows
}

func (r reader) counter(flow position.Flow) *Block {
	if flow.Start.Block == nil {
		return nil
	}
	return r.blocks[flow.Start.Block.Source]
}

// admit is the allow-list. A flow from the block's count.index must go through a lookup,
// which the rewrite replaces whole, or end as a number that owes nothing to a length.
// Any other is an obstacle.
func (b *Block) admit(flow position.Flow, steps []position.Step) {
	passes := func(r hcl.Range) bool {
		return slices.ContainsFunc(steps, func(step position.Step) bool { return step.Range == r })
	}
	for _, l := range b.Lookups {
		// What a position finds in a map is still a number to the model, and may pick again.
		if passes(l.Index.Range()) && (flow.End.Kind != position.Pick || pickedAt(steps).Overlaps(l.Node.Range())) {
			l.feed(flow.End, flow.Start.Block)
			return
		}
	}
	use, where := &NumberUse{}, b.CountExpr().Range()
	if at := slices.IndexFunc(b.Numbers, func(n NumberUse) bool { return passes(n.Index.Range()) }); at >= 0 {
		use, where = &b.Numbers[at], b.Numbers[at].Index.Range()
	}
	switch end := flow.End; {
	case end.Kind == position.Pick && !flow.Shifts && !b.Measures:
		// The list is as fixed as the count. Only a slot in place of the position would upset that.
		b.obstructKeys(where, "%s", pickReason(end.Picked, steps, where))
	case end.Kind == position.Pick:
		b.obstruct(where, "%s", pickReason(end.Picked, steps, where))
	case end.Kind == position.Unknown:
		b.obstruct(where, "count.index goes into %s, where it may pick from a list", end.Obstacle)
	case use.Index == nil:
		b.obstruct(where, "count.index reaches %s in a way that has no rewrite", end.Argument)
	default:
		use.WithLength, use.Names = use.WithLength || end.WithLength, use.Names || end.Block != flow.Start.Block
		use.InFirstTest = use.InFirstTest || end.InFirstTest
	}
}

func pickReason(picked *position.Picked, steps []position.Step, use hcl.Range) string {
	switch at := pickedAt(steps); {
	case at.Filename != use.Filename:
		return fmt.Sprintf("count.index goes on to pick from %s at %s, and no key can stand for that. Pass the item in place of its position", picked.List, source.Position(at))
	case picked.Direct:
		return fmt.Sprintf("count.index picks from %s in a way that no key can stand for", picked.List)
	}
	return "it calculates a position in a list from count.index, and no key can stand for that"
}

// pickedAt returns where a position picks from a list.
func pickedAt(steps []position.Step) hcl.Range {
	for _, step := range steps {
		if step.IsPick() {
			return step.Range
		}
	}
	return hcl.Range{}
}

func (l *Lookup) feed(end position.End, own *position.Block) {
	switch {
	case end.Block == own:
		l.Feeds = append(l.Feeds, Feed{own.Address, l.Path})
	case end.Block != nil:
		l.Feeds = append(l.Feeds, Feed{end.Block.Address, end.Argument})
	}
}
