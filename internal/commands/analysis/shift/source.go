package shift

import (
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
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
	// picksFrom holds the addresses of the blocks whose instances its count.index picks.
	picksFrom map[string]bool
	// arguments says what each argument makes of a position.
	arguments map[string]origin
}

// origin is what an argument makes of a position.
type origin struct {
	// number means that it calculates with one.
	number bool
	// object means that it picks an instance of a block, item that it picks from any
	// other list, and ownItem that this is the list which the block is counted over.
	object, item, ownItem bool
}

// NewSource takes what is needed from the model of the planned configuration.
func NewSource(model *position.Model) Source {
	s := Source{map[string]*sourceBlock{}}
	for _, b := range model.Blocks {
		// A file that was not read may override any argument, in the modules below it too.
		if b.Source.Module.IsWhole() && (b.Caller == nil || s.blocks[b.Caller.Address] != nil) {
			s.blocks[b.Address] = &sourceBlock{
				overList: b.Count != nil && b.Count.Cause == position.Measures, indexes: b.Count != nil && b.Count.Cause == position.Indexes,
				picksFrom: map[string]bool{}, arguments: map[string]origin{},
			}
		}
	}
	for _, family := range model.Families {
		for _, b := range family {
			if known := s.blocks[b.Address]; known != nil {
				known.family = family[0].Address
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
	return s
}

func (s Source) noteArgument(end position.End) {
	b := s.blocks[end.Block.Address]
	if b == nil {
		return
	}
	argument, _, _ := strings.Cut(end.Argument, ".")
	o := b.arguments[argument]
	switch {
	case end.Kind == position.Unknown:
		o.number, o.item = true, true
	case end.Kind != position.Pick:
		o.number = true
	case len(end.Picked.Blocks) > 0:
		o.object = true
	default:
		o.item, o.ownItem = true, o.ownItem || end.Picked.Own
	}
	b.arguments[argument] = o
}

// origin describes the argument that sets a column, if its block was read.
func (s Source) origin(b *plan.Block, c *plan.Column) (o origin, known bool) {
	if read := s.blocks[b.Name]; read != nil {
		return read.arguments[c.Attribute()], true
	}
	return origin{}, false
}
