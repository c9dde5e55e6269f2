package workflow

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/churn"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/shift"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Check returns what the analyses find in a plan. If that is nothing and the plan
// failed part way, the error is [ErrFailedPlan].
func Check(s Subject) ([]plan.Finding, error) {
	findings := slices.Concat(shift.Findings(s.Plan), match.Findings(s.Plan), churn.Findings(s.Plan))
	if len(findings) == 0 && s.Plan.Errored {
		return nil, ErrFailedPlan
	}
	return findings, nil
}
