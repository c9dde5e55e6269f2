package shift

import (
	"slices"
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Displaced returns the objects whose items are still configured, although at
// another index or key than the object's, and those of which the plan can't tell.
func Displaced(p *plan.Plan) (displaced, inDoubt map[*plan.Instance]bool) {
	displaced, inDoubt = map[*plan.Instance]bool{}, map[*plan.Instance]bool{}
	ls := examine(p, Source{}).weigh()
	ls.placeAll()
	for _, l := range ls.all {
		if l.keyed {
			continue
		}
		// An item that is edited as it moves leaves no takeover to see, unless it has a name.
		unclear := l.doubt != "" || (!l.moves() && l.next < l.size && l.editedItems() > 0)
		for _, m := range l.old {
			place, stays := l.placement[m.key.Index]
			displaced[m.instance] = displaced[m.instance] || (stays && place != m.key.Index)
			inDoubt[m.instance] = inDoubt[m.instance] || unclear
		}
	}
	// Under for_each, an item is displaced if the keys are positions, or if its name goes to another key.
	for _, d := range derivedShifts(p) {
		if _, err := strconv.Atoi(d.giver.key.Name); err == nil || slices.ContainsFunc(d.columns, (*plan.Column).IsName) {
			displaced[d.giver.instance] = true
		}
	}
	return displaced, inDoubt
}
