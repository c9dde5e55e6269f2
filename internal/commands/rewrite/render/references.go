package render

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// text returns the text of an expression as it reads after the migration.
func (w *writer) text(expr hclsyntax.Expression) string {
	return w.Edited(expr.Range(), w.edits(expr, false))
}

// edits returns the edits that replace count.index within an expression, and that keep
// the values of its references to rewritten blocks. Addresses need only the first.
func (w *writer) edits(expr hclsyntax.Expression, addresses bool) (edits []source.Edit) {
	source.Walk(expr, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		expr, ok := node.(hclsyntax.Expression)
		if !ok {
			return true
		}
		if use, isReplaced := w.Uses[expr]; isReplaced {
			edits = append(edits, source.Replace(expr.Range(), useText(w, use)))
			return false
		}
		if addresses {
			return true
		}
		text, isReference := w.reference(expr)
		if isReference && text != w.Text(expr.Range()) {
			edits = append(edits, source.Replace(expr.Range(), text))
		}
		return !isReference
	})
	return edits
}

// reference returns the new text of a use of a rewritten block, which is now a map,
// with the value that it had as a list.
func (w *writer) reference(expr hclsyntax.Expression) (text string, ok bool) {
	whole := func(expr hclsyntax.Expression) *source.Block {
		if block, rest := w.Target(source.Traversal(source.Unwrap(expr))); w.Keyed(block) != nil && len(rest) == 0 {
			return block
		}
		return nil
	}
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if source.IsLength(expr) && w.Keyed(w.Instances(expr.Args[0])) != nil {
			return "length(" + w.Instances(expr.Args[0]).Name + ")", true
		}
		// Around the whole list, try would make all of it unknown for one new id.
		if splat := w.TriedSplat(expr); splat != nil && whole(splat.Source) != nil {
			return w.inOrder(whole(splat.Source), w.afterSplat(splat), "try(%s, null)"), true
		}
	case *hclsyntax.IndexExpr:
		if block := whole(expr.Collection); block != nil {
			return w.instanceAt(block, w.text(expr.Key)), true
		}
	case *hclsyntax.SplatExpr:
		if block := whole(expr.Source); block != nil {
			return w.inOrder(block, w.afterSplat(expr), "%s"), true
		}
	case *hclsyntax.ScopeTraversalExpr:
		block, rest := w.Target(expr.Traversal)
		if w.Keyed(block) == nil {
			break
		}
		if len(rest) == 0 {
			return w.inOrder(block, "", "%s"), true
		}
		index, after := rest[0].SourceRange(), expr.Range()
		after.Start = index.End
		return w.instanceAt(block, strings.Trim(w.Text(index), ".[]")) + w.Text(after), true
	}
	return "", false
}

func (w *writer) instanceAt(block *source.Block, index string) string {
	member := w.Keyed(block)
	return block.Name + "[" + instanceKey(w, member.Group, memberKeys(w, member)+"["+index+"]") + "]"
}

// inOrder writes a list of what follows each of a block's instances, in the given format.
func (w *writer) inOrder(block *source.Block, after, format string) string {
	key := "key"
	for strings.Contains(after, "[") && strings.Contains(after, key) {
		key = "instance_" + key
	}
	member := w.Keyed(block)
	item := fmt.Sprintf("%s[%s]%s", block.Name, instanceKey(w, member.Group, key), after)
	return fmt.Sprintf("[for %s in %s : %s]", key, memberKeys(w, member), fmt.Sprintf(format, item))
}

// afterSplat returns what a splat takes from each item, such as ".id".
func (w *writer) afterSplat(splat *hclsyntax.SplatExpr) string {
	if splat == nil {
		return ""
	}
	after := splat.Range()
	after.Start = splat.MarkerRange.End
	return w.Edited(after, w.edits(splat.Each, false))
}
