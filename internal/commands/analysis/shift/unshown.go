package shift

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// A list of bare objects is taken to stay if nothing shows an edit to it. That is too little
// where the block that would have shown the edit has gone to another address.

// DoubtUnshown returns a doubt for each such list in which some old object passes a test.
// It is for a plan in which another list is not yet matched.
func (r Realignment) DoubtUnshown(test func(*plan.Instance) bool) []Doubt {
	return r.doubt("can't be matched", func(l *list) bool { return l.hasObject(test) })
}

// DoubtLeftCounted returns a doubt for each such list that may be of one family with a block
// to which a remedy gives keys in place of its indexes.
func (r Realignment) DoubtLeftCounted(remedy plan.Remedy) []Doubt {
	keyed := map[string]*list{}
	for x, to := range remedy.Paths {
		from := x.Path()
		counted, named := lastWith(from, address.Counted), lastWith(to, address.Named)
		if counted < 0 || named < 0 || lastWith(to, address.Counted) >= 0 {
			continue
		}
		path := slices.Clone(to[:named+1])
		path[named].Key = address.Key{}
		if keyed[path.String()] == nil {
			keyed[path.String()] = &list{path: path, countedOver: r.lists.plan.RepeatedOver(path)}
		}
		keyed[path.String()].size = max(keyed[path.String()].size, from[counted].Key.Index+1)
	}
	return r.doubt("now has keys", func(l *list) bool {
		for _, other := range keyed {
			if other.size == l.size && l.isBeside(other) && (overlap(l.countedOver, other.countedOver) || l.hidesItsCountFrom(other)) {
				return len(r.lists.handedOut(l)) == 0
			}
		}
		return false
	})
}

func (r Realignment) doubt(becauseTheOther string, applies func(*list) bool) []Doubt {
	inDoubt := slices.DeleteFunc(slices.Clone(r.unshown), func(l *list) bool { return !applies(l) })
	for _, l := range inDoubt {
		l.doubt = "nothing shows whether its items have moved, and the list that might show it " + becauseTheOther
	}
	return r.lists.describeDoubts(inDoubt)
}

// lastWith returns the last step of an address that has a key of a kind, or -1.
func lastWith(path address.Address, kind address.KeyKind) int {
	for at, step := range slices.Backward(path) {
		if step.Key.Kind == kind {
			return at
		}
	}
	return -1
}
