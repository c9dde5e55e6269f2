package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// List is what the source shows of a list.
type List struct {
	// Origins says, for each call of the module, which blocks give it its items.
	Origins []position.Origin
	// Fixed is true if no edit moves its items, in any call of the module.
	Fixed bool
	// These are true if they hold in some call. [position.Shape] and [position.Origin] explain them.
	Positional, Sorted, Cut, Given, IsSet, Read, Ephemeral bool
	// Shifting lists the counted blocks, in any module, whose instances the items are and which shift.
	Shifting []*source.Block
	// From lists the orders of the collections that it takes its items from.
	From []position.Order
	// Orders has its order in each call of the module, and Holders where its items are
	// written there. A holder is nil if they are in no variable and no local.
	Orders  []position.Order
	Holders []*Holder
	// Roots gives the root module from which each of those calls is reached.
	Roots []*source.Module
}

// SameOrder reports whether two lists of a module correspond item by item, by construction.
func (l List) SameOrder(other List) bool { return slices.Equal(l.Orders, other.Orders) }

// Related reports whether two lists are made from a common one, as L and sort(L) are.
func (l List) Related(other List) bool { return l.SameOrder(other) || Overlap(l.From, other.From) }

// Overlap reports whether two sets of orders have one in common.
func Overlap(a, b []position.Order) bool {
	return slices.ContainsFunc(a, func(order position.Order) bool { return slices.Contains(b, order) })
}

// Blocks returns the blocks that the list refers to, through any number of steps.
func (l List) Blocks() (blocks []*source.Block) {
	for _, origin := range l.Origins {
		blocks = append(blocks, origin.Blocks...)
	}
	return blocks
}

// IsAppliedWhole reports whether one result that is not known until apply hides all the items.
func (l List) IsAppliedWhole() bool {
	return slices.ContainsFunc(l.Origins, func(origin position.Origin) bool { return origin.AppliedWhole != nil })
}

// AppliedBy returns a block whose result an attribute of the items holds, so that it may not
// be known until apply, or nil. The attribute "" stands for an item that has none.
func (l List) AppliedBy(attribute string) *source.Block {
	for _, origin := range l.Origins {
		block, named := origin.Applied[attribute]
		if !named {
			block = origin.Applied[""]
		}
		if block != nil {
			return block
		}
	}
	return nil
}

// List returns what is known of a list that a counted block measures or picks from.
func (m *Module) List(expr hclsyntax.Expression) List { return m.Lists[m.Identity(expr)] }

// Describe returns an expression as messages and flags write it.
func (m *Module) Describe(expr hclsyntax.Expression) string {
	return source.OneLine(m.Text(expr.Range()))
}

// Name is [Module.Describe] for a list whose items must not be shown.
func (m *Module) Name(list hclsyntax.Expression) string {
	if len(list.Variables()) == 0 {
		return "the list at " + source.Position(list.Range())
	}
	return m.Describe(list)
}

func (r reader) describeLists(m *Module) {
	scopes := slices.DeleteFunc(slices.Clone(r.Config.Scopes), func(s *source.Scope) bool { return s.Module != m.Module })
	describe := func(expr hclsyntax.Expression) {
		if _, done := m.Lists[m.Identity(expr)]; done {
			return
		}
		l := List{Fixed: true}
		for _, s := range scopes {
			shape, origin := r.model.Shape(s, expr), r.origins.Of(s, expr)
			l.Origins, l.From = append(l.Origins, origin), append(l.From, shape.From...)
			for _, b := range shape.Blocks {
				if b.Count != nil && b.Count.Cause != position.Independent {
					l.Shifting = append(l.Shifting, b.Source)
				}
			}
			l.Given = l.Given || (shape.Given && !origin.Read)
			l.Sorted, l.Cut, l.Read, l.Ephemeral = l.Sorted || shape.Sorted, l.Cut || shape.Cut, l.Read || origin.Read, l.Ephemeral || origin.Ephemeral
			l.Fixed, l.Positional, l.IsSet = l.Fixed && shape.Fixed, l.Positional || shape.Positional, l.IsSet || shape.Kind == position.Set
			l.Roots = append(l.Roots, s.Root())
			l.Orders, l.Holders = append(l.Orders, shape.Order), append(l.Holders, r.holder(s, expr, shape.Order, source.MaxDepth))
		}
		m.Lists[m.Identity(expr)] = l
	}
	describeSizes := func(node hclsyntax.Node) bool {
		if expr, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && expr.Traversal.RootName() == "var" {
			m.Measuring[m.Text(expr.Range())] = slices.ContainsFunc(scopes, func(s *source.Scope) bool { return r.model.Shape(s, expr).Measures })
		} else if source.IsLength(node) {
			describe(source.Call(node, "length")[0])
		}
		return false
	}
	for _, b := range m.Counted {
		if !b.Shifts {
			continue
		}
		for _, list := range b.lists() {
			if describe(list); m.List(list).Ephemeral {
				b.obstruct(list.Range(), "%s is ephemeral, so no plan shows its items", m.Describe(list))
			}
		}
		r.findForks(scopes, b)
		for at, factor := range b.Count.Factors {
			b.Count.Factors[at].Measures = slices.ContainsFunc(scopes, func(s *source.Scope) bool { return r.model.Shape(s, factor.Size).Measures })
		}
		for _, l := range b.Lookups {
			if l.Modulus != nil {
				m.Contains(l.Modulus, describeSizes)
			}
		}
		for _, use := range b.Numbers {
			m.Contains(use.Arithmetic, describeSizes)
		}
	}
}

// lists returns the lists that a block measures or picks from, but for the instances of blocks.
func (b *Block) lists() (lists []hclsyntax.Expression) {
	for _, length := range b.Count.Lengths(b.Module) {
		lists = append(lists, length.List)
	}
	for _, l := range b.Lookups {
		if l.Target == nil {
			lists = append(lists, l.List)
		}
		if l.CutFrom != nil {
			lists = append(lists, l.CutFrom)
		}
	}
	return lists
}

// ListName returns "zones" for var.zones, local.network.zones, data.cloud_zones.all.names
// or sort(var.zones), and "" for an expression that has no such name.
func ListName(list hclsyntax.Expression) (name string) {
	if _, isWrittenOut := list.(*hclsyntax.TupleConsExpr); isWrittenOut || list == nil {
		return ""
	}
	for _, steps := range list.Variables() {
		for _, step := range steps[1:] {
			name = cmp.Or(source.StepName(step), name)
		}
		if steps.RootName() == "data" && len(steps) > 1 && (name == "names" || name == "ids") {
			_, name, _ = strings.Cut(source.StepName(steps[1]), "_")
		}
		if name != "" && steps.RootName() != "path" {
			return name
		}
		name = ""
	}
	return ""
}
