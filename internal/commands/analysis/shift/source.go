package shift

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Source is what the configuration's files show, and a plan doesn't. The zero value
// is for a plan whose files are not at hand.
type Source struct {
	// blocks is by address. It leaves out the blocks that could not be read.
	blocks map[string]*sourceBlock
}

type sourceBlock struct {
	// family is the address of the first block of its family, if it has a count.
	family string
	// overList means that its count comes from the length of a list, or that its keys hold a position in one.
	overList bool
	// indexes means that its count is a plain number, and that it picks from a list.
	indexes bool
	// readRearranged means that something picks its instances by the positions of a rearranged list, such as a sorted one.
	readRearranged bool
	// orders are those of its count, and readBy those of the lists whose positions pick its instances.
	orders, readBy []position.Order
	// madeFrom holds the orders of all the lists that go into its count.
	madeFrom []position.Order
	// picksFrom holds the addresses of the blocks whose instances its count.index picks.
	picksFrom map[string]bool
	// arguments says what each argument makes of a position.
	arguments map[entry]origin
	// ignored holds what its ignore_changes names. The zero entry stands for all.
	ignored map[entry]bool
}

// entry is one entry of an argument that is a map. With no name it is the whole argument.
type entry struct{ argument, name string }

// entriesOf returns the whole argument that sets a column, and the entry of it that does.
func entriesOf(c *plan.Column) (whole, own entry) {
	whole = (entry{argument: c.Attribute()})
	if len(c.Path) < 2 {
		return whole, whole
	}
	return whole, entry{c.Attribute(), c.Path[1].Name}
}

// origin is what an argument makes of a position.
type origin struct {
	// number means that it calculates with one.
	number bool
	// object means that it picks an instance of a block, item that it picks from any
	// other list, and ownItem that this is the list which the block is counted over.
	object, item, ownItem bool
}

func (o origin) and(other origin) origin {
	return origin{o.number || other.number, o.object || other.object, o.item || other.item, o.ownItem || other.ownItem}
}

// NewSource takes what is needed from the planned configuration.
func NewSource(root *source.Scope) Source {
	s, model := Source{map[string]*sourceBlock{}}, position.Analyze(root)
	for _, b := range model.Blocks {
		// A file that was not read may override any argument, in the modules below it too.
		if b.Source.Module.IsWhole() && (b.Caller == nil || s.blocks[b.Caller.Address] != nil) {
			s.blocks[b.Address] = &sourceBlock{
				overList: b.Count != nil && b.Count.Cause == position.Measures, indexes: b.Count != nil && b.Count.Cause == position.Indexes,
				picksFrom: map[string]bool{}, arguments: map[entry]origin{}, ignored: ignoredIn(b.Source),
			}
		}
	}
	for _, family := range model.Families {
		for _, b := range family {
			if known := s.blocks[b.Address]; known != nil {
				known.family, known.orders, known.madeFrom = family[0].Address, b.Count.Orders(), b.Count.MadeFrom()
			}
		}
	}
	for _, flow := range model.Flows {
		s.noteArgument(flow.End)
		if b := s.blocks[flow.End.Block.Address]; b != nil && flow.Shifts && flow.End.InKeys() {
			b.overList = true
		}
		if start := flow.Start.Block; start != nil && s.blocks[start.Address] != nil && flow.End.Kind == position.Pick {
			for _, picked := range flow.End.Picked.Blocks {
				s.blocks[start.Address].picksFrom[picked.Address] = true
			}
		}
	}
	s.noteReads(model.Flows)
	for scopes := []*source.Scope{root}; len(scopes) > 0; scopes = slices.AppendSeq(scopes[1:], maps.Values(scopes[0].Children)) {
		s.noteReads(model.LooseFlows(scopes[0]))
	}
	return s
}

func (s Source) noteReads(flows []position.Flow) {
	for _, flow := range flows {
		if flow.End.Kind != position.Pick || !flow.Shifts || flow.Start.Kind == position.Stored {
			continue
		}
		for _, picked := range flow.End.Picked.Blocks {
			if b := s.blocks[picked.Address]; b != nil {
				b.readBy = append(b.readBy, flow.Start.Orders()...)
				b.readRearranged = b.readRearranged || (flow.Start.Kind != position.CountIndex && flow.Start.IsRearranged())
			}
		}
	}
}

func (s Source) noteArgument(end position.End) {
	b := s.blocks[end.Block.Address]
	if b == nil {
		return
	}
	var o origin
	switch {
	case end.Kind == position.Unknown:
		o = origin{number: true, item: true, object: true}
	case end.Kind != position.Pick:
		o.number = true
	case len(end.Picked.Blocks) > 0:
		o.object = true
	default:
		o.item, o.ownItem = true, end.Picked.Own
	}
	argument, _, isNested := strings.Cut(end.Argument, ".")
	names := end.Entries
	if isNested || names == nil {
		names = []string{""}
	}
	for _, name := range names {
		b.arguments[entry{argument, name}] = b.arguments[entry{argument, name}].and(o)
	}
}

// origin describes the argument that sets a column, if its block was read.
func (s Source) origin(b *plan.Block, c *plan.Column) (o origin, known bool) {
	read := s.blocks[b.Name]
	if read == nil {
		return origin{}, false
	}
	whole, own := entriesOf(c)
	return read.arguments[whole].and(read.arguments[own]), true
}

// ignores reports whether ignore_changes keeps a column as it is, whichever item is at its index.
func (s Source) ignores(b *plan.Block, c *plan.Column) bool {
	read := s.blocks[b.Name]
	whole, own := entriesOf(c)
	return read != nil && (read.ignored[entry{}] || read.ignored[whole] || read.ignored[own])
}

func ignoredIn(b *source.Block) map[entry]bool {
	ignored := map[entry]bool{}
	for _, nested := range b.Body.Blocks {
		expr := source.Argument(nested.Body, "ignore_changes")
		if nested.Type != "lifecycle" || expr == nil {
			continue
		}
		paths, diags := hcl.ExprList(expr)
		ignored[entry{}] = diags.HasErrors()
		for _, path := range paths {
			// What is no plain path, as in the quoted names of old modules, is taken to ignore anything.
			traversal, diags := hcl.RelTraversalForExpr(path)
			if diags.HasErrors() {
				ignored[entry{}] = true
				continue
			}
			e := entry{argument: source.StepName(traversal[0])}
			if index, isIndex := traversal[len(traversal)-1].(hcl.TraverseIndex); len(traversal) == 2 && isIndex && index.Key.Type() == cty.String {
				e.name = index.Key.AsString()
			} else if len(traversal) > 1 {
				e.name = source.StepName(traversal[1])
			}
			ignored[e] = true
		}
	}
	return ignored
}
