package shift

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

const (
	afterCountShift = "Switch to for_each and run the moved command, or run the realign command if you can't edit the module. " +
		"To repair it in a pull request, rename the module call and run the moved command."
	afterPositionAsKey = "Key the block by name, and run the moved command."
	afterUpgrade       = "Apply the upgrade first, with the list as it was. Then edit the list."
	afterWrongMove     = "The moved block from %s to %s is wrong for this state: that object belongs at %s. Delete such blocks, and run the moved command."
	afterDerivedShift  = "Take the value from keyed_slots, keyed_priorities, keyed_placement or keyed_cidrs, with today's values in fixed."
	afterAllocated     = "The value comes from %s. If you mean that to change it, as through movable, pass --allow %s."
	afterMemoryLost    = "The value comes from %s, which starts with no memory. Keep its state, or give it today's values."
	afterRotation      = "Take the value from keyed_placement, with today's values in fixed."
	afterRangePasses   = "Give each range by key, from keyed_cidrs with today's values in fixed. To hand a range over, free it in an earlier apply."
	afterNestedShift   = "Give each nested block its name or number by key, from keyed_slots or keyed_placement with today's values in fixed."
)

// Findings returns the shifts in a plan: within count, under for_each, between
// blocks, and among nested blocks.
func Findings(p *plan.Plan, source Source) []plan.Finding {
	ls := examine(p, source)
	if slices.ContainsFunc(ls.all, func(l *list) bool { return len(l.takeovers) > 0 }) {
		ls.weigh()
	}
	r := reporter{reported: map[*plan.Instance]bool{}}
	r.addLists(ls, func(l *list) bool { return !l.keyed || slices.ContainsFunc(l.old, member.movedIn) })
	for _, d := range derivedShifts(p) {
		r.add(d.takeover, d.rule, d.nextStep(), where(member.Replaced, d.taker, d.giver)...)
	}
	r.addLists(ls, func(l *list) bool { return l.keyed })
	r.addRotations(ls)
	for _, t := range rangesBetweenBlocks(p) {
		r.add(t, "range_passes", afterRangePasses, where(member.Replaced, t.taker, t.giver)...)
	}
	for _, n := range nestedShifts(p) {
		r.addNested(n)
	}
	return r.findings
}

// Losses returns the shifts that no move repairs, and that cost an item its object or
// give it another's secret or name.
func Losses(p *plan.Plan, source Source) []plan.Finding {
	r := reporter{reported: map[*plan.Instance]bool{}}
	for _, d := range derivedShifts(p) {
		if lost := where(member.Replaced, d.taker, d.giver); len(lost) > 0 || d.givesAway() {
			r.add(d.takeover, d.rule, d.nextStep(), lost...)
		}
	}
	rotations := reporter{reported: r.reported}
	rotations.addRotations(examine(p, source))
	return append(r.findings, slices.DeleteFunc(rotations.findings, func(f plan.Finding) bool { return len(f.Destroys) == 0 })...)
}

// reporter gives each instance at most one finding, which is the first.
type reporter struct {
	findings []plan.Finding
	reported map[*plan.Instance]bool
}

func (r *reporter) addLists(ls lists, include func(*list) bool) {
	for _, l := range ls.all {
		if l.rule == "" || !include(l) {
			continue
		}
		for _, t := range l.takeovers {
			// The giver's item is still in the list, so its object should live on.
			r.add(t, l.rule, l.nextStep(t), where(func(m member) bool { return !m.Kept() }, t.giver)...)
		}
	}
}

func (r *reporter) addRotations(ls lists) {
	for _, l := range ls.all {
		if l.rule != "" || l.keyed {
			continue
		}
		for _, m := range l.rotations() {
			r.add(takeover{taker: m.member, columns: []*plan.Column{m.column}}, "rotation_dealt_anew", afterRotation, where(member.Replaced, m.member)...)
		}
	}
}

func (r *reporter) add(t takeover, rule, nextStep string, atRisk ...member) {
	taker := t.taker.instance
	if r.reported[taker] {
		return
	}
	r.reported[taker] = true
	f := plan.NewFinding(plan.Shift, rule, taker, nextStep)
	if t.giver.instance != nil {
		f.TakesOver = t.giver.instance.Address
	}
	for _, c := range t.columns {
		f.Show(plan.Compare(taker, taker, c))
	}
	for _, m := range atRisk {
		f.Destroys = append(f.Destroys, m.instance.Address)
	}
	r.findings = append(r.findings, f)
}

func (r *reporter) addNested(n nestedShift) {
	// An instance that takes over another's item gets its nested blocks too.
	if r.reported[n.instance] {
		return
	}
	f := plan.NewFinding(plan.NestedShift, n.rule, n.instance, afterNestedShift)
	for _, t := range n.takeovers {
		for _, c := range t.columns {
			f.Show(n.list.Compare(t.taker.key.Index, t.taker.Change, c))
		}
	}
	r.findings = append(r.findings, f)
}

// nextStep says what to do about one of the list's takeovers.
func (l *list) nextStep(t takeover) string {
	giver := t.giver.instance
	switch {
	case t.giver.movedIn() && l.keyed && t.giver.indexBecomesKey():
		return afterUpgrade
	case t.giver.movedIn():
		return fmt.Sprintf(afterWrongMove, giver.PreviousAddress, giver.Address, t.taker.instance.Address)
	case l.keyed:
		return afterPositionAsKey
	default:
		return afterCountShift
	}
}

// nextSteps says what to do about the list's takeovers, on a line each.
func (l *list) nextSteps() (lines string) {
	var steps []string
	for _, t := range l.takeovers {
		if step := l.nextStep(t); len(steps) < problem.Shown && !slices.Contains(steps, step) {
			steps, lines = append(steps, step), lines+"\n    "+step
		}
	}
	return lines
}

// indexBecomesKey reports whether a moved block takes the member from x[2] to x["2"].
func (m member) indexBecomesKey() bool {
	previous, err := address.Parse(m.instance.PreviousAddress)
	key := m.instance.Path()[len(m.series.parent.Path)].Key
	return err == nil && slices.ContainsFunc(previous.Keys(), func(old address.Key) bool {
		return old.Kind == address.Counted && strconv.Itoa(old.Index) == key.Name
	})
}

// givesAway reports whether a key gets another's secret or its name. Where a moved block is to blame, its list says so.
func (d derived) givesAway() bool {
	return slices.ContainsFunc(d.columns, d.taker.instance.IsSecret) || (d.rule == namePasses && !d.giver.movedIn())
}

func (d derived) nextStep() string {
	if d.rule == namePasses {
		return afterPositionAsKey
	}
	b := d.taker.instance.Block
	for _, other := range b.Dependencies() {
		if !other.IsKeyed() || !b.MayFillFrom(d.columns[0], other) {
			continue
		}
		for _, x := range other.Instances {
			if x.Action == plan.Update {
				return fmt.Sprintf(afterAllocated, other.Name, b.Name)
			} else if x.Created() || x.Replaced() {
				return fmt.Sprintf(afterMemoryLost, other.Name)
			}
		}
	}
	return afterDerivedShift
}

func where(keep func(member) bool, members ...member) (kept []member) {
	for _, m := range members {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}
