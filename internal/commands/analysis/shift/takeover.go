package shift

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

type takeover struct {
	taker, giver member
	columns      []*plan.Column
}

func (t takeover) anchored() bool {
	return t.taker.Created() || t.giver.Removed()
}

func (t takeover) replaces() bool {
	return t.taker.Replaced() || t.giver.Replaced()
}

// takeovers pairs each member that takes values in the passing columns with the
// one old member that had them. Ids, and values derived from the index, stay
// behind, so no other column is compared.
//
// complete reports that those columns tell all old members apart, so that no
// other takeover can have gone unseen.
func (g group) takeovers(passing []*plan.Column) (found []takeover, complete bool) {
	settled := map[*plan.Change]bool{}
	for _, columns := range g.identifying(passing) {
		includes := func(c *plan.Column) bool { return slices.Contains(columns, c) }
		givers, old := make(map[uint64][]member, len(g)), 0
		for _, m := range g {
			if !m.Created() {
				signature := m.Before.Signature(includes)
				givers[signature], old = append(givers[signature], m), old+1
			}
		}
		complete = complete || len(givers) == old
		for _, m := range g {
			candidates := givers[m.After.Signature(includes)]
			if len(candidates) != 1 || settled[m.Change] {
				continue
			}
			giver := candidates[0]
			taken := slices.DeleteFunc(slices.Clone(passing), func(c *plan.Column) bool {
				return !m.Takes(c) || !giver.Gives(c) || giver.Before.At(c) != m.After.At(c)
			})
			if len(taken) > 0 {
				settled[m.Change], found = true, append(found, takeover{m, giver, taken})
			}
		}
	}
	// An item goes to one place. Several that get its values were just edited.
	takers := map[*plan.Change]int{}
	for _, t := range found {
		takers[t.giver.Change]++
	}
	complete = complete && len(takers) == len(found)
	return slices.DeleteFunc(found, func(t takeover) bool { return takers[t.giver.Change] > 1 }), complete
}

// identifying returns the sets of columns by which to recognise an item, best
// first. An item that was edited as it moved is still known by its name, or
// failing that by some text that it alone has.
func (g group) identifying(passing []*plan.Column) [][]*plan.Column {
	if names := slices.DeleteFunc(slices.Clone(passing), func(c *plan.Column) bool { return !c.IsName() || !g.distinct(c) }); len(names) > 0 {
		return [][]*plan.Column{names}
	}
	sets := [][]*plan.Column{passing}
	for _, c := range passing {
		if g.distinct(c) && g.holdsText(c) {
			sets = append(sets, []*plan.Column{c})
		}
	}
	return sets
}

// closed reports whether the takeovers only exchange values, in one or more rings.
func closed(takeovers []takeover) bool {
	takers := map[*plan.Change]bool{}
	for _, t := range takeovers {
		takers[t.taker.Change] = true
	}
	return !slices.ContainsFunc(takeovers, func(t takeover) bool { return !takers[t.giver.Change] })
}
