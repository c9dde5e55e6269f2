package plan

import (
	"maps"
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Record is one change, exactly as the plan gives it. An [Instance] drops empty
// values and the order of lists, which suits looking for likeness. A record drops
// nothing and keeps every digit of a number, which suits a proof.
type Record struct {
	// Path is the address of a resource or a data source, or "output.NAME".
	Path address.Address
	// DeposedKey is set for an old object that a replacement has left behind.
	DeposedKey string
	// Type is the resource type. An output has none.
	Type     string
	IsOutput bool
	// Actions has the two steps of a replacement in their order.
	Actions []Action

	change *tfjson.Change
}

// Records returns the changes of all resources, data sources and deposed objects in
// the plan's order, and then those of the outputs.
func (p *Plan) Records() (records []*Record, err error) {
	add := func(r Record) {
		for _, action := range r.change.Actions {
			r.Actions = append(r.Actions, Action(action))
		}
		records = append(records, &r)
	}
	for _, rc := range p.resourceChanges {
		path, err := address.Parse(rc.Address)
		if err != nil {
			return nil, err
		}
		add(Record{Path: path, DeposedKey: rc.DeposedKey, Type: rc.Type, change: rc.Change})
	}
	for _, name := range slices.Sorted(maps.Keys(p.outputChanges)) {
		if change := p.outputChanges[name]; change != nil {
			add(Record{Path: address.Address{{Name: "output." + name}}, IsOutput: true, change: change})
		}
	}
	return records, nil
}

// Only reports whether the change is this one action.
func (r *Record) Only(action Action) bool {
	return slices.Equal(r.Actions, []Action{action})
}

// IsKeyed reports whether the record is of one of this provider's resources.
func (r *Record) IsKeyed() bool {
	return isKeyedType(r.Type)
}

// SameObject reports whether two changes start from the same object, be it in
// state or imported.
func (r *Record) SameObject(other *Record) bool {
	return reflect.DeepEqual(r.change.Before, other.change.Before) && reflect.DeepEqual(r.change.Importing, other.change.Importing)
}

// SameResult reports whether two changes plan the same value, with the same parts
// unknown. If they don't, and both plan objects, it names the attributes that differ.
func (r *Record) SameResult(other *Record) (same bool, attributes []string) {
	for _, pair := range [][2]any{{r.change.After, other.change.After}, {r.change.AfterUnknown, other.change.AfterUnknown}} {
		first, second := asObject(pair[0]), asObject(pair[1])
		if first == nil || second == nil {
			if !reflect.DeepEqual(pair[0], pair[1]) {
				return false, nil
			}
			continue
		}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(first)), maps.Keys(second)) {
			if !reflect.DeepEqual(first[name], second[name]) {
				attributes = append(attributes, name)
			}
		}
	}
	slices.Sort(attributes)
	return len(attributes) == 0, slices.Compact(attributes)
}
