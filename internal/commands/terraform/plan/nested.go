package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// NestedList is a list of nested blocks, or of objects, within one instance.
type NestedList struct {
	// Column is that of the elements, as in block_device_mappings[*].
	Column        *Column
	Before, After []Values

	block *Block
}

// NestedLists returns the lists in which an instance has, or gets, several blocks.
func (x *Instance) NestedLists() []NestedList {
	return x.nestedIn(x.Block.root, x.raw.Before, x.raw.After, x.raw.AfterUnknown)
}

func (x *Instance) nestedIn(c *Column, before, after, unknown any) (lists []NestedList) {
	for _, name := range slices.Sorted(maps.Keys(asObject(before))) {
		if asObject(after)[name] != nil {
			lists = append(lists, x.nestedIn(c.child(value.Step{Name: name}), asObject(before)[name], asObject(after)[name], asObject(unknown)[name])...)
		}
	}
	old, planned := asList(before), asList(after)
	if len(old) == 0 || len(planned) == 0 || asObject(old[0]) == nil {
		return lists
	}
	list := NestedList{Column: c.child(value.Step{Kind: value.Each}), block: x.Block}
	if len(old) == 1 && len(planned) == 1 {
		return x.nestedIn(list.Column, old[0], planned[0], elementOf(asList(unknown), 0))
	}
	// What is sensitive was recorded when the whole object was read.
	for _, element := range old {
		list.Before = append(list.Before, x.flatten(list.Column, element, nil, nil))
	}
	for i, element := range planned {
		list.After = append(list.After, x.flatten(list.Column, element, elementOf(asList(unknown), i), nil))
	}
	return []NestedList{list}
}

// Compare spells a field of the block at an index, before and after.
func (l NestedList) Compare(index int, change *Change, c *Column) Difference {
	d := compareValues(l.block, l.block, change.Before, change.After, c)
	if field, ok := strings.CutPrefix(d.Attribute, l.Column.text); ok {
		d.Attribute = l.Column.Parent.text + "[" + strconv.Itoa(index) + "]" + field
	}
	return d
}
