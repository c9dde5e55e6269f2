package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Kind is a kind of finding.
type Kind string

// The kinds of finding.
const (
	Shift        Kind = "shift"
	NestedShift  Kind = "nested_shift"
	Rekey        Kind = "rekey"
	VersionChurn Kind = "version_churn"
	MissedUpdate Kind = "missed_update"
	MemoryLost   Kind = "memory_lost"
)

// Finding is something in a plan that no edit to its own key explains. Its JSON
// is the check command's output, and so a public format.
type Finding struct {
	Kind Kind `json:"kind"`
	// Rule names the rule that found it.
	Rule    string `json:"rule"`
	Address string `json:"address"`
	// Action is what the plan does to Address.
	Action Action `json:"action"`
	// TakesOver is, for a shift, the instance whose values Address gets.
	TakesOver string `json:"takes_over,omitempty"`
	// Becomes is, for a rekey, the new address, if it can be told.
	Becomes string `json:"becomes,omitempty"`
	// Renames is, for a rekey of a keyed resource, the entries that its renames lacks.
	Renames map[string]string `json:"renames,omitempty"`
	// Template and Causes are a launch template and its changed attributes.
	Template string   `json:"template,omitempty"`
	Causes   []string `json:"causes,omitempty"`
	// Attributes show the finding.
	Attributes []Difference `json:"attributes"`
	// Destroys lists the objects that are destroyed although still configured.
	Destroys []string `json:"destroys"`
	NextStep string   `json:"next_step"`
	// File and Line are those of the block, or of the call of a module that init fetched.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Allowed means that the user has accepted it.
	Allowed bool `json:"allowed,omitempty"`

	// Path is Address, parsed.
	Path address.Address `json:"-"`
}

// NewFinding returns a finding about an instance.
func NewFinding(kind Kind, rule string, x *Instance, nextStep string) Finding {
	return Finding{
		Kind: kind, Rule: rule, Address: x.Address, Action: x.Action,
		Attributes: []Difference{}, Destroys: []string{}, NextStep: nextStep, Path: x.Path(),
	}
}

// Show adds an attribute, unless a sensitive parent has made it a repeat.
func (f *Finding) Show(d Difference) {
	if !slices.Contains(f.Attributes, d) {
		f.Attributes = append(f.Attributes, d)
	}
}

// Difference is an attribute's values before and after, each spelt for the user.
type Difference struct {
	Attribute string `json:"attribute"`
	Before    string `json:"before"`
	After     string `json:"after"`
}

// Compare spells what one instance had in a column, and what another, or the same
// one, will have. What is sensitive in either stays hidden.
func Compare(from, to *Instance, c *Column) Difference {
	return compareValues(from.Block, to.Block, from.Before, to.After, c)
}

func compareValues(from, to *Block, before, after Values, c *Column) Difference {
	path, visible := from.visible(c)
	if other, otherVisible := to.visible(c); !otherVisible && len(other) <= len(path) {
		path, visible = other, false
	}
	d := Difference{path.String(), from.plan.spell(before.At(c), visible), "(known after apply)"}
	if after.Knows(c) {
		d.After = from.plan.spell(after.At(c), visible)
	}
	return d
}

// Spell returns as much of a column's path as may be printed.
func (b *Block) Spell(c *Column) string {
	path, _ := b.visible(c)
	return path.String()
}

// visible returns as much of the path as may be printed, and whether the values
// may be too. The keys of a sensitive map are part of the secret.
func (b *Block) visible(c *Column) (path value.Path, values bool) {
	path, values = c.Path, true
	for ; c != nil; c = c.Parent {
		if b.sensitive[c] {
			path, values = c.Path, false
		}
	}
	return path, values
}

func (p *Plan) spell(l Leaf, visible bool) string {
	values := strings.Split(l.Value, separator)
	switch {
	case l.Kind == Absent:
		return "null"
	case !visible || slices.ContainsFunc(values, func(v string) bool { return p.secrets[v] }):
		return "(sensitive value)"
	}
	for i, v := range values {
		if _, err := strconv.ParseFloat(v, 64); l.Kind == Text || (err != nil && l.Kind == Number) {
			values[i] = strconv.Quote(v)
		}
	}
	return strings.Join(values, ", ")
}
