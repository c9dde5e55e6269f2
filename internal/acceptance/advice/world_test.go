package advice_test

import (
	"fmt"
	"slices"
	"strings"
)

// world is a configuration in which the test knows what each address stands for.
type world struct {
	groups []group
	note   string
}

// group is some blocks that are repeated over one list.
type group struct {
	name   string
	items  []item
	blocks []block
	list   listStyle
	home   home
	keys   keyStyle
	// split is how many of its blocks are in the module, if they are across modules.
	split int
	// suffix is added to the names of its blocks and its module call, or with onlyInRoot to those in the root module.
	suffix     string
	onlyInRoot bool
}

type item struct {
	identity   int
	name, cidr string
	size       int
}

type (
	listStyle string
	home      string
	keyStyle  string
	nameForm  string
	spelling  string
)

const (
	objectsVariable   listStyle = "a variable of objects"
	parallelVariables listStyle = "parallel variables"
	objectsLocal      listStyle = "a local"

	inRoot        home = "the root module"
	inOneModule   home = "one module"
	modulePerItem home = "a module per item"
	acrossModules home = "a module and the root"

	counted       keyStyle = "count"
	byName        keyStyle = "names"
	byPrefixed    keyStyle = "prefixed names"
	byIndexedName keyStyle = "indexes and names"

	withIndex  nameForm = "with the index"
	withSuffix nameForm = "with a suffix from its parent's id"

	inALocal    spelling = "a local"
	ofACopy     spelling = "the length of a copy"
	ofItsParent spelling = "the length of its parent"
	conditional spelling = "a condition"
)

type block struct {
	resourceType string
	// named, sized and ranged say which of the item's values it has.
	named, sized, ranged bool
	// nameForm is empty if the name is just the item's, and count if that is just the list's length.
	nameForm nameForm
	count    spelling
	// position is the attribute that it computes from the index, if any.
	position string
	// team gives it the names of another group's items, which it has nothing to do with.
	team []string
	// parent is the earlier block that it refers to, or -1. It holds that block's
	// attribute "holds" in its own attribute "in", through a function if there is an encoding.
	parent              int
	holds, in, encoding string
	throughLocal        bool
}

func (b block) hasOwnValues() bool { return b.named || b.sized || b.ranged }

func (g group) key(i int) string {
	switch g.keys {
	case byName:
		return g.items[i].name
	case byPrefixed:
		return "eu/" + g.items[i].name
	case byIndexedName:
		return fmt.Sprint(i, "-", g.items[i].name)
	default:
		return ""
	}
}

func (g group) blockAddress(b int) string {
	suffix := g.suffix
	if g.onlyInRoot && g.home != inRoot && (g.home != acrossModules || b < g.split) {
		suffix = ""
	}
	return fmt.Sprintf("%s.%s%d%s", g.blocks[b].resourceType, g.name, b, suffix)
}

func (g group) address(b, i int) string {
	key := fmt.Sprintf("[%q]", g.key(i))
	if g.keys == counted {
		key = fmt.Sprintf("[%d]", i)
	}
	switch module := "module." + g.name + g.suffix; {
	case g.home == inOneModule, g.home == acrossModules && b < g.split:
		return module + "." + g.blockAddress(b) + key
	case g.home == modulePerItem:
		return module + key + "." + g.blockAddress(b)
	default:
		return g.blockAddress(b) + key
	}
}

// truth is what an object is: one block's object for one item.
type truth struct{ group, block, item int }

func (w world) truths() map[string]truth {
	truths := map[string]truth{}
	for n, g := range w.groups {
		for b := range g.blocks {
			for i, it := range g.items {
				truths[g.address(b, i)] = truth{n, b, it.identity}
			}
		}
	}
	return truths
}

func (w world) clone() world {
	w.groups = slices.Clone(w.groups)
	for i := range w.groups {
		w.groups[i].items = slices.Clone(w.groups[i].items)
	}
	return w
}

// files returns the configuration, by file name.
func (w world) files() map[string]string {
	files := map[string]string{}
	for _, g := range w.groups {
		declarations, values, arguments := g.inputs()
		files["terraform.tfvars"] += values
		module := fmt.Sprintf("module %q {\nsource = \"./%s\"\n", g.name+g.suffix, g.name)
		switch g.home {
		case inRoot:
			files["main.tf"] += declarations + g.resources(w.note, 0, len(g.blocks))
		case acrossModules:
			files[g.name+"/main.tf"] = declarations + g.resources(w.note, 0, g.split)
			for n := range g.split {
				files[g.name+"/main.tf"] += fmt.Sprintf("output \"block%d\" { value = %s }\n", n, g.blockAddress(n))
			}
			files["main.tf"] += declarations + module + arguments + "}\n" + g.resources(w.note, g.split, len(g.blocks))
		case inOneModule:
			files[g.name+"/main.tf"] = declarations + g.resources(w.note, 0, len(g.blocks))
			files["main.tf"] += module + arguments + "}\n"
			if g.list != objectsLocal {
				files["main.tf"] += declarations
			}
		case modulePerItem:
			files["main.tf"] += declarations + module + g.repetition()
			for _, field := range []string{"name", "size", "cidr", "index"} {
				files["main.tf"] += fmt.Sprintf("%s = %s\n", field, g.field(field))
				files[g.name+"/main.tf"] += fmt.Sprintf("variable %q {}\n", field)
			}
			files["main.tf"] += "}\n"
			files[g.name+"/main.tf"] += g.resources(w.note, 0, len(g.blocks))
		}
	}
	return files
}

// inputs declares the list, gives its value, and passes it to a module.
func (g group) inputs() (declarations, values, arguments string) {
	lists := map[string][]string{}
	for i, it := range g.items {
		lists["items"] = append(lists["items"], fmt.Sprintf("{ key = %q, name = %q, size = %d, cidr = %q }", g.key(i), it.name, it.size, it.cidr))
		for field, text := range map[string]string{"key": g.key(i), "name": it.name, "cidr": it.cidr} {
			lists[field] = append(lists[field], fmt.Sprintf("%q", text))
		}
		lists["size"] = append(lists["size"], fmt.Sprint(it.size))
	}
	fields := []string{"items"}
	if g.list == parallelVariables {
		fields = []string{"key", "name", "size", "cidr"}
	}
	for _, field := range fields {
		name := g.name + "_" + field
		declarations += fmt.Sprintf("variable %q {}\n", name)
		values += fmt.Sprintf("%s = [%s]\n", name, strings.Join(lists[field], ", "))
		arguments += fmt.Sprintf("%s = var.%[1]s\n", name)
	}
	if g.list == objectsLocal {
		return "locals {\n" + values + "}\n", "", ""
	}
	return declarations, values, arguments
}

func (g group) objects() string {
	if g.list == objectsLocal {
		return "local." + g.name + "_items"
	}
	return "var." + g.name + "_items"
}

func (g group) repetition() string {
	switch {
	case g.keys == counted && g.list == parallelVariables:
		return "count = length(var." + g.name + "_name)\n"
	case g.keys == counted:
		return "count = length(" + g.objects() + ")\n"
	case g.list == parallelVariables:
		return "for_each = { for i, key in var." + g.name + "_key : key => i }\n"
	default:
		return "for_each = { for item in " + g.objects() + " : item.key => item }\n"
	}
}

// field is the expression for a field of the item, or for its index, in a repeated block.
func (g group) field(name string) string {
	index := "count.index"
	if g.keys != counted && g.list == parallelVariables {
		index = "each.value"
	} else if g.keys != counted {
		index = "index(" + g.objects() + "[*].key, each.key)"
	}
	switch {
	case name == "index":
		return index
	case g.list == parallelVariables:
		return fmt.Sprintf("var.%s_%s[%s]", g.name, name, index)
	case g.keys == counted:
		return fmt.Sprintf("%s[%s].%s", g.objects(), index, name)
	default:
		return "each.value." + name
	}
}

// resources spells the blocks from one number up to another. Any earlier ones are in the group's module.
func (g group) resources(note string, from, to int) string {
	var text strings.Builder
	for n := from; n < to; n++ {
		b, parents := g.blocks[n], ""
		if b.parent >= from {
			parents = g.blockAddress(b.parent)
		} else if b.parent >= 0 {
			parents = fmt.Sprintf("module.%s%s.block%d", g.name, g.suffix, b.parent)
		}
		if b.throughLocal {
			fmt.Fprintf(&text, "locals {\n%s%d_parents = %s\n}\n", g.name, n, parents)
			parents = fmt.Sprintf("local.%s%d_parents", g.name, n)
		}
		locals, repetition := g.repetitionOf(n, parents)
		_, name, _ := strings.Cut(g.blockAddress(n), ".")
		fmt.Fprintf(&text, "%sresource %q %q {\n%s%s}\n", locals, b.resourceType, name, repetition, b.body(g.arguments(b, note, parents)))
	}
	return text.String()
}

// repetitionOf spells the count or the for_each of a block, and the locals that it needs.
func (g group) repetitionOf(n int, parents string) (locals, repetition string) {
	if g.home == modulePerItem {
		return "", ""
	} else if g.keys != counted {
		return "", g.repetition()
	}
	length := strings.TrimSpace(strings.TrimPrefix(g.repetition(), "count = "))
	switch g.blocks[n].count {
	case inALocal:
		locals, length = fmt.Sprintf("locals {\n%s%d_count = %s\n}\n", g.name, n, length), fmt.Sprintf("local.%s%d_count", g.name, n)
	case ofACopy:
		length = "length([for item in " + strings.TrimPrefix(length, "length") + " : jsonencode(item)])"
	case ofItsParent:
		length = "length(" + parents + ")"
	case conditional:
		length += " > 0 ? " + length + " : 0"
	}
	return locals, "count = " + length + "\n"
}

func (g group) arguments(b block, note, parents string) (arguments [][2]string) {
	field, parent := g.field, parents+"[count.index]"
	if g.home == modulePerItem {
		field, parent = func(name string) string { return "var." + name }, parents
	} else if g.keys != counted {
		parent = parents + "[each.key]"
	}
	set := func(when bool, name, expression string) {
		if when {
			arguments = append(arguments, [2]string{name, expression})
		}
	}
	set(b.hasOwnValues(), "note", fmt.Sprintf("%q", note))
	set(b.named && b.nameForm == "", "name", field("name"))
	set(b.named && b.nameForm == withIndex, "name", `"t${`+field("index")+`}_${`+field("name")+`}"`)
	set(b.named && b.nameForm == withSuffix, "name", `"${`+field("name")+`}-${substr(md5(`+parent+`.id), 0, 6)}"`)
	set(b.sized, "size", field("size"))
	set(b.ranged, "range", field("cidr"))
	set(b.position == "name", "name", `"node-${`+field("index")+`}"`)
	set(b.position == "address", "address", `cidrhost("10.9.0.0/24", 10 + `+field("index")+`)`)
	set(b.position == "device", "device", `"/dev/sd${substr("fghijklmnop", `+field("index")+`, 1)}"`)
	set(b.team != nil, "team", `element(["`+strings.Join(b.team, `", "`)+`"], `+field("index")+`)`)
	set(b.parent >= 0, b.in, b.encoding+"("+parent+"."+b.holds+")")
	return arguments
}

func (b block) body(arguments [][2]string) string {
	var all, inPlace, replacing string
	for _, argument := range arguments {
		line := argument[0] + " = " + argument[1] + "\n"
		if all += line; slices.Contains([]string{"range", "device", "parent"}, argument[0]) {
			replacing += line
		} else {
			inPlace += line
		}
	}
	if b.resourceType != "terraform_data" {
		return all
	}
	return "input = {\n" + inPlace + "}\ntriggers_replace = {\n" + replacing + "}\n"
}
