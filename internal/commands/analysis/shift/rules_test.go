package shift

import "testing"

// expectRules checks the rule that decides each case, and that every rule decides one.
func expectRules[Facts any](t *testing.T, rules []rule[Facts], cases map[string]decided[Facts]) {
	t.Helper()
	used := map[string]bool{}
	for name, c := range cases {
		got := decide(rules, c.facts)
		if used[got.name] = true; got.name != c.rule || got.yes != c.yes {
			t.Errorf("%s: %q decided %t, want %q to decide %t", name, got.name, got.yes, c.rule, c.yes)
		}
	}
	for _, r := range rules {
		if !used[r.name] {
			t.Errorf("no case is decided by %q", r.name)
		}
	}
}

type decided[Facts any] struct {
	facts Facts
	rule  string
	yes   bool
}

func (t trait) from(lists ...string) trait {
	t.lists, t.certain = lists, len(lists) == 1
	return t
}

var (
	name     = trait{name: true, text: true}
	username = trait{otherName: true, text: true}
	number   = trait{}
	text     = trait{text: true}
	ranges   = trait{text: true, ranges: true}
	position = trait{positional: true}
)

func traits(all ...trait) []trait { return all }

func TestShiftRules(t *testing.T) {
	items := []string{"items"}
	expectRules(t, shiftRules, map[string]decided[evidence]{
		"a name moves": {evidence{passing: traits(name), leftBehind: traits(text)}, "name_passes", true},
		"a named disk grows to the dropped one's size": {
			evidence{passing: traits(number.from("items")), leftBehind: traits(name.from("items")), anchored: true}, "own_name_stays", false,
		},
		"sizes are swapped beside the counted names": {
			evidence{passing: traits(number.from("sizes")), leftBehind: traits(name.from("items")), countedOver: items, closed: true}, "own_name_stays", false,
		},
		"the same list names servers that move": {evidence{passing: traits(number), siblings: namesPass}, "sibling_name_passes", true},
		"the same list names servers that stay": {evidence{passing: traits(number), siblings: namesStay, closed: true}, "sibling_name_stays", false},
		"ranges move under the zones' names": {
			evidence{passing: traits(ranges.from("ranges")), leftBehind: traits(name.from("zones"))}, "one_list_edited", true,
		},
		"the same, where the count looks at the zones too": {
			evidence{passing: traits(ranges.from("ranges")), leftBehind: traits(name.from("zones")), countedOver: []string{"zones"}, siblings: namesStay}, "one_list_edited", true,
		},
		"the counted list moves under another's names": {
			evidence{passing: traits(text.from("items")), leftBehind: traits(name.from("zones")), countedOver: items}, "one_list_edited", true,
		},
		"named servers swap images": {
			evidence{passing: traits(text.from("images")), leftBehind: traits(name.from("names")), closed: true, replaces: true}, "name_stays", false,
		},
		"a part of the item stays": {
			evidence{passing: traits(number.from("items")), leftBehind: traits(text.from("items")), anchored: true}, "own_value_stays", false,
		},
		"a username moves":                    {evidence{passing: traits(username)}, "identifier_passes", true},
		"the last item's size moves up":       {evidence{passing: traits(number), leftBehind: traits(position), anchored: true}, "list_resized", true},
		"disks of named servers swap sizes":   {evidence{passing: traits(number), partners: namesStay, closed: true}, "partner_name_stays", false},
		"the same, as the last server goes":   {evidence{passing: traits(number), partners: namesStay, anchored: true}, "partner_name_stays", false},
		"a priority counts down from var.n":   {evidence{passing: traits(trait{computed: true}), anchored: true}, "no_list_involved", false},
		"two ports are swapped":               {evidence{passing: traits(number), closed: true}, "items_exchanged", true},
		"numbered servers swap sizes":         {evidence{passing: traits(number), leftBehind: traits(position), closed: true}, "", false},
		"the first goes and a last one comes": {evidence{passing: traits(text), takeovers: 2}, "items_move_along", true},
		"each takes the next size up":         {evidence{passing: traits(number), takeovers: 2}, "", false},
	})
}

func TestFollowRules(t *testing.T) {
	items, subnets := []string{"items"}, []string{"subnets"}
	expectRules(t, followRules, map[string]decided[following]{
		"addresses that nothing tells apart": {following{isParent: true}, "interchangeable", true},
		"databases with names of their own":  {following{staying: traits(name)}, "has_own_names", false},
		"named disks that shrink with it":    {following{staying: traits(name), resized: true}, namesInDoubt, false},
		"subnets over their own list": {
			following{isParent: true, resized: true, staying: traits(ranges.from("subnets")), countedOver: subnets, leaderCountedOver: items}, "has_own_list", false,
		},
		"attachments with device letters":      {following{staying: traits(position)}, "differs_by_position", true},
		"attachments from a second list":       {following{staying: traits(text), countedOver: items, leaderCountedOver: items}, "counted_with_leader", true},
		"machines reordered over subnets":      {following{isParent: true, staying: traits(position)}, "only_leader_reordered", false},
		"parents whose values could be either": {following{isParent: true, resized: true, staying: traits(text)}, "", false},
	})
}

func TestDerivedRules(t *testing.T) {
	expectRules(t, derivedRules, map[string]decided[dealing]{
		"one value is reused, another is new": {dealing{given: 2, taken: 2, passed: 1}, "new_values", false},
		"two devices are swapped":             {dealing{given: 2, taken: 2, passed: 2, replaces: true, distinct: true}, "positions_exchanged", true},
		"two settings are swapped":            {dealing{given: 2, taken: 2, passed: 2, distinct: true}, "settings_exchanged", false},
		"numbers close ranks": {
			dealing{given: 2, taken: 1, passed: 1, changed: 1, anchored: true, distinct: true, ranked: true, similar: true}, "positions_dealt_anew", true,
		},
		"a release is promoted": {dealing{given: 2, taken: 1, passed: 1, changed: 1, anchored: true, distinct: true}, "", false},
	})
}

func TestNestedRules(t *testing.T) {
	expectRules(t, nestedRules, map[string]decided[nesting]{
		"literal blocks":          {nesting{byHand: true, anchored: true}, "blocks_written_by_hand", false},
		"a named rule is edited":  {nesting{ownNameStays: true, anchored: true}, "nested_name_stays", false},
		"the first disk goes":     {nesting{anchored: true, fields: 1}, "nested_list_resized", true},
		"two disks change places": {nesting{closed: true, fields: 2}, "nested_blocks_exchanged", true},
		"two sizes are swapped":   {nesting{closed: true, fields: 1}, "", false},
	})
}
