package workflow

import (
	"cmp"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/churn"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/memory"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// CheckResult is what the analyses find in a plan.
type CheckResult struct {
	Findings []plan.Finding
	// Needless lists the allowed addresses that match no finding.
	Needless []address.Address
}

// Open counts the findings that are not allowed.
func (r CheckResult) Open() (n int) {
	for _, f := range r.Findings {
		if !f.Allowed {
			n++
		}
	}
	return n
}

// Check returns what the analyses find in a plan, each with its place in the files if those are at
// hand. If that is nothing but what is allowed, and the plan failed part way, the error is [ErrFailedPlan].
func Check(s Subject, files source.FS, allowed []address.Address) (r CheckResult, err error) {
	r.Findings = slices.Concat(memory.Findings(s.Plan), shift.Findings(s.Plan, s.source), match.Findings(s.Plan), churn.Findings(s.Plan))
	for _, within := range allowed {
		matches := false
		for i, f := range r.Findings {
			if within.Contains(f.Path) {
				r.Findings[i].Allowed, matches = true, true
			}
		}
		if !matches {
			r.Needless = append(r.Needless, within)
		}
	}
	if len(r.Findings) > 0 {
		locate(r.Findings, files)
	}
	if r.Open() == 0 && s.Plan.Errored {
		return r, ErrFailedPlan
	}
	return r, nil
}

// locate gives each finding the file and line of its block. A block that is gone has those of its successor.
func locate(findings []plan.Finding, files source.FS) {
	root, _ := readRoot(files, ".")
	if root == nil {
		return
	}
	blocks := map[string]*source.Block{}
	collectBlocks(root, nil, blocks)
	for i, f := range findings {
		block := blocks[f.Path.Block()]
		if block == nil && f.Becomes != "" {
			if becomes, err := address.Parse(f.Becomes); err == nil {
				block = blocks[becomes.Block()]
			}
		}
		if block != nil {
			findings[i].File, findings[i].Line = block.File.Path, block.DefRange().Start.Line
		}
	}
}

// collectBlocks notes the block to show for each address. For all within a module that
// init fetched, that is the user's own call of it.
func collectBlocks(scope *source.Scope, call *source.Block, blocks map[string]*source.Block) {
	for _, b := range scope.Blocks {
		shown := cmp.Or(call, b)
		blocks[scope.AddressOf(b)] = shown
		if child := scope.Children[b]; child != nil && child.Installed {
			collectBlocks(child, shown, blocks)
		} else if child != nil {
			collectBlocks(child, nil, blocks)
		}
	}
}
