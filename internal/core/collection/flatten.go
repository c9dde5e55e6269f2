package collection

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// The attributes of an entry of [FlattenBy].
const (
	parentName    = "parent"
	childName     = "child"
	parentKeyName = "parent_key"
	childKeyName  = "child_key"
)

// parentItem is one item and the children at a path within it.
type parentItem struct {
	item     value.Entry
	path     value.Path
	children []value.Entry
}

// FlattenBy returns key → { parent, child, parent_key, child_key } for each
// child of the collection at path in each item. The parent has the children
// removed, so that an edit to one child doesn't change the other children's entries.
func FlattenBy(items cty.Value, path string, key Key) (cty.Value, error) {
	if _, err := key.attributesRead([]string{parentName, childName, parentKeyName, childKeyName}, "an entry"); err != nil {
		return cty.NilVal, err
	}
	if !items.IsKnown() {
		return cty.DynamicVal, nil
	}
	parents, partial, err := findChildren(items, parseReference(path))
	if err != nil {
		return cty.NilVal, err
	}

	type origin struct{ parent, child int }
	var origins []origin
	t := table{argument: "items", partial: partial}
	for i, p := range parents {
		if len(p.children) == 0 {
			continue
		}
		parent := without(p.item.Value, p.path)
		for j, child := range p.children {
			origins = append(origins, origin{i, j})
			t.rows = append(t.rows, cty.ObjectVal(map[string]cty.Value{
				parentName: parent, parentKeyName: mapKey(p.item), childName: child.Value, childKeyName: mapKey(child),
			}))
		}
	}
	t.locate = func(row int, within value.Path) string {
		p := parents[origins[row].parent]
		parent := value.Root("items").Then(p.item.Step)
		child := parent.Then(p.path...).Then(p.children[origins[row].child].Step)
		if len(within) == 0 {
			return child.String()
		}
		switch within[0].Name {
		case parentName:
			return parent.Then(within[1:]...).String()
		case childName:
			return child.Then(within[1:]...).String()
		case parentKeyName:
			return "the parent_key of " + parent.String() + ", which only an entry of a map has,"
		default:
			return "the child_key of " + child.String() + ", which only an entry of a map has,"
		}
	}
	return t.object(key)
}

// findChildren finds each item's children, and reports whether some are not known
// yet. If there are too many children, it fails before any entry is built.
func findChildren(items cty.Value, children reference) (parents []parentItem, partial bool, err error) {
	at := value.Root("items")
	entries, err := value.Entries(items, at)
	var problems problem.List
	problems.Add(err)
	found, total := false, 0
	for _, item := range entries {
		at := at.Then(item.Step)
		path, err := children.resolve(item.Value)
		if err != nil {
			problems.Addf("path", "%q is malformed (%s), and %s has no attribute of that name. Name the attribute that holds the children", children.text(), err, at)
			continue
		}
		v, steps := value.Follow(item.Value, path)
		p := parentItem{item: item, path: path}
		switch {
		case !v.IsKnown():
			found, partial = true, true
		case v.IsNull() && (steps > 0 || len(path) == 0):
			found = true
		case steps == len(path):
			p.children, err = value.Entries(v, at.Then(path...))
			problems.Add(err)
			found = true
		case !holds(v, path[steps]):
			problems.Addf(at.Argument(), "%s is %s, so it has no %s. Correct the item or the path", at.Then(path[:steps]...), value.Describe(v), path[steps:])
		}
		parents = append(parents, p)
		if total += len(p.children); total > value.MaxEntries {
			return nil, false, problem.Errorf(at.Argument(), "the items have more than 200,000 children, which is the limit. Split them up")
		}
	}
	if err := problems.Err(); err != nil || found || len(parents) == 0 {
		return parents, partial, err
	}
	// An item may lack children, but a path that none has is a misspelling.
	t, _ := itemsTable(items)
	path := parents[0].path
	v, steps := value.Follow(t.rows[0], path)
	return nil, false, problem.Errorf("path", "no item has %q: %s", children.text(), t.missing(0, path[:steps], v, path[steps]))
}

// holds reports whether v is the kind of value that step selects from.
func holds(v cty.Value, step value.Step) bool {
	if step.Named() {
		return !v.IsNull() && value.IsMapping(v.Type())
	}
	return !v.IsNull() && value.IsSequence(v.Type())
}

// without returns v with the value at path removed. That must exist. An element of a
// list becomes null, so that the others keep their index.
func without(v cty.Value, path value.Path) cty.Value {
	if len(path) == 0 {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	step := path[0]
	if !step.Named() {
		elements := v.AsValueSlice()
		elements[step.Index] = without(elements[step.Index], path[1:])
		return cty.TupleVal(elements)
	}
	attributes := v.AsValueMap()
	if len(path) > 1 {
		attributes[step.Name] = without(attributes[step.Name], path[1:])
	} else {
		delete(attributes, step.Name)
	}
	return cty.ObjectVal(attributes)
}

// mapKey is an entry's key, or null in a list: a position would shift.
func mapKey(entry value.Entry) cty.Value {
	if entry.Step.Named() {
		return cty.StringVal(entry.Step.Name)
	}
	return cty.NullVal(cty.String)
}
