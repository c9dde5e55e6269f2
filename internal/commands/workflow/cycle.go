package workflow

import (
	"context"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/cycle"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// CycleResult explains the cycles in a log.
type CycleResult struct {
	Cycles []ExplainedCycle
	// OpenTofu means that the remedies are for OpenTofu to run.
	OpenTofu bool
	// Inferred means that there was no plan, so what is removed is inferred from the log.
	Inferred bool
}

// ExplainedCycle is a cycle, and why it arises.
type ExplainedCycle struct {
	Nodes cycle.Cycle
	cycle.Explanation
}

// NeedsAttention reports whether some remedy can't be told from what was given.
func (r CycleResult) NeedsAttention() bool {
	return slices.ContainsFunc(r.Cycles, func(c ExplainedCycle) bool {
		return c.Cause == cycle.RemovedIndex || c.Cause == cycle.ItemInDoubt
	})
}

// Cycle explains each cycle in what a failed command printed. The plan that failed may be nil.
func Cycle(ctx context.Context, printed Input, failed PlanInput) (CycleResult, error) {
	log, err := readLog(printed)
	if err != nil {
		return CycleResult{}, cantRead(printed.Name(), err)
	}
	r := CycleResult{OpenTofu: log.OpenTofu, Inferred: failed == nil}
	var p *plan.Plan
	if failed != nil {
		if p, err = readPlan(ctx, failed); err != nil {
			return CycleResult{}, err
		}
		r.OpenTofu = p.OpenTofu
	}
	removals := cycle.RemovalsIn(p)
	for _, c := range log.Cycles {
		r.Cycles = append(r.Cycles, ExplainedCycle{c, c.Explain(removals)})
	}
	return r, nil
}

func readLog(in Input) (cycle.Log, error) {
	content, err := in.Read()
	if err == nil {
		content, err = asUTF8(content)
	}
	if err != nil {
		return cycle.Log{}, err
	}
	return cycle.Parse(string(content))
}
