package shift

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// nestedShift is a list of nested blocks in which fields pass from one to another.
type nestedShift struct {
	instance  *plan.Instance
	list      plan.NestedList
	takeovers []takeover
	rule      string
}

func nestedShifts(p *plan.Plan) (found []nestedShift) {
	for _, x := range p.Instances {
		if !x.Stays() || x.Action == plan.NoOp {
			continue
		}
		for _, list := range x.NestedLists() {
			if takeovers, rule := shiftWithin(x, list); rule != "" {
				found = append(found, nestedShift{x, list, takeovers, rule})
			}
		}
	}
	return found
}

// nesting describes the takeovers among the nested blocks of one list.
type nesting struct {
	// byHand means that the configuration spells out each block's tag.
	byHand bool
	// ownNameStays means that a block which gives or takes keeps a name of its own.
	ownNameStays     bool
	anchored, closed bool
	// fields counts the fields that pass, and namePasses tells whether a name is among them.
	fields     int
	namePasses bool
}

var nestedRules = []rule[nesting]{
	{"blocks_written_by_hand", false, func(n nesting) bool { return n.byHand }},
	{"nested_name_stays", false, func(n nesting) bool { return n.ownNameStays }},
	{"nested_list_resized", true, func(n nesting) bool { return n.anchored }},
	// With one field, that would as well be two settings that are swapped.
	{"nested_blocks_exchanged", true, func(n nesting) bool { return n.namePasses || (n.closed && n.fields > 1) }},
}

// shiftWithin looks at a list through each field that could tag its blocks.
func shiftWithin(x *plan.Instance, list plan.NestedList) ([]takeover, string) {
	var tags []*plan.Column
	for _, l := range list.Before[0].Leaves {
		if isTag(x.Block, l.Column, list) {
			tags = append(tags, l.Column)
		}
	}
	slices.SortFunc(tags, plan.ByPath)
	for _, tag := range tags {
		g := byTag(x, list, tag)
		passing := g.passing()
		if len(passing) == 0 {
			continue
		}
		takeovers, _ := g.takeovers(passing)
		if len(takeovers) == 0 {
			continue
		}
		facts := nesting{
			byHand:   x.Block.Sets(tag) && !x.Block.Sources(tag, 0).MayReadList(),
			anchored: slices.ContainsFunc(takeovers, takeover.anchored), closed: closed(takeovers), fields: len(passing),
			namePasses: slices.ContainsFunc(passing, func(c *plan.Column) bool { return c.Field() == "name" && g.distinct(c) }),
			ownNameStays: slices.ContainsFunc(takeovers[0].giver.Before.Leaves, func(l plan.Leaf) bool {
				return l.Column.Field() == "name" && !slices.Contains(tags, l.Column) &&
					g.leavesBehind(l.Column, takeovers[0].giver.key.Index, takeovers[0].taker.key.Index)
			}),
		}
		if rule := decide(nestedRules, facts).nameIfYes(); rule != "" {
			return takeovers, rule
		}
	}
	return nil, ""
}

// isTag reports whether a field is what a position gives a nested block: an id
// that the provider made up, or a name or number that is part of a sequence.
func isTag(b *plan.Block, c *plan.Column, list plan.NestedList) bool {
	if c.Parent != list.Column {
		return false
	}
	values, seen := make([]string, len(list.Before)), map[string]bool{}
	for i, element := range list.Before {
		values[i] = element.At(c).Value
		if values[i] == "" || seen[values[i]] {
			return false
		}
		seen[values[i]] = true
	}
	if field := c.Field(); field == "id" || field == "uuid" || (strings.HasSuffix(field, "_id") && !b.Sets(c)) {
		return true
	}
	slices.SortFunc(values, plan.Naturally)
	_, isSequence := plan.AsSequence(values)
	return isSequence && slices.ContainsFunc([]string{"name", "label", "index", "lun", "number"}, func(word string) bool { return strings.HasSuffix(c.Field(), word) })
}

// byTag treats the nested blocks as a group, in which old and new blocks with
// the same tag share a place. A set has no order to go by.
func byTag(x *plan.Instance, list plan.NestedList, tag *plan.Column) (g group) {
	places := map[plan.Leaf]*plan.Change{}
	add := func(change *plan.Change) {
		g = append(g, member{Change: change, instance: x, key: address.Index(len(g))})
	}
	for _, before := range list.Before {
		places[before.At(tag)] = &plan.Change{Action: plan.Delete, Before: before}
		add(places[before.At(tag)])
	}
	for _, after := range list.After {
		if change := places[after.At(tag)]; change != nil {
			change.Action, change.After = plan.Update, after
		} else {
			add(&plan.Change{Action: plan.Create, After: after})
		}
	}
	return g
}
