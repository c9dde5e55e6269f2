package source

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Wait is a block for which a data source is put off until apply, while it has a change pending.
type Wait struct {
	Block *Block
	Cause WaitCause
	// In is the scope whose source asks for the wait.
	In *Scope
}

// WaitCause is why a data source waits for a block.
type WaitCause uint8

const (
	// NamesIt is for a resource that the data source refers to directly, or that a depends_on names.
	NamesIt WaitCause = iota
	// NamesItsModule is for all the blocks of a module that a depends_on names.
	NamesItsModule
	// HasCondition is for all that a data source with a condition refers to, however indirectly.
	HasCondition
)

// Waits returns what one of the scope's data sources waits for. The depends_on of a call
// around it counts as its own.
func (s *Scope) Waits(data *Block) (waits []Wait) {
	named := func(in *Scope, node hclsyntax.Node) *Block { return in.Reference(Traversal(node)).Block }
	addResource := func(in *Scope, node hclsyntax.Node) bool {
		if b := named(in, node); b != nil && b.Type == "resource" {
			waits = append(waits, Wait{b, NamesIt, in})
		}
		return true
	}
	Walk(data.Body, func(node hclsyntax.Node, _ []hclsyntax.Node) bool { return addResource(s, node) })

	for around, b := s, data; b != nil; around, b = around.Parent, around.Call {
		around.Follow(Argument(b.Body, "depends_on"), func(in *Scope, node hclsyntax.Node) bool {
			for _, within := range in.Children[named(in, node)].allBlocks() {
				waits = append(waits, Wait{within, NamesItsModule, around})
			}
			return addResource(in, node) && named(in, node) == nil
		})
	}

	if slices.ContainsFunc(data.Body.Blocks, func(nested *hclsyntax.Block) bool { return nested.Type == "lifecycle" && len(nested.Body.Blocks) > 0 }) {
		waits = append(waits, Wait{data, HasCondition, s})
		add := func(in *Scope, node hclsyntax.Node) bool {
			if b := named(in, node); b != nil {
				waits = append(waits, Wait{b, HasCondition, s})
			}
			return true
		}
		s.FollowBlock(data, add)
		s.Follow(Argument(data.Body, "depends_on"), add)
	}
	return waits
}

// allBlocks returns the blocks of a scope, which may be nil, and of all that it calls.
func (s *Scope) allBlocks() (blocks []*Block) {
	if s == nil {
		return nil
	}
	for _, b := range s.Blocks {
		blocks = append(append(blocks, b), s.Children[b].allBlocks()...)
	}
	return blocks
}
