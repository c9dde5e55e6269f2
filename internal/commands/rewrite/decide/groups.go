package decide

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// hasSize reports whether a count of this identity is the group's size.
func (g *Group) hasSize(identity string) bool {
	if g.List != nil && g.Limit == nil && identity == facts.LengthIdentity(g.Users[0].Module, g.List) {
		return true
	}
	return g.Count.Identity == identity || slices.ContainsFunc(g.Members, func(b *Member) bool { return b.Count.Identity == identity })
}

func (f *folder) size(i *facts.Instance, g *Group) int { return f.Number(i, g.Count.Size) }

func (m *Module) groupOfSize(identity string) *Group {
	if at := slices.IndexFunc(m.Groups, func(g *Group) bool { return g.hasSize(identity) }); at >= 0 {
		return m.Groups[at]
	}
	return nil
}

// groupFor returns the group that has a count's size, which may be a new one.
func (m *Module) groupFor(count facts.Count) *Group {
	g := m.groupOfSize(count.Identity)
	if g == nil {
		g = &Group{Count: count}
		m.Groups = append(m.Groups, g)
	}
	return g
}

func (m *Module) groupOf(b *source.Block) *Group {
	if member := m.Members[b]; member != nil {
		return member.Group
	}
	return nil
}

// formGroups groups the candidates by their counts. It then merges a group that is
// counted by a plain number into one of equal size that it goes with one by one.
func formGroups(f *folder) {
	m := f.decided
	for _, b := range f.remaining() {
		b.Group, m.Members[b.Block.Block] = m.groupFor(b.Count), b
		b.Group.Members = append(b.Group.Members, b)
		for _, factor := range b.Count.Factors {
			m.groupFor(factor)
		}
	}
	for _, b := range f.remaining() {
		for _, l := range b.lookups {
			if f.isForAnyCaller() || l.Divisor != nil || (l.Wraps && !f.isFlagged(f.selection.Parallel, l)) {
				continue
			}
			own, other := b.Group, groupNamedBy(f, l)
			switch {
			case other == nil || other == own || f.InAny(func(i *facts.Instance) bool { return f.size(i, own) != f.size(i, other) }):
			case own.Count.Kind == facts.Number:
				merge(f, own, other)
			case other.Count.Kind == facts.Number && !slices.ContainsFunc(other.Members, func(b *Member) bool { return len(b.lookups) > 0 }):
				merge(f, other, own)
			}
		}
	}
	// A group of data sources that reach no resource can stay as it is.
	m.Groups = slices.DeleteFunc(m.Groups, func(g *Group) bool {
		return !slices.ContainsFunc(g.Members, func(b *Member) bool { return b.Matters })
	})
	for block, b := range m.Members {
		if !slices.Contains(m.Groups, b.Group) {
			delete(m.Members, block)
		}
	}
	for _, g := range m.Groups {
		g.Users = slices.Clone(g.Members)
	}
	for _, g := range m.Groups {
		assignLookups(f, g)
	}
	for _, g := range m.Groups {
		g.Conditions = sharedConditions(f.Module, g.Users)
	}
}

func assignLookups(f *folder, g *Group) {
	if g.Count.Kind == facts.Product {
		splitProduct(f, g)
		return
	}
	for _, b := range g.Members {
		for _, l := range b.lookups {
			if l.Divisor != nil {
				f.leave(b, l.Node.Range(), calculatesPosition)
			}
			g.lookups = append(g.lookups, &Lookup{l, b})
		}
	}
}

const calculatesPosition = "it calculates a position in a list from count.index, and no key can stand for that"

// groupNamedBy returns the group whose instances, or whose own list, a lookup picks from.
func groupNamedBy(f *folder, l facts.Lookup) *Group {
	switch {
	case l.Target != nil:
		return f.decided.groupOf(l.Target.Block)
	case f.List(l.List).Read:
		// A number that equals the length of a data source's list does so by chance.
		return nil
	}
	return f.decided.groupOfSize(facts.LengthIdentity(f.Module.Module, l.List))
}

func merge(f *folder, from, into *Group) {
	for _, b := range from.Members {
		b.Group = into
	}
	into.Members = slices.DeleteFunc(f.remaining(), func(b *Member) bool { return b.Group != into })
	f.decided.Groups = slices.DeleteFunc(f.decided.Groups, func(g *Group) bool { return g == from })
}

// sharedConditions returns the conditions that every one of the blocks has.
func sharedConditions(m *facts.Module, blocks []*Member) []facts.Condition {
	shared := blocks[0].Count.Conditions
	for _, b := range blocks {
		shared = m.Without(shared, m.Without(shared, b.Count.Conditions))
	}
	return shared
}

// listName returns the name by which flags and messages know a lookup's list.
func (f *folder) listName(l facts.Lookup) string {
	if l.Target != nil {
		return l.Target.Name
	}
	return f.Describe(l.List)
}

func (f *folder) isFlagged(flags []string, l facts.Lookup) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return sameList(f.Module.Module, flag, f.listName(l)) })
}

// checkKeyedMembers leaves the blocks that could have kept their numbers, but can't take keys.
func checkKeyedMembers(f *folder, g *Group) {
	for _, b := range g.Members {
		if g.Form != Numbered && len(b.Obstacles) > 0 {
			f.leave(b, b.Obstacles[0].At, "%s", b.Obstacles[0].Reason)
		}
	}
}

// checkTriggers leaves the blocks that replace_triggered_by ties by an index which
// can't become each.key. Terraform takes no other expression there.
func checkTriggers(f *folder) {
	const reason = "replace_triggered_by picks an instance of %s by its index, and takes no expression in its place"
	m := f.decided
	for _, block := range f.Blocks {
		source.EachArgument(block.Block, func(argument *hclsyntax.Attribute, within []*hclsyntax.Block) {
			if argument.Name != "replace_triggered_by" || within[len(within)-1].Type != "lifecycle" {
				return
			}
			source.Walk(argument.Expr, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
				if target, rest := f.Target(source.Traversal(node)); len(rest) > 0 {
					f.leave(m.Keyed(target), node.Range(), reason, nameOf(target))
				}
				if index, ok := node.(*hclsyntax.IndexExpr); ok {
					if target := f.Module.Instances(index.Collection); target != nil && m.groupOf(target) != m.groupOf(block) {
						f.leave(m.Keyed(target), node.Range(), reason, target.Name)
						f.leave(m.Keyed(block), node.Range(), reason, target.Name)
					}
				}
				return true
			})
		})
	}
}

func nameOf(b *source.Block) string {
	if b == nil {
		return ""
	}
	return b.Name
}
