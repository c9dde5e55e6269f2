package shift

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// rangesBetweenBlocks finds the network ranges that one object alone had, and that an
// object of another block gets. The apply fails unless the first has given it up by then.
func rangesBetweenBlocks(p *plan.Plan) (found []takeover) {
	takers := map[plan.Leaf][]*plan.Instance{}
	for _, x := range p.Instances {
		for _, l := range x.After.Leaves {
			if x.Action != plan.NoOp && isOwnRange(l) && x.Takes(l.Column) {
				takers[l] = append(takers[l], x)
			}
		}
	}
	if len(takers) == 0 {
		return nil
	}
	holders := map[plan.Leaf]int{}
	for _, x := range p.Instances {
		for _, l := range x.Before.Leaves {
			if takers[l] != nil {
				holders[l]++
			}
		}
	}
	for _, giver := range p.Instances {
		for _, l := range giver.Before.Leaves {
			if holders[l] != 1 || len(takers[l]) != 1 || !giver.Gives(l.Column) || giver.Block.Vanished() {
				continue
			}
			if taker := takers[l][0]; taker.Block != giver.Block && !onlyChangesAddress(giver, taker) {
				found = append(found, takeover{member{instance: taker, Change: &taker.Change}, member{instance: giver, Change: &giver.Change}, []*plan.Column{l.Column}})
			}
		}
	}
	return found
}

// isOwnRange reports whether a leaf is the range of the object itself. One in a list is
// a range that the object admits or routes to, as is the range of all addresses.
func isOwnRange(l plan.Leaf) bool {
	if l.Kind != plan.Text || !strings.Contains(l.Value, "/") || slices.ContainsFunc(l.Column.Path, func(s value.Step) bool { return s.Kind == value.Index || s.Kind == value.Each }) {
		return false
	}
	prefix, err := netip.ParsePrefix(l.Value)
	return err == nil && prefix.Bits() > 0
}

// onlyChangesAddress reports whether the taker is the giver's own item under another address.
func onlyChangesAddress(giver, taker *plan.Instance) bool {
	return giver.Removed() && taker.Created() &&
		slices.ContainsFunc(giver.Before.Leaves, func(l plan.Leaf) bool { return l.Column.IsName() && taker.After.At(l.Column) == l })
}
