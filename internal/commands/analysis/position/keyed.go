package position

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	keys "github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

// This provider's own functions. They key by what is in an item, so a position gets into
// their keys only if it is in there.
func init() {
	const prefix = "provider::keyed::"
	register(2, call.keyBy, prefix+"key_by")
	register(2, call.groupBy, prefix+"group_by")
	register(2, call.orderedKeys, prefix+"ordered_keys")
	register(2, call.positionsByKey, prefix+"positions")
	register(2, func(c call) *value { return keyedMap(c.values[0], c.row(true), c.values[1]) }, prefix+"zip_by")
	register(2, func(c call) *value { return keyedMap(c.values[0], c.row(false), c.values[1]) }, prefix+"cross_by")
	register(3, call.flattenBy, prefix+"flatten_by")
	register(1, call.table, prefix+"decode_csv")
	register(1, call.formatted, prefix+"fingerprint")
	register(1, call.byItem, prefix+"fingerprints", prefix+"resolve_pins")
}

// keyOf returns the positions in the key that an item gets.
func keyOf(item, key *value) (positions traces) {
	parsed, err := keys.ParseKey(key.text)
	if !key.isConstant || err != nil {
		return item.all.and(key.all)
	}
	for _, path := range parsed.Paths() {
		v := item
		for _, step := range path {
			if step.Named() {
				v = v.part(step.Name)
			} else {
				v = v.item()
			}
		}
		positions = positions.and(v.all)
	}
	return positions
}

// keyedMap returns the map in which each item of a list has a key.
func keyedMap(items, item, key *value) *value {
	return items.holding(mapping, item).keyedBy(keyOf(item, key)).inOrder(items.order.rearranged())
}

func (c call) keyBy() *value { return keyedMap(c.values[0], c.values[0].item(), c.values[1]) }

func (c call) groupBy() *value {
	byKey := c.keyBy()
	return byKey.holding(mapping, group(byKey.item(), c.values[0])).keyedBy(byKey.keys)
}

func (c call) orderedKeys() *value { return c.values[0].holding(list, c.keyBy().key()) }

func (c call) positionsByKey() *value {
	byKey := c.keyBy()
	return byKey.holding(mapping, c.startIn(Search, c.values[0], 0)).keyedBy(byKey.keys)
}

// row returns an object with one item of each list in the first argument.
func (c call) row(zipped bool) *value {
	columns := c.values[0]
	var cells []part
	for _, name := range columns.names() {
		column := columns.stored(name)
		cell := column.item()
		for _, otherName := range columns.names() {
			// The column that the user edits names the rows, so it is the others that shift.
			other := columns.stored(otherName)
			if zipped && other.making <= column.making && !other.order.fixed && (column.order.sorted || !other.order.sorted) {
				cell = cell.dependingOn(c.pairing(other, column, c.column(otherName), c.column(name)))
			}
		}
		cells = append(cells, part{name, cell})
	}
	return collection(mapping, cells, columns.unnamed().item())
}

// column returns where the first argument has the list of a name, or else that whole argument.
func (c call) column(name string) hcl.Range {
	items, _ := hcl.ExprMap(c.Args[0])
	for _, item := range items {
		if hcl.ExprAsKeyword(item.Key) == name {
			return item.Value.Range()
		}
	}
	return c.at(0)
}

func (c call) flattenBy() *value {
	parents, path := c.values[0], c.values[1]
	children := opaque(unknown, parents.item().all.calculated())
	if path.isConstant && hclsyntax.ValidIdentifier(path.text) {
		children = parents.item().part(path.text)
	}
	return keyedMap(parents, object(
		part{"parent", parents.item()}, part{"parent_key", opaque(scalar, parents.keys)},
		part{"child", children.item()}, part{"child_key", opaque(scalar, children.keys)},
	), c.values[2])
}

// byItem returns a map with one result for each key of the first argument.
func (c call) byItem() *value {
	items := c.values[0]
	return items.holding(mapping, opaque(unknown, items.item().all.written())).keyedBy(items.keys)
}

// isKeyed reports whether a block is one of this provider's, of the given type if one is given.
func isKeyed(b *source.Block, blockType string) bool {
	return b.Type != "module" && len(b.Labels) > 0 && strings.HasPrefix(b.Labels[0], "keyed_") && (blockType == "" || b.Labels[0] == blockType)
}

// keyedAttributes returns the collections among the attributes of one of this provider's blocks.
func (e env) keyedAttributes(b *source.Block) (attributes []part) {
	items, key := source.Argument(b.Body, "items"), source.Argument(b.Body, "key")
	switch {
	case isKeyed(b, "keyed_order"):
		return []part{{"result", collection(list, nil, opaque(scalar, nil)).inOrder(order{fixed: true, grows: true})}}
	case isKeyed(b, "keyed_map") && items != nil && key != nil:
		c := call{env: e, FunctionCallExpr: &hclsyntax.FunctionCallExpr{Name: b.Name, Args: []hclsyntax.Expression{items, key}}}
		c.values = []*value{e.evaluate(items), e.evaluate(key)}
		return []part{{"result", c.keyBy()}, {"ordered_keys", c.orderedKeys()}, {"positions", c.positionsByKey()}}
	case isKeyed(b, ""):
		for _, name := range []string{"result", "retired", "versions", "pins", "fingerprints", "releases"} {
			attributes = append(attributes, part{name, collection(mapping, nil, &value{size: size{allocated: true}})})
		}
	}
	return attributes
}
