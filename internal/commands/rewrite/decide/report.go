package decide

import (
	"fmt"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// add records what has been decided about a folder.
func (d *Decisions) add(f *folder) {
	for _, b := range f.candidates {
		if verdict, isLeft := f.left[b]; isLeft && b.Matters {
			d.Left = append(d.Left, verdict)
		} else if f.decided.Members[b.Block.Block] != nil && (b.Group.Form != Numbered || len(placedLists(f, b)) > 0) {
			d.Rewritten = append(d.Rewritten, Verdict{b.Address(), b.DefRange(), describeMember(f, b)})
		}
	}
	for _, g := range f.decided.Groups {
		d.Notes = slices.Concat(d.Notes, notesOn(f, g), notesOnLists(f, g))
		d.remarkOnGroup(f, g)
	}
	if len(f.decided.Uses) > 0 || slices.ContainsFunc(f.decided.Groups, func(g *Group) bool { return g.Form != Numbered }) {
		d.Modules = append(d.Modules, f.decided)
	}
}

func describeMember(f *folder, b *Member) string {
	total := 0
	for _, n := range b.Instances {
		total += n
	}
	instances := problem.Count(total, "instance")
	if calls := f.OtherCalls(); len(calls) > 0 {
		instances += " here and in " + problem.Join(calls, problem.Shown)
	}
	if b.Group.Form == Numbered {
		return fmt.Sprintf("%s, still numbered, and placed on %s", instances, problem.Join(placedLists(f, b), problem.Shown))
	}
	text := instances + ", keyed by " + keySource(f, b.Group)
	if b.Group.Form == Keyed && b.Group.Key != "." {
		text += fmt.Sprintf(", with the key %q", b.Group.Key)
	}
	return text
}

func keySource(f *folder, g *Group) string {
	switch g.Form {
	case Crossed:
		return keySource(f, g.Outer) + " and " + keySource(f, g.Inner)
	case Numbered:
		return "a number"
	}
	return f.Describe(g.List)
}

// placedLists returns the names of the lists whose items a placement now deals out to a block.
func placedLists(f *folder, b *Member) (names []string) {
	for _, binding := range b.Group.Bindings {
		if at := slices.IndexFunc(binding.Lookups, func(l *Lookup) bool { return l.In == b }); at >= 0 && binding.Kind == Placement {
			names = append(names, f.listName(binding.Lookups[at].Lookup))
		}
	}
	return names
}

// notesOn says which numbers no longer decide a count, and which have a new limit.
func notesOn(f *folder, g *Group) (notes []string) {
	if g.Form == Numbered {
		return nil
	}
	noted := map[string]bool{g.Count.Identity: g.Limit != nil || g.Form == Crossed}
	for _, b := range g.Bindings {
		noted[facts.LengthIdentity(f.Module.Module, b.List())] = true
		if b.Kind == ByNumber && f.IsOther(b.List()) {
			notes = append(notes, fmt.Sprintf("%s is now read by each key's slot, so don't renumber its entries when you edit %s.", f.Describe(b.List()), keySource(f, g)))
		}
	}
	for _, b := range g.Members {
		isOwnLength := g.List != nil && b.Count.List != nil && f.List(b.Count.List).Related(f.List(g.List))
		if !noted[b.Count.Identity] && !isOwnLength {
			size := f.Describe(b.Count.Size)
			if _, isLiteral := source.Integer(b.Count.Size); isLiteral {
				size = "The number " + size
			}
			notes = append(notes, fmt.Sprintf("%s no longer decides how many %s there are: %s does.", size, b.Address(), keySource(f, g)))
		}
		noted[b.Count.Identity] = true
		for _, limit := range []*Limit{g.Limit, b.Limit} {
			if limit != nil && limit.IsNew && !noted["limit "+f.Identity(limit.Size)] {
				noted["limit "+f.Identity(limit.Size)] = true
				notes = append(notes, fmt.Sprintf("%s still decides how many %s there are, but may no longer exceed the length of %s.", f.Describe(limit.Size), b.Address(), keySource(f, g)))
			}
		}
	}
	return notes
}

// notesOnLists says what the rewrite now expects of a group's lists, and can't check in the source.
func notesOnLists(f *folder, g *Group) (notes []string) {
	var parallel []string
	for _, b := range g.Bindings {
		if b.Kind == AtPosition && b.Target == nil {
			parallel = append(parallel, f.Name(b.List()))
		} else if b.Kind == AtPosition {
			parallel = append(parallel, "the instances of "+b.Lookups[0].Target.Name)
		}
		isFlagged := slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return f.isFlagged(f.selection.Rotate, l.Lookup) })
		if b.Kind == Placement && b.Direct && b.Target == nil && g.Form == Keyed && !isFlagged && !f.List(b.List()).Read {
			notes = append(notes, fmt.Sprintf("%s has spare items or a fixed order, so it is taken for a pool: each key keeps its item, however you reorder them. "+
				"If each item belongs to one of %s, restore the files and pass --parallel for it.", f.Name(b.List()), f.Name(g.List)))
		}
	}
	if len(parallel) > 0 {
		notes = append(notes, fmt.Sprintf("Edit %s alike. They go together by position, and their lengths are not checked.",
			problem.Join(append([]string{f.Name(g.List)}, parallel...), len(parallel)+1)))
	}
	if f.isForAnyCaller() && g.Form == Keyed && g.Key != "." {
		notes = append(notes, fmt.Sprintf("Each item of %s must now have the key %q.", f.Name(g.List), g.Key))
	}
	if g.Limit != nil && f.isForAnyCaller() {
		notes = append(notes, fmt.Sprintf("Where %s exceeds the length of %s, the further instances have no key, and still go by position.",
			f.Describe(g.Limit.Size), f.Name(g.List)))
	}
	return notes
}

// remarkOnGroup reports where the rewrite itself keeps a dependence on an order.
func (d *Decisions) remarkOnGroup(f *folder, g *Group) {
	remark := func(b *Member, v Verdict) {
		d.Remarks, d.Unsettled = append(d.Remarks, v), append(d.Unsettled, b.Block.Block)
	}
	if g.Limit != nil && !f.List(g.List).Read && !fitsExactly(f, g, g.List) {
		for _, b := range g.Users {
			if f.HasInstances(b.Block) {
				remark(b, Verdict{b.Address(), b.CountExpr().Range(), fmt.Sprintf("it takes only the first items of %s, so an edit among those "+
					"pushes another item in or out. Remove the spare items, and the number with them", f.Describe(g.List))})
			}
		}
	}
	if g.Form == Keyed && len(g.Members) > 0 {
		if flaw := flaw(f.Values, g.List, g.Key); flaw != "" {
			b := g.Members[0]
			remark(b, Verdict{b.Address(), b.CountExpr().Range(), flaw + ". Create each new item first, as with -target"})
		}
	}
	for _, b := range g.Bindings {
		if b.Kind != ByNumber || f.IsOther(b.List()) || f.List(b.List()).Fixed {
			continue
		}
		for _, l := range b.Lookups {
			remark(l.In, Verdict{l.In.Address(), l.Node.Range(), fmt.Sprintf("it picks from %s by its slot, as the items are not distinct names. "+
				"An edit to that list changes what the other instances get", f.listName(l.Lookup))})
		}
	}
}

// remarkOn reports the places that the rewrite doesn't reach, once for each block. With
// --only, those are the ones that are selected or that share a list with a candidate. A
// fixed pick or a spread always matters only if it shares one.
func (d *Decisions) remarkOn(places []facts.Place, folders []*folder, selection Selection) {
	var concerned []position.Order
	reported := map[*source.Block]bool{}
	for _, f := range folders {
		for b := range f.left {
			reported[b.Block.Block], concerned = true, append(concerned, b.Orders...)
			for _, l := range b.lookups {
				concerned = append(concerned, f.List(l.List).Orders...)
			}
		}
		for _, b := range f.Blocks {
			if reported[b] || b.Ignored() {
				d.Unsettled = append(d.Unsettled, b)
			}
		}
		for _, g := range f.decided.Groups {
			concerned = append(concerned, ordersOf(f, g)...)
			for _, b := range g.Bindings {
				concerned = append(concerned, bindingOrders(f, b)...)
			}
		}
	}
	for _, p := range unsettledPlaces(folders, places) {
		sharesList := facts.Overlap(p.From, concerned) || slices.Contains(concerned, p.Picked)
		if !sharesList && (p.Kind == facts.ConstantPick || p.Kind == facts.Spread) {
			continue
		}
		if len(p.Within) > 0 && !p.Loose {
			d.Unsettled = append(d.Unsettled, p.Within[0])
		}
		switch {
		case p.Loose || p.IsIgnored() || reported[p.Counter] || slices.ContainsFunc(p.Within, func(b *source.Block) bool { return reported[b] }):
		case !sharesList && !selection.includesAny(p.Within):
		default:
			d.Remarks = append(d.Remarks, remarkAt(p))
			if len(p.Within) > 0 {
				reported[p.Within[p.Installed]] = true
			}
		}
	}
}

// remarkOnForks reports the choices between lists that the decisions take as made.
func (d *Decisions) remarkOnForks(forks []facts.Fork) {
	for _, fork := range forks {
		d.Remarks = append(d.Remarks, Verdict{fork.User.Address(), fork.Node.Range(),
			"it is safe only with the list that is chosen here today. The other may shift, so take that out, or give it keys and an allocator"})
	}
}

func remarkAt(p facts.Place) Verdict {
	v := Verdict{Address: p.Address, At: p.At}
	switch p.Kind {
	case facts.Unread:
		v.Reason = "it was not read, so it may depend on a position"
	case facts.Counted:
		v.Reason = "it is not selected, and its instances still shift"
	case facts.ConstantPick:
		v.Reason = fmt.Sprintf("its %s picks from %s by a fixed number, so it gets another item when an earlier one is removed. Pick it by its key", p.Argument, p.List)
	case facts.StoredPick:
		v.Reason = fmt.Sprintf("its %s picks from %s by a fixed or stored number, so it gets another item when an earlier one is removed. Pick it by its key", p.Argument, p.List)
	case facts.Pairs:
		v.Reason = fmt.Sprintf("its %s pairs %s with another list by position, at %s. Look the item up by its key, or join the lists with provider::keyed::zip_by",
			p.Argument, p.List, source.Position(p.Start))
	case facts.Mispairs:
		v.Reason = fmt.Sprintf("its %s pairs %s with another list at %s, and no edit moves the items of both alike. "+
			"Give both the same keys, or deal the items out with keyed_placement", p.Argument, p.List, source.Position(p.Start))
	case facts.Spread:
		v.Reason = spreadReason(p)
	case facts.Lost:
		v.Reason = fmt.Sprintf("a position in %s reaches its %s in a way that can't be followed", p.List, p.Argument)
	default:
		v.Reason = fmt.Sprintf("its %s is worked out from a position in %s. Take that from an allocator", p.Argument, p.List)
	}
	if p.Installed > 0 {
		call := p.Within[p.Installed]
		v = Verdict{call.Address(), call.DefRange(), fmt.Sprintf("%s depends on a position, and an installed module is not rewritten. Pass its lists through keyed_order", p.Address)}
	}
	return v
}

func spreadReason(p facts.Place) string {
	if p.Read != nil {
		return fmt.Sprintf("its %s comes from %s, which Terraform puts off for every item while any instance of %s changes. "+
			"Let the data source refer to that block only through a local, with no condition, and with no depends_on on it or on a module call around it", p.Argument, p.Read.Name, p.List)
	}
	return fmt.Sprintf("its %s is picked from what all instances of %s return together, so one new instance makes it unknown for every item. "+
		"Take it from its own instance", p.Argument, p.List)
}
