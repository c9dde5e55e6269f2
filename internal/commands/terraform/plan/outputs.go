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
