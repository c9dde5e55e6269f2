package trial

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Drop is which item of each list a plan goes without. A list of one item keeps it.
type Drop uint8

const (
	// Early is the second item, so that the first stays the first, or else the first of two.
	Early Drop = iota
	// Last is the last item.
	Last
)

func (d Drop) index(length int) int {
	if d == Early {
		return min(1, length-2)
	}
	return length - 1
}

// indexText is [Drop.index] in HCL.
func (d Drop) indexText(length string) string {
	if d == Early {
		return "min(1, " + length + " - 2)"
	}
	return length + " - 1"
}

// Edit returns the temporary files of one plan: folder → an override file, and a variable file.
func (t *Trial) Edit(drop Drop) (overrides map[string][]byte, variables []byte) {
	overrides = fixAllocators(t.rewritten, t.proved)
	byName := map[facts.Name][]holder{}
	var names []facts.Name
	for _, h := range t.holders {
		if byName[h.Name] = append(byName[h.Name], h); len(byName[h.Name]) == 1 {
			names = append(names, h.Name)
		}
	}
	for _, name := range names {
		first, dir := byName[name][0], name.Module.Dir
		if first.Value == nil {
			v := first.today
			for _, h := range byName[name] {
				v = shortened(v, h.Path, drop)
			}
			variables = fmt.Appendf(variables, "%s = %s\n", name.Label, hclwrite.TokensForValue(v).Bytes())
			continue
		}
		text := t.definition(first)
		for _, h := range byName[name] {
			text = shortenedText(text, h.Path, h.Kind, drop)
		}
		header := "locals"
		if name.Call != nil {
			header = fmt.Sprintf("module %q", name.Call.Labels[0])
		}
		overrides[dir] = fmt.Appendf(overrides[dir], "%s {\n  %s = %s\n}\n", header, name.Label, text)
	}
	return overrides, variables
}

// definition returns what defines a holder after the rewrite.
func (t *Trial) definition(h holder) string {
	m := t.rewritten.Modules[slices.IndexFunc(t.rewritten.Modules, func(m *source.Module) bool { return m.Dir == h.Module.Dir })]
	expr := m.Reference(hcl.Traversal{hcl.TraverseRoot{Name: "local"}, hcl.TraverseAttr{Name: h.Label}}).Local
	if h.Call != nil {
		call, _ := m.Target(hcl.Traversal{hcl.TraverseRoot{Name: "module"}, hcl.TraverseAttr{Name: h.Call.Labels[0]}})
		expr = argumentOf(call, h.Label)
	}
	if expr == nil {
		// The variable has its default, which is a constant.
		m, expr = h.ValueIn, h.Value
	}
	return enclosed(m, expr)
}

func argumentOf(b *source.Block, name string) hclsyntax.Expression {
	if b == nil {
		return nil
	}
	return source.Argument(b.Body, name)
}

// enclosed returns an expression so that it can stand anywhere, even if it ends with a heredoc.
func enclosed(m *source.Module, expr hclsyntax.Expression) string {
	return "(\n" + m.Text(expr.Range()) + "\n)"
}

// shortenedText writes a value without one item of the collection at a path. It chooses by
// filtering, because a conditional expression would convert the items to one type.
func shortenedText(text string, path []string, kind position.Kind, drop Drop) string {
	at := drop.indexText("length(whole)")
	changed, test := "", "try(length(whole), 0) > 1"
	switch {
	case len(path) > 0:
		changed = fmt.Sprintf("merge(whole, { %q = %s })", path[0], shortenedText("whole."+path[0], path[1:], kind, drop))
		test = fmt.Sprintf("try(contains(keys(whole), %q), false)", path[0])
	case kind == position.Map:
		changed = fmt.Sprintf("{ for key, item in whole : key => item if key != keys(whole)[%s] }", at)
	case kind == position.Set:
		changed = fmt.Sprintf("setsubtract(whole, [tolist(whole)[%s]])", at)
	default:
		changed = fmt.Sprintf("concat(slice(whole, 0, %[1]s), slice(whole, %[1]s + 1, length(whole)))", at)
	}
	return fmt.Sprintf("[for whole in [%s] : concat([for whole in [whole] : %s if %s], [whole])[0]][0]", text, changed, test)
}

// shortened is [shortenedText] for a value as a plan shows it.
func shortened(v cty.Value, path []string, drop Drop) cty.Value {
	if v.IsNull() || !value.IsCollection(v.Type()) {
		return v
	}
	switch isMapping := value.IsMapping(v.Type()); {
	case len(path) > 0 && isMapping:
		attributes := v.AsValueMap()
		if inner, found := attributes[path[0]]; found {
			attributes[path[0]] = shortened(inner, path[1:], drop)
		}
		return cty.ObjectVal(attributes)
	case len(path) > 0 || v.LengthInt() < 2:
		return v
	case isMapping:
		attributes := v.AsValueMap()
		delete(attributes, slices.Sorted(maps.Keys(attributes))[drop.index(len(attributes))])
		return cty.ObjectVal(attributes)
	}
	at := drop.index(v.LengthInt())
	return cty.TupleVal(slices.Delete(v.AsValueSlice(), at, at+1))
}

func joinValues(values []cty.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = string(hclwrite.TokensForValue(v).Bytes())
	}
	return strings.Join(slices.Compact(texts), ", ")
}
