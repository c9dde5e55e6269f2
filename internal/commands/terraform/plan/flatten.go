package plan

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// flattener turns the JSON of one object into leaves.
type flattener struct {
	Values
	instance *Instance
}

// flatten reads a value of a plan, with the parallel trees that mark what is
// unknown and what is sensitive.
func (x *Instance) flatten(root *Column, object, unknown, sensitive any) Values {
	f := flattener{instance: x}
	f.walk(root, object, unknown, sensitive)
	slices.SortFunc(f.Leaves, func(a, b Leaf) int { return cmp.Or(a.Column.id-b.Column.id, strings.Compare(a.Value, b.Value)) })
	slices.SortFunc(f.Unknown, func(a, b *Column) int { return a.id - b.id })
	merged := Values{Unknown: slices.Compact(f.Unknown), Leaves: f.Leaves[:0]}
	for rest := f.Leaves; len(rest) > 0; {
		l, n := rest[0], 1
		for n < len(rest) && rest[n].Column == l.Column {
			n++
		}
		if n > 1 {
			values := make([]string, n)
			for i := range values {
				values[i] = rest[i].Value
			}
			l.Value = strings.Join(values, separator)
		}
		merged.Leaves, rest = append(merged.Leaves, l), rest[n:]
	}
	return merged
}

func (f *flattener) walk(c *Column, v, unknown, sensitive any) {
	if unknown == true {
		f.Unknown = append(f.Unknown, c)
		return
	}
	l := Leaf{Column: c}
	switch v := v.(type) {
	case nil:
		return
	case map[string]any:
		unknowns, _ := unknown.(map[string]any)
		for name, attribute := range v {
			if attribute != nil {
				f.descend(c, value.Step{Name: name}, attribute, unknowns[name], sensitive)
			}
		}
		for name, within := range unknowns {
			if v[name] == nil && within == true {
				f.Unknown = append(f.Unknown, c.child(value.Step{Name: name}))
			}
		}
	case []any:
		unknowns, _ := unknown.([]any)
		for i, element := range v {
			f.descend(c, value.Step{Kind: value.Index, Index: i}, element, elementOf(unknowns, i), sensitive)
		}
	case string:
		l.Value, l.Kind = v, Text
	case json.Number:
		l.Value, l.Kind = string(v), Number
	case bool:
		l.Value, l.Kind = strconv.FormatBool(v), Bool
	}
	if f.instance.Created() {
		f.instance.Block.planned[c] = true
	}
	if l.Value == "" || (l.Kind == Bool && l.Value == "false") {
		return
	}
	if sensitive == true {
		f.instance.Block.plan.secrets[l.Value] = true
	}
	f.Leaves = append(f.Leaves, l)
}

func (f *flattener) descend(c *Column, step value.Step, v, unknown, sensitive any) {
	switch marks := sensitive.(type) {
	case map[string]any:
		sensitive = marks[step.Name]
	case []any:
		sensitive = elementOf(marks, step.Index)
	}
	if _, isObject := v.(map[string]any); isObject && step.Kind == value.Index {
		step = value.Step{Kind: value.Each}
	}
	child := c.child(step)
	if sensitive == true {
		f.instance.Block.sensitive[child] = true
	}
	f.walk(child, v, unknown, sensitive)
}

func elementOf(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}

func asObject(v any) map[string]any {
	attributes, _ := v.(map[string]any)
	return attributes
}

func asList(v any) []any {
	elements, _ := v.([]any)
	return elements
}
