package shift

// rule decides a question if it applies to the facts.
type rule[Facts any] struct {
	name    string
	yes     bool
	applies func(Facts) bool
}

// decide returns the first rule that applies. If none does, the answer is no.
func decide[Facts any](rules []rule[Facts], facts Facts) rule[Facts] {
	for _, r := range rules {
		if r.applies(facts) {
			return r
		}
	}
	return rule[Facts]{}
}

// nameIfYes returns the rule's name if its answer is yes, and otherwise nothing.
func (r rule[Facts]) nameIfYes() string {
	if r.yes {
		return r.name
	}
	return ""
}

const (
	namePasses        = "name_passes"
	siblingNamePasses = "sibling_name_passes"
)

func shiftRule(e evidence) string {
	return decide(shiftRules, e).nameIfYes()
}

// shiftRules tell a shift within count from edits that happen to reuse a
// neighbour's values, such as growing one disk to the size of the next.
var shiftRules = []rule[evidence]{
	// An item is what its name says.
	{namePasses, true, func(e evidence) bool {
		return e.passes(func(t trait) bool { return t.name })
	}},
	{"own_name_stays", false, func(e evidence) bool {
		// A network range is unique by nature, so it outweighs a name that isn't known to come from the same list.
		return e.leaves(func(t trait) bool {
			return t.isRealName() && e.mayBeOwn(t) && (e.sharesListWithPassing(t) || !e.passes(holdsRanges))
		})
	}},
	// Subnets take their ranges from one list, and their names from the list of zones.
	{"one_list_edited", true, func(e evidence) bool {
		return e.leaves(trait.isRealName) &&
			e.passes(func(t trait) bool { return t.ranges || (t.certain && overlap(t.lists, e.countedOver)) })
	}},
	{siblingNamePasses, true, func(e evidence) bool {
		return e.siblings == namesPass
	}},
	// The disks of two named servers exchange sizes.
	{"sibling_name_stays", false, func(e evidence) bool {
		return e.siblings == namesStay && !e.passes(identifies)
	}},
	{"name_stays", false, func(e evidence) bool {
		return e.leaves(trait.isRealName)
	}},
	{"own_value_stays", false, func(e evidence) bool {
		return e.leaves(func(t trait) bool { return t.certain && e.mayBeOwn(t) }) && !e.passes(identifies)
	}},
	{"identifier_passes", true, func(e evidence) bool {
		return e.passes(func(t trait) bool { return t.otherName })
	}},
	// A priority of var.n - count.index passes along when var.n changes.
	{"no_list_involved", false, func(e evidence) bool {
		return !e.passes(func(t trait) bool { return !t.computed })
	}},
	{"list_resized", true, func(e evidence) bool {
		return e.anchored
	}},
	{"items_exchanged", true, func(e evidence) bool {
		return e.closed && (len(e.leftBehind) == 0 || e.replaces)
	}},
	// Items leave at one end and arrive at the other. Numbers would as well be
	// settings that each grow by a step.
	{"items_move_along", true, func(e evidence) bool {
		return e.passes(func(t trait) bool { return t.text }) && (len(e.leftBehind) == 0 || (e.replaces && e.takeovers > 1))
	}},
}

// identifies reports whether a trait is no name, and yet says which item an object is.
func identifies(t trait) bool {
	return t.otherName || t.ranges
}

func holdsRanges(t trait) bool {
	return t.ranges
}

// overlapsPassing reports whether a trait comes from a list that a passing value
// may come from, so that both are parts of one item.
func overlapsPassing(e evidence, t trait) bool {
	return e.passes(func(passing trait) bool { return overlap(passing.lists, t.lists) })
}
