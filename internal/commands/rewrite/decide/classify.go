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

// reading is what is known of a binding while it is being classified.
type reading struct {
	*Binding
	f *folder
	g *Group
	// blocks lists the members that read it.
	blocks  []*Member
	lengths fit
	// expr is its list or, if that holds a group's instances, their key list. list describes expr.
	expr hclsyntax.Expression
	list facts.List
	// parallel and rotate are the user's flags.
	parallel, rotate bool
}

// classify decides whether a list is parallel to the key list, or is dealt out to the keys.
func classify(f *folder, g *Group, b *Binding) {
	r := reading{Binding: b, f: f, g: g, expr: b.List()}
	r.blocks, r.lengths = describeBinding(f, g, b)
	if b.Target != nil && b.Target.List != nil {
		r.expr = b.Target.List
	}
	isFlagged := func(flags []string) bool {
		return slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return f.isFlagged(flags, l.Lookup) })
	}
	r.list, r.parallel, r.rotate = f.List(r.expr), isFlagged(f.selection.Parallel), isFlagged(f.selection.Rotate)
	if !r.settleByOrigin() && !r.settleForAnyCaller() && !r.settleByItems() {
		r.settleOneForEach()
	}
}

func (r reading) leave(format string) { leaveUsers(r.f, r.Binding, format) }

func (r reading) goesWithKeys() bool { return goesWith(r.list, r.f.List(r.g.List)) }

// settleByOrigin settles a binding by what kind of thing its list is, and reports whether that was enough.
func (r reading) settleByOrigin() bool {
	isValues := r.Target == nil
	switch unkeyed := unkeyedAmong(r.f, r.list.Blocks()); {
	case isValues && r.f.IsOther(r.expr) && r.Direct && !r.rotate && r.g.Form != Numbered:
		r.leave("%[1]s is a map from positions, so its entries would have to be renumbered as before. Make it a list or, if it is a fixed table, pass --rotate %[1]s")
	case isValues && r.f.IsOther(r.expr), isValues && r.list.Fixed && r.g.Form == Numbered:
		r.Kind = ByNumber
	case r.lengths.unknown:
		r.leave("the length of %s is not known until apply. Apply first")
	case isValues && r.list.Given:
		r.leave("%s is what a resource returns, so an edit may give it other items altogether. Pick from the list that the resource is given")
	case isValues && unkeyed != nil:
		r.leave("it picks by position from %s, which comes from " + unkeyed.Name + ", and that block keeps its count")
	default:
		return false
	}
	return true
}

// settleForAnyCaller settles a binding whose length here says nothing about that of other callers.
func (r reading) settleForAnyCaller() bool {
	switch {
	case !r.f.isForAnyCaller():
		return false
	case r.Target != nil && !r.parallel && fitsAnyTargets(r.Binding):
		r.Kind = Placement
	case r.g.Form == Keyed && !r.list.Positional && !r.rotate && (r.parallel || isPadded(r.Binding)) && r.goesWithKeys():
		r.Kind = AtPosition
	default:
		return false
	}
	return true
}

// settleByItems settles a binding that doesn't simply have an item of its own for each instance.
func (r reading) settleByItems() bool {
	switch {
	case r.lengths.shorter && r.Direct:
		r.leave("%s has items for only its first instances, so they would still shift")
	case r.list.Positional && r.Target == nil:
		r.leave("the items of %s are calculated from their positions, so they would still shift")
	case !r.rotate && r.lengths.unequal && !r.lengths.shorter && r.g.Form == Keyed && r.goesWithKeys() &&
		(r.parallel || (r.Direct && r.lengths.equal && !isPlaceable(r.f, r.g, r.Binding, false))):
		// It is parallel, and has spare items somewhere. Unless the user says so, a list that could
		// be a pool is taken for one, which is safe whichever it is.
		r.Kind = AtPosition
	case !r.rotate && r.lengths.unequal && r.Direct && r.Target == nil && len(r.list.Shifting) > 0 && r.g.Form == Keyed:
		r.leave("%[1]s has spare items, but they come from " + r.list.Shifting[0].Address() + ", whose objects are no pool. Pass it the keys of those objects")
	case r.rotate || r.lengths.unequal:
		deal(r.f, r.g, r.Binding, r.rotate || r.lengths.shorter)
	default:
		return false
	}
	return true
}

// settleOneForEach settles a binding that has as many items as there are instances.
func (r reading) settleOneForEach() {
	f, g := r.f, r.g
	isRelated := g.List != nil && r.list.Related(f.List(g.List))
	// Nobody can remove an item from a data source's list, or a fixed one, to keep it parallel.
	isBeyondEdits := r.Target == nil && (r.list.Fixed || (r.list.Read && !isRelated && (g.List == nil || !f.List(g.List).Read)))
	switch {
	case !r.parallel && isBeyondEdits && (r.lengths.compared || g.Form != Keyed):
		deal(f, g, r.Binding, false)
	case r.Target == nil && r.list.IsAppliedWhole() && g.Form == Keyed:
		r.leave("one new id would make all of %s unknown, and so change every instance. Take the ids from their block as they are, as in R[count.index].id")
	case !r.parallel && !r.Direct && (r.lengths.compared || !r.MayBeEmpty || f.isForAnyCaller()) && !isRelated:
		askParallel(f, g, r.blocks, r.Lookups[0])
	case g.Form == Numbered && !r.parallel:
		deal(f, g, r.Binding, false)
	case g.Form != Keyed:
		r.leave("%s has one item for each of its instances, but can't give them their keys")
	case (r.lengths.compared || f.isForAnyCaller()) && !r.goesWithKeys():
		r.leave("%s and " + escapePercent(f.Describe(g.List)) + " are sorted, filtered, cut or chosen each by itself, so an edit to both would pair other items")
	case f.isForAnyCaller():
		r.Kind = AtPosition
	case r.MayBeEmpty || !f.Implies(g.Conditions, r.Conditions) || (g.Limit != nil) != r.Sliced || r.Modulus != nil ||
		(r.Target == nil && (len(r.list.Blocks()) > 0 || f.Sensitive(r.expr))):
		r.Kind = SideMap
	default:
		r.Kind = Column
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
