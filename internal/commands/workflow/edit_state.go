package workflow

import "github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/state"

// EditState returns a pulled state with the moves of realign's script made. If they
// were planned for another state, the error is [state.ErrNotPlanned].
func EditState(moves, pulled Input) ([]byte, error) {
	text, err := moves.Read()
	if err != nil {
		return nil, err
	}
	edit, err := state.ParseEdit(string(text))
	if err != nil {
		return nil, err
	}
	content, err := pulled.Read()
	if err != nil {
		return nil, cantRead(pulled.Name(), err)
	}
	current, err := state.Parse(content)
	if err != nil {
		return nil, err
	}
	return current.Apply(edit)
}
