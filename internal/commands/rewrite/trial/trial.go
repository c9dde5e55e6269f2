// Package trial tries the next edit on a rewritten configuration, as a check that owes
// nothing to the flows of the position model. It is pure: it writes the temporary files for
// two plans, and judges those plans.
//
// One plan drops an early item from every keyed list and from the lists that are parallel
// to it. The other drops the last item. Whatever takes a list whole changes in both. What
// changes only in the first still depends on a position.
package trial

import (
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Trial is the edit to try on one state.
type Trial struct {
	Lists []List

	rewritten *source.Config
	proved    *plan.Plan
	holders   []holder
	// unsettled holds the blocks that are known still to depend on an order.
	unsettled map[blockID]bool
}

// List is a key list, together with those that are parallel to it.
type List struct {
	// Name is the key list as the source writes it, after its module's address.
	Name string
	// Untried says why it is not tried, if it is not.
	Untried string
}

// blockID is the same for a block before and after the rewrite.
type blockID struct{ dir, name string }

func idOf(b *source.Block) blockID { return blockID{b.Module.Dir, b.Name} }

// New prepares a trial, given the configuration as rewritten and the plan that proved it.
func New(decisions *decide.Decisions, state facts.State, rewritten *source.Config, proved *plan.Plan) *Trial {
	t := &Trial{rewritten: rewritten, proved: proved, unsettled: map[blockID]bool{}}
	for _, b := range decisions.Unsettled {
		t.unsettled[idOf(b)] = true
	}
	t.Lists, t.holders = chooseLists(decisions, state)
	return t
}

// IsEmpty reports whether no list can be tried.
func (t *Trial) IsEmpty() bool { return len(t.holders) == 0 }
