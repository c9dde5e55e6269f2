package provider

import (
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

// arguments reads the attributes of a configuration or a state, and gathers
// what is wrong with them so that the user sees it all at once.
type arguments struct {
	attributes map[string]tftypes.Value
	problems   problem.List
}

func newArguments(object tftypes.Value) *arguments {
	a := &arguments{}
	var err error
	a.attributes, err = attributesOf(object)
	a.problems.Add(err)
	return a
}

// get returns an attribute. One that is refused counts as unknown, so that it
// causes no further problems.
func (a *arguments) get(name string) cty.Value {
	attribute, ok := a.attributes[name]
	if !ok {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	v, err := toCty(attribute)
	if err == nil {
		err = value.CheckDepth(v, value.Root(name))
	}
	if err != nil {
		a.problems.Add(err)
		return cty.DynamicVal
	}
	return v
}

// parser reads a known element that is not null. Its error completes a sentence
// whose subject is the element's position.
type parser[T any] func(cty.Value) (T, error)

func parseText(v cty.Value) (string, error) {
	if strings.TrimSpace(v.AsString()) == "" {
		return "", errors.New("is blank. Give it a value, or remove it")
	}
	return v.AsString(), nil
}

// readElement parses v and reports whether it gave a value.
func readElement[T any](a *arguments, v cty.Value, at value.Path, parse parser[T]) (parsed T, ok bool) {
	if !v.IsKnown() {
		return parsed, false
	}
	err := errors.New("is null. Give it a value, or remove it")
	if !v.IsNull() {
		parsed, err = parse(v)
	}
	if err != nil {
		a.problems.Addf(at.Argument(), "%s %s", at, err)
	}
	return parsed, err == nil
}

// entries returns the elements of a list or a map argument, which may be null.
func (a *arguments) entries(name string) (entries []value.Entry, open bool) {
	v := a.get(name)
	if !v.IsKnown() || v.IsNull() {
		return nil, !v.IsKnown()
	}
	entries, err := value.Entries(v, value.Root(name))
	a.problems.Add(err)
	return entries, err != nil
}

func readList[T any](a *arguments, name string, parse parser[T]) value.PartialList[T] {
	entries, open := a.entries(name)
	list := value.PartialList[T]{Known: make([]T, 0, len(entries)), Open: open}
	for _, entry := range entries {
		if parsed, ok := readElement(a, entry.Value, value.Root(name).Then(entry.Step), parse); ok {
			list.Known = append(list.Known, parsed)
		} else {
			list.Open = true
		}
	}
	return list
}

func readMap[V any](a *arguments, name string, parse parser[V]) value.PartialMap[V] {
	entries, open := a.entries(name)
	m := value.PartialMap[V]{Known: make(map[string]V, len(entries)), Awaited: map[string]bool{}, Open: open}
	for _, entry := range entries {
		if parsed, ok := readElement(a, entry.Value, value.Root(name).Then(entry.Step), parse); ok {
			m.Known[entry.Step.Name] = parsed
		} else {
			m.Awaited[entry.Step.Name] = true
		}
	}
	return m
}

// renames reads that argument, and reports whether all of it is known.
func (a *arguments) renames() (table rename.Table, known bool) {
	entries := readMap(a, "renames", parseText)
	table, err := rename.Resolve(entries.Known)
	a.problems.Add(err)
	return table, entries.Complete()
}

// fingerprintOptions reads preset, ignore and zero_is_unset.
func (a *arguments) fingerprintOptions() fingerprint.Options {
	options, err := fingerprint.ReadOptions(a.get)
	a.problems.Add(err)
	return options
}
