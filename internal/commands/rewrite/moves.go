package rewrite

import (
	"iter"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Moves gives each instance of a rewritten block the key of the item at its index.
type Moves struct {
	// keys is an instance's old address → its key.
	keys map[string]string
	// stored lists the instances that need a moved block. Data sources are simply read again.
	stored []address.Address
}

func (mv *Moves) add(m *module) {
	if mv.keys == nil {
		mv.keys = map[string]string{}
	}
	for i, instance := range m.instances {
		for _, b := range m.remaining() {
			for index, key := range m.groupOf[b.Block].keys[i][:m.count(instance, b)] {
				from := instance.Address.Child(address.Step{Name: b.Name, Key: address.Index(index)})
				mv.keys[from.String()] = key
				if b.Type != "data" {
					mv.stored = append(mv.stored, from)
				}
			}
		}
	}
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

// editImports gives import blocks the new addresses.
func (mv *Moves) editImports(root *source.Module, edits fileEdits) {
	for file, to := range importTargets(root) {
		old := address.FromTraversal(source.Traversal(to))
		if moved := mv.NewAddress(old); !slices.Equal(moved, old) {
			edits.add(file, source.Replace(to.Range(), moved.String()))
		}
	}
}

func importTargets(root *source.Module) iter.Seq2[*source.File, hclsyntax.Expression] {
	return func(yield func(*source.File, hclsyntax.Expression) bool) {
		for _, file := range root.Files {
			for _, block := range file.Body.Blocks {
				if to := source.Argument(block.Body, "to"); block.Type == "import" && to != nil && !yield(file, to) {
					return
				}
			}
		}
	}
}

// importedByExpression returns the blocks in the addresses of import blocks that
// calculate an index, and where.
func importedByExpression(config *source.Config) map[*source.Block]hcl.Range {
	found := map[*source.Block]hcl.Range{}
	for _, to := range importTargets(config.Root()) {
		if source.Traversal(to) == nil {
			for _, block := range config.Find(withoutIndexes(to)) {
				found[block] = to.Range()
			}
		}
	}
	return found
}

func withoutIndexes(target hclsyntax.Expression) hcl.Traversal {
	switch target := target.(type) {
	case *hclsyntax.IndexExpr:
		return withoutIndexes(target.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return slices.Concat(withoutIndexes(target.Source), target.Traversal)
	}
	return source.Traversal(target)
}
