package workflow_test

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

func TestEditState(t *testing.T) {
	r, err := workflow.Realign(t.Context(), given(t, shifted), nil)
	expectError(t, err, "")
	moves, planned := text(r.Edit.String()), input{content: stateOf(diskA, diskB, diskC)}

	for name, c := range map[string]struct {
		moves, pulled input
		error         string
	}{
		"the state that was planned": {moves, planned, ""},
		"another state":              {moves, input{content: stateOf(diskB, diskA, diskC)}, state.ErrNotPlanned.Error()},
		"no state":                   {moves, text(""), state.ErrNotPlanned.Error()},
		"something else":             {moves, text("{}"), "not a state"},
		"a state that can't be read": {moves, unreadable, "can't read the input: permission denied"},
		"moves that can't be read":   {unreadable, planned, "permission denied"},
		"moves of a later release":   {text("format 2"), planned, "Run realign again"},
	} {
		t.Run(name, func(t *testing.T) {
			edited, err := workflow.EditState(c.moves, c.pulled)
			if expectError(t, err, c.error); err == nil {
				expect(t, "indexes", indexesIn(t, edited), realigned)
			}
		})
	}
}
