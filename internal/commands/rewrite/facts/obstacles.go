package facts

import (
	"fmt"
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Obstacle is a reason why a block can't be rewritten.
type Obstacle struct {
	At     hcl.Range
	Reason string
	// OnlyToKeys is true if it doesn't matter while the block keeps its numbers.
	OnlyToKeys bool
}

func (b *Block) obstruct(at hcl.Range, format string, args ...any) {
	b.Obstacles = append(b.Obstacles, Obstacle{At: at, Reason: fmt.Sprintf(format, args...)})
}

func (b *Block) obstructKeys(at hcl.Range, format string, args ...any) {
	b.Obstacles = append(b.Obstacles, Obstacle{at, fmt.Sprintf(format, args...), true})
}

// findObstacles finds those outside a block: the places that name it and can't follow it.
func (r reader) findObstacles() {
	for _, m := range r.Modules {
		noProvider := ReadRequirements(m.Module).Obstacle
		for _, b := range m.Counted {
			if file := m.UnsupportedFileWith(b.Name); file != "" {
				b.obstruct(b.DefRange(), "%s names it, and JSON, override and .tofu files are not rewritten", file)
			}
			if noProvider != "" {
				b.obstruct(b.DefRange(), "%s", noProvider)
			}
		}
		for _, to := range ImportTargets(m.Module) {
			r.checkImport(m.Module, to)
		}
	}
}

func (r reader) checkImport(m *source.Module, to hclsyntax.Expression) {
	reason := "an import block calculates one of its addresses"
	if m.TakesInputs {
		reason = "an import block in a called module names it, and has one address for all the calls"
	} else if source.Traversal(to) != nil {
		return
	}
	for _, block := range m.Find(withoutIndexes(to)) {
		if b := r.blocks[block]; b != nil {
			b.obstructKeys(to.Range(), "%s. Apply the import and remove that block first", reason)
		}
	}
}

// ImportTargets yields the address of each import block in a module, with its file.
func ImportTargets(m *source.Module) iter.Seq2[*source.File, hclsyntax.Expression] {
	return func(yield func(*source.File, hclsyntax.Expression) bool) {
		for _, file := range m.Files {
			for _, block := range file.Body.Blocks {
				if to := source.Argument(block.Body, "to"); block.Type == "import" && to != nil && !yield(file, to) {
					return
				}
			}
		}
	}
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
