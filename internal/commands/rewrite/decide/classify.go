package decide

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

// lengthOf returns how many items of a binding's list are in use.
func lengthOf(f *folder, i *facts.Instance, b *Binding) int {
	switch {
	case b.Modulus != nil:
		return f.Number(i, b.Modulus)
	case b.Lookups[0].Target != nil:
		return f.size(i, b.Target)
	}
	return len(f.Items(i, b.List()))
}

// fit is how a list's length compares with a group's size, over the instances that use it.
type fit struct {
	unknown, empty, shorter, unequal, equal, compared bool
}

func measure(f *folder, g *Group, b *Binding) (result fit) {
	inUse := func(i *facts.Instance) bool {
		return slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return l.In.Instances[i] > 0 })
	}
	anyInUse := f.InAny(inUse)
	b.Sliced = g.Limit != nil && b.Target == nil
	for _, i := range f.Instances {
		n, size := lengthOf(f, i, b), f.size(i, g)
		whole := size
		if g.List != nil {
			whole = len(f.Items(i, g.List))
		}
		switch {
		case anyInUse && !inUse(i):
		case b.Target == nil && !f.Value(i, b.List()).IsKnown():
			result.unknown = true
		case n == 0 && size > 0:
			result.empty = true
		default:
			result.compared = result.compared || n > 0
			result.equal = result.equal || (n > 0 && n == size)
			result.shorter = result.shorter || n < size
			result.unequal = result.unequal || (n != size && (n != whole || b.Target != nil))
			b.Sliced = b.Sliced && n == whole
		}
	}
	return result
}

// describeBinding records what the source and the values show of a binding, whatever its kind.
func describeBinding(f *folder, g *Group, b *Binding) (blocks []*Member, lengths fit) {
	for _, l := range b.Lookups {
		blocks, b.Direct = append(blocks, l.In), b.Direct || !l.Wraps
	}
	lengths, b.Conditions = measure(f, g, b), sharedConditions(f.Module, blocks)
	isAlwaysRead := slices.ContainsFunc(b.Lookups, func(l *Lookup) bool {
		return !l.Optional && l.In.Limit == nil && l.In.Group == g && f.Implies(b.Conditions, l.In.Count.Conditions)
	})
	isFactorAlwaysRead := slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return !l.Optional && l.In.Group != g }) && len(g.Members) == 0
	b.MayBeEmpty = lengths.empty || (b.Target != nil && !f.Implies(b.Conditions, b.Target.Conditions)) || (!isAlwaysRead && !isFactorAlwaysRead)
	if b.Target == nil {
		b.MayBeNull, b.HoldsNumbers = f.MayBeNull(b.List()) || (b.MayBeEmpty && f.isForAnyCaller()), f.HoldsOnly(b.List(), cty.Number)
	}
	return blocks, lengths
}

// classify decides whether a list is parallel to the key list, or is dealt out to the keys.
func classify(f *folder, g *Group, b *Binding) {
	blocks, lengths := describeBinding(f, g, b)
	expr := b.List()
	if b.Target != nil && b.Target.List != nil {
		expr = b.Target.List
	}
	list := f.List(expr)
	isFlagged := func(flags []string) bool {
		return slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return f.isFlagged(flags, l.Lookup) })
	}
	parallel, rotate := isFlagged(f.selection.Parallel), isFlagged(f.selection.Rotate)
	isRelated := g.List != nil && list.Related(f.List(g.List))
	// Nobody can remove an item from a data source's list, or a fixed one, to keep it parallel.
	isBeyondEdits := b.Target == nil && (list.Fixed || (list.Read && !isRelated && (g.List == nil || !f.List(g.List).Read)))

	switch unkeyed := unkeyedAmong(f, list.Blocks()); {
	case b.Target == nil && f.IsOther(expr) && b.Direct && !rotate && g.Form != Numbered:
		leaveUsers(f, b, "%[1]s is a map from positions, so its entries would have to be renumbered as before. Make it a list or, if it is a fixed table, pass --rotate %[1]s")
	case b.Target == nil && f.IsOther(expr), b.Target == nil && list.Fixed && g.Form == Numbered:
		b.Kind = ByNumber
	case lengths.unknown:
		leaveUsers(f, b, "the length of %s is not known until apply. Apply first")
	case b.Target == nil && list.Given:
		leaveUsers(f, b, "%s is what a resource returns, so an edit may give it other items altogether. Pick from the list that the resource is given")
	case unkeyed != nil && b.Target == nil:
		leaveUsers(f, b, "it picks by position from %s, which comes from "+unkeyed.Name+", and that block keeps its count")
	case f.isForAnyCaller() && b.Target != nil && !parallel && fitsAnyTargets(b):
		// Another caller may have more of those instances, or fewer, whatever this one has.
		b.Kind = Placement
	case f.isForAnyCaller() && g.Form == Keyed && !list.Positional && !rotate && (parallel || isPadded(b)) && goesWith(list, f.List(g.List)):
		b.Kind = AtPosition
	case lengths.shorter && b.Direct:
		leaveUsers(f, b, "%s has items for only its first instances, so they would still shift")
	case list.Positional && b.Target == nil:
		leaveUsers(f, b, "the items of %s are calculated from their positions, so they would still shift")
	case !rotate && lengths.unequal && !lengths.shorter && g.Form == Keyed && goesWith(list, f.List(g.List)) &&
		(parallel || (b.Direct && lengths.equal && !isPlaceable(f, g, b, false))):
		// It is parallel, and has spare items somewhere. Unless the user says so, a list that could
		// be a pool is taken for one, which is safe whichever it is.
		b.Kind = AtPosition
	case rotate || lengths.unequal:
		deal(f, g, b, rotate || lengths.shorter)
	case !parallel && isBeyondEdits && (lengths.compared || g.Form != Keyed):
		deal(f, g, b, false)
	case b.Target == nil && list.IsAppliedWhole() && g.Form == Keyed:
		leaveUsers(f, b, "one new id would make all of %s unknown, and so change every instance. Take the ids from their block as they are, as in R[count.index].id")
	case !parallel && !b.Direct && (lengths.compared || !b.MayBeEmpty || f.isForAnyCaller()) && !isRelated:
		askParallel(f, g, blocks, b.Lookups[0])
	case g.Form == Numbered && !parallel:
		deal(f, g, b, false)
	case g.Form != Keyed:
		leaveUsers(f, b, "%s has one item for each of its instances, but can't give them their keys")
	case (lengths.compared || f.isForAnyCaller()) && !goesWith(list, f.List(g.List)):
		leaveUsers(f, b, "%s and "+escapePercent(f.Describe(g.List))+" are sorted, filtered or cut each by itself, so an edit to both would pair other items")
	case f.isForAnyCaller():
		b.Kind = AtPosition
	case b.MayBeEmpty || !f.Implies(g.Conditions, b.Conditions) || (g.Limit != nil) != b.Sliced || b.Modulus != nil ||
		(b.Target == nil && (len(list.Blocks()) > 0 || f.Sensitive(expr))):
		b.Kind = SideMap
	default:
		b.Kind = Column
	}
}

// goesWith reports whether two lists still pair the same items after each has gained or lost one.
func goesWith(a, b facts.List) bool {
	isMadeFromOther := facts.Overlap(a.From, b.Orders) || facts.Overlap(b.From, a.Orders)
	return len(a.Orders) > 0 && (a.SameOrder(b) || (!a.Sorted && !b.Sorted && a.Cut == b.Cut && !isMadeFromOther))
}

// unkeyedAmong returns one of the module's blocks that shifts and keeps its count, or nil.
func unkeyedAmong(f *folder, blocks []*source.Block) *source.Block {
	for _, b := range f.Counted {
		if b.Shifts && f.decided.groupOf(b.Block) == nil && slices.Contains(blocks, b.Block) {
			return b.Block
		}
	}
	return nil
}

// deal settles a list whose values are spread over the keys. A list that is too long
// ever to wrap around may be a parallel one with spare items, and the key's number
// would then be a position in it.
func deal(f *folder, g *Group, b *Binding, rotates bool) {
	_, inline := b.List().(*hclsyntax.TupleConsExpr)
	switch {
	case b.Modulus != nil && usesSize(f, b.Modulus):
		leaveUsers(f, b, "it picks from %s by the remainder of another list's length, which changes with that list")
	case isPlaceable(f, g, b, rotates):
		b.Kind = Placement
	case g.Form == Numbered:
		leaveUsers(f, b, "the items of %s can't be remembered by value, as they are not distinct names")
	case rotates || inline || f.List(b.List()).Fixed:
		b.Kind = ByNumber
	case f.List(b.List()).Read:
		leaveUsers(f, b, "%s comes from a data source, and its items can't be remembered by value")
	default:
		leaveUsers(f, b, "%[1]s has more items than there are instances, and they can't be remembered by value. "+
			"Remove the spare items, or, if it is a fixed table, pass --rotate %[1]s")
	}
}

// isPlaceable reports whether a list's values, or else their names, can be the targets of a
// keyed_placement. Only a rotation may repeat a value.
func isPlaceable(f *folder, g *Group, b *Binding, rotates bool) bool {
	if f.isForAnyCaller() && !fitsAnyTargets(b) {
		return false
	} else if b.Target != nil {
		return true
	}
	list := b.List()
	key := defaultKey(f.Values, list)
	if f.Sensitive(list) || danger(f, g, list, key) != harmless || f.InAny(func(i *facts.Instance) bool { return lengthOf(f, i, b) > len(f.Items(i, list)) }) {
		return false
	}
	_, err := keysOf(f.Values, list, key)
	if key != "." {
		if err == nil && key == "name" && flaw(f.Values, list, key) == "" && !b.MayBeNull && !f.isForAnyCaller() {
			b.Key = key
		}
		return b.Key != ""
	}
	isTarget := func(item cty.Value) bool {
		_, valid := collection.AsKeys(cty.TupleVal([]cty.Value{item}))
		return valid
	}
	b.Repeats = ((err != nil && rotates) || (err == nil && f.isForAnyCaller())) && !slices.ContainsFunc(f.AllItems(list), func(item cty.Value) bool { return !isTarget(item) })
	return (err == nil || b.Repeats) && (holdsTexts(f.Values, list) || b.HoldsNumbers)
}

func leaveUsers(f *folder, b *Binding, format string) {
	for _, l := range b.Lookups {
		f.leave(l.In, l.Node.Range(), format, f.listName(l.Lookup))
	}
}

func escapePercent(text string) string { return strings.ReplaceAll(text, "%", "%%") }
