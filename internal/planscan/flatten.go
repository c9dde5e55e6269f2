package planscan

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

// flattener turns the JSON of one object into leaves.
type flattener struct {
	attributes
	// secrets collects the sensitive values.
	secrets map[string]bool
	// planned means that the value is that of a new object.
	planned bool
}

// flatten reads a value of a plan, with the parallel trees that mark what is
// unknown and what is sensitive.
func (f flattener) flatten(root *column, object, unknown, sensitive any) attributes {
	f.walk(root, object, unknown, sensitive)
	slices.SortFunc(f.leaves, func(a, b leaf) int { return cmp.Or(a.column.id-b.column.id, strings.Compare(a.value, b.value)) })
	slices.SortFunc(f.unknown, func(a, b *column) int { return a.id - b.id })
	merged := attributes{unknown: slices.Compact(f.unknown), leaves: f.leaves[:0]}
	for rest := f.leaves; len(rest) > 0; {
		l, n := rest[0], 1
		for n < len(rest) && rest[n].column == l.column {
			n++
		}
		if n > 1 {
			values := make([]string, n)
			for i := range values {
				values[i] = rest[i].value
			}
			l.value = strings.Join(values, separator)
		}
		merged.leaves, rest = append(merged.leaves, l), rest[n:]
	}
	return merged
}

func (f *flattener) walk(c *column, v, unknown, sensitive any) {
	if unknown == true {
		f.unknown = append(f.unknown, c)
		return
	}
	l := leaf{column: c}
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
				f.unknown = append(f.unknown, c.child(value.Step{Name: name}))
			}
		}
	case []any:
		unknowns, _ := unknown.([]any)
		for i, element := range v {
			f.descend(c, value.Step{Kind: value.Index, Index: i}, element, elementOf(unknowns, i), sensitive)
		}
	case string:
		l.value, l.kind = v, text
	case json.Number:
		l.value, l.kind = string(v), number
	case bool:
		l.value, l.kind = strconv.FormatBool(v), boolean
	}
	c.planned = c.planned || f.planned
	if l.value == "" || (l.kind == boolean && l.value == "false") {
		return
	}
	if sensitive == true {
		f.secrets[l.value] = true
	}
	f.leaves = append(f.leaves, l)
}

func (f *flattener) descend(c *column, step value.Step, v, unknown, sensitive any) {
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
	child.sensitive = child.sensitive || sensitive == true
	f.walk(child, v, unknown, sensitive)
}

func elementOf(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}
