package facts

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Place is where a position that shifts ends.
type Place struct {
	Kind PlaceKind
	// Address is that of the block or the output, and At is where the position ends in it.
	Address, Argument string
	At                hcl.Range
	// Within lists that block, and then the module calls that lead to it. An output has none.
	Within []*source.Block
	// Installed is how many of those are in installed modules.
	Installed int
	// Loose is true if no object is at stake there, as in an output or a data source.
	Loose bool

	// Start is where the source gets hold of the position.
	Start hcl.Range
	// Counter is the block whose count.index the position is, if it is one.
	Counter *source.Block
	// List is the list that the position is in, as the source spells it, and From lists the
	// orders that it may be in.
	List string
	From []position.Order
	// Picked is the order of the list from which it takes an item, if it does.
	Picked position.Order
	// PickedBlocks lists the blocks whose instances that list holds.
	PickedBlocks []*source.Block
	// Read is the data source through which a [Spread] goes, if it goes through one.
	Read *source.Block
}

// PlaceKind is what a position does at a place.
type PlaceKind uint8

const (
	// Lost is a position that the model can't follow.
	Lost PlaceKind = iota
	// WorksOutNumber is one that ends as a number, in a value or in a key.
	WorksOutNumber
	// Pairs takes the item at the same position in another list.
	Pairs
	// Mispairs is a function, such as zipmap, that pairs lists which no edit moves alike.
	Mispairs
	// Picks takes an item at a position that it works out, or that wraps around.
	Picks
	// StoredPick takes an instance by a fixed number, or any item by a number from elsewhere.
	StoredPick
	// ConstantPick takes an item of a list of plain values by a fixed number.
	ConstantPick
	// Size is the size of a list as a number in a value. It is no position, but may have to agree with some.
	Size
	// Spread is an argument that is unknown for every item while one instance of the block List
	// changes. It is no position either, but breaks the promise all the same.
	Spread
	// Counted is a block whose numbered instances shift.
	Counted
	// Unread is a module or a file that was not read, and may hold anything.
	Unread
)

// IsIgnored reports whether a keyed:ignore covers the place.
func (p Place) IsIgnored() bool {
	return slices.ContainsFunc(p.Within, (*source.Block).Ignored) || (p.Counter != nil && p.Counter.Ignored())
}

func (r reader) findPlaces() {
	matters, pickedFor := r.model.BlocksThatMatter(), map[*position.Block][]*source.Block{}
	for _, flow := range r.model.Flows {
		// A loop may pick each item's own instance, and a counted block then read the result by position.
		if flow.End.Kind == position.Pick && flow.Start.Block == nil && flow.Start.Kind != position.Stored {
			for _, picked := range flow.End.Picked.Blocks {
				pickedFor[flow.End.Block] = append(pickedFor[flow.End.Block], picked.Source)
			}
		}
	}
	for _, b := range r.model.Blocks {
		if counted := r.blocks[b.Source]; counted != nil && matters[b] {
			counted.Matters = true
		}
		if b.Count != nil && b.Count.Cause != position.Independent && matters[b] {
			p := placeIn(b, Counted, b.Source.DefRange())
			p.Counter, p.From = b.Source, b.Count.Orders()
			if counted := r.blocks[b.Source]; counted != nil {
				p.PickedBlocks = append(r.blocksBehind(counted), pickedFor[b]...)
			}
			r.Places = append(r.Places, p)
		}
	}
	for _, flow := range r.model.Flows {
		// An instance that picks its own partner shifts too, while its block keeps its count.
		counter := flow.Start.Block
		if flow.Shifts || (counter != nil && counter.Count.Cause != position.Independent && flow.End.Kind == position.Pick && len(flow.End.Picked.Blocks) > 0) {
			r.Places = append(r.Places, placeOf(flow, false))
		}
	}
	for _, flow := range r.looseFlows() {
		if flow.Shifts {
			r.Places = append(r.Places, placeOf(flow, true))
		}
	}
	r.findSizes()
	r.findSpreads()
	r.findUnread()
}

// blocksBehind returns the blocks that give their items to the lists which a block picks from.
// Unlike a flow, that sees through a text, as in split(",", join(",", R[*].id)).
func (r reader) blocksBehind(b *Block) (blocks []*source.Block) {
	m := r.Modules[slices.IndexFunc(r.Modules, func(m *Module) bool { return m.Module == b.Module })]
	for _, l := range b.Lookups {
		if list := m.List(l.List); l.Target == nil && list.IsAppliedWhole() {
			blocks = append(blocks, list.Blocks()...)
		}
	}
	return blocks
}

// findSpreads adds the arguments that an edit to one item makes unknown for all.
func (r reader) findSpreads() {
	for _, spread := range r.origins.Spreads(r.Config.Scopes) {
		if behind := r.blocks[spread.Behind]; behind != nil && behind.Shifts {
			p := placeIn(spread.Block, Spread, spread.At)
			p.Argument, p.List, p.From, p.Read = spread.Argument, behind.Name, behind.Orders, spread.Read
			r.Places = append(r.Places, p)
		}
	}
}

// findUnread adds the modules that were not read, and the files that were not if they may hold a count.
func (r reader) findUnread() {
	isRead := map[*source.Block]bool{}
	for _, s := range r.Config.Scopes {
		isRead[s.Call] = true
	}
	for _, b := range r.model.Blocks {
		if b.Source.Type == "module" && !isRead[b.Source] {
			r.Places = append(r.Places, placeIn(b, Unread, b.Source.DefRange()))
		}
	}
	for _, m := range r.Modules {
		for _, file := range m.Unsupported {
			if bytes.Contains(file.Content, []byte("count.index")) || bytes.Contains(file.Content, []byte("length(")) {
				r.Places = append(r.Places, Place{Kind: Unread, Address: file.Path, At: hcl.Range{Filename: file.Path, Start: hcl.InitialPos}})
			}
		}
	}
}

func placeIn(b *position.Block, kind PlaceKind, at hcl.Range) Place {
	p := Place{Kind: kind, At: at}
	if b != nil {
		p.Address = b.Address
	}
	for ; b != nil; b = b.Caller {
		if p.Within = append(p.Within, b.Source); b.Installed {
			p.Installed++
		}
	}
	return p
}

func placeOf(flow position.Flow, loose bool) Place {
	steps := flow.Way.Steps()
	p := placeIn(flow.End.Block, kindOf(flow), steps[len(steps)-1].Range)
	p.Argument, p.Loose, p.List, p.From = flow.End.Argument, loose, flow.Start.List, flow.Start.Orders()
	p.Start = steps[0].Range
	if flow.End.Block == nil {
		p.Address = flow.End.Argument
	}
	if flow.Start.Block != nil {
		p.Counter = flow.Start.Block.Source
	}
	if flow.End.Kind == position.Pick {
		p.Picked = flow.End.Picked.Order()
		blocks := flow.End.Picked.Blocks
		if flow.Start.Kind == position.InOrder {
			// A function that pairs two lists picks from each for the other.
			blocks = slices.Concat(blocks, flow.Start.Blocks())
		}
		for _, picked := range blocks {
			p.PickedBlocks = append(p.PickedBlocks, picked.Source)
		}
	}
	return p
}

func kindOf(flow position.Flow) PlaceKind {
	switch {
	case flow.Start.Kind == position.Stored:
		return StoredPick
	case flow.Start.Kind == position.Constant:
		return ConstantPick
	case flow.End.Kind == position.Unknown:
		return Lost
	case flow.End.Kind != position.Pick:
		return WorksOutNumber
	case flow.End.Picked.Direct && flow.Start.Kind == position.InOrder:
		return Mispairs
	case flow.End.Picked.Direct:
		return Pairs
	}
	return Picks
}
