package churn

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/preset"
)

// facts describes one group of a template that the plan updates.
type facts struct {
	// launchDataChanges and launchDataUnknown describe the launch data, and
	// makesVersion tells whether anything else makes AWS add a version.
	launchDataChanges, launchDataUnknown, makesVersion bool
	// getsNewVersion means that the group's version is unknown. A known one
	// exists already, as in a rollback.
	getsNewVersion bool
	// catchesUp means that a pin was holding changed content back, so an update is due.
	catchesUp bool
	// pinStays means that the group takes its version from a pin which doesn't
	// move, although its key is neither held nor overridden.
	pinStays bool
}

type rule struct {
	name     string
	kind     plan.Kind
	nextStep string
	applies  func(facts) bool
}

var rules = []rule{
	{
		"same_launch_data", plan.VersionChurn, "Pin the version with keyed_pins, or remove the cause from the template.",
		func(f facts) bool {
			return f.getsNewVersion && f.makesVersion && !f.launchDataChanges && !f.launchDataUnknown && !f.catchesUp
		},
	},
	{
		"pin_misses_change", plan.MissedUpdate, "Add what changed to the content that keyed_pins is given for this key.",
		func(f facts) bool { return f.launchDataChanges && f.pinStays },
	},
}

// Findings returns the groups that are rolled for nothing, and those that miss an update.
func Findings(p *plan.Plan) (findings []plan.Finding) {
	allPins := readPins(p)
	for _, x := range p.Instances {
		if x.Block.Type != preset.LaunchTemplate.Name || x.Action != plan.Update {
			continue
		}
		t := readTemplate(x)
		pins := allPins.of(t)
		for _, g := range t.groups() {
			known := facts{
				launchDataChanges: len(t.launchData) > 0, launchDataUnknown: t.unknown, makesVersion: len(t.versioned) > 0,
				getsNewVersion: !g.After.Knows(g.version) && g.After.Knows(g.version.Parent),
				catchesUp:      slices.ContainsFunc(pins, func(p pin) bool { return p.pending }),
				pinStays:       g.Keeps(g.version) && slices.ContainsFunc(pins, func(p pin) bool { return p.feeds(g) && p.stays && !p.withheld }),
			}
			if i := slices.IndexFunc(rules, func(r rule) bool { return r.applies(known) }); i >= 0 {
				findings = append(findings, rules[i].finding(t, g))
			}
		}
	}
	return findings
}

func (r rule) finding(t template, g group) plan.Finding {
	f := plan.NewFinding(r.kind, r.name, g.Instance, r.nextStep)
	f.Template, f.Causes = t.Address, t.versioned
	if r.kind == plan.VersionChurn {
		f.Show(plan.Compare(g.Instance, g.Instance, g.version))
		if g.Replaced() {
			f.Destroys = []string{g.Address}
		}
		return f
	}
	f.Causes = t.launchData
	for _, c := range slices.SortedFunc(slices.Values(t.ChangedColumns()), plan.ByPath) {
		// User data often holds secrets that nobody marked.
		if slices.Contains(t.launchData, c.Attribute()) && c.Attribute() != "user_data" {
			f.Show(plan.Compare(t.Instance, t.Instance, c))
		}
	}
	return f
}
