package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// The limits on what goes into or comes out of any function, resource or data source.
const (
	MaxEntries = 200_000
	MaxDepth   = 64
)

// checkCount refuses a collection of more than [MaxEntries].
func checkCount(n int, at Path) error {
	if n > MaxEntries {
		return problem.Newf("Too many entries", at.Argument(), "%s has %d entries, and the limit is 200,000. Split it up", at, n)
	}
	return nil
}

// CheckDepth refuses a value of collections nested more than [MaxDepth] deep.
func CheckDepth(v cty.Value, at Path) error {
	if deeper(v.Type(), MaxDepth) {
		return problem.Newf("Value nested too deeply", at.Argument(), "%s is nested more than %d deep, which is the limit. Flatten it, or pass its deep part through jsonencode", at, MaxDepth)
	}
	return nil
}

func deeper(t cty.Type, levels int) bool {
	switch {
	case !IsCollection(t):
		return false
	case levels == 0:
		return true
	case t.IsTupleType():
		return slices.ContainsFunc(t.TupleElementTypes(), func(e cty.Type) bool { return deeper(e, levels-1) })
	case t.IsObjectType():
		for _, attribute := range t.AttributeTypes() {
			if deeper(attribute, levels-1) {
				return true
			}
		}
		return false
	default:
		return deeper(t.ElementType(), levels-1)
	}
}

// CheckObject refuses a known value unless it is an object or a map with no
// names but the allowed ones.
func CheckObject(v cty.Value, at Path, allowed ...string) error {
	if v.IsNull() || !IsMapping(v.Type()) {
		return problem.Newf("Object required", at.Argument(), "%s is %s. Pass an object, whose attributes may be %s", at, Describe(v), problem.Names(allowed))
	}
	var problems problem.List
	for _, name := range Names(v) {
		if !slices.Contains(allowed, name) {
			problems.Reportf("Unsupported attribute", at.Argument(), "%s has the unsupported attribute %q%s. Use only %s", at, name, problem.Suggest(name, allowed), problem.Names(allowed))
		}
	}
	return problems.Err()
}

// CheckEntries refuses the entries of an argument that match no key.
func CheckEntries(argument string, entries []string, keys PartialList[string]) error {
	if keys.Open || len(entries) == 0 {
		return nil
	}
	var problems problem.List
	configured := Set(keys.Known)
	for _, entry := range entries {
		if !configured[entry] {
			problems.Reportf("No such key", argument, "%s names %q, which is not one of the keys%s. Correct or remove the entry", argument, entry, problem.Suggest(entry, keys.Known))
		}
	}
	return problems.Err()
}
