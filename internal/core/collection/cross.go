package collection

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// CrossBy turns name → collection into key → an object with one element of
// each, for every combination.
func CrossBy(collections cty.Value, key Key) (cty.Value, error) {
	at := value.Root("lists")
	if !collections.IsKnown() {
		return cty.DynamicVal, nil
	}
	lists, err := namedLists(collections, at, false)
	if err != nil {
		return cty.NilVal, err
	}
	if _, err := key.attributesRead(value.Names(collections), "a combination"); err != nil {
		return cty.NilVal, err
	}
	switch {
	case slices.ContainsFunc(lists, func(l namedList) bool { return l.whole.IsKnown() && len(l.entries) == 0 }):
		return cty.EmptyObjectVal, nil
	case slices.ContainsFunc(lists, func(l namedList) bool { return !l.whole.IsKnown() }):
		return cty.DynamicVal, nil
	}

	// Rows are numbered like an odometer, with one digit for each list. strides[i] is
	// the number of rows after which list i moves on to its next element.
	size, strides := 1, make([]int, len(lists))
	for i, l := range slices.Backward(lists) {
		if len(l.entries) > value.MaxEntries/size {
			return cty.NilVal, problem.Errorf(at.Argument(), "the lists have more than 200,000 combinations, which is the limit: %s. Pass fewer or shorter lists", lengths(lists))
		}
		strides[i], size = size, size*len(l.entries)
	}
	pick := func(row, i int) value.Entry { return lists[i].entries[row/strides[i]%len(lists[i].entries)] }

	t := table{argument: at.Argument(), rows: make([]cty.Value, size)}
	t.locate = func(row int, within value.Path) string {
		positions := make([]string, len(lists))
		for i, l := range lists {
			position := at.Attr(l.name).Then(pick(row, i).Step)
			if len(within) > 0 && within[0].Name == l.name {
				return position.Then(within[1:]...).String()
			}
			positions[i] = position.String()
		}
		return "(" + strings.Join(positions, ", ") + ")"
	}
	for row := range t.rows {
		combination := make(map[string]cty.Value, len(lists))
		for i, l := range lists {
			combination[l.name] = pick(row, i).Value
		}
		t.rows[row] = cty.ObjectVal(combination)
	}
	return t.object(key)
}
