package shift

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// trait describes a column in which the items of a list differ.
type trait struct {
	// label spells the block and the column, for messages.
	label string
	// name means a name or a label, and otherName something like a username.
	name, otherName bool
	// distinct means that every item has a value of its own.
	distinct bool
	// computed means that it reads no list, only the index and variables that hold one value.
	computed bool
	// text means that it holds strings, and ranges that they are network ranges.
	text, ranges bool
	// positional means that the values look computed from the index, and are not
	// to be found in any list that the plan shows.
	positional bool
	// lists names the variables and locals that the values may come from.
	lists []string
	// certain means that they do come from those.
	certain bool
	// ownItem means that their expression reads the list that the block is counted over.
	ownItem bool
	// mayBeLink means that they may be made from the objects of another list, as a hash of an id is.
	mayBeLink bool
	// holdsIndex means that each value holds its index, and that some differ in nothing else, as in db-0, web-1 and web-2.
	holdsIndex bool
}

// writtenInPlace stands for a list that the expression itself spells out, and for
// any source when the plan has no configuration.
const writtenInPlace = "(in place)"

func (g group) trait(c *plan.Column, source Source, countedOver []string) trait {
	values, distinct := g.comparedValues(c), g.distinct(c)
	t := trait{
		label: g.block().Name + ": " + g.block().Spell(c), name: c.IsName(), distinct: distinct, text: g.holdsText(c),
		ranges: distinct && !slices.ContainsFunc(values, func(v string) bool {
			_, err := netip.ParsePrefix(v)
			return err != nil
		}),
	}
	sources := g.block().Sources(c, len(g[0].series.parent.Path))
	sequence, isSequence := plan.AsSequence(values)
	looksPositional := isSequence && (!t.name || sequence.Numbered())
	if o, known := source.origin(g.block(), c); known {
		t.computed, t.ownItem = o.number && !o.item && !o.object, o.ownItem
		t.mayBeLink = o.object && !t.name
		t.positional = !o.item || (looksPositional && (o.number || !o.ownItem))
	} else {
		readsNoList := len(sources.Lists) == 0 && !sources.Hidden
		// Objects that have been realigned or moved hold the numbers of their old indexes.
		_, plansSequence := plan.AsSequence(g.plannedValues(c))
		renumbered := g.wasRearranged() && (plansSequence || g.plansNumbers(c))
		countsUp := sources.Scalar || (!isSequence && g.plansNumbers(c))
		t.computed = readsNoList && (renumbered || (countsUp && len(sources.Blocks) == 0))
		t.ownItem = slices.ContainsFunc(sources.Lists, func(list plan.List) bool { return slices.Contains(countedOver, list.Name) })
		t.mayBeLink = !t.name && t.text && g.mayHideALink(c)
		t.positional = looksPositional || (readsNoList && len(sources.Blocks) > 0 && !t.name)
	}
	t.otherName = distinct && !t.computed && (strings.HasSuffix(c.Field(), "name") || g.holdsIDs(c))

	t.holdsIndex = t.text && g.needsIndexIn(c)

	var possible []string
	for _, list := range sources.Lists {
		possible = append(possible, list.Name)
		if g.comesFrom(c, list) {
			t.lists, t.certain = append(t.lists, list.Name), true
		}
	}
	if t.certain {
		t.positional, t.mayBeLink = false, false
		return t
	}
	for _, list := range sources.Lists {
		// A value may be computed from a list in a way that hides it, but hardly a sequence.
		if list.Items == nil || !t.positional {
			t.lists = append(t.lists, list.Name)
		}
	}
	t.certain = !t.positional && !t.mayBeLink && len(possible) == 1 && sources.Lists[0].Items == nil
	if len(t.lists) == 0 && !t.positional {
		t.lists = []string{writtenInPlace}
	}
	return t
}

// mayHideALink reports whether a column may read a repeated block to which no value links the group.
func (g group) mayHideALink(c *plan.Column) bool {
	b, x := g.block(), g[0].instance
	return slices.ContainsFunc(b.Dependencies(), func(other *plan.Block) bool {
		return len(other.Instances) > 1 && b.MayFillFrom(c, other) &&
			!slices.ContainsFunc(x.Parents, func(parent *plan.Instance) bool { return parent.Block == other || parent.Block.DependsOn(other) })
	})
}

// comparedValues returns the old members' values in a column. A single one can only be
// compared with those of the new members, so they are added.
func (g group) comparedValues(c *plan.Column) []string {
	values := g.oldValues(c)
	if len(values) != 1 {
		return values
	}
	for _, m := range g {
		if m.Created() && m.After.Knows(c) {
			values = append(values, m.After.At(c).Value)
		}
	}
	return values
}

// wasRearranged reports whether moved blocks bring some members, or the old ones leave a gap, as after realign.
func (g group) wasRearranged() bool {
	old := slices.DeleteFunc(slices.Clone(g), member.Created)
	return slices.ContainsFunc(g, member.movedIn) || (len(old) > 0 && old[len(old)-1].key.Index >= len(old))
}

// holdsIDs reports whether the provider knows each old object by its value in a column, as by a path.
func (g group) holdsIDs(c *plan.Column) bool {
	id := c.Sibling("id")
	return id != nil && id != c && !slices.ContainsFunc(g, func(m member) bool { return m.Before.At(id).Value != m.Before.At(c).Value })
}

// comesFrom reports whether each planned value in a column holds something of the
// list's item at that index, other than what all its items share.
func (g group) comesFrom(c *plan.Column, list plan.List) bool {
	if len(list.Items) == 0 {
		return false
	}
	uses := map[string]int{}
	for _, item := range list.Items {
		for _, scalar := range slices.Compact(slices.Sorted(slices.Values(item))) {
			uses[scalar]++
		}
	}
	particular := false
	for _, m := range g {
		if m.Removed() {
			continue
		}
		planned, found := strings.ToLower(m.After.At(c).Value), false
		for _, scalar := range list.Items[m.key.Index%len(list.Items)] {
			if plan.IndexWords(planned, strings.ToLower(scalar)) >= 0 {
				found, particular = true, particular || uses[scalar] < len(list.Items) || strings.EqualFold(planned, scalar)
			}
		}
		if !found {
			return false
		}
	}
	return particular
}

// differing returns the configured columns in which the old members are not all
// alike, other than those that hold links.
func (g group) differing() (columns []*plan.Column) {
	type tally struct {
		first          plan.Leaf
		count          int
		differs, links bool
	}
	tallies, old := map[*plan.Column]*tally{}, 0
	for _, m := range g {
		if m.Created() {
			continue
		}
		old++
		for _, l := range m.Before.Leaves {
			t := tallies[l.Column]
			if t == nil {
				t = &tally{first: l}
				tallies[l.Column] = t
			}
			t.count, t.differs = t.count+1, t.differs || l != t.first
		}
		for _, link := range m.instance.Links {
			tallies[link.Column].links = tallies[link.Column].links || link.Parent.Repeated()
		}
	}
	for c, t := range tallies {
		if old == 1 {
			t.differs = len(slices.Compact(g.comparedValues(c))) > 1
		}
		if (t.differs || t.count < old) && !t.links && g.block().Sets(c) {
			columns = append(columns, c)
		}
	}
	slices.SortFunc(columns, plan.ByPath)
	return columns
}

// leavesBehind reports whether a value stays at its index although the item at
// index from is taken to go to index to.
func (g group) leavesBehind(c *plan.Column, from, to int) bool {
	giver, hasGiver := g.at(from)
	taker, hasTaker := g.at(to)
	return hasGiver && hasTaker && !giver.Created() && !taker.Removed() && taker.After.Knows(c) &&
		!giver.Before.At(c).Same(taker.After.At(c)) && (giver.Keeps(c) || taker.Keeps(c))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
