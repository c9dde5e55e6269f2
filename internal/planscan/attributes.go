package planscan

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

// column is a path within the objects of one block. All the elements of a list
// of objects share columns, because a set's order differs between plan and state.
type column struct {
	parent   *column
	path     value.Path
	text     string // the path, spelt
	children map[value.Step]*column
	// id is unique within the block, and count is the root's tally of ids.
	id, count int
	// sensitive means that some object's value here is marked, as a whole.
	sensitive bool
	// planned means that some new object sets it, if only to a zero value.
	planned bool
}

func (c *column) child(step value.Step) *column {
	child := c.children[step]
	if child == nil {
		root := c
		for root.parent != nil {
			root = root.parent
		}
		root.count++
		child = &column{parent: c, path: c.path.Then(step), id: root.count}
		child.text = child.path.String()
		if c.children == nil {
			c.children = map[value.Step]*column{}
		}
		c.children[step] = child
	}
	return child
}

func byPath(a, b *column) int {
	return strings.Compare(a.text, b.text)
}

// name is the last name in the path.
func (c *column) name() string {
	return c.path[len(c.path)-1].Name
}

// within reports whether c is one of the columns or lies below one.
func (c *column) within(columns []*column) bool {
	for ; c != nil && len(columns) > 0; c = c.parent {
		if slices.Contains(columns, c) {
			return true
		}
	}
	return false
}

// visible returns as much of the path as may be printed, and whether the values
// may be too. The keys of a sensitive map are part of the secret.
func (c *column) visible() (path value.Path, values bool) {
	path, values = c.path, true
	for ; c != nil; c = c.parent {
		if c.sensitive {
			path, values = c.path, false
		}
	}
	return path, values
}

type leafKind uint8

const (
	absent leafKind = iota
	text
	number
	boolean
)

// separator joins the values of a column that a list of objects fills.
const separator = "\x00"

// leaf is what an object has in one column.
type leaf struct {
	column *column
	value  string
	kind   leafKind
}

func (l leaf) isText() bool { return l.kind == text }

// attributes is an object as leaves. Providers plan as null what they read back
// as "", false or 0, so the first two are left out and signatures skip the last.
// It stays a leaf because positions start there.
type attributes struct {
	leaves  []leaf // by column id
	unknown []*column
}

// at returns the leaf in a column, which is absent if it is zero or unknown.
func (a attributes) at(c *column) leaf {
	if i, ok := slices.BinarySearchFunc(a.leaves, c.id, func(l leaf, id int) int { return l.column.id - id }); ok {
		return a.leaves[i]
	}
	return leaf{column: c}
}

func (a attributes) knows(c *column) bool {
	return !c.within(a.unknown)
}

var seed = maphash.MakeSeed()

// signature hashes the leaves of the included columns.
func (a attributes) signature(include func(*column) bool) (sum uint64) {
	for _, l := range a.leaves {
		if include(l.column) && (l.kind != number || l.value != "0") {
			sum += maphash.Comparable(seed, l)
		}
	}
	return sum
}

// Change is an attribute's values before and after, each spelt for the user.
type Change struct {
	Attribute string `json:"attribute"`
	Before    string `json:"before"`
	After     string `json:"after"`
}

func (p *Plan) change(before, after leaf) Change {
	path, visible := before.column.visible()
	spell := func(l leaf) string {
		values := strings.Split(l.value, separator)
		switch {
		case l.kind == absent:
			return "null"
		case !visible || slices.ContainsFunc(values, func(v string) bool { return p.secrets[v] }):
			return "(sensitive value)"
		}
		for i, v := range values {
			if _, err := strconv.ParseFloat(v, 64); l.isText() || (err != nil && l.kind == number) {
				values[i] = strconv.Quote(v)
			}
		}
		return strings.Join(values, ", ")
	}
	return Change{path.String(), spell(before), spell(after)}
}
