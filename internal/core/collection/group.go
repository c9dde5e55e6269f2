package collection

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// GroupBy returns key → the items that have it, in input order.
func GroupBy(items cty.Value, key Key) (cty.Value, error) {
	t, err := itemsTable(items)
	if err != nil {
		return cty.NilVal, err
	}
	var problems problem.List
	keys, known := t.keys(key, &problems)
	if !known {
		return cty.DynamicVal, problems.Err()
	}
	members := map[string][]cty.Value{}
	for row, k := range keys {
		members[k] = append(members[k], t.rows[row])
	}
	groups := make(map[string]cty.Value, len(members))
	for k, rows := range members {
		groups[k] = cty.TupleVal(rows)
		// The elements of a set may merge or change places as they become known.
		if items.Type().IsSetType() && len(rows) > 1 && !groups[k].IsWhollyKnown() {
			groups[k] = cty.DynamicVal
		}
	}
	return cty.ObjectVal(groups), nil
}
