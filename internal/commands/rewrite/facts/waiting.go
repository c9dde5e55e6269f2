package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// findWaitingReads obstructs the blocks whose new allocator would put off a data source of a
// called module until apply, and so could replace what uses its data. The proof shows that only
// for a data source that the example switches on.
//
// One with a condition waits for all that it refers to, however indirectly. Any waits for the
// modules that a depends_on names, its own or that of a call around it.
func (s *Source) findWaitingReads() {
	counted := map[*source.Block]*Block{}
	for _, m := range s.Modules {
		for _, b := range m.Counted {
			counted[b.Block] = b
		}
	}
	for _, scope := range s.Config.Scopes {
		for _, data := range scope.Blocks {
			if data.Type != "data" || scope.Parent == nil {
				continue
			}
			for _, awaited := range awaitedBy(scope, data) {
				if b := counted[awaited]; b != nil {
					b.obstruct(data.DefRange(), "%s would be put off until apply for its new allocator, which can replace what uses the data", scope.AddressOf(data))
				}
			}
		}
	}
}

func awaitedBy(scope *source.Scope, data *source.Block) (blocks []*source.Block) {
	if hasCondition(data) {
		blocks = append(blocks, data)
		visit := func(in *source.Scope, node hclsyntax.Node) bool {
			blocks = append(blocks, in.Reference(source.Traversal(node)).Block)
			return true
		}
		scope.FollowBlock(data, visit)
		scope.Follow(source.Argument(data.Body, "depends_on"), visit)
	}
	// The root's own depends_on is in every plan of the example.
	for in, b := scope, data; in.Parent != nil; in, b = in.Parent, in.Call {
		in.Follow(source.Argument(b.Body, "depends_on"), func(in *source.Scope, node hclsyntax.Node) bool {
			call := in.Reference(source.Traversal(node)).Block
			blocks = append(blocks, blocksWithin(in.Children[call])...)
			return call == nil
		})
	}
	return blocks
}

func hasCondition(b *source.Block) bool {
	return slices.ContainsFunc(b.Body.Blocks, func(nested *hclsyntax.Block) bool { return nested.Type == "lifecycle" && len(nested.Body.Blocks) > 0 })
}

// blocksWithin returns the blocks of a scope, which may be nil, and of all that it calls.
func blocksWithin(scope *source.Scope) (blocks []*source.Block) {
	if scope == nil {
		return nil
	}
	for _, b := range scope.Blocks {
		blocks = append(append(blocks, b), blocksWithin(scope.Children[b])...)
	}
	return blocks
}
