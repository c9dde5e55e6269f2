package shift

import (
	"slices"
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// A series with for_each is a list too if its keys are positions, or if moved blocks
// have dealt out its objects. It can shift, but a script can't move its objects.

// keyedGroups returns those groups under for_each that are in such a series, each member with an index for a key.
func keyedGroups(named []group, source Source) (found []group) {
	var inOrder []series
	bySeries := map[series][]group{}
	for _, g := range named {
		if bySeries[g[0].series] == nil {
			inOrder = append(inOrder, g[0].series)
		}
		bySeries[g[0].series] = append(bySeries[g[0].series], g)
	}
	for _, s := range inOrder {
		members := slices.Concat(bySeries[s]...)
		keys := make([]string, len(members))
		for i, m := range members {
			keys[i] = m.key.Name
		}
		slices.SortFunc(keys, plan.Naturally)
		keys = slices.Compact(keys)
		// Keys such as "slot-01" are positions only if the source makes them from one.
		read := source.blocks[s.at(address.Key{}).Block()]
		sequence, isSequence := plan.AsSequence(keys)
		holdPositions := read != nil && read.overList && isSequence && sequence.Numbered()
		if !arePositions(keys) && !holdPositions && !slices.ContainsFunc(members, member.movedIn) {
			continue
		}
		for _, g := range bySeries[s] {
			for i, m := range g {
				index, _ := slices.BinarySearchFunc(keys, m.key.Name, plan.Naturally)
				g[i].key = address.Index(index)
			}
			slices.SortFunc(g, byIndex)
			found = append(found, g)
		}
	}
	return found
}

// arePositions reports whether sorted keys count up from 0 or from 1.
func arePositions(keys []string) bool {
	first, err := strconv.Atoi(keys[0])
	for i, key := range keys {
		if key != strconv.Itoa(first+i) {
			return false
		}
	}
	return err == nil && (first == 0 || first == 1)
}

// movedIn reports whether a moved block brings the member's object to its address.
func (m member) movedIn() bool {
	return m.instance.PreviousAddress != ""
}
