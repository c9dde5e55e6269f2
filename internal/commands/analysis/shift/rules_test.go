package shift

import (
	"slices"
	"testing"
)

// expectRules checks the rule that decides each case, and that this rule no longer
// applies after each of the case's near misses. Every rule must have both.
func expectRules[Facts any](t *testing.T, rules []rule[Facts], cases map[string]decided[Facts], misses []nearMiss[Facts]) {
	t.Helper()
	fires, missed := map[string]bool{}, map[string]bool{}
	for name, c := range cases {
		got := decide(rules, c.facts)
		if fires[got.name] = true; got.name != c.rule || got.yes != c.yes {
			t.Errorf("%s: %q decided %t, want %q to decide %t", name, got.name, got.yes, c.rule, c.yes)
		}
	}
	for _, miss := range misses {
		c := cases[miss.of]
		i := slices.IndexFunc(rules, func(r rule[Facts]) bool { return r.name == c.rule })
		if i < 0 {
			t.Fatalf("%q is not a case that a rule decides", miss.of)
		}
		miss.change(&c.facts)
		if missed[c.rule] = true; rules[i].applies(c.facts) {
			t.Errorf("%s, but %s: %q still applies", miss.of, miss.but, c.rule)
		}
	}
	for _, r := range rules {
		if !fires[r.name] {
			t.Errorf("no case is decided by %q", r.name)
		}
		if !missed[r.name] {
			t.Errorf("%q has no near miss", r.name)
		}
	}
}

// nearMiss is a case with one fact changed.
type nearMiss[Facts any] struct {
	of, but string
	change  func(*Facts)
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
	numbered = trait{positional: true}

	numberedName = trait{name: true, text: true, positional: true}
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
		"servers from the counted list keep their names": {
			evidence{passing: traits(text.from("ranges")), leftBehind: traits(name.from("items")), countedOver: items}, "own_name_stays", false,
		},
		"numbered servers are replaced with each other's images": {
			evidence{passing: traits(text), leftBehind: traits(numbered), closed: true, replaces: true}, "items_exchanged", true,
		},
		"numbered servers are replaced as the images move up": {
			evidence{passing: traits(text), leftBehind: traits(numbered), takeovers: 2, replaces: true}, "items_move_along", true,
		},
		"one server is replaced with the next one's image": {evidence{passing: traits(text), takeovers: 1, replaces: true}, "items_move_along", true},
		"a username moves":                    {evidence{passing: traits(username)}, "identifier_passes", true},
		"the last item's size moves up":       {evidence{passing: traits(number), leftBehind: traits(numbered), anchored: true}, "list_resized", true},
		"a priority counts down from var.n":   {evidence{passing: traits(trait{computed: true}), anchored: true}, "no_list_involved", false},
		"two ports are swapped":               {evidence{passing: traits(number), closed: true}, "items_exchanged", true},
		"numbered servers swap sizes":         {evidence{passing: traits(number), leftBehind: traits(numbered), closed: true}, "", false},
		"the first goes and a last one comes": {evidence{passing: traits(text), takeovers: 2}, "items_move_along", true},
		"each takes the next size up":         {evidence{passing: traits(number), takeovers: 2}, "", false},
	}, []nearMiss[evidence]{
		{"a name moves", "it is other text", func(e *evidence) { e.passing = traits(text) }},
		{"a named disk grows to the dropped one's size", "the name only counts the disks", func(e *evidence) { e.leftBehind = traits(numberedName.from("items")) }},
		{"a named disk grows to the dropped one's size", "the name is from another list", func(e *evidence) { e.leftBehind = traits(name.from("zones")) }},
		{"servers from the counted list keep their names", "ranges pass", func(e *evidence) { e.passing = traits(ranges.from("ranges")) }},
		{"ranges move under the zones' names", "they are other text", func(e *evidence) { e.passing = traits(text.from("ranges")) }},
		{"ranges move under the zones' names", "no name stays", func(e *evidence) { e.leftBehind = traits(text.from("zones")) }},
		{"the counted list moves under another's names", "the text may be from either list", func(e *evidence) { e.passing = traits(text.from("items", "images")) }},
		{"the same list names servers that move", "their names stay", func(e *evidence) { e.siblings = namesStay }},
		{"the same list names servers that stay", "they have no names", func(e *evidence) { e.siblings = noNames }},
		{"named servers swap images", "the names only count them", func(e *evidence) { e.leftBehind = traits(numberedName) }},
		{"a part of the item stays", "it may be from another list", func(e *evidence) { e.leftBehind = traits(text.from("items", "zones")) }},
		{"a part of the item stays", "it is from another list", func(e *evidence) { e.leftBehind = traits(text.from("zones")) }},
		{"a part of the item stays", "a username passes", func(e *evidence) { e.passing = traits(username.from("items")) }},
		{"a part of the item stays", "a range passes", func(e *evidence) { e.passing = traits(ranges.from("items")) }},
		{"a username moves", "it is other text", func(e *evidence) { e.passing = traits(text) }},
		{"the same list names servers that stay", "ranges pass", func(e *evidence) { e.passing = traits(ranges) }},
		{"a priority counts down from var.n", "a value from a list passes too", func(e *evidence) { e.passing = append(e.passing, number) }},
		{"the last item's size moves up", "the list keeps its length", func(e *evidence) { e.anchored = false }},
		{"two ports are swapped", "the values form no ring", func(e *evidence) { e.closed = false }},
		{"numbered servers are replaced with each other's images", "they are updated in place", func(e *evidence) { e.replaces = false }},
		{"the first goes and a last one comes", "the values are numbers", func(e *evidence) { e.passing = traits(number) }},
		{"the first goes and a last one comes", "a value stays behind", func(e *evidence) { e.leftBehind = traits(numbered) }},
		{"numbered servers are replaced as the images move up", "only one moves", func(e *evidence) { e.takeovers = 1 }},
	})
}

func TestBystanderRules(t *testing.T) {
	expectRules(t, bystanderRules, map[string]decided[bystander]{
		"disks of the same family keep their names":  {bystander{kin: true, sameLength: true, shown: true}, "same_family", true},
		"a block loses as many instances":            {bystander{sameChange: true, shown: true}, "same_change", true},
		"the source shows that it has its own list":  {bystander{sameChange: true, sameLength: true, shown: true, fromSource: true}, "", false},
		"some of the servers have an address":        {bystander{picks: true}, "picks_moved_instance", true},
		"passwords are counted over another list":    {bystander{sameLength: true, overList: true}, "same_length", true},
		"users take their keys from a pool":          {bystander{isPicked: true}, "picked_by_moved_item", true},
		"keys are counted over a filter of the list": {bystander{sharesList: true, overList: true}, "same_list", true},
		"a plain count happens to be the same":       {bystander{sameLength: true}, "", false},
	}, []nearMiss[bystander]{
		{"disks of the same family keep their names", "they are of another family", func(b *bystander) { b.kin = false }},
		{"keys are counted over a filter of the list", "their own values show that they stay", func(b *bystander) { b.shown = true }},
		{"users take their keys from a pool", "those have names of their own", func(b *bystander) { b.shown = true }},
		{"a block loses as many instances", "the source is at hand", func(b *bystander) { b.fromSource = true }},
		{"some of the servers have an address", "their own values show that they stay", func(b *bystander) { b.shown = true }},
		{"passwords are counted over another list", "their own values show that they stay", func(b *bystander) { b.shown = true }},
	})
	for _, r := range bystanderRules {
		if bystanderReasons[r.name] == "" {
			t.Errorf("%q has no reason", r.name)
		}
	}
}

func TestDerivedRules(t *testing.T) {
	expectRules(t, derivedRules, map[string]decided[dealing]{
		"a name moves up a rank":              {dealing{given: 3, taken: 2, passed: 1, names: true, distinct: true}, "name_passes", true},
		"one value is reused, another is new": {dealing{given: 2, taken: 2, passed: 1}, "new_values", false},
		"two devices are swapped":             {dealing{given: 2, taken: 2, passed: 2, replaces: true, distinct: true}, "positions_exchanged", true},
		"two settings are swapped":            {dealing{given: 2, taken: 2, passed: 2, distinct: true}, "settings_exchanged", false},
		"numbers close ranks": {
			dealing{given: 2, taken: 1, passed: 1, changed: 1, anchored: true, distinct: true, ranked: true, similar: true}, "positions_dealt_anew", true,
		},
		"several machines are replaced as their zones move up": {
			dealing{given: 3, taken: 2, passed: 2, changed: 2, anchored: true, replaces: true}, "positions_dealt_anew", true,
		},
		"a release is promoted": {dealing{given: 2, taken: 1, passed: 1, changed: 1, anchored: true, distinct: true}, "", false},
	}, []nearMiss[dealing]{
		{"a name moves up a rank", "some keys share a name", func(d *dealing) { d.distinct = false }},
		{"one value is reused, another is new", "both are reused", func(d *dealing) { d.passed = 2 }},
		{"two devices are swapped", "in place", func(d *dealing) { d.replaces = false }},
		{"two devices are swapped", "some keys share a value", func(d *dealing) { d.distinct = false }},
		{"two devices are swapped", "a key comes or goes", func(d *dealing) { d.anchored = true }},
		{"two devices are swapped", "a third value is given up", func(d *dealing) { d.given = 3 }},
		{"two settings are swapped", "a key comes or goes", func(d *dealing) { d.anchored = true }},
		{"numbers close ranks", "the keys change their order", func(d *dealing) { d.ranked = false }},
		{"numbers close ranks", "some keys share a value", func(d *dealing) { d.distinct = false }},
		{"numbers close ranks", "the values are no sequence", func(d *dealing) { d.similar = false }},
		{"several machines are replaced as their zones move up", "only one changes", func(d *dealing) { d.changed = 1 }},
		{"several machines are replaced as their zones move up", "they are updated in place", func(d *dealing) { d.replaces = false }},
	})
}

func TestNestedRules(t *testing.T) {
	expectRules(t, nestedRules, map[string]decided[nesting]{
		"literal blocks":               {nesting{byHand: true, anchored: true}, "blocks_written_by_hand", false},
		"a named rule is edited":       {nesting{ownNameStays: true, anchored: true}, "nested_name_stays", false},
		"the first disk goes":          {nesting{anchored: true, fields: 1}, "nested_list_resized", true},
		"two disks change places":      {nesting{closed: true, fields: 2}, "nested_blocks_exchanged", true},
		"a name goes to another block": {nesting{namePasses: true, fields: 1}, "nested_blocks_exchanged", true},
		"two sizes are swapped":        {nesting{closed: true, fields: 1}, "", false},
	}, []nearMiss[nesting]{
		{"literal blocks", "a list gives them", func(n *nesting) { n.byHand = false }},
		{"a named rule is edited", "no name stays", func(n *nesting) { n.ownNameStays = false }},
		{"the first disk goes", "as many disks remain", func(n *nesting) { n.anchored = false }},
		{"two disks change places", "only one field passes", func(n *nesting) { n.fields = 1 }},
		{"two disks change places", "the values form no ring", func(n *nesting) { n.closed = false }},
		{"a name goes to another block", "it is another field", func(n *nesting) { n.namePasses = false }},
	})
}
