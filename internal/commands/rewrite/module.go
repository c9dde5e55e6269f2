package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// module is the migration of one folder, for all of its instances at once.
type module struct {
	*source.Module
	selection selection
	counts    map[*source.Block]*counted.Block
	// candidates includes those that are left.
	candidates []*counted.Block
	left       map[*counted.Block]Left
	instances  []Instance
	// limits gives, for a block that takes only its group's first keys, how many it takes.
	limits map[*source.Block]hclsyntax.Expression

	decisions
	// taken holds the names that the migration has given out.
	taken map[string]bool
}

// decisions is what follows from the set of candidates that are not left.
type decisions struct {
	groups  []*group
	groupOf map[*source.Block]*group
	// replacements gives the new text of each node that holds count.index.
	replacements map[hclsyntax.Expression]func() string
	questions    []Question
	problems     problem.List
}

func newModule(src *source.Module, s selection, imported map[*source.Block]hcl.Range) *module {
	m := &module{Module: src, selection: s, counts: map[*source.Block]*counted.Block{}, left: map[*counted.Block]Left{}, taken: map[string]bool{}}
	requirementObstacle := m.requirementObstacle()
	for _, b := range counted.Find(src) {
		m.counts[b.Block] = b
		if b.Cause == counted.Independent || b.Ignored() || !s.includes(b.Block) {
			continue
		}
		m.candidates = append(m.candidates, b)
		for _, obstacle := range b.Obstacles {
			m.leave(b, obstacle.At, "%s", obstacle.Reason)
		}
		if file := src.UnsupportedFileWith(b.Name); file != "" {
			m.leave(b, b.DefRange(), "%s names it, and JSON, override and .tofu files are not rewritten", file)
		}
		if at, ok := imported[b.Block]; ok {
			m.leave(b, at, "an import block calculates one of its addresses. Apply the import and remove that block first")
		}
		if requirementObstacle != "" {
			m.leave(b, b.DefRange(), "%s", requirementObstacle)
		}
	}
	return m
}

// leave records that a candidate keeps its count. The first reason stands.
func (m *module) leave(b *counted.Block, at hcl.Range, format string, args ...any) {
	if _, already := m.left[b]; !already && slices.Contains(m.candidates, b) {
		m.left[b] = Left{Place{b.Address(), source.Position(at)}, fmt.Sprintf(format, args...)}
	}
}

func (m *module) leaveGroup(g *group, format string, args ...any) {
	for _, b := range g.blocks {
		m.leave(b, countOf(b).Range(), format, args...)
	}
}

func (m *module) remaining() []*counted.Block {
	return slices.DeleteFunc(slices.Clone(m.candidates), func(b *counted.Block) bool {
		_, left := m.left[b]
		return left
	})
}

// decide settles the groups and what replaces each count.index. Leaving one block can
// rule out others or make a list needless, so it starts again until no more are left.
func (m *module) decide() {
	for _, b := range m.remaining() {
		m.checkCount(b)
	}
	m.findLimits()
	m.widenSlices()
	for left := -1; left != len(m.left); {
		left = len(m.left)
		m.decisions = decisions{groupOf: map[*source.Block]*group{}, replacements: map[hclsyntax.Expression]func() string{}}
		m.formGroups()
		for _, g := range m.groups {
			m.chooseKeys(g)
		}
		if left != len(m.left) {
			continue
		}
		for _, g := range m.groups {
			m.bindLookups(g)
			m.bindNumbers(g)
		}
		m.checkTriggers()
	}
}

func (m *module) checkCount(b *counted.Block) {
	switch count := countOf(b); {
	case len(m.instances) == 0:
		m.leave(b, count.Range(), "its module has no instance in this state, so the list can't be seen")
	case b.Count.List != nil && m.sensitive(b.Count.List):
		m.leave(b, count.Range(), sensitiveList, m.describe(b.Count.List))
	case m.sensitive(count):
		m.leave(b, count.Range(), "its count depends on a sensitive value, which for_each refuses")
	}
}

// checkTriggers leaves the blocks that replace_triggered_by ties by an index which
// can't become each.key. Terraform takes no other expression there.
func (m *module) checkTriggers() {
	for _, block := range m.Blocks {
		source.EachArgument(block.Block, func(argument *hclsyntax.Attribute, within []*hclsyntax.Block) {
			if argument.Name != "replace_triggered_by" || within[len(within)-1].Type != "lifecycle" {
				return
			}
			source.Walk(argument.Expr, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
				const reason = "replace_triggered_by picks an instance of %s by its index, and takes no expression in its place"
				if target, rest := m.Target(source.Traversal(node)); m.groupOf[target] != nil && len(rest) > 0 {
					m.leave(m.counts[target], node.Range(), reason, target.Name)
				}
				if index, ok := node.(*hclsyntax.IndexExpr); ok {
					if target := m.Instances(index.Collection); target != nil && m.groupOf[target] != m.groupOf[block] {
						m.leave(m.counts[target], node.Range(), reason, target.Name)
						m.leave(m.counts[block], node.Range(), reason, target.Name)
					}
				}
				return true
			})
		})
	}
}

// ask records a question, once. Blocks that are switched off are left instead, so that
// they don't hold up the rest.
func (m *module) ask(blocks []*counted.Block, at hcl.Range, text string, answers ...Answer) {
	if !slices.ContainsFunc(blocks, m.hasInstances) {
		var flags []string
		for _, answer := range answers[:min(2, len(answers))] {
			flags = append(flags, answer.Flag+" "+answer.Value)
		}
		for _, b := range blocks {
			m.leave(b, at, "it has no instances here, and needs a flag such as %s", strings.Join(flags, " or "))
		}
	} else if !slices.ContainsFunc(m.questions, func(q Question) bool { return slices.Equal(q.Answers, answers) }) {
		m.questions = append(m.questions, Question{Place{blocks[0].Address(), source.Position(at)}, text, answers})
	}
}

func (m *module) hasInstances(b *counted.Block) bool {
	return m.inAny(func(i Instance) bool { return m.count(i, b) > 0 })
}

// report adds the module's outcome to a result.
func (m *module) report(result *Result) {
	for _, b := range m.candidates {
		if left, ok := m.left[b]; ok {
			result.Left = append(result.Left, left)
			continue
		}
		done := Rewritten{Place{b.Address(), source.Position(b.DefRange())}, m.describe(m.groupOf[b.Block].list), 0}
		for _, instance := range m.instances {
			done.Instances += m.count(instance, b)
		}
		result.Rewritten = append(result.Rewritten, done)
	}
	for _, g := range m.groups {
		result.Notes = append(result.Notes, m.unusedSizes(g)...)
	}
}

// describe returns an expression as messages and flags write it.
func (m *module) describe(expr hclsyntax.Expression) string {
	return source.OneLine(m.Text(expr.Range()))
}

func countOf(b *counted.Block) hclsyntax.Expression {
	return source.Argument(b.Body, "count")
}
