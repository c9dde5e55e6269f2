package trial

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// excuses knows why a block may change although no position has survived unreported.
type excuses struct {
	*Trial
	// disturbed holds the addresses of allocators.
	disturbed map[string]bool
}

// cover reports whether an attribute of a block has a reason to change: it takes its value
// from a block that is known to be unsettled, from a disturbed allocator, or from the
// first item of a list.
func (e excuses) cover(address, attribute string) (covered bool) {
	for _, s := range e.rewritten.Scopes {
		at := slices.IndexFunc(s.Blocks, func(b *source.Block) bool { return s.AddressOf(b) == address })
		if at < 0 {
			continue
		}
		b := s.Blocks[at]
		covered = e.isUnsettled(s, b)
		visit := func(in *source.Scope, node hclsyntax.Node) bool {
			target := in.Reference(source.Traversal(node)).Block
			covered = covered || (asksForFirst(in, node) && e.readsEditedList(in, node)) || (target != nil && (e.isUnsettled(in, target) || e.disturbed[in.AddressOf(target)]))
			return !covered
		}
		name, _, _ := strings.Cut(strings.ReplaceAll(attribute, "[", "."), ".")
		if argument := source.Argument(b.Body, name); argument != nil {
			s.Follow(argument, visit)
			s.Follow(source.Argument(b.Body, "for_each"), visit)
		} else {
			s.FollowBlock(b, visit)
		}
		return covered
	}
	// The block is in a file that was not read, which has a remark if that could matter.
	return true
}

func (e excuses) isUnsettled(s *source.Scope, b *source.Block) bool {
	for ; b != nil; s, b = s.Parent, s.Call {
		if e.unsettled[idOf(b)] {
			return true
		}
	}
	return false
}

// readsEditedList reports whether a node takes anything from a list that the trial edits.
func (e excuses) readsEditedList(s *source.Scope, node hclsyntax.Node) (reads bool) {
	expr, _ := node.(hclsyntax.Expression)
	s.Follow(expr, func(in *source.Scope, node hclsyntax.Node) bool {
		r := in.Reference(source.Traversal(node))
		reads = reads || (r.Block == nil && slices.ContainsFunc(e.holders, func(h holder) bool { return h.Label == r.Name }))
		return !reads
	})
	return reads
}

// asksForFirst reports whether a node takes item 0 of anything but a block that has a count,
// or the pieces of a text.
func asksForFirst(in *source.Scope, node hclsyntax.Node) bool {
	steps := source.Traversal(node)
	if r := in.Reference(steps); r.Block != nil && len(r.Rest) > 0 {
		steps = r.Rest[1:]
	} else if relative, ok := node.(*hclsyntax.RelativeTraversalExpr); ok && !isPieces(in, relative.Source) {
		steps = relative.Traversal
	}
	if arguments := source.Call(node, "element", "slice"); len(arguments) > 1 {
		n, isNumber := source.Integer(arguments[1])
		return isNumber && n == 0 && !isPieces(in, arguments[0])
	}
	return slices.ContainsFunc(steps, func(step hcl.Traverser) bool {
		index, ok := step.(hcl.TraverseIndex)
		return ok && index.Key.RawEquals(cty.Zero)
	})
}

func isPieces(in *source.Scope, list hclsyntax.Expression) bool {
	return source.Call(in.Resolve(list), "split", "regex", "regexall") != nil
}
