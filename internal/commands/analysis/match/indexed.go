package match

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// A name may hold an item's position as well as its own part, as "t2_acme" does.

var digits = regexp.MustCompile(`\d+`)

// succession is a column of a block whose objects go, and the block that they may go to.
type succession struct {
	from, to *plan.Block
	column   *plan.Column
}

// ownPart returns a name without its position, if the names of that column hold one.
func (n *names) ownPart(of succession, name string) (part string, holdsPosition bool) {
	place, known := n.positions[of]
	if !known {
		if n.positions == nil {
			n.positions = map[succession]int{}
		}
		place = placeOfPosition(of)
		n.positions[of] = place
	}
	if place < 0 {
		return name, false
	}
	part, _, ok := cutNumber(name, place)
	return part, ok
}

// cutNumber takes one of the numbers out of a name. The first has the place 0.
func cutNumber(name string, place int) (rest string, number int, ok bool) {
	found := digits.FindAllStringIndex(name, place+1)
	if len(found) <= place {
		return name, 0, false
	}
	start, end := found[place][0], found[place][1]
	number, err := strconv.Atoi(name[start:end])
	return name[:start] + "#" + name[end:], number, err == nil
}

// placeOfPosition returns which of the numbers in a column's names is a position, or -1. It counts the
// objects both before and after the plan, the rest of each name tells them apart, and no other number does both.
func placeOfPosition(of succession) int {
	var before, after []string
	for _, x := range of.from.Instances {
		if !x.Created() {
			before = append(before, x.Before.At(of.column).Value)
		}
	}
	for _, x := range of.to.Instances {
		if !x.Removed() {
			after = append(after, x.After.At(of.column).Value)
		}
	}
	if len(before) < 2 || !of.to.Sources(of.column, 0).MayReadList() {
		return -1
	}
	var places []int
	for place := range len(digits.FindAllString(before[0], -1)) {
		if first := countsFrom(before, place); (first == 0 || first == 1) && countsFrom(after, place) == first {
			places = append(places, place)
		}
	}
	// In "t1_app-02", both numbers may count. The one that is part of the key is the item's.
	if len(places) > 1 {
		places = slices.DeleteFunc(places, func(place int) bool {
			return slices.ContainsFunc(of.to.Instances, func(t *plan.Instance) bool {
				name := t.After.At(of.column).Value
				rest, _, _ := cutNumber(name, place)
				return plan.IndexWords(name, label(t)) >= 0 && plan.IndexWords(rest, label(t)) < 0
			})
		})
	}
	if len(places) != 1 {
		return -1
	}
	return places[0]
}

// countsFrom returns the lowest number at one place of some names, if those numbers have no gaps and
// the names are told apart without them. Otherwise it returns -1.
func countsFrom(names []string, place int) int {
	var numbers []int
	rests := map[string]bool{}
	for _, name := range names {
		rest, number, ok := cutNumber(name, place)
		if !ok || rests[rest] {
			return -1
		}
		rests[rest], numbers = true, append(numbers, number)
	}
	slices.Sort(numbers)
	if len(numbers) == 0 || len(slices.Compact(numbers)) != len(names) || numbers[len(names)-1]-numbers[0] != len(names)-1 {
		return -1
	}
	return numbers[0]
}

// byOwnPart pairs objects whose names are the same but for the position in them.
func (m *matching) byOwnPart(p *pool) {
	type ownName struct {
		succession
		scope *plan.Module
		part  string
	}
	sources := map[*plan.Block][]*plan.Instance{}
	for _, s := range p.sources {
		if m.open(s) {
			sources[s.Block] = append(sources[s.Block], s)
		}
	}
	byName, indexed := map[ownName]*plan.Instance{}, map[succession]bool{}
	candidates, claims := map[*plan.Instance][]*plan.Instance{}, map[*plan.Instance]int{}
	for _, t := range p.targets {
		at := slices.IndexFunc(t.After.Leaves, func(l plan.Leaf) bool { return l.Column.IsName() })
		if at < 0 || m.taken[t] {
			continue
		}
		name := t.After.Leaves[at]
		for b := range sources {
			of := succession{b, t.Block, name.Column}
			part, holdsPosition := m.names.ownPart(of, name.Value)
			if !holdsPosition {
				continue
			}
			if !indexed[of] {
				indexed[of] = true
				for _, s := range sources[b] {
					old, _ := m.names.ownPart(of, s.Before.At(of.column).Value)
					byName[ownName{of, m.scope(p, s), old}] = s
				}
			}
			if s := byName[ownName{of, m.scope(p, t), part}]; s != nil && p.fits(s, t) {
				candidates[t], claims[s] = append(candidates[t], s), claims[s]+1
			}
		}
	}
	for _, t := range p.targets {
		if len(candidates[t]) == 1 && claims[candidates[t][0]] == 1 {
			m.pair(p, candidates[t][0], t)
		}
	}
}
