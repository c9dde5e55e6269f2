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

// needingAll lists the functions whose whole result is unknown while any part of an argument is,
// although the model follows their items one by one.
var needingAll = []string{
	"distinct", "compact", "sort", "matchkeys", "toset", "setunion", "setintersection", "setsubtract", "transpose", "try", "can",
}

// withUnknowns returns the result of a call, with the marks that say what makes all of it unknown.
func (c call) withUnknowns(name string, result *value) *value {
	if c.marks == nil {
		return result
	}
	if slices.Contains(needingAll, name) && c.source.TriedSplat(c.FunctionCallExpr) == nil {
		result = result.dependingOn(c.positions())
	}
	return c.markPooled(result)
}

// markPooled marks a collection that needs the results of all of a block's instances.
func (a *analysis) markPooled(items *value) *value {
	if a.marks == nil || items.kind == scalar {
		return items
	}
	deciding := a.markedBy(items.whole.and(items.keys), applied)
	if len(deciding) == 0 {
		return items
	}
	for _, o := range a.ordersBehind(items) {
		for _, b := range o.blocks {
			if slices.Contains(deciding, b.Source) && !slices.Contains(a.markedBy(items.whole, pooled), b.Source) {
				items = a.marked(items, mark{kind: pooled, block: b.Source})
			}
		}
	}
	return items
}

// markPicked marks what each item picks for itself, if that comes out of a pooled collection.
func (a *analysis) markPicked(item, items, key *value) *value {
	if a.marks == nil || (!a.perItem[key.id] && !a.perItem[items.id]) {
		return item
	}
	for _, b := range a.markedBy(item.whole, pooled) {
		item = a.marked(item, mark{kind: spread, block: b})
	}
	return item
}

// markPutOff marks the results of a data source with each resource that it waits for. Terraform goes
// by blocks there, so all instances of a repeated one wait for any one of the resource's.
func (s *scope) markPutOff(instance *value, b *source.Block) *value {
	kind := spread
	if !s.isRepeated(b) {
		kind, instance = pooled, s.markPooled(instance.madeOf(instance)).with(func(v *value) { v.ingredients = nil })
	}
	for _, wait := range s.source.Waits(b) {
		// Within a module, it waits only for the resources of its own instance of that module.
		isApart := kind == spread && wait.In == s.source && !s.repetition(b).isSeveral()
		if wait.Block.Type == "resource" && !isApart {
			instance = s.marked(instance, mark{kind: kind, block: wait.Block, read: b})
		}
	}
	return instance
}
