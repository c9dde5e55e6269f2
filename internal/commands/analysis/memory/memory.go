// Package memory finds the keyed resources that start again with no memory, as after
// -replace or the loss of their state, and so change the value of a key that is in use.
package memory

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

const afterLoss = "Don't apply this plan. Leave out -replace, untaint it or bring its state back. " +
	"If its state is gone, import it with the values that are in use."

// Findings returns a finding for each such resource.
func Findings(p *plan.Plan) (findings []plan.Finding) {
	for _, x := range p.Instances {
		if !x.Block.IsKeyed() || (!x.Created() && !x.Replaced()) {
			continue
		}
		f := plan.NewFinding(plan.MemoryLost, "values_dealt_anew", x, afterLoss)
		for _, c := range changedValues(x) {
			f.Show(plan.Compare(x, x, c))
		}
		for _, reader := range p.Instances {
			columns := changedBy(reader, x)
			if len(columns) > 0 && reader.Replaced() {
				f.Destroys = append(f.Destroys, reader.Address)
			}
			// A resource with no state shows no old values, but its readers do.
			if len(columns) > 0 && x.Created() {
				d := plan.Compare(reader, reader, columns[0])
				d.Attribute = reader.Address + "." + d.Attribute
				f.Attributes = append(f.Attributes, d)
			}
		}
		if len(f.Attributes) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}

// isValue reports whether a column of a keyed resource holds what it gives to one key, or the key at one index.
func isValue(c *plan.Column) bool {
	return c.Attribute() == "result" || c.Attribute() == "versions"
}

// changedValues returns the columns in which a key that stays gets another value.
func changedValues(x *plan.Instance) (columns []*plan.Column) {
	for _, l := range x.Before.Leaves {
		if planned := x.After.At(l.Column); isValue(l.Column) && planned.Kind != plan.Absent && planned != l {
			columns = append(columns, l.Column)
		}
	}
	slices.SortFunc(columns, plan.ByPath)
	return columns
}

// changedBy returns the columns of a reader whose new value comes from a keyed resource.
func changedBy(reader, keyed *plan.Instance) []*plan.Column {
	if !reader.Stays() || reader.Action == plan.NoOp || reader.Block.IsKeyed() || !reader.Block.MayReadFrom(keyed.Block) {
		return nil
	}
	own := ownValues(reader, keyed)
	columns := slices.DeleteFunc(reader.ChangedColumns(), func(c *plan.Column) bool {
		before, after := reader.Before.At(c).Value, reader.After.At(c).Value
		if before == "" || after == "" || !reader.Block.MayFillFrom(c, keyed.Block) {
			return true
		}
		// An edit to something else can change a text that also holds the key's value.
		return !slices.ContainsFunc(own, func(v string) bool { return plan.IndexWords(after, v) >= 0 && plan.IndexWords(before, v) < 0 }) &&
			!(reader.Block.Sources(c, 0).ReadsOnly(keyed.Block) && !slices.ContainsFunc(own, func(v string) bool { return plan.IndexWords(before, v) >= 0 }))
	})
	slices.SortFunc(columns, plan.ByPath)
	return columns
}

// ownValues returns what a keyed resource gives to the reader's keys. If it has none of those keys, it returns all that it gives.
func ownValues(reader, keyed *plan.Instance) (own []string) {
	keys := reader.Path().Keys()
	for _, key := range keys {
		for _, attribute := range []string{"result", "versions"} {
			if l := keyed.After.At(keyed.Block.Entry(attribute, key)); l.Kind != plan.Absent {
				own = append(own, l.Value)
			}
		}
	}
	if len(own) > 0 {
		return own
	}
	for _, l := range keyed.After.Leaves {
		if isValue(l.Column) {
			own = append(own, l.Value)
		}
	}
	return own
}
