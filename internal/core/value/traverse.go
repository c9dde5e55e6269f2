package value

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Entry is one element of a collection, with the step that leads to it. The
// elements of a set are numbered in the order in which Terraform prints them.
type Entry struct {
	Step  Step
	Value cty.Value
}

// Entries returns the elements of a known collection in Terraform's order. It
// refuses any other value, and a collection past [MaxEntries]. The path at is
// the position of v in the user's input.
func Entries(v cty.Value, at Path) ([]Entry, error) {
	if v.IsNull() || !IsCollection(v.Type()) {
		return nil, problem.Newf("Collection required", at.Argument(), "%s is %s. Pass a list, a set or a map", at, Describe(v))
	}
	n := v.LengthInt()
	if err := checkCount(n, at); err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, n)
	named := IsMapping(v.Type())
	for key, element := range v.Elements() {
		step := Step{Kind: Index, Index: len(entries)}
		if named {
			step = Step{Kind: Key, Name: key.AsString()}
		}
		entries = append(entries, Entry{step, element})
	}
	return entries, nil
}

// KeyedEntries is [Entries] for a value that must be a map or an object.
func KeyedEntries(v cty.Value, at Path) ([]Entry, error) {
	if !v.IsNull() && IsMapping(v.Type()) {
		return Entries(v, at)
	}
	remedy := "Pass a map, or {} for none"
	if !v.IsNull() && IsCollection(v.Type()) {
		remedy = "Pass a map, such as key_by makes of a list"
	}
	return nil, problem.Newf("Map required", at.Argument(), "%s is %s. %s", at, Describe(v), remedy)
}

// Child returns what step selects from v, and whether there is such a value.
// The child of an unknown value is unknown.
func Child(v cty.Value, step Step) (cty.Value, bool) {
	switch t := v.Type(); {
	case !v.IsKnown():
		return cty.DynamicVal, true
	case v.IsNull():
	case step.Named() && t.IsObjectType():
		if t.HasAttribute(step.Name) {
			return v.GetAttr(step.Name), true
		}
	case step.Named() && t.IsMapType():
		if key := cty.StringVal(step.Name); v.HasIndex(key).True() {
			return v.Index(key), true
		}
	case step.Kind == Index && IsSequence(t):
		if step.Index < v.LengthInt() {
			return v.Index(cty.NumberIntVal(int64(step.Index))), true
		}
	}
	return cty.NilVal, false
}

// Attribute returns the named attribute or map entry of v, or null.
func Attribute(v cty.Value, name string) cty.Value {
	if child, ok := Child(v, Step{Name: name}); ok {
		return child
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// Follow walks path from v as far as it leads. It returns the value where it
// stopped and the number of steps taken.
func Follow(v cty.Value, path Path) (cty.Value, int) {
	for i, step := range path {
		child, ok := Child(v, step)
		if !ok {
			return v, i
		}
		v = child
	}
	return v, len(path)
}
