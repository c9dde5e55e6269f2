package collection

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// KeyBy returns key → item.
func KeyBy(items cty.Value, key Key) (cty.Value, error) {
	t, err := itemsTable(items)
	if err != nil {
		return cty.NilVal, err
	}
	return t.object(key)
}

// Positions returns key → index in items, which must be a list or a tuple.
func Positions(items cty.Value, key Key) (cty.Value, error) {
	if items.IsKnown() && (items.IsNull() || !value.IsSequence(items.Type())) {
		return cty.NilVal, problem.Errorf("items", "items is %s, which has no positions. Pass a list", value.Describe(items))
	}
	index, err := NewIndex(items, key)
	return index.Positions(), err
}

// OrderedKeys returns the keys of items in input order.
func OrderedKeys(items cty.Value, key Key) (cty.Value, error) {
	index, err := NewIndex(items, key)
	return index.OrderedKeys(), err
}

// AsKeys converts a list of values to keys, and reports whether they are all known,
// valid and unique.
func AsKeys(values cty.Value) ([]string, bool) {
	if slices.ContainsFunc(values.AsValueSlice(), func(v cty.Value) bool { return !v.Type().IsPrimitiveType() }) {
		return nil, false
	}
	index, _ := NewIndex(values, Key{whole: parseReference(".")})
	return index.rowKeys, index.known
}

// Index holds items and their keys, so that several results can be computed from one
// reading of the keys. In the zero Index, nothing is known.
type Index struct {
	table
	itemsType cty.Type
	rowKeys   []string
	known     bool
}

// NewIndex reads the keys of items, which must be unique.
func NewIndex(items cty.Value, key Key) (Index, error) {
	t, err := itemsTable(items)
	if err != nil {
		return Index{}, err
	}
	keys, known, err := t.uniqueKeys(key)
	return Index{t, items.Type(), keys, known && err == nil}, err
}

// Positions returns key → index, or null unless the items are a list or a tuple.
func (x Index) Positions() cty.Value {
	switch {
	case !x.known:
		return cty.UnknownVal(cty.Map(cty.Number))
	case !value.IsSequence(x.itemsType):
		return cty.NullVal(cty.Map(cty.Number))
	}
	positions := make(map[string]cty.Value, len(x.rowKeys))
	for row, k := range x.rowKeys {
		positions[k] = cty.NumberIntVal(int64(row))
	}
	return value.Map(cty.Number, positions)
}

// OrderedKeys returns the keys in input order, or sorted for a set of objects.
// Terraform orders such a set by the objects' whole content, so its order would
// change with any edit, and as unknown values become known.
func (x Index) OrderedKeys() cty.Value {
	switch {
	case !x.known:
		return cty.UnknownVal(cty.List(cty.String))
	case x.itemsType.IsSetType() && !x.itemsType.ElementType().IsPrimitiveType():
		return value.Strings(slices.Sorted(slices.Values(x.rowKeys)))
	default:
		return value.Strings(x.rowKeys)
	}
}

// Select returns key → an object of the named attributes of the item, or the
// whole item if the one name is "*". Items that lack an attribute get null for
// it, but a name that no item has is an error.
func (x Index) Select(names []string) (cty.Value, error) {
	switch {
	case !x.known:
		return cty.DynamicVal, nil
	case slices.Equal(names, []string{"*"}):
		return objectOf(x.rowKeys, x.rows), nil
	case slices.Contains(names, "*"):
		return cty.NilVal, problem.Newf("Conflicting attributes", "attributes", `attributes has "*" beside other names. Use ["*"] alone to copy whole items`)
	}
	var problems problem.List
	for _, name := range names {
		step := value.Step{Name: name}
		has := func(item cty.Value) bool { _, ok := value.Child(item, step); return ok }
		if len(x.rows) > 0 && !slices.ContainsFunc(x.rows, has) {
			problems.Reportf("No such attribute", "attributes", "attributes names %q, which no item has: %s", name, x.absent(step))
		}
	}
	selected := make([]cty.Value, len(x.rows))
	for row, item := range x.rows {
		attributes := make(map[string]cty.Value, len(names))
		for _, name := range names {
			attributes[name] = value.Attribute(item, name)
		}
		selected[row] = cty.ObjectVal(attributes)
	}
	return objectOf(x.rowKeys, selected), problems.Err()
}

// absent describes the first item, as one that lacks an attribute.
func (x Index) absent(step value.Step) string {
	if !value.IsMapping(x.rows[0].Type()) {
		return x.locate(0, nil) + " is " + value.Describe(x.rows[0]) + `. Use ["*"] to copy whole items`
	}
	return x.missing(0, nil, x.rows[0], step)()
}
