package position

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Spread is an argument that is unknown for every item while one instance of a block has a
// change pending. No position is to blame, so keys don't help.
type Spread struct {
	// Block is the repeated resource that has the argument.
	Block    *Block
	Argument string
	At       hcl.Range
	// Behind is the block whose instance changes.
	Behind *source.Block
	// Read is the data source that Terraform puts off until apply for that. If it is nil, the
	// argument picks from a value that was worked out from all the instances at once.
	Read *source.Block
}

// Spreads returns all that there are in the given scopes.
func (o Origins) Spreads(scopes []*source.Scope) (spreads []Spread) {
	for _, in := range scopes {
		s := o.analysis.scopes[in]
		for _, b := range in.Blocks {
			if b.Type != "resource" || !s.isRepeated(b) {
				continue
			}
			s.repetition(b).env.eachArgument(b.Body, "", func(a argument) {
				for _, t := range a.positions {
					if m := s.marks[t.start]; m.kind == spread {
						spreads = append(spreads, Spread{s.block(b), a.name, a.at, m.block, m.read})
					}
				}
			})
		}
	}
	return spreads
}

// isRepeated reports whether a block, or a module call that leads to it, may have several instances.
func (s *scope) isRepeated(b *source.Block) bool {
	return s.repetition(b).isSeveral() || (s.call != nil && s.parent.isRepeated(s.call.Source))
}

func (r *repetition) isSeveral() bool { return r.kind != unknown && !r.order.single }

// markPooled marks what each item picks for itself from a collection that needs the results of
// all of a block's instances, as sort, matchkeys and a round trip through JSON do.
func (e env) markPooled(item, items, key *value) *value {
	if e.marks == nil {
		return item
	}
	deciding := e.markedBy(items.whole.and(items.keys), applied)
	fromCount := func(t trace) bool { return t.start.Block != nil }
	if len(deciding) == 0 || (!e.perItem[key.id] && !e.perItem[items.id] && !slices.ContainsFunc(items.whole, fromCount)) {
		return item
	}
	behind := e.ordersBehind(items)
	for _, b := range deciding {
		holdsAll := func(o order) bool {
			return slices.ContainsFunc(o.blocks, func(other *Block) bool { return other.Source == b })
		}
		if slices.ContainsFunc(behind, holdsAll) {
			item = e.marked(item, mark{kind: spread, block: b})
		}
	}
	return item
}

// markPutOff marks the results of a repeated data source with each resource that it waits for.
// Terraform goes by blocks there, so all of its instances wait for any one of the resource's.
func (s *scope) markPutOff(instance *value, b *source.Block) *value {
	if !s.isRepeated(b) {
		return instance
	}
	for _, wait := range s.source.Waits(b) {
		// Within a module, it waits only for the resources of its own instance of that module.
		isApart := wait.In == s.source && !s.repetition(b).isSeveral()
		if wait.Block.Type == "resource" && !isApart {
			instance = s.marked(instance, mark{kind: spread, block: wait.Block, read: b})
		}
	}
	return instance
}
