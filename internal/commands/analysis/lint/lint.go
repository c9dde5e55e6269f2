// Package lint turns the model of where positions flow into findings, by named rules.
// Each rule has a file, and judges one block.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Finding is a block that breaks a rule. The line is the block's first.
type Finding struct {
	Rule    string `json:"rule"`
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Uncertain is true if the source doesn't show that anything shifts, but doesn't rule it out.
	Uncertain bool `json:"uncertain,omitempty"`
	// Way leads from where the position starts to where it ends.
	Way []Step `json:"way,omitempty"`
}

// Step is one place on a position's way.
type Step struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Rule is one kind of finding.
type Rule struct {
	Name, Summary string
	// judge returns nil if the block keeps the rule.
	judge func(*subject) *verdict
}

// verdict is what is wrong with a block.
type verdict struct {
	message string
	// flow is the one that shows it, if any does.
	flow      *position.Flow
	uncertain bool
}

// Rules lists every rule, in the order of a block's findings.
var Rules = []Rule{countOverList, countIndexesList, countFollowsBlock, forEachByIndex, positionInValue, functionInForEach}

// Check returns the findings in the order of the source.
func Check(model *position.Model) []Finding {
	var findings []Finding
	installed := map[installedFinding]*installedBlocks{}
	doubted := doubtedLoops{}
	for _, s := range subjects(model) {
		for _, rule := range Rules {
			v := rule.judge(s)
			switch call := editableCall(s.Block); {
			case v == nil || s.Source.Ignored():
			case call == s.Block && doubted.has(v):
			case call == s.Block:
				findings = append(findings, v.at(s.Block, rule))
				doubted.add(v)
			case !call.Source.Ignored():
				key := installedFinding{call, rule.Name}
				if installed[key] == nil {
					installed[key] = &installedBlocks{index: len(findings)}
					findings = append(findings, v.at(call, rule))
				}
				installed[key].add(s.Block, &findings[installed[key].index], v)
			}
		}
	}
	for key, g := range installed {
		findings[g.index].Message = g.message(key.call, findings[g.index].Message)
	}
	return findings
}

func (v *verdict) at(b *position.Block, rule Rule) Finding {
	return Finding{rule.Name, b.Address, b.Source.File.Path, b.Source.Range().Start.Line, v.message, v.uncertain, way(v.flow)}
}

// way returns a flow's steps, less the middle of a long way.
func way(flow *position.Flow) []Step {
	if flow == nil {
		return nil
	}
	const keptAtEachEnd = 8
	all := flow.Way.Steps()
	if left := len(all) - 2*keptAtEachEnd; left > 1 {
		gap := position.Step{Range: all[keptAtEachEnd].Range, Text: fmt.Sprintf("takes %d more steps", left)}
		all = slices.Replace(all, keptAtEachEnd, keptAtEachEnd+left, gap)
	}
	steps := make([]Step, len(all))
	for i, step := range all {
		steps[i] = Step{step.Range.Filename, step.Range.Start.Line, step.Text}
	}
	return steps
}

// editableCall returns a block, or the call through which the user's own code reaches it
// if it is in an installed module.
func editableCall(b *position.Block) *position.Block {
	for b.Installed {
		b = b.Caller
	}
	return b
}

// installedFinding names the one finding that stands for all of an installed module's
// blocks that break a rule. It is on the call, since that is what the user can change.
type installedFinding struct {
	call *position.Block
	rule string
}

// installedBlocks is the blocks that an [installedFinding] stands for.
type installedBlocks struct {
	// index is that of their finding.
	index  int
	blocks []*position.Block
}

func (g *installedBlocks) add(b *position.Block, finding *Finding, v *verdict) {
	g.blocks = append(g.blocks, b)
	finding.Uncertain = finding.Uncertain && v.uncertain
}

func (g *installedBlocks) message(call *position.Block, aboutFirst string) string {
	const mostNamed = 3
	names := make([]string, len(g.blocks))
	for i, b := range g.blocks {
		names[i] = strings.TrimPrefix(b.Address, call.Address+".")
	}
	message := fmt.Sprintf("Its installed source has %s. %s", names[0], aboutFirst)
	if len(names) > 1 {
		message += fmt.Sprintf(" The same rule finds %s.", problem.Join(names[1:], mostNamed))
	}
	return message + " If you can't change the module, pass its lists through keyed_order."
}
