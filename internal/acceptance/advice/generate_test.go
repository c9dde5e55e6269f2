package advice_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// scenario is a world and an edit to its first group.
type scenario struct {
	before, after world
	edit          string
	// command is the one that should repair the edit. It is empty for an ordinary edit.
	command   string
	rehearsed bool
}

func (s scenario) String() string {
	before, after := s.before.groups[0], s.after.groups[0]
	return fmt.Sprintf("%s, with %s, rehearsed:%t\nfrom %s in %s: %v\nto %s in %s: %v\n%+v",
		s.edit, before.list, s.rehearsed, before.keys, before.home, before.items, after.keys, after.home, after.items, before.blocks)
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T {
	return choices[g.IntN(len(choices))]
}

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func generate(seed uint64) scenario {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	s := scenario{before: world{note: "first"}, rehearsed: g.chance(50)}
	edited, spare := g.group("a")
	s.command = pick(g, "realign", "realign", "moved", "moved", "")
	inAPullRequest := s.command == "moved" && g.chance(40)
	if s.command != "realign" && !inAPullRequest && g.chance(35) {
		edited.keys = byName
		if s.command == "moved" {
			edited.keys = pick(g, byName, byIndexedName)
		}
	}
	s.before.groups = []group{edited}
	if g.chance(60) {
		s.before.groups = append(s.before.groups, g.unrelatedTo(edited))
	}

	s.after = s.before.clone()
	target := &s.after.groups[0]
	switch {
	case inAPullRequest:
		target.suffix, target.onlyInRoot, s.edit = "_new", true, "rename in the root, and "+g.editList(target, spare)
	case s.command == "realign":
		s.edit = g.editList(target, spare)
	case s.command == "moved":
		s.edit = g.editKeys(target, spare)
	default:
		s.edit = g.editOrdinarily(&s.after, spare)
	}
	return s
}

// group returns a counted group, and an item that is not in it.
func (g generator) group(name string) (group, item) {
	names := pick(g,
		[]string{"web", "db", "cache", "logs", "mq", "auth", "search"},
		[]string{"app-01", "app-02", "app-03", "app-04", "app-05", "app-06", "app-07"})
	order := g.Perm(len(names))
	if g.chance(30) {
		slices.Sort(order)
	}
	var items []item
	for _, n := range order[:4+g.IntN(3)] {
		items = append(items, item{n, names[n], fmt.Sprintf("10.0.%d.0/24", n), 10 * (n + 1)})
	}
	result := group{
		name: name, items: items[:len(items)-1], keys: counted,
		list: pick(g, objectsVariable, parallelVariables, objectsLocal), home: pick(g, inRoot, inRoot, inOneModule, modulePerItem, acrossModules),
	}
	for range 1 + g.IntN(4) {
		result.blocks = append(result.blocks, g.block(result.blocks))
	}
	if result.home == acrossModules {
		result.split, result.list = 1+g.IntN(len(result.blocks)), pick(g, objectsVariable, parallelVariables)
		result.blocks = append(result.blocks, g.block(result.blocks))
	}
	if !slices.ContainsFunc(result.blocks, block.hasOwnValues) {
		b := &result.blocks[g.IntN(len(result.blocks))]
		if b.named = true; b.position == "name" {
			b.position = ""
		}
	}
	return result, items[len(items)-1]
}

func (g generator) block(earlier []block) block {
	b := block{resourceType: pick(g, "terraform_data", "standin_object", "standin_object", "standin_user", "standin_secret"), parent: -1}
	if g.chance(60) {
		b.named, b.sized, b.ranged = g.chance(55), g.chance(40), g.chance(35)
	}
	b.named = b.named || b.resourceType == "standin_user"
	if g.chance(25) {
		if b.position = pick(g, "address", "device", "name"); b.named && b.position == "name" {
			b.position = "address"
		}
	}
	if len(earlier) > 0 && g.chance(85) {
		b.parent, b.holds, b.in, b.throughLocal = g.IntN(len(earlier)), "id", pick(g, "parent", "parent", "owner"), g.chance(35)
		if parent := earlier[b.parent]; parent.resourceType != "terraform_data" {
			if b.holds = pick(g, "id", "id", "endpoint"); parent.named && parent.nameForm == "" && g.chance(20) {
				b.holds = "name"
			} else if parent.resourceType == "standin_secret" && b.resourceType != "terraform_data" {
				b.holds, b.in = "endpoint", "password"
			}
		}
		if g.chance(35) {
			b.encoding = pick(g, "md5", "base64encode", "sha256")
		}
	}
	if g.chance(50) {
		if b.count = pick(g, inALocal, ofACopy, ofItsParent, conditional); b.count == ofItsParent && b.parent < 0 {
			b.count = inALocal
		}
	}
	if b.named && g.chance(35) {
		if b.nameForm = withIndex; b.parent >= 0 && g.chance(60) {
			b.nameForm = withSuffix
		}
	}
	return b
}

// unrelatedTo returns a group with as many items, whose values coincide with the other's.
func (g generator) unrelatedTo(other group) group {
	unrelated, _ := g.group("z")
	unrelated.items, unrelated.keys = slices.Clone(other.items), pick(g, counted, counted, byName)
	var names []string
	for i, it := range other.items {
		names = append(names, it.name)
		if unrelated.blocks[0].named && unrelated.list != objectsLocal {
			unrelated.items[i].name = "store-" + it.name
		}
	}
	unrelated.blocks[g.IntN(len(unrelated.blocks))].team = names
	return unrelated
}

func (g generator) editList(target *group, spare item) string {
	n := len(target.items)
	i := g.IntN(n - 1)
	edit := pick(g, "drop", "drop", "insert", "swap", "rotate", "drop and append", "drop and resize")
	switch edit {
	case "insert":
		target.items = slices.Insert(target.items, i, spare)
	case "swap":
		j := i + 1 + g.IntN(n-1-i)
		target.items[i], target.items[j] = target.items[j], target.items[i]
	case "rotate":
		target.items = append(target.items[1:], target.items[0])
	default:
		target.items = slices.Delete(target.items, i, i+1)
		if edit == "drop and append" {
			target.items = append(target.items, spare)
		} else if edit == "drop and resize" && target.hasNames() {
			target.items[i].size = 999
		}
	}
	return edit
}

func (g group) hasNames() bool {
	return slices.ContainsFunc(g.blocks, func(b block) bool { return b.named })
}

// namesSeemCounted reports whether the plan is the same as if the names were made from the index.
// A plan doesn't show what a local holds.
func (g group) namesSeemCounted() bool {
	for i, it := range g.items {
		if it.name != fmt.Sprintf("app-%02d", i+1) {
			return false
		}
	}
	return g.list == objectsLocal
}

// sizesSeemCounted reports whether, if an item takes the size of the last one, the plan is
// the same as if each key's size were made from its position in another order.
func (g group) sizesSeemCounted(taker int) bool {
	var sizes []int
	for _, it := range g.items {
		sizes = append(sizes, it.size)
	}
	n, took, gave := len(sizes), sizes[taker], sizes[len(sizes)-1]
	slices.Sort(sizes)
	for i := 2; i < n; i++ {
		if sizes[i]-sizes[i-1] != sizes[1]-sizes[0] {
			return false
		}
	}
	return g.keys != counted && took == sizes[n-1] && gave == sizes[n-2]
}

func (g generator) editKeys(target *group, spare item) string {
	if target.keys == byIndexedName {
		return "shift the keys: " + g.editList(target, spare)
	}
	edit := pick(g, "change the keys", "change the keys", "rename", "change the keys and rename", "move to another module")
	if edit != "rename" && (edit != "move to another module" || g.chance(50)) {
		target.keys = map[keyStyle]keyStyle{counted: byName, byName: byPrefixed}[target.keys]
	}
	switch edit {
	case "rename", "change the keys and rename":
		target.suffix = "_new"
	case "move to another module":
		target.home = map[home]home{inRoot: pick(g, inOneModule, modulePerItem), inOneModule: inRoot, modulePerItem: inRoot, acrossModules: inRoot}[target.home]
	}
	if g.chance(25) {
		edit += ", and " + g.editList(target, spare)
	}
	return edit
}

func (g generator) editOrdinarily(w *world, spare item) string {
	target := &w.groups[0]
	items, n := target.items, len(target.items)
	edits := []string{"edit all", "resize", "append", "drop the last"}
	// With no names that the plan shows to be the items' own, these give the very plan that a shift gives.
	if target.hasNames() && !target.namesSeemCounted() {
		edits = append(edits, "swap sizes", "swap sizes", "grow to the next size", "drop the last and take its size")
	}
	if target.keys == counted {
		edits = append(edits, "rename an item")
	}
	edit, i := pick(g, edits...), g.IntN(n-1)
	if edit == "drop the last and take its size" && target.sizesSeemCounted(i) {
		edit = "drop the last"
	}
	switch edit {
	case "edit all":
		w.note = "second"
	case "resize":
		items[i].size = 999
	case "append":
		target.items = append(target.items, spare)
	case "drop the last":
		target.items = items[:n-1]
	case "swap sizes":
		items[i].size, items[i+1].size = items[i+1].size, items[i].size
	case "grow to the next size":
		items[i].size = items[i+1].size
	case "drop the last and take its size":
		items[i].size, target.items = items[n-1].size, items[:n-1]
	case "rename an item":
		items[i].name = spare.name
	}
	return edit
}

func (b block) String() string {
	text := fmt.Sprintf("%s count:%q name:%t %q size:%t range:%t position:%q", b.resourceType, b.count, b.named, b.nameForm, b.sized, b.ranged, b.position)
	if b.parent >= 0 {
		text += fmt.Sprintf(" %s=%s(%d.%s) local:%t", b.in, b.encoding, b.parent, b.holds, b.throughLocal)
	}
	return "(" + text + ")"
}

// tellable reports whether anything shows which item each object belongs to. The source does if the
// blocks keep their names and their count, since one of them has values of its own. Otherwise each block must have
// such values in the plan, or be joined to one that has, by references or by sharing the item's module.
func (s scenario) tellable() bool {
	before, after := s.before.groups[0], s.after.groups[0]
	if s.command == "realign" || (after.onlyInRoot && (after.home == inOneModule || after.home == modulePerItem)) {
		return true
	}
	known := make([]bool, len(before.blocks))
	for range known {
		for i, b := range before.blocks {
			// A name with a suffix is unknown at its new address.
			known[i] = known[i] || b.sized || b.ranged || (b.named && b.nameForm != withSuffix)
			if b.parent >= 0 && (known[i] || known[b.parent]) {
				known[i], known[b.parent] = true, true
			}
		}
	}
	if before.home == modulePerItem && after.home == modulePerItem {
		return slices.Contains(known, true)
	}
	return !slices.Contains(known, false)
}

// curable reports whether moving each object to its item's place does no harm. An
// object whose device comes from its index is replaced if that index changes.
func (s scenario) curable() bool {
	before, after := s.before.groups[0], s.after.groups[0]
	return slices.Equal(before.items, after.items) || !slices.ContainsFunc(before.blocks, func(b block) bool { return b.position == "device" })
}
