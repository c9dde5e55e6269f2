// Package counted reads what each block with a count does with count.index, and
// finds the blocks whose instances stand for the items of a list.
package counted

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Block is a block with a count.
type Block struct {
	*source.Block
	Count Count
	// Lookups lists where count.index picks from a list.
	Lookups []*Lookup
	// Numbers lists the other uses of count.index.
	Numbers []NumberUse
	// Obstacles lists the uses that no key can stand in for.
	Obstacles []Obstacle
	// Cause says why the block depends on a position, if it does.
	Cause Cause
	// Partner is the block from which a block with the cause Paired takes its positions.
	Partner *Block
}

// Cause is why a block depends on a position.
type Cause int

const (
	// Independent is a switch, or a plain number of instances.
	Independent Cause = iota
	// Measures is a count that comes from the length of a list.
	Measures
	// Indexes is a count that is a number, with a body that indexes a list.
	Indexes
	// Paired is a block whose instances go one by one with those of such a block.
	Paired
)

// Find returns the blocks of a module that have a count, in the order of the source.
func Find(m *source.Module) []*Block {
	var blocks []*Block
	bySource := map[*source.Block]*Block{}
	for _, block := range m.Blocks {
		if count := source.Argument(block.Body, "count"); count != nil {
			b := &Block{Block: block, Count: ReadCount(m, count)}
			blocks, bySource[block] = append(blocks, b), b
		}
	}

	partners := map[*Block][]*Block{}
	pair := func(from, to *Block) { partners[from] = append(partners[from], to) }
	sameSize := map[string]*Block{}
	var found []*Block
	for _, b := range blocks {
		if b.Count.Kind == Switch {
			continue
		}
		b.readUses(bySource)
		if first := sameSize[b.Count.Identity]; first != nil {
			pair(first, b)
			pair(b, first)
		} else {
			sameSize[b.Count.Identity] = b
		}
		for _, lookup := range b.Lookups {
			if lookup.Target != nil {
				pair(lookup.Target, b)
				if !lookup.Wraps && lookup.Target.Count.Kind != Switch {
					pair(b, lookup.Target)
				}
			}
		}
		if b.Cause = b.ownCause(); b.Cause != Independent {
			found = append(found, b)
		}
	}
	for i := 0; i < len(found); i++ {
		for _, b := range partners[found[i]] {
			if b.Cause == Independent {
				b.Cause, b.Partner, found = Paired, found[i], append(found, b)
			}
		}
	}
	return blocks
}

func (b *Block) ownCause() Cause {
	switch {
	case len(b.Count.Lengths(b.Module)) > 0:
		return Measures
	case slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return l.Target == nil }),
		slices.ContainsFunc(b.Obstacles, func(o Obstacle) bool { return o.indexesList }):
		return Indexes
	}
	return Independent
}
