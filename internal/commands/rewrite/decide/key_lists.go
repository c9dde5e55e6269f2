package decide

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
)

// keyLists returns the lists that could give a group its keys, the best first.
func keyLists(f *folder, g *Group, chosen string) []hclsyntax.Expression {
	var lists []hclsyntax.Expression
	seen := map[string]bool{}
	own, ownIsIndexed := g.Count.List, false
	if own != nil && f.IsOther(own) {
		own = nil
	}
	for _, l := range g.lookups {
		identity, isChosen := f.Identity(l.List), f.isNamed(l.List, chosen)
		misfits := func(i *facts.Instance) bool {
			n, size := len(f.Items(i, l.List)), f.size(i, g)
			return n < size || (n != size && (own != nil || (l.Wraps && !isChosen)))
		}
		switch {
		case l.Target != nil || f.IsOther(l.List) || modulusOf(f, g, l) != nil:
		case own != nil && identity == f.Identity(own):
			// The list that is indexed can't be a set, but the one that is measured can.
			own, ownIsIndexed = l.List, true
		case seen[identity] || f.InAny(misfits):
		case isChosen:
			lists, seen[identity] = append(lists, l.List), true
		case f.isFlagged(f.selection.Rotate, l.Lookup) || (l.Wraps && !goesOneByOne(f, g, l)):
		case hasPlainCount(g) && (f.List(l.List).Fixed || (f.List(l.List).Read && isNamedByNumber(g))):
			// Nobody edits that list to remove an instance, so the numbers can stay.
		default:
			lists, seen[identity] = append(lists, l.List), true
		}
	}
	slices.SortStableFunc(lists, func(a, b hclsyntax.Expression) int { return meritOf(f, g, b).compare(meritOf(f, g, a)) })
	if own == nil {
		return lists
	}
	if len(lists) > 0 && !f.Sensitive(own) && !f.List(lists[0]).Read {
		// A list of settings or of ids yields to one of names, and so does a list that the
		// body only reads in another order.
		best := meritOf(f, g, lists[0])
		if best.compareFitness(meritOf(f, g, own)) > 0 || (!ownIsIndexed && best.isUsable && f.List(own).Related(f.List(lists[0]))) {
			return append(lists, own)
		}
	}
	return append([]hclsyntax.Expression{own}, lists...)
}

// merit is how well a list would serve as a key list. Earlier fields weigh more.
type merit struct {
	isUsable, isSafe, holdsNoNumbers                         bool
	holdsNames, hasUniqueKeys, fitsExactly, namesTheInstance bool
}

func meritOf(f *folder, g *Group, list hclsyntax.Expression) merit {
	key := defaultKey(f.Values, list)
	_, err := keysOf(f.Values, list, key)
	return merit{
		isUsable: flaw(f.Values, list, key) == "" && !f.Sensitive(list) && len(f.AllItems(list)) > 0,
		isSafe:   danger(f, g, list, key) == harmless, holdsNoNumbers: !f.HoldsOnly(list, cty.Number),
		holdsNames: holdsNames(f.Values, list), hasUniqueKeys: err == nil,
		fitsExactly: fitsExactly(f, g, list), namesTheInstance: feedsName(f, g, list),
	}
}

// compareFitness compares only what can rule a list out.
func (m merit) compareFitness(other merit) int {
	return compareInTurn([]bool{m.isUsable, m.isSafe, m.holdsNoNumbers}, []bool{other.isUsable, other.isSafe, other.holdsNoNumbers})
}

func (m merit) compare(other merit) int {
	if fitness := m.compareFitness(other); fitness != 0 {
		return fitness
	}
	return compareInTurn([]bool{m.holdsNames, m.hasUniqueKeys, m.fitsExactly, m.namesTheInstance},
		[]bool{other.holdsNames, other.hasUniqueKeys, other.fitsExactly, other.namesTheInstance})
}

func compareInTurn(a, b []bool) int {
	for i := range a {
		if a[i] && !b[i] {
			return 1
		} else if b[i] && !a[i] {
			return -1
		}
	}
	return 0
}

// goesOneByOne reports whether a lookup that could wrap around is not meant to. The
// user may say so. Otherwise its list must be made from the collection that the count
// measures or, where the count is a number, be one of names with that length.
func goesOneByOne(f *folder, g *Group, l *Lookup) bool {
	switch {
	case f.isFlagged(f.selection.Parallel, l.Lookup):
		return true
	case g.Count.List != nil:
		return f.List(g.Count.List).Related(f.List(l.List))
	case l.In.Group == g && facts.Overlap(l.In.Orders, f.List(l.List).Orders):
		// The caller passes the length of this very list.
		return true
	}
	namesIt := l.Whole && strings.EqualFold(l.Argument, "name")
	return fitsExactly(f, g, l.List) && (namesIt || (holdsNames(f.Values, l.List) && !isNamedByNumber(g)))
}

func fitsExactly(f *folder, g *Group, list hclsyntax.Expression) bool {
	return !f.InAny(func(i *facts.Instance) bool { return len(f.Items(i, list)) != f.size(i, g) })
}

// holdsNames reports whether a list is called something like var.user_names, or has items with a name.
func holdsNames(v facts.Values, list hclsyntax.Expression) bool {
	name := facts.ListName(list)
	return (strings.Contains(name, "name") && !strings.Contains(name, "device")) || defaultKey(v, list) == "name"
}

// feedsName reports whether a list's items go into an argument that is called name.
func feedsName(f *folder, g *Group, list hclsyntax.Expression) bool {
	return slices.ContainsFunc(lookupsIn(f, g, list), func(l *Lookup) bool { return strings.EqualFold(l.Argument, "name") })
}

// lookupsIn returns a group's lookups in one list.
func lookupsIn(f *folder, g *Group, list hclsyntax.Expression) []*Lookup {
	return slices.DeleteFunc(slices.Clone(g.lookups), func(l *Lookup) bool { return f.Identity(l.List) != f.Identity(list) })
}

// isNamedByNumber reports whether count.index may go into the name of a group's instances.
func isNamedByNumber(g *Group) bool {
	return slices.ContainsFunc(g.Members, func(b *Member) bool {
		return slices.ContainsFunc(b.Numbers, func(use facts.NumberUse) bool { return use.Names })
	})
}
