package planscan

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// Kind is a kind of finding.
type Kind string

// The kinds of finding.
const (
	Shift        Kind = "shift"
	Rekey        Kind = "rekey"
	VersionChurn Kind = "version_churn"
)

// Finding is a change in a plan that no edit to its own key explains. Its JSON
// is the check command's output, and so a public format.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Address string `json:"address"`
	// Action is what the plan does to Address: create, update, replace or delete.
	Action string `json:"action"`
	// TakesOver is, for a shift, the instance whose values Address gets.
	TakesOver string `json:"takes_over,omitempty"`
	// Becomes is, for a rekey, the new address, if it can be told.
	Becomes string `json:"becomes,omitempty"`
	// Template and Causes are, for churn, the template and its changed attributes.
	Template string   `json:"template,omitempty"`
	Causes   []string `json:"causes,omitempty"`
	// Attributes show the finding.
	Attributes []Change `json:"attributes"`
	// Destroys lists the objects that are destroyed although still configured.
	Destroys []string `json:"destroys"`
	NextStep string   `json:"next_step"`

	// Block is the resource block of Address.
	Block string `json:"-"`
}

const (
	afterCountShift   = "Switch to for_each and run the moved command, or run the realign command if you can't edit the module."
	afterDerivedShift = "Take the value from keyed_slots, keyed_priorities, keyed_placement or keyed_cidrs, with today's values in fixed."
	afterRekey        = "Run the moved command, and add the blocks that it prints."
	afterChurn        = "Pin the version with keyed_pins, or remove the cause from the template."
)

// Check returns the findings in a plan.
func (p *Plan) Check() []Finding {
	findings := []Finding{}
	reported := map[*instance]bool{}
	shift := func(t takeover, nextStep string, destroyed ...member) {
		if reported[t.taker.instance] {
			return
		}
		reported[t.taker.instance] = true
		f := newFinding(Shift, t.taker.instance, nextStep)
		f.TakesOver = t.giver.Address
		for _, c := range t.columns {
			f.show(p.change(t.taker.before.at(c), t.taker.after.at(c)))
		}
		for _, m := range destroyed {
			f.Destroys = append(f.Destroys, m.Address)
		}
		findings = append(findings, f)
	}
	for _, s := range p.countShifts() {
		for _, t := range s.takeovers {
			// The giver's item is still in the list, so its object should live on.
			shift(t, afterCountShift, where(func(m member) bool { return m.deleted() || m.replaced() }, t.giver)...)
		}
	}
	for _, t := range p.derivedShifts() {
		shift(t, afterDerivedShift, where(func(m member) bool { return m.replaced() }, t.taker, t.giver)...)
	}

	findings = append(findings, p.rekeys()...)
	for _, c := range p.churns() {
		f := newFinding(VersionChurn, c.group, afterChurn)
		f.Template, f.Causes = c.template.Address, c.causes()
		change := p.change(c.group.before.at(c.version), leaf{})
		change.After = "(known after apply)"
		f.show(change)
		if c.group.replaced() {
			f.Destroys = []string{c.group.Address}
		}
		findings = append(findings, f)
	}
	return findings
}

func (p *Plan) rekeys() (findings []Finding) {
	m := p.match()
	// Identical objects may be one removed and one added, but not if the kind of key changes.
	migrating := map[*instance]bool{}
	kinds := func(a, b address.Step) bool { return a.Key.Kind == b.Key.Kind }
	for _, g := range m.ambiguities() {
		for _, s := range g.old {
			migrating[s] = migrating[s] || !slices.EqualFunc(s.address(), g.targets[0].address(), kinds)
		}
	}
	for _, s := range p.instances {
		t := m.moves[s]
		if t == nil && !migrating[s] {
			continue
		}
		f := newFinding(Rekey, s, afterRekey)
		f.Destroys = []string{s.Address}
		if t != nil {
			f.Becomes = t.Address
			for _, c := range m.showing(s, t) {
				f.show(p.change(s.before.at(c), t.after.at(c)))
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// showing returns a few columns that show s and t to be the same object.
func (m *matching) showing(s, t *instance) []*column {
	columns := slices.Clone(m.evidence[s])
	if columns == nil {
		for _, l := range t.after.leaves {
			if l.kind != boolean && s.before.at(l.column) == l {
				columns = append(columns, l.column)
			}
		}
	}
	slices.SortFunc(columns, byPath)
	return columns[:min(len(columns), 4)]
}

func newFinding(kind Kind, x *instance, nextStep string) Finding {
	action := "replace"
	if !x.replaced() {
		action = string(x.Change.Actions[0])
	}
	return Finding{Kind: kind, Address: x.Address, Action: action, Attributes: []Change{}, Destroys: []string{}, NextStep: nextStep, Block: x.block.name}
}

// show adds an attribute, unless a sensitive parent has made it a repeat.
func (f *Finding) show(c Change) {
	if !slices.Contains(f.Attributes, c) {
		f.Attributes = append(f.Attributes, c)
	}
}

func where(keep func(member) bool, members ...member) []member {
	return slices.DeleteFunc(members, func(m member) bool { return !keep(m) })
}
