// Package facts is the first step of a migration: what the source and its position model
// show, in [Source], and what the plans of one state show, in [State]. It decides nothing.
package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Source is what a configuration shows without a plan. It is the same for all its states.
type Source struct {
	Config *source.Config
	// Modules lists the folders that can be edited, callers first.
	Modules []*Module
	// Places lists the ends of all positions that shift, in installed modules too.
	Places []Place

	forks []Fork
}

// Module is one folder, however often it is called.
type Module struct {
	*source.Module
	// Counted lists the blocks with a count, in the order of the source.
	Counted []*Block
	// Lists describes each list that those measure or pick from, by its identity.
	Lists map[string]List
	// Measuring holds the variables that are given the length of a list, such as "var.n".
	Measuring map[string]bool
	// FirstAsked holds the orders of the lists whose first item is taken, in any module or template.
	FirstAsked []position.Order
}

// Block is a block with a count.
type Block struct {
	*source.Block
	Count Count
	// Shifts is true if an edit to a list can shift its instances, and Measures if that is
	// because the count comes from a list's length.
	Shifts, Measures bool
	// Matters is false for a data source, or a module with no resources, whose positions reach no resource.
	Matters bool
	// Orders has those of the instances and of the lists that the count measures.
	Orders []position.Order

	// Lookups lists where count.index picks from a list.
	Lookups []*Lookup
	// Numbers lists the other uses of count.index.
	Numbers []NumberUse
	// Obstacles lists what rules out a rewrite, whatever the lists hold.
	Obstacles []Obstacle

	// inputs lists the root variables from which its lists may take their items.
	inputs []Name
}

// CountExpr returns the block's count as it is written.
func (b *Block) CountExpr() hclsyntax.Expression { return source.Argument(b.Body, "count") }

// Read gathers the facts of a configuration.
func Read(config *source.Config) *Source {
	return read(config, position.AnalyzeWithConstants(config.Roots...), position.TraceOrigins(nil, config.Roots...))
}

// ReadForAnyCaller is [Read] for modules whose other callers can't be seen. What the roots pass
// shows nothing about a module's lists, but a position in it still counts as a place.
func ReadForAnyCaller(config *source.Config) *Source {
	src := read(config, position.AnalyzeForAnyCaller(config.Roots...), position.TraceOrigins(nil, config.Roots...))
	src.forks = nil
	src.findWaitingReads()
	type end struct {
		at   hcl.Range
		kind PlaceKind
	}
	known := map[end]bool{}
	for _, p := range src.Places {
		known[end{p.At, p.Kind}] = true
	}
	for _, p := range Read(config).Places {
		if p.Counter == nil && !known[end{p.At, p.Kind}] {
			// The orders of one model mean nothing in another.
			p.From, p.Picked = nil, 0
			src.Places = append(src.Places, p)
		}
	}
	return src
}

func read(config *source.Config, model *position.Model, origins position.Origins) *Source {
	r := reader{&Source{Config: config}, model, origins, map[*source.Block]*Block{}}
	for _, m := range config.Modules {
		r.Modules = append(r.Modules, r.findCounted(m))
	}
	r.readCounts()
	for _, m := range r.Modules {
		for _, b := range m.Counted {
			if b.Count.Kind != Switch {
				b.readUses(r.blocks)
			}
		}
	}
	r.readFlows()
	r.findObstacles()
	firstAsked := model.FirstAsked()
	for _, m := range r.Modules {
		m.FirstAsked = firstAsked
		r.describeLists(m)
	}
	r.findPlaces()
	return r.Source
}

// reader is a [Source] in the making.
type reader struct {
	*Source
	model   *position.Model
	origins position.Origins
	blocks  map[*source.Block]*Block
}

func (r reader) findCounted(src *source.Module) *Module {
	m := &Module{Module: src, Lists: map[string]List{}, Measuring: map[string]bool{}}
	for _, block := range src.Blocks {
		if source.Argument(block.Body, "count") != nil {
			r.blocks[block] = &Block{Block: block, Count: Count{Kind: Switch}}
			m.Counted = append(m.Counted, r.blocks[block])
		}
	}
	return m
}

// readCounts takes from the model which blocks shift. One that does in any call of its module does.
func (r reader) readCounts() {
	for _, modelled := range r.model.Blocks {
		if b := r.blocks[modelled.Source]; b != nil && modelled.Count != nil {
			b.Count, b.Orders = ReadCount(b.Module, b.CountExpr()), slices.Concat(b.Orders, modelled.Count.Orders())
			b.Shifts = b.Shifts || modelled.Count.Cause != position.Independent
			b.Measures = b.Measures || modelled.Count.Cause == position.Measures
		}
	}
}
