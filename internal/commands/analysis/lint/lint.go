// Package lint finds the blocks of a configuration that depend on a position in a
// list. It reads only the source.
package lint

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Finding is a block that breaks a rule. The line is the block's first.
type Finding struct {
	Rule    string `json:"rule"`
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// rules each return what is wrong with a block, or "". The counted block is nil for a
// block without a count.
var rules = []struct {
	name  string
	check func(*source.Block, *counted.Block) string
}{
	{"count_over_list", countOverList},
	{"count_indexes_list", countIndexesList},
	{"count_follows_block", countFollowsBlock},
	{"for_each_by_index", forEachByIndex},
	{"function_in_for_each", functionInForEach},
}

// Check returns the findings in the order of the source.
func Check(config *source.Config) []Finding {
	findings := []Finding{}
	for _, m := range config.Modules {
		counts := map[*source.Block]*counted.Block{}
		for _, b := range counted.Find(m) {
			counts[b.Block] = b
		}
		for _, block := range m.Blocks {
			for _, rule := range rules {
				if message := rule.check(block, counts[block]); message != "" && !block.Ignored() {
					findings = append(findings, Finding{rule.name, block.Address(), block.File.Path, block.Range().Start.Line, message})
				}
			}
		}
	}
	return findings
}

const shifts = "so removing an item shifts the instances after it."

func countOverList(_ *source.Block, b *counted.Block) string {
	switch {
	case b == nil || b.Cause != counted.Measures:
		return ""
	case b.Count.List == nil:
		return "Its count comes from the length of a list, " + shifts
	}
	return fmt.Sprintf("It is counted over %s, %s", source.OneLine(b.Module.Text(b.Count.List.Range())), shifts)
}

func countIndexesList(_ *source.Block, b *counted.Block) string {
	if b == nil || b.Cause != counted.Indexes {
		return ""
	}
	return "It picks from a list by count.index, " + shifts
}

func countFollowsBlock(_ *source.Block, b *counted.Block) string {
	if b == nil || b.Cause != counted.Paired {
		return ""
	}
	return fmt.Sprintf("Its instances go by position with those of %s, and shift with them.", b.Partner.Name)
}

func forEachByIndex(block *source.Block, _ *counted.Block) string {
	forEach := source.Argument(block.Body, "for_each")
	if forEach == nil || !keyedByIndex(block.Module, forEach, source.MaxDepth) {
		return ""
	}
	return "Its for_each is keyed by the index of a list, " + shifts + " Key it by a name."
}

// keyedByIndex reports whether the keys of a map, or the members of a set, hold positions in a list.
func keyedByIndex(m *source.Module, expr hclsyntax.Expression, depth int) bool {
	if depth == 0 {
		return false
	}
	switch expr := m.Resolve(expr).(type) {
	case *hclsyntax.ConditionalExpr:
		return keyedByIndex(m, expr.TrueResult, depth/2) || keyedByIndex(m, expr.FalseResult, depth/2)
	case *hclsyntax.FunctionCallExpr:
		if args := source.Call(expr, "toset", "tomap", "zipmap"); len(args) > 0 {
			return keyedByIndex(m, args[0], depth-1)
		}
		return expr.Name == "range" && m.Contains(expr, source.IsLength)
	case *hclsyntax.ForExpr:
		key := expr.KeyExpr
		if key == nil {
			key = expr.ValExpr
		}
		// A range of a plain number makes identical instances, as a count would.
		if source.Call(m.Resolve(expr.CollExpr), "range") != nil && !m.Contains(expr.CollExpr, source.IsLength) {
			return false
		}
		return spellsPosition(m, expr, key)
	}
	return false
}

// spellsPosition reports whether a key holds a loop's index, other than to look up a name.
func spellsPosition(m *source.Module, loop *hclsyntax.ForExpr, key hclsyntax.Expression) (found bool) {
	source.Walk(key, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && m.UsesPosition(loop, reference) {
			found = true
		}
		_, isLookup := node.(*hclsyntax.IndexExpr)
		return !isLookup && source.Call(node, "element") == nil
	})
	return found
}

func functionInForEach(block *source.Block, _ *counted.Block) (message string) {
	forEach := source.Argument(block.Body, "for_each")
	if forEach == nil || block.Type == "module" {
		return ""
	}
	source.Walk(forEach, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && strings.HasPrefix(call.Name, "provider::") {
			message = fmt.Sprintf("Its for_each calls %s, which then runs once for every instance. Move the call to a local.", call.Name)
		}
		return message == ""
	})
	return message
}
