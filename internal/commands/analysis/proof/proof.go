// Package proof checks that a migration changed nothing but addresses, by comparing
// the plans from before and after it.
package proof

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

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
func Compare(before, after *tfjson.Plan, newAddress func(string) string) (c Comparison) {
	old, current := changes(before, newAddress), changes(after, newAddress)
	for _, address := range names(old, current) {
		was, is := old[address], current[address]
		switch {
		case was == nil && strings.HasPrefix(is.Type, "keyed_") && is.Change.Actions.Create():
			c.Allocators = append(c.Allocators, address)
		case was == nil:
			c.differ(address, nil, is.Change)
		case is == nil:
			c.differ(address, was.Change, nil)
		default:
			c.differ(address, was.Change, is.Change)
			if !was.Change.Actions.NoOp() && !was.Change.Actions.Read() {
				c.Pending = append(c.Pending, address)
			}
		}
	}
	for _, name := range names(before.OutputChanges, after.OutputChanges) {
		c.differ("output."+name, before.OutputChanges[name], after.OutputChanges[name])
	}
	return c
}

func changes(plan *tfjson.Plan, newAddress func(string) string) map[string]*tfjson.ResourceChange {
	byAddress := map[string]*tfjson.ResourceChange{}
	for _, change := range plan.ResourceChanges {
		address := newAddress(change.Address)
		if change.DeposedKey != "" {
			address += " (deposed object " + change.DeposedKey + ")"
		}
		byAddress[address] = change
	}
	return byAddress
}

// differ records how two changes differ, if they do. Either may be nil.
func (c *Comparison) differ(address string, was, is *tfjson.Change) {
	var found []string
	if action(was) != action(is) {
		found = append(found, fmt.Sprintf("was %s, and would be %s", action(was), action(is)))
	}
	if was != nil && is != nil {
		attributes := slices.Concat(unequal(was.After, is.After), unequal(was.AfterUnknown, is.AfterUnknown))
		slices.Sort(attributes)
		switch {
		case !reflect.DeepEqual(was.Before, is.Before) || !reflect.DeepEqual(was.Importing, is.Importing):
			found = append(found, "is another object, or changed between the plans")
		case len(attributes) > 0 && (attributes[0] == "" || strings.HasPrefix(address, "output.")):
			found = append(found, "would have another value")
		case len(attributes) > 0:
			found = append(found, "would differ in "+problem.Join(slices.Compact(attributes), problem.Shown))
		}
	}
	if len(found) > 0 {
		c.Differences = append(c.Differences, address+" "+strings.Join(found, "; it "))
	}
}

func action(change *tfjson.Change) string {
	if change == nil {
		return "not in the plan"
	}
	words := map[tfjson.Action]string{
		tfjson.ActionNoop: "unchanged", tfjson.ActionCreate: "created", tfjson.ActionRead: "read during apply",
		tfjson.ActionUpdate: "updated", tfjson.ActionDelete: "destroyed", tfjson.ActionForget: "forgotten",
	}
	var all []string
	for _, a := range change.Actions {
		all = append(all, cmp.Or(words[a], string(a)))
	}
	return strings.Join(all, " and then ")
}

// unequal returns the attributes in which two JSON objects differ. For other values
// that differ, it returns one empty name.
func unequal(a, b any) []string {
	first, isObject := a.(map[string]any)
	second, bothAre := b.(map[string]any)
	switch {
	case isObject && bothAre:
		return slices.DeleteFunc(names(first, second), func(name string) bool { return reflect.DeepEqual(first[name], second[name]) })
	case reflect.DeepEqual(a, b):
		return nil
	}
	return []string{""}
}

// names returns the keys of two maps, sorted and each once.
func names[V any](a, b map[string]V) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(all)
	return slices.Compact(all)
}
