package render

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// MovesFile is the file of a root module that gets the moved blocks.
const MovesFile = "moved.tf"

// Moves gives each instance of a rewritten block the key of the item at its index.
type Moves struct {
	// keys is an instance's old address → its key.
	keys map[string]string
	// stored lists the instances that need a moved block. Data sources are simply read again.
	stored []address.Address
	// bySlot is true if the modules hold the moved blocks themselves.
	bySlot bool
}

// MovesOf returns the moves of one of the states that the decisions were made for.
func MovesOf(decisions *decide.Decisions, state facts.State) Moves {
	mv := Moves{keys: map[string]string{}}
	for _, m := range decisions.Modules {
		for _, instance := range m.In(state).Instances {
			for _, b := range m.Blocks {
				if member := m.Keyed(b); member != nil {
					mv.add(instance, member, m.Slots > 0)
				}
			}
		}
	}
	return mv
}

func (mv *Moves) add(instance *facts.Instance, b *decide.Member, bySlot bool) {
	keys := b.Group.Keys[instance]
	for index, key := range keys[:min(len(keys), b.Instances[instance])] {
		from := instance.Address.Child(address.Step{Name: b.Name, Key: address.Index(index)})
		if mv.keys[from.String()], mv.bySlot = key, bySlot; bySlot {
			mv.keys[from.String()] = strconv.Itoa(index)
		}
		if b.Type != "data" {
			mv.stored = append(mv.stored, from)
		}
	}
}

// Equal reports whether two states get the same moves.
func (mv *Moves) Equal(other Moves) bool { return maps.Equal(mv.keys, other.keys) }

// Join adds the moves of another state, which must give no address another key.
func (mv *Moves) Join(other Moves) {
	for _, from := range other.stored {
		if _, known := mv.keys[from.String()]; !known {
			mv.stored = append(mv.stored, from)
		}
	}
	if mv.bySlot = mv.bySlot || other.bySlot; mv.keys == nil {
		mv.keys = map[string]string{}
	}
	maps.Copy(mv.keys, other.keys)
}

// Len returns the number of moved blocks.
func (mv *Moves) Len() int { return len(mv.stored) }

// NewAddress returns the address that an instance has after the migration.
func (mv *Moves) NewAddress(old address.Address) address.Address {
	moved := slices.Clone(old)
	for i := range old {
		if key, ok := mv.keys[old[:i+1].String()]; ok {
			moved[i].Key = address.Name(key)
		}
	}
	return moved
}

// blocks writes the moved blocks. Within a module that moves too, both addresses
// have the module's new key, so that one move follows the other.
func (mv *Moves) blocks() string {
	blocks := make([]string, len(mv.stored))
	for i, old := range mv.stored {
		to := mv.NewAddress(old)
		blocks[i] = address.MovedBlock(to.WithKey(old.Last().Key), to)
	}
	return strings.Join(blocks, "\n")
}

// Write adds the moves to a file, and gives the root module's import blocks the new addresses.
func (mv *Moves) Write(root *source.Module, file *source.File, edits Edits) {
	for file, to := range facts.ImportTargets(root) {
		old := address.FromTraversal(source.Traversal(to))
		if moved := mv.NewAddress(old); !slices.Equal(moved, old) {
			edits.add(file, source.Replace(to.Range(), moved.String()))
		}
	}
	if !mv.bySlot {
		edits.appendTo(file, mv.blocks())
	}
}
