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
}

// writtenInPlace stands for a list that the expression itself spells out, and for
// any source when the plan has no configuration.
const writtenInPlace = "(in place)"

func (f family) trait(c *plan.Column) trait {
	values, distinct := f.oldValues(c), f.distinct(c)
	t := trait{
		label: f.block().Name + ": " + f.block().Spell(c),
		name:  c.IsName(), otherName: distinct && strings.HasSuffix(c.Field(), "name"), text: f.holdsText(c),
		ranges: distinct && !slices.ContainsFunc(values, func(v string) bool {
			_, err := netip.ParsePrefix(v)
			return err != nil
		}),
	}
	sources := f.block().Sources(c, len(f[0].series.parent.Path))
	t.distinct, t.computed = distinct, sources.Scalar && len(sources.Lists) == 0 && len(sources.Blocks) == 0
	var possible []string
	for _, list := range sources.Lists {
		if possible = append(possible, list.Name); f.comesFrom(c, list) {
			t.lists, t.certain = append(t.lists, list.Name), true
		}
	}
	if t.certain {
		return t
	}

	sequence, isSequence := plan.AsSequence(values)
	t.positional = isSequence && (!t.name || sequence.Numbered())
	for _, list := range sources.Lists {
		// A value may be computed from a list in a way that hides it, but hardly a sequence.
		if list.Items == nil || !t.positional {
			t.lists = append(t.lists, list.Name)
		}
	}
	t.certain = !t.positional && len(possible) == 1 && sources.Lists[0].Items == nil
	if len(t.lists) == 0 && !t.positional {
		t.lists = []string{writtenInPlace}
	}
	return t
}

// comesFrom reports whether each planned value in a column holds something of the
// list's item at that index, other than what all its items share.
func (f family) comesFrom(c *plan.Column, list plan.List) bool {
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
	for _, m := range f {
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
func (f family) differing() (columns []*plan.Column) {
	type tally struct {
		first          plan.Leaf
		count          int
		differs, links bool
	}
	tallies, old := map[*plan.Column]*tally{}, 0
	for _, m := range f {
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
		if (t.differs || t.count < old) && !t.links && f.block().Sets(c) {
			columns = append(columns, c)
		}
	}
	slices.SortFunc(columns, plan.ByPath)
	return columns
}

// leavesBehind reports whether a value stays at its index although the item at
// index from is taken to go to index to.
func (f family) leavesBehind(c *plan.Column, from, to int) bool {
	giver, hasGiver := f.at(from)
	taker, hasTaker := f.at(to)
	return hasGiver && hasTaker && !giver.Created() && !taker.Removed() && taker.After.Knows(c) &&
		!giver.Before.At(c).Same(taker.After.At(c)) && (giver.Keeps(c) || taker.Keeps(c))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
