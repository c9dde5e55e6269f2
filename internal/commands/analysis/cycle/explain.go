package cycle

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Cause names the rule that explains a cycle.
type Cause string

// The causes. Where a cause has subjects, they are given here.
const (
	// ShiftedItem and ChangedKey: the instances that must not be destroyed.
	ShiftedItem Cause = "shifted_item"
	ChangedKey  Cause = "changed_key"
	// RemovedIndex means that only the plan can tell a removed item from a shifted one.
	RemovedIndex Cause = "removed_index"
	// ItemInDoubt means that the plan can't tell either.
	ItemInDoubt Cause = "item_in_doubt"
	// RemovedKey: the instances to destroy first.
	RemovedKey       Cause = "removed_key"
	ReplacementOrder Cause = "replacement_order"
	// WholeModule: the module calls.
	WholeModule      Cause = "whole_module"
	OutputFeedsInput Cause = "output_feeds_input"
	// ProviderFromResource: the providers' configurations.
	ProviderFromResource Cause = "provider_from_resource"
	// InstancesOfOneBlock: the block.
	InstancesOfOneBlock Cause = "instances_of_one_block"
	MutualReferences    Cause = "mutual_references"
)

// Explanation is why a cycle arises.
type Explanation struct {
	Cause    Cause
	Subjects []string
	// Feedbacks is set for [OutputFeedsInput].
	Feedbacks []Feedback
}

// Explain returns the first cause that fits. Without a plan, removals is nil.
func (c Cycle) Explain(removals *Removals) Explanation {
	inferred := removals == nil
	if inferred {
		removals = &Removals{removed: c.inferRemoved()}
	}
	targets := c.removeFirst(removals.removed)
	targetsWhere := func(test func(address.Address) bool) (found []string) {
		for _, target := range targets {
			if test(target) {
				found = append(found, target.String())
			}
		}
		return found
	}
	rules := []struct {
		cause    Cause
		subjects []string
	}{
		{ShiftedItem, targetsWhere(func(a address.Address) bool { return removals.shifted[a.String()] })},
		{ChangedKey, targetsWhere(func(a address.Address) bool { return removals.rekeyed[a.String()] })},
		{ItemInDoubt, targetsWhere(func(a address.Address) bool { return removals.inDoubt[a.String()] })},
		{RemovedIndex, targetsWhere(func(a address.Address) bool { return inferred && isNumbered(a) })},
		{RemovedKey, targetsWhere(func(address.Address) bool { return true })},
		{ReplacementOrder, c.destroyed()},
		{ProviderFromResource, c.providers()},
		{WholeModule, c.wholeModules()},
		{OutputFeedsInput, c.modulesFedBack()},
		{InstancesOfOneBlock, c.soleBlock()},
	}
	for _, rule := range rules {
		if len(rule.subjects) > 0 {
			return Explanation{rule.cause, sortedSet(rule.subjects), c.feedbacks()}
		}
	}
	return Explanation{Cause: MutualReferences}
}

// destroyed returns what c destroys. Such a cycle arises from the plan, not from
// the configuration alone.
func (c Cycle) destroyed() (found []string) {
	for _, n := range c {
		if strings.HasPrefix(n.Note, "destroy") {
			found = append(found, n.Text)
		}
	}
	return found
}

// providers returns the provider configurations in c. One waits for something
// only if its arguments refer to it.
func (c Cycle) providers() (found []string) {
	for _, n := range c {
		if n.Provider != "" && n.Note == "" {
			found = append(found, n.Provider)
		}
	}
	return found
}

// wholeModules returns the modules of which both an input and the closing are in
// c. Only a reference to a whole module waits for it to close.
func (c Cycle) wholeModules() (found []string) {
	inputs := c.byModule("var.")
	for _, n := range c {
		if n.Note == "close" && len(inputs[n.Address.Block()]) > 0 {
			found = append(found, n.Address.Block())
		}
	}
	// A module waits for those within it, which is no fault of theirs.
	found = sortedSet(found)
	outermost := found[:0]
	for _, module := range found {
		if len(outermost) == 0 || !strings.HasPrefix(module, outermost[len(outermost)-1]+".") {
			outermost = append(outermost, module)
		}
	}
	return outermost
}

func (c Cycle) modulesFedBack() (found []string) {
	for _, f := range c.feedbacks() {
		found = append(found, f.Module)
	}
	return found
}

// soleBlock returns the block if all of c is instances of one.
func (c Cycle) soleBlock() []string {
	block := c[0].Address.Block()
	if slices.ContainsFunc(c, func(n Node) bool { return len(n.Address.Keys()) == 0 || n.Address.Block() != block }) {
		return nil
	}
	return []string{block}
}

// Feedback is a module whose outputs feed its own inputs.
type Feedback struct {
	Module          string
	Outputs, Inputs []string
}

// feedbacks returns the modules that have both an output and an input in c.
func (c Cycle) feedbacks() (found []Feedback) {
	outputs, inputs := c.byModule("output."), c.byModule("var.")
	for _, module := range slices.Sorted(maps.Keys(outputs)) {
		if len(inputs[module]) > 0 {
			found = append(found, Feedback{module, sortedSet(outputs[module]), sortedSet(inputs[module])})
		}
	}
	return found
}

// byModule returns module → the names that follow a prefix, such as "var.", in c.
func (c Cycle) byModule(prefix string) map[string][]string {
	names := map[string][]string{}
	for _, n := range c {
		if len(n.Address) < 2 {
			continue
		}
		if name, ok := strings.CutPrefix(n.Address.Last().Name, prefix); ok {
			module := n.Address.Module().Block()
			names[module] = append(names[module], name)
		}
	}
	return names
}

func sortedSet(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}
