package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// edit makes the edits to a module's blocks, and adds what they refer to.
func (m *module) edit(edits fileEdits) {
	for _, file := range m.Files {
		for _, block := range file.Body.Blocks {
			// These hold addresses, not values. Older moves chain on to the new ones.
			if slices.Contains([]string{"moved", "removed", "terraform"}, block.Type) {
				continue
			}
			source.EachArgument(block, func(argument *hclsyntax.Attribute, within []*hclsyntax.Block) {
				changes := m.editArgument(argument, within)
				edits.add(file, append(changes, file.KeepComments(argument.SrcRange, changes)...)...)
			})
		}
	}
	// One group's declarations may use a name that another has not yet declared.
	declarations := make([]string, len(m.groups))
	for names := -1; names != len(m.taken); {
		names = len(m.taken)
		for i, g := range m.groups {
			declarations[i] = m.declarations(g)
		}
	}
	for i, g := range m.groups {
		edits.add(g.blocks[0].File, source.Insert(g.blocks[0].Start(), declarations[i]))
	}
}

func (m *module) editArgument(argument *hclsyntax.Attribute, within []*hclsyntax.Block) []source.Edit {
	owner, top := within[len(within)-1].Type, len(within) == 1
	switch {
	case top && argument.Name == "count":
		if at := slices.IndexFunc(m.candidates, func(b *counted.Block) bool { return b.Block.Block == within[0] }); at >= 0 && m.groupOf[m.candidates[at].Block] != nil {
			return m.editCount(m.candidates[at], argument)
		}
	case top && argument.Name == "depends_on" && owner != "locals":
		return m.editDependencies(argument.Expr)
	case top && owner == "import" && argument.Name == "to", owner == "lifecycle" && argument.Name == "ignore_changes":
		return nil
	case owner == "lifecycle" && argument.Name == "replace_triggered_by":
		return m.edits(argument.Expr, true)
	}
	edits := m.edits(argument.Expr, false)
	// terraform fmt removes "${…}" around a whole argument.
	if wrapper, ok := argument.Expr.(*hclsyntax.TemplateWrapExpr); ok && len(edits) > 0 && wrapper.Range().Start.Line == wrapper.Range().End.Line {
		return []source.Edit{source.Replace(wrapper.Range(), m.render(wrapper.Wrapped))}
	}
	return edits
}

// editCount puts for_each in the place of count. Where the longer name doesn't fit
// before the "=", blank lines keep the arguments around it from being realigned.
func (m *module) editCount(b *counted.Block, count *hclsyntax.Attribute) []source.Edit {
	width := count.EqualsRange.Start.Byte - count.NameRange.Start.Byte - 1
	edits := []source.Edit{source.Replace(count.SrcRange, fmt.Sprintf("%-*s = %s", width, "for_each", m.forEach(m.groupOf[b.Block], b)))}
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
func (m *module) editDependencies(list hclsyntax.Expression) (edits []source.Edit) {
	source.Walk(list, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		if target, rest := m.Target(source.Traversal(node)); m.groupOf[target] != nil && len(rest) > 0 {
			edits = append(edits, source.Replace(node.Range(), target.Name))
		}
		return true
	})
	return edits
}

// render returns the text of an expression as it reads after the migration.
func (m *module) render(expr hclsyntax.Expression) string {
	return m.Edited(expr.Range(), m.edits(expr, false))
}

// edits returns the edits that replace count.index within an expression, and that keep
// the values of its references to rewritten blocks. Addresses need only the first.
func (m *module) edits(expr hclsyntax.Expression, addresses bool) (edits []source.Edit) {
	source.Walk(expr, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		expr, ok := node.(hclsyntax.Expression)
		if !ok {
			return true
		}
		if replacement := m.replacements[expr]; replacement != nil {
			edits = append(edits, source.Replace(expr.Range(), replacement()))
			return false
		}
		if addresses {
			return true
		}
		text, isReference := m.reference(expr)
		if isReference && text != m.Text(expr.Range()) {
			edits = append(edits, source.Replace(expr.Range(), text))
		}
		return !isReference
	})
	return edits
}

// reference returns the new text of a use of a rewritten block, which is now a map,
// with the value that it had as a list.
func (m *module) reference(expr hclsyntax.Expression) (text string, ok bool) {
	whole := func(expr hclsyntax.Expression) *source.Block {
		if block, rest := m.Target(source.Traversal(source.Unwrap(expr))); m.groupOf[block] != nil && len(rest) == 0 {
			return block
		}
		return nil
	}
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if source.IsLength(expr) && m.groupOf[m.Instances(expr.Args[0])] != nil {
			return "length(" + m.Instances(expr.Args[0]).Name + ")", true
		}
	case *hclsyntax.IndexExpr:
		if block := whole(expr.Collection); block != nil {
			return m.instanceAt(block, m.render(expr.Key)), true
		}
	case *hclsyntax.SplatExpr:
		if block := whole(expr.Source); block != nil {
			return m.inOrder(block, m.afterSplat(expr)), true
		}
	case *hclsyntax.ScopeTraversalExpr:
		block, rest := m.Target(expr.Traversal)
		if m.groupOf[block] == nil {
			break
		}
		if len(rest) == 0 {
			return m.inOrder(block, ""), true
		}
		index, after := rest[0].SourceRange(), expr.Range()
		after.Start = index.End
		return m.instanceAt(block, strings.Trim(m.Text(index), ".[]")) + m.Text(after), true
	}
	return "", false
}

func (m *module) instanceAt(block *source.Block, index string) string {
	return fmt.Sprintf("%s[%s[%s]]", block.Name, m.blockKeys(block), index)
}

func (m *module) inOrder(block *source.Block, after string) string {
	key := "key"
	for strings.Contains(after, "[") && strings.Contains(after, key) {
		key = "instance_" + key
	}
	return fmt.Sprintf("[for %[1]s in %s : %s[%[1]s]%[4]s]", key, m.blockKeys(block), block.Name, after)
}

// afterSplat returns what a splat takes from each item, such as ".id".
func (m *module) afterSplat(splat *hclsyntax.SplatExpr) string {
	if splat == nil {
		return ""
	}
	after := splat.Range()
	after.Start = splat.MarkerRange.End
	return m.Edited(after, m.edits(splat.Each, false))
}

// replaceLookup arranges for a lookup to read what item returns. For a lookup among a
// block's instances, that is a key.
func (m *module) replaceLookup(l blockLookup, item func() string) {
	m.replacements[l.Node] = func() string {
		text, after := item(), m.afterSplat(l.Splat)
		mayFail := l.Target != nil || !strings.HasPrefix(text, "each.")
		if l.Target != nil {
			text = l.Target.Name + "[" + m.keyAmong(l, text) + "]"
		}
		text += after
		if l.Padding != nil && mayFail {
			return fmt.Sprintf("try(%s, %s)", text, m.render(l.Padding))
		}
		if l.Choice != nil {
			text = m.orFirst(l.Lookup, text, after)
		}
		// What follows the lookup must not become part of a choice or of a splat.
		if !l.Whole && (l.Choice != nil || strings.Contains(after, "*")) {
			return "(" + text + ")"
		}
		return text
	}
}

// orFirst writes the choice between an instance's own item and the first of the list.
func (m *module) orFirst(l *counted.Lookup, own, after string) string {
	first := m.operand(l.List) + "[0]" + after
	if l.Target != nil {
		first = m.instanceAt(l.Target.Block, "0") + after
	}
	if l.Choice.TrueResult.Range().Overlaps(l.Index.Range()) {
		first, own = own, first
	}
	return fmt.Sprintf("%s ? %s : %s", m.operand(l.Choice.Condition), first, own)
}
