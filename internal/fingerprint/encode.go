package fingerprint

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
)

// encoder writes the canonical encoding of one value.
type encoder struct {
	at          value.Path
	zeroIsUnset bool

	out     []byte
	unknown bool
	err     error
}

// value appends v, less the ignored paths, and reports whether what it
// appended is a zero value.
func (e *encoder) value(v cty.Value, ignore []value.Path) (zero bool) {
	switch t := v.Type(); {
	case !v.IsKnown():
		e.unknown = true
		return false
	case v.IsNull():
		e.out = append(e.out, 'z')
		return true
	case t == cty.Bool && v.True():
		e.out = append(e.out, 't')
		return false
	case t == cty.Bool:
		e.out = append(e.out, 'f')
		return true
	case t == cty.Number:
		text, _ := value.Text(v)
		e.text('n', text)
		return text == "0"
	case t == cty.String:
		e.text('s', v.AsString())
		return v.AsString() == ""
	}

	entries, err := value.Entries(v, e.at)
	if err != nil {
		e.err = err
	}
	switch t := v.Type(); {
	case value.IsMapping(t):
		return e.mapping(entries, ignore, e.zeroIsUnset && t.IsObjectType())
	case t.IsSetType():
		return e.set(entries, ignore)
	default:
		return e.sequence(entries, ignore)
	}
}

func (e *encoder) text(tag byte, text string) {
	e.out = append(e.out, tag)
	e.out = strconv.AppendInt(e.out, int64(len(text)), 10)
	e.out = append(e.out, ':')
	e.out = append(e.out, text...)
}

// mapping relies on Terraform's order of entries, which is by the names' bytes.
func (e *encoder) mapping(entries []value.Entry, ignore []value.Path, dropZeros bool) (empty bool) {
	start := e.begin('{')
	for _, entry := range entries {
		within, ignored := descend(ignore, entry.Step)
		if ignored || entry.Value.IsNull() {
			continue
		}
		mark := len(e.out)
		e.text('s', entry.Step.Name)
		if zero := e.value(entry.Value, within); zero && dropZeros {
			e.out = e.out[:mark]
		}
	}
	return e.end(start, '}')
}

func (e *encoder) sequence(entries []value.Entry, ignore []value.Path) (empty bool) {
	start := e.begin('[')
	for _, entry := range entries {
		e.element(entry.Value, entry.Step, ignore)
	}
	return e.end(start, ']')
}

// set drops repeats. Elements that differ only in ignored unknown values may
// merge once those are known, and the fingerprint must not change when they do.
func (e *encoder) set(entries []value.Entry, ignore []value.Path) (empty bool) {
	start := e.begin('<')
	elements := make([]string, len(entries))
	for i, entry := range entries {
		// Only [*] reaches into a set: an index would depend on an order.
		e.element(entry.Value, value.Step{Kind: value.Each}, ignore)
		elements[i], e.out = string(e.out[start:]), e.out[:start]
	}
	slices.Sort(elements)
	for _, element := range slices.Compact(elements) {
		e.out = append(e.out, element...)
	}
	return e.end(start, '>')
}

// element appends one element of a list or a set, unless it is left out.
func (e *encoder) element(v cty.Value, step value.Step, ignore []value.Path) {
	within, ignored := descend(ignore, step)
	if ignored {
		return
	}
	mark := len(e.out)
	if zero := e.value(v, within); zero && e.zeroIsUnset && v.Type().IsObjectType() && !v.IsNull() {
		e.out = e.out[:mark]
	}
}

func (e *encoder) begin(bracket byte) (start int) {
	e.out = append(e.out, bracket)
	return len(e.out)
}

func (e *encoder) end(start int, bracket byte) (empty bool) {
	empty = len(e.out) == start
	e.out = append(e.out, bracket)
	return empty
}

// descend returns what is ignored within the child at step, and whether the
// whole child is.
func descend(ignore []value.Path, step value.Step) (within []value.Path, ignored bool) {
	for _, path := range ignore {
		if !matches(path[0], step) {
			continue
		}
		if len(path) == 1 {
			return nil, true
		}
		within = append(within, path[1:])
	}
	return within, false
}
