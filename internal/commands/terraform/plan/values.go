package plan

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Column is a path within the objects of one resource type. All the elements of a
// list of objects share columns, because a set's order differs between plan and state.
type Column struct {
	Parent *Column
	Path   value.Path

	text     string
	children map[value.Step]*Column
	// id is unique within the type, and count is the root's tally of ids.
	id, count int
}

func (c *Column) child(step value.Step) *Column {
	child := c.children[step]
	if child == nil {
		root := c
		for root.Parent != nil {
			root = root.Parent
		}
		root.count++
		child = &Column{Parent: c, Path: c.Path.Then(step), id: root.count}
		child.text = child.Path.String()
		if c.children == nil {
			c.children = map[value.Step]*Column{}
		}
		c.children[step] = child
	}
	return child
}

// Sibling returns the column of another attribute of the same object, or nil if
// no object has it.
func (c *Column) Sibling(name string) *Column {
	return c.Parent.children[value.Step{Name: name}]
}

// String spells the path. It may hold the keys of a sensitive map, so print
// [Block.Spell] instead.
func (c *Column) String() string { return c.text }

// ID is a number that no other column of the type has.
func (c *Column) ID() int { return c.id }

// ByPath orders columns alphabetically.
func ByPath(a, b *Column) int { return strings.Compare(a.text, b.text) }

// Attribute is the first name in the path.
func (c *Column) Attribute() string {
	if len(c.Path) == 0 {
		return ""
	}
	return c.Path[0].Name
}

// Field is the last name in the path, in lower case.
func (c *Column) Field() string {
	if len(c.Path) == 0 {
		return ""
	}
	return strings.ToLower(c.Path[len(c.Path)-1].Name)
}

// IsID reports whether the column is the object's own id or ARN.
func (c *Column) IsID() bool {
	return c.text == "id" || c.text == "arn"
}

// IsName reports whether the column is what people call the object: a name or a
// label, such as tags.Name. The name in a nested block is that block's own, except
// in the metadata of a Kubernetes object.
func (c *Column) IsName() bool {
	return (c.Field() == "name" || c.Field() == "label") && (!c.Path.HasEach() || c.text == "metadata[*].name")
}

// IsAnyName reports whether the column is a name, or something like a username.
func (c *Column) IsAnyName() bool {
	return c.IsName() || (strings.HasSuffix(c.Field(), "name") && !c.Path.HasEach())
}

// Within reports whether c is one of the columns or lies below one.
func (c *Column) Within(columns []*Column) bool {
	for ; c != nil && len(columns) > 0; c = c.Parent {
		if slices.Contains(columns, c) {
			return true
		}
	}
	return false
}

// LeafKind is the type of a leaf.
type LeafKind uint8

// The kinds of leaf.
const (
	Absent LeafKind = iota
	Text
	Number
	Bool
)

// separator joins the values of a column that a list of objects fills.
const separator = "\x00"

// Leaf is what an object has in one column.
type Leaf struct {
	Column *Column
	Value  string
	Kind   LeafKind
}

// IsZero reports whether the leaf is absent or 0, which providers don't tell apart.
func (l Leaf) IsZero() bool {
	return l.Kind == Absent || (l.Kind == Number && l.Value == "0")
}

// Same reports whether two leaves of one column mean the same.
func (l Leaf) Same(other Leaf) bool {
	return l == other || (l.IsZero() && other.IsZero())
}

// Values is an object as leaves. Providers plan as null what they read back as
// "", false or 0, so the first two are left out and signatures skip the last.
// It stays a leaf because positions start there.
type Values struct {
	// Leaves and Unknown are ordered by the columns' ids.
	Leaves  []Leaf
	Unknown []*Column
}

// At returns the leaf in a column, which is absent if it is empty or unknown.
func (v Values) At(c *Column) Leaf {
	if i, ok := slices.BinarySearchFunc(v.Leaves, c.id, func(l Leaf, id int) int { return l.Column.id - id }); ok {
		return v.Leaves[i]
	}
	return Leaf{Column: c}
}

// With returns a copy that has another text in a column, if it has a value there.
func (v Values) With(c *Column, text string) Values {
	v.Leaves = slices.Clone(v.Leaves)
	if i := slices.IndexFunc(v.Leaves, func(l Leaf) bool { return l.Column == c }); i >= 0 {
		v.Leaves[i].Value = text
	}
	return v
}

// Knows reports whether the value in a column is known.
func (v Values) Knows(c *Column) bool {
	return !c.Within(v.Unknown)
}

var seed = maphash.MakeSeed()

// Signature hashes the leaves of the included columns.
func (v Values) Signature(include func(*Column) bool) (sum uint64) {
	for _, l := range v.Leaves {
		if !l.IsZero() && include(l.Column) {
			sum += maphash.Comparable(seed, l)
		}
	}
	return sum
}
