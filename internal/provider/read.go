package provider

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/allocate"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// parser reads a known element that is not null. Its error completes a sentence
// whose subject is the element's position, and may have a summary.
type parser[T any] func(cty.Value) (T, error)

func isBlank(text string) bool {
	return strings.TrimSpace(text) == ""
}

func parseBool(v cty.Value) (bool, error) { return v.True(), nil }

func parseText(v cty.Value) (string, error) {
	if isBlank(v.AsString()) {
		return "", problem.Newf("Blank value", "", "is blank. Give it a value, or remove it")
	}
	return v.AsString(), nil
}

var parseNumber = parseInteger(-allocate.MaxNumber, allocate.MaxNumber)

func parseInteger(lowest, highest int64) parser[int64] {
	return func(v cty.Value) (int64, error) {
		n, accuracy := v.AsBigFloat().Int64()
		if accuracy != big.Exact || n < lowest || n > highest {
			return 0, problem.Newf("Number out of range", "", "is out of range. Give a whole number from %d to %d", lowest, highest)
		}
		return n, nil
	}
}

// readElement parses v and reports whether it gave a value.
func readElement[T any](a *arguments, v cty.Value, at value.Path, parse parser[T]) (parsed T, ok bool) {
	if !v.IsKnown() {
		a.noteUnknown(at.Argument())
		return parsed, false
	}
	if v.IsNull() {
		a.problems.Reportf("Null value", at.Argument(), "%s is null. Give it a value, or remove it", at)
		return parsed, false
	}
	parsed, err := parse(v)
	if err != nil {
		a.problems.Reportf(problem.SummaryOf(err), at.Argument(), "%s %s", at, err)
	}
	return parsed, err == nil
}

func (a *arguments) noteUnknown(name string) {
	if !slices.Contains(a.unknown, name) {
		a.unknown = append(a.unknown, name)
	}
}

// readScalar returns an argument, or its default if it is null. If it is
// unknown or refused, the value is zero and ok is false.
func readScalar[T any](a *arguments, name string, parse parser[T], byDefault T) (parsed T, ok bool) {
	v := a.get(name)
	if v.IsNull() {
		return byDefault, true
	}
	return readElement(a, v, value.Root(name), parse)
}

// entries returns the elements of a list or a map argument, which may be null.
func (a *arguments) entries(name string) (entries []value.Entry, open bool) {
	v := a.get(name)
	if !v.IsKnown() {
		a.noteUnknown(name)
		return nil, true
	} else if v.IsNull() {
		return nil, false
	}
	entries, err := value.Entries(v, value.Root(name))
	a.problems.Add(err)
	return entries, err != nil
}

func readList[T any](a *arguments, name string, parse parser[T]) value.PartialList[T] {
	list, _ := readIndexedList(a, name, parse)
	return list
}

// readIndexedList also returns the index of each known element.
func readIndexedList[T any](a *arguments, name string, parse parser[T]) (list value.PartialList[T], indexes []int) {
	entries, open := a.entries(name)
	list.Open = open
	for i, entry := range entries {
		if parsed, ok := readElement(a, entry.Value, value.Root(name).Then(entry.Step), parse); ok {
			list.Known, indexes = append(list.Known, parsed), append(indexes, i)
		} else {
			list.Open = true
		}
	}
	return list, indexes
}

// uniqueTexts reads a list of strings, and refuses duplicates. The noun, such as
// "key" or "target", is what the error calls one of them.
func (a *arguments) uniqueTexts(name, noun string) value.PartialList[string] {
	list, indexes := readIndexedList(a, name, parseText)
	for text, places := range problem.Repeats(list.Known) {
		a.problems.Reportf("Duplicate "+noun, name, "Duplicate %s %q: it is at %s. Keep only one", noun, text,
			problem.Positions(places, func(i int) string { return fmt.Sprintf("%s[%d]", name, indexes[i]) }))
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

// lenientTexts reads a map of strings, and gives "" for an entry that is null or blank.
func (a *arguments) lenientTexts(name string) value.PartialMap[string] {
	entries, open := a.entries(name)
	m := value.PartialMap[string]{Known: make(map[string]string, len(entries)), Awaited: map[string]bool{}, Open: open}
	for _, entry := range entries {
		switch text, _ := value.Text(entry.Value); {
		case !entry.Value.IsKnown():
			m.Awaited[entry.Step.Name] = true
		case isBlank(text):
			m.Known[entry.Step.Name] = ""
		default:
			m.Known[entry.Step.Name] = text
		}
	}
	return m
}

// renames reads the renames argument, and reports whether all of it is known.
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
