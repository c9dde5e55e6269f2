package decide

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// modulusOf returns a lookup's modulus, unless it is the group's own size and so does nothing.
func modulusOf(f *folder, g *Group, l *Lookup) hclsyntax.Expression {
	if l.Modulus == nil || g.hasSize(facts.ReadCount(f.Module.Module, l.Modulus).Identity) {
		return nil
	}
	return l.Modulus
}

// bindLookups settles what replaces each lookup in a group.
func bindLookups(f *folder, g *Group) {
	if !g.isSettled() {
		return
	}
	type source struct {
		target        *Group
		list, modulus string
	}
	bindings := map[source]*Binding{}
	for _, l := range g.lookups {
		from, modulus := source{list: f.Identity(l.List)}, modulusOf(f, g, l)
		if l.Target != nil {
			from = source{target: f.decided.groupOf(l.Target.Block)}
		}
		switch {
		case modulus == nil && picksOwnKey(g, l, from.target):
			f.decided.Uses[l.Node] = Use{Kind: OwnKey, In: l.In, Group: g, Lookup: l}
		case l.Target != nil && (from.target == nil || from.target.Form == Numbered):
			bindUnkeyed(f, g, l)
		case modulus == nil && g.List != nil && from.list == f.Identity(g.List) && f.isForAnyCaller() && l.In.Group == g && !isItsOwnKey(f, g):
			usePosition(f, g, l)
		case modulus == nil && g.List != nil && from.list == f.Identity(g.List):
			f.decided.Uses[l.Node] = Use{Kind: OwnItem, In: l.In, Group: g, Lookup: l}
		default:
			if modulus != nil {
				from.modulus = f.Identity(modulus)
			}
			if bindings[from] == nil {
				bindings[from] = &Binding{Target: from.target, Modulus: modulus}
				g.Bindings = append(g.Bindings, bindings[from])
			}
			bindings[from].Lookups = append(bindings[from].Lookups, l)
		}
	}
	for _, b := range g.Bindings {
		classify(f, g, b)
		for _, l := range b.Lookups {
			switch b.Kind {
			case ByNumber:
				useNumber(f, g, l)
			case AtPosition:
				usePosition(f, g, l)
			default:
				f.decided.Uses[l.Node] = Use{Kind: Bound, In: l.In, Group: g, Lookup: l, Binding: b}
			}
		}
	}
	describeItems(f, g)
	checkNumberedFamily(f, g)
}

// picksOwnKey reports whether a lookup is among instances that have the group's own keys. A block
// that keeps its numbers needs no key for that, but a product has its factor's number in its key.
func picksOwnKey(g *Group, l *Lookup, target *Group) bool {
	if g.Form != Numbered {
		return target == g
	}
	return l.In.Group != g && l.Target != nil && (target == g || (!l.Target.Shifts && l.Target.Count.Identity == g.Count.Identity))
}

// useNumber lets a lookup pick by the instance's slot, or by its number if it keeps that.
func useNumber(f *folder, g *Group, l *Lookup) {
	switch {
	case l.In.Group != g:
		f.leave(l.In, l.Node.Range(), calculatesPosition)
	case g.Form != Numbered:
		useSlot(f, l.In, l.Index)
	}
}

// bindUnkeyed settles a lookup among the instances of a block that keeps its count.
func bindUnkeyed(f *folder, g *Group, l *Lookup) {
	shifts := l.Target.Shifts && f.decided.groupOf(l.Target.Block) == nil
	switch {
	case g.Form == Numbered && !shifts:
		useNumber(f, g, l)
	case g.Form == Numbered || l.In.Group != g:
		leaveFollower(f, l)
	case isSingle(f, l.Target) && (l.Wraps || l.Choice != nil || l.Optional):
		// Nothing shifts among one instance, and if the choice changes, positions still agree.
		f.decided.Uses[l.Index] = Use{Kind: Position, In: l.In, Group: g}
	case shifts || !l.Wraps || (l.Target.Count.Kind != facts.Switch && usesSize(f, l.Target.Count.Size)):
		leaveFollower(f, l)
	case l.Target.Count.Kind == facts.Switch:
		f.decided.Uses[l.Index] = Use{Kind: Zero, In: l.In, Group: g}
	default:
		useNumber(f, g, l)
	}
}

func leaveFollower(f *folder, l *Lookup) {
	f.leave(l.In, l.Node.Range(), "it picks an instance of %s by position, and that block keeps its count", l.Target.Name)
}

// checkNumberedFamily leaves the blocks that would keep their numbers unchanged, while a block
// that they go with by position is left.
func checkNumberedFamily(f *folder, g *Group) {
	if g.Form != Numbered {
		return
	}
	for _, b := range g.Members {
		for _, other := range f.candidates {
			picksIt := slices.ContainsFunc(other.lookups, func(l facts.Lookup) bool { return l.Target == b.Block && !l.Wraps })
			if _, isLeft := f.left[other]; isLeft && len(b.lookups) == 0 && (picksIt || other.Count.Identity == b.Count.Identity) {
				f.leave(b, b.CountExpr().Range(), "its instances go by position with those of %s, and that block keeps its count", other.Name)
			}
		}
	}
}

// describeItems records what the rendering needs to know of a group's items.
func describeItems(f *folder, g *Group) {
	if g.Form != Keyed {
		g.Uniform, g.ItemsAreKeys = true, g.Form == Numbered
		return
	}
	lists, columns := []hclsyntax.Expression{g.List}, g.Columns()
	for _, b := range columns {
		if b.Target == nil {
			lists = append(lists, b.List())
		}
	}
	g.ItemsAreKeys = g.Key == "." && len(columns) == 0 && holdsTexts(f.Values, g.List)
	if f.isForAnyCaller() {
		g.ItemsAreKeys, g.Uniform = isItsOwnKey(f, g), declaredItemType(f.Values, g.List) != cty.NilType
		return
	}
	g.Uniform = !slices.ContainsFunc(lists, func(list hclsyntax.Expression) bool {
		return source.Call(f.DeclaredType(list), "list", "set") == nil &&
			!f.HoldsOnly(list, cty.String) && !f.HoldsOnly(list, cty.Number) && !f.HoldsOnly(list, cty.Bool)
	})
}

// Columns returns the bindings that are joined to the key list.
func (g *Group) Columns() []*Binding {
	return slices.DeleteFunc(slices.Clone(g.Bindings), func(b *Binding) bool { return b.Kind != Column })
}
