// Package proof checks that a migration changed nothing but addresses, by comparing
// the plans from before and after it.
package proof

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Comparison is how the plan after a migration relates to the one before.
type Comparison struct {
	// Differences is empty if the migration is proved. It names attributes, never their values.
	Differences []string
	// Allocators lists the keyed_* resources that only the new plan creates.
	Allocators []string
	// Pending lists the objects that the old plan already changed.
	Pending []string
}

// Compare compares two plans. newAddress gives the address that an object has after the migration.
func Compare(before, after *plan.Plan, newAddress func(address.Address) address.Address) (c Comparison, err error) {
	old, err := recordsByName(before, newAddress)
	if err != nil {
		return c, err
	}
	current, err := recordsByName(after, newAddress)
	if err != nil {
		return c, err
	}
	for _, name := range namesIn(old, current) {
		was, is := old[name], current[name]
		if was == nil && is.IsKeyed() && is.Only(plan.Create) {
			c.Allocators = append(c.Allocators, name)
			continue
		}
		if found := differences(was, is); len(found) > 0 {
			c.Differences = append(c.Differences, name+" "+strings.Join(found, "; it "))
		}
		if was != nil && is != nil && !was.IsOutput && !was.Only(plan.NoOp) && !was.Only(plan.Read) {
			c.Pending = append(c.Pending, name)
		}
	}
	return c, nil
}

// records is the name by which the user is told of a change → that change.
type records map[string]*plan.Record

func recordsByName(p *plan.Plan, newAddress func(address.Address) address.Address) (records, error) {
	all, err := p.Records()
	if err != nil {
		return nil, fmt.Errorf("can't read the plan: %w", err)
	}
	byName := make(records, len(all))
	for _, r := range all {
		name := newAddress(r.Path).String()
		if r.DeposedKey != "" {
			name += " (deposed object " + r.DeposedKey + ")"
		}
		byName[name] = r
	}
	return byName, nil
}

// namesIn returns the names in either plan, sorted, with the outputs last.
func namesIn(old, current records) []string {
	all := maps.Clone(old)
	maps.Copy(all, current)
	var objects, outputs []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name].IsOutput {
			outputs = append(outputs, name)
		} else {
			objects = append(objects, name)
		}
	}
	return append(objects, outputs...)
}

// differences says how two changes differ, if they do. Either may be nil.
func differences(was, is *plan.Record) (found []string) {
	if action(was) != action(is) {
		found = append(found, fmt.Sprintf("was %s, and would be %s", action(was), action(is)))
	}
	if was == nil || is == nil {
		return found
	}
	switch same, attributes := was.SameResult(is); {
	case !was.SameObject(is):
		return append(found, "is another object, or changed between the plans")
	case same:
		return found
	case len(attributes) == 0 || was.IsOutput:
		// The keys of an output may be as secret as its values.
		return append(found, "would have another value")
	default:
		return append(found, "would differ in "+problem.Join(attributes, problem.Shown))
	}
}

var actionWords = map[plan.Action]string{
	plan.NoOp: "unchanged", plan.Create: "created", plan.Read: "read during apply",
	plan.Update: "updated", plan.Delete: "destroyed", plan.Forget: "forgotten",
}

func action(r *plan.Record) string {
	if r == nil {
		return "not in the plan"
	}
	var all []string
	for _, a := range r.Actions {
		all = append(all, cmp.Or(actionWords[a], string(a)))
	}
	return strings.Join(all, " and then ")
}
