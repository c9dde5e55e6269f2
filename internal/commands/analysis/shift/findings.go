package shift

import "github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"

const (
	afterCountShift   = "Switch to for_each and run the moved command, or run the realign command if you can't edit the module."
	afterDerivedShift = "Take the value from keyed_slots, keyed_priorities, keyed_placement or keyed_cidrs, with today's values in fixed."
	afterNestedShift  = "Give each nested block its name or number by key, from keyed_slots or keyed_placement with today's values in fixed."
)

// Findings returns the shifts in a plan: within count, under for_each, and among
// nested blocks.
func Findings(p *plan.Plan) (findings []plan.Finding) {
	reported := map[*plan.Instance]bool{}
	report := func(t takeover, rule, nextStep string, atRisk ...member) {
		taker := t.taker.instance
		if reported[taker] {
			return
		}
		reported[taker] = true
		f := plan.NewFinding(plan.Shift, rule, taker, nextStep)
		f.TakesOver = t.giver.instance.Address
		for _, c := range t.columns {
			f.Show(plan.Compare(taker, taker, c))
		}
		for _, m := range atRisk {
			f.Destroys = append(f.Destroys, m.instance.Address)
		}
		findings = append(findings, f)
	}
	for _, l := range examine(p).all {
		if l.rule == "" {
			continue
		}
		for _, t := range l.takeovers {
			// The giver's item is still in the list, so its object should live on.
			report(t, l.rule, afterCountShift, where(func(m member) bool { return !m.Kept() }, t.giver)...)
		}
	}
	for _, d := range derivedShifts(p) {
		report(d.takeover, d.rule, afterDerivedShift, where(member.Replaced, d.taker, d.giver)...)
	}
	for _, n := range nestedShifts(p) {
		// An instance that takes over another's item gets its nested blocks too.
		if reported[n.instance] {
			continue
		}
		f := plan.NewFinding(plan.NestedShift, n.rule, n.instance, afterNestedShift)
		for _, t := range n.takeovers {
			for _, c := range t.columns {
				f.Show(n.list.Compare(t.taker.key.Index, t.taker.Change, c))
			}
		}
		findings = append(findings, f)
	}
	return findings
}

func where(keep func(member) bool, members ...member) (kept []member) {
	for _, m := range members {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}
