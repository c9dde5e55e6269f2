package render

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// editBlocks makes the edits to a module's blocks.
func editBlocks(w *writer, edits Edits) {
	for _, file := range w.Files {
		for _, block := range file.Body.Blocks {
			// These hold addresses, not values. Older moves chain on to the new ones.
			if slices.Contains([]string{"moved", "removed", "terraform"}, block.Type) {
				continue
			}
			source.EachArgument(block, func(argument *hclsyntax.Attribute, within []*hclsyntax.Block) {
				changes := editArgument(w, argument, within)
				edits.add(file, append(changes, file.KeepComments(argument.SrcRange, changes)...)...)
			})
		}
	}
}

func editArgument(w *writer, argument *hclsyntax.Attribute, within []*hclsyntax.Block) []source.Edit {
	owner, top := within[len(within)-1].Type, len(within) == 1
	switch {
	case top && argument.Name == "count":
		if at := slices.IndexFunc(w.Blocks, func(b *source.Block) bool { return b.Block == within[0] }); at >= 0 && w.Keyed(w.Blocks[at]) != nil {
			return editCount(w, w.Keyed(w.Blocks[at]), argument)
		}
	case top && argument.Name == "depends_on" && owner != "locals":
		return editDependencies(w, argument.Expr)
	case top && owner == "import" && argument.Name == "to", owner == "lifecycle" && argument.Name == "ignore_changes":
		return nil
	case owner == "lifecycle" && argument.Name == "replace_triggered_by":
		return w.edits(argument.Expr, true)
	}
	edits := w.edits(argument.Expr, false)
	// terraform fmt removes "${…}" around a whole argument.
	if wrapper, ok := argument.Expr.(*hclsyntax.TemplateWrapExpr); ok && len(edits) > 0 && wrapper.Range().Start.Line == wrapper.Range().End.Line {
		return []source.Edit{source.Replace(wrapper.Range(), w.text(wrapper.Wrapped))}
	}
	return edits
}

// editCount puts for_each in the place of count. Where the longer name doesn't fit
// before the "=", blank lines keep the arguments around it from being realigned.
func editCount(w *writer, b *decide.Member, count *hclsyntax.Attribute) []source.Edit {
	width := count.EqualsRange.Start.Byte - count.NameRange.Start.Byte - 1
	edits := []source.Edit{source.Replace(count.SrcRange, fmt.Sprintf("%-*s = %s", width, "for_each", afterCounted(b, forEach(w, b))))}
	if width >= len("for_each") {
		return edits
	}
	for _, other := range b.Body.Attributes {
		if other.SrcRange.End.Line == count.SrcRange.Start.Line-1 {
			edits = append(edits, source.Insert(b.File.LineStart(count.SrcRange.Start), "\n"))
		} else if other.SrcRange.Start.Line == count.SrcRange.End.Line+1 {
			edits = append(edits, source.Insert(b.File.LineStart(other.SrcRange.Start), "\n"))
		}
	}
	return edits
}

// editDependencies drops the indexes from a depends_on, where they never had an effect.
func editDependencies(w *writer, list hclsyntax.Expression) (edits []source.Edit) {
	source.Walk(list, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		if target, rest := w.Target(source.Traversal(node)); w.Keyed(target) != nil && len(rest) > 0 {
			edits = append(edits, source.Replace(node.Range(), target.Name))
		}
		return true
	})
	return edits
}
