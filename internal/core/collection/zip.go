package collection

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// ZipBy turns parallel lists, name → list, into key → an object with one
// element of each. A column that is not known yet gives unknown elements.
func ZipBy(columns cty.Value, key Key) (cty.Value, error) {
	at := value.Root("columns")
	if !columns.IsKnown() {
		return cty.DynamicVal, nil
	}
	lists, err := namedLists(columns, at, true)
	if err != nil {
		return cty.NilVal, err
	}
	read, err := key.attributesRead(value.Names(columns), "a row")
	if err != nil {
		return cty.NilVal, err
	}
	known := slices.DeleteFunc(slices.Clone(lists), func(l namedList) bool { return !l.whole.IsKnown() })
	if len(known) == 0 {
		return cty.DynamicVal, nil
	}
	length := len(known[0].entries)
	if slices.ContainsFunc(known, func(l namedList) bool { return len(l.entries) != length }) {
		return cty.NilVal, problem.Errorf(at.Argument(), "the columns differ in length: %s. Give every column one element for each row", lengths(known))
	}

	t := table{argument: at.Argument(), rows: make([]cty.Value, length)}
	t.locate = func(row int, within value.Path) string {
		if len(within) == 0 {
			within = value.Path{{Name: read[0]}}
		}
		return at.Attr(within[0].Name).Then(known[0].entries[row].Step).Then(within[1:]...).String()
	}
	for row := range t.rows {
		cells := make(map[string]cty.Value, len(lists))
		for _, l := range lists {
			switch {
			case l.whole.IsKnown():
				cells[l.name] = l.entries[row].Value
			case l.whole.Type().IsListType():
				cells[l.name] = cty.UnknownVal(l.whole.Type().ElementType())
			default:
				cells[l.name] = cty.DynamicVal
			}
		}
		t.rows[row] = cty.ObjectVal(cells)
	}
	return t.object(key)
}

// namedList is one entry of an argument that is name → list.
type namedList struct {
	name    string
	whole   cty.Value
	entries []value.Entry // nil while the list is unknown
}

// namedLists reads name → collection, sorted by name.
func namedLists(v cty.Value, at value.Path, ordered bool) ([]namedList, error) {
	if v.IsNull() || !value.IsMapping(v.Type()) || v.LengthInt() == 0 {
		kind := value.Describe(v)
		if !v.IsNull() && value.IsMapping(v.Type()) {
			kind = "empty"
		}
		return nil, problem.Errorf(at.Argument(), "%s is %s. Pass lists by name, as in { a = [...], b = [...] }", at, kind)
	}
	entries, err := value.Entries(v, at)
	var problems problem.List
	problems.Add(err)
	lists := make([]namedList, len(entries))
	for i, entry := range entries {
		l, at := namedList{name: entry.Step.Name, whole: entry.Value}, at.Attr(entry.Step.Name)
		switch {
		case !l.whole.IsKnown():
		case ordered && (l.whole.IsNull() || !value.IsSequence(l.whole.Type())):
			problems.Addf(at.Argument(), "%s is %s. Pass a list, because the columns are matched up by position", at, value.Describe(l.whole))
		default:
			l.entries, err = value.Entries(l.whole, at)
			problems.Add(err)
		}
		lists[i] = l
	}
	return lists, problems.Err()
}

func lengths(lists []namedList) string {
	each := make([]string, len(lists))
	for i, l := range lists {
		each[i] = fmt.Sprintf("%q has %d", l.name, len(l.entries))
	}
	return problem.Join(each, len(each))
}
