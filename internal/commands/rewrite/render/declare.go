package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// declaration is a new local, and the allocator whose result it holds, if any. A result goes
// through a local because reading it directly costs time for every instance, and would put
// off a data source until apply.
type declaration struct {
	of   *decide.Group
	role role
	// which tells apart a group's declarations of one role.
	which string
	name  string
	definition
}

type definition struct{ value, allocator string }

// role is what a local holds. Locals are declared in this order.
type role uint8

const (
	longExpression role = iota
	limit
	items
	keys
	subset
	slots
	bySlot
	binding
	targets
)

// declare returns a reference to one of a group's locals, and defines it the first time.
func (w *writer) declare(g *decide.Group, r role, which, wanted string, define func() definition) string {
	// A factor with no blocks of its own shares the locals of its product.
	home := g.Users[0].Group
	for _, d := range w.declared[home] {
		if d.of == g && d.role == r && d.which == which {
			return "local." + d.name
		}
	}
	d := &declaration{of: g, role: r, which: which, name: w.names.take("local", wanted)}
	w.declared[home] = append(w.declared[home], d)
	d.definition = define()
	return "local." + d.name
}

// local is [writer.declare] for a local with no allocator.
func (w *writer) local(g *decide.Group, r role, which, wanted string, value func() string) string {
	return w.declare(g, r, which, wanted, func() definition { return definition{value: value()} })
}

// allocator defines a local as the result of a new resource.
func (w *writer) allocator(resourceType, wanted, arguments string) definition {
	name := w.names.take(resourceType, wanted)
	return definition{resourceType + "." + name + ".result", fmt.Sprintf("resource %q %q {\n%s}\n\n", resourceType, name, arguments)}
}

// declarationsOf writes the locals and the allocators of a group.
func declarationsOf(w *writer, g *decide.Group) string {
	if len(w.declared[g]) == 0 {
		return ""
	}
	var locals, resources strings.Builder
	factorsFirst := func(d *declaration) int { return slices.Index([]*decide.Group{g.Outer, g.Inner, g}, d.of) }
	inOrder := func(a, b *declaration) int {
		return cmp.Or(factorsFirst(a)-factorsFirst(b), cmp.Compare(a.role, b.role))
	}
	for _, d := range slices.SortedStableFunc(slices.Values(w.declared[g]), inOrder) {
		fmt.Fprintf(&locals, "%s = %s\n", d.name, d.value)
		resources.WriteString(d.allocator)
	}
	return string(hclwrite.Format([]byte("locals {\n" + locals.String() + "}\n\n" + resources.String())))
}

// longest is the most characters that an expression has without a local of its own.
const longest = 40

// short returns an expression, or a local for it if it is long. That has the fallback while
// the conditions don't hold, since the expression may then fail.
func (w *writer) short(g *decide.Group, expr hclsyntax.Expression, wanted string, all []facts.Condition, fallback string) string {
	text := w.operand(expr)
	if len(text) <= longest || source.Traversal(expr) != nil {
		return text
	}
	return w.local(g, longExpression, text+w.test(all), wanted, func() string {
		if len(all) == 0 {
			return text
		}
		return w.when(all, text, fallback)
	})
}
