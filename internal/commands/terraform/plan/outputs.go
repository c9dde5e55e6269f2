package plan

import (
	"maps"
	"slices"
)

// Output is an output of the root module that gets another value.
type Output struct {
	// Before holds the strings and numbers within its old value.
	Before  []string
	Sources Sources
}

// ChangedOutputs returns the outputs that get another value, or an unknown one.
func (p *Plan) ChangedOutputs() (changed []Output) {
	for _, name := range slices.Sorted(maps.Keys(p.outputChanges)) {
		change := p.outputChanges[name]
		if change == nil || !change.Actions.Update() || p.config == nil || p.config.Outputs[name] == nil {
			continue
		}
		f := follower{seen: map[string]bool{}}
		f.expression(p.config, p.config.Outputs[name].Expression, nil, false)
		changed = append(changed, Output{scalarsIn(change.Before), f.Sources})
	}
	return changed
}

// Entry is a string that is an output of the root module, or is in a map within one.
type Entry struct {
	// Keys leads to it from the output.
	Output string
	Keys   []string
	// After is empty if the plan knows none.
	Before, After string
}

// OutputEntries returns the entries that the outputs had before the plan, changed or not.
func (p *Plan) OutputEntries() (entries []Entry) {
	var walk func(output string, keys []string, before, after any)
	walk = func(output string, keys []string, before, after any) {
		if was, _ := before.(string); was != "" {
			is, _ := after.(string)
			entries = append(entries, Entry{output, keys, was, is})
		}
		for key, old := range asObject(before) {
			walk(output, append(slices.Clip(keys), key), old, asObject(after)[key])
		}
	}
	for name, change := range p.outputChanges {
		if change != nil {
			walk(name, nil, change.Before, change.After)
		}
	}
	return entries
}
