package fingerprint

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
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
func (e *encoder) value(v cty.Value, p paths) (zero bool) {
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
		return e.mapping(entries, p, e.zeroIsUnset && t.IsObjectType())
	case t.IsSetType():
		return e.set(entries, p)
	default:
		return e.sequence(entries, p)
	}
}

func (e *encoder) text(tag byte, text string) {
	e.out = append(e.out, tag)
	e.out = strconv.AppendInt(e.out, int64(len(text)), 10)
	e.out = append(e.out, ':')
	e.out = append(e.out, text...)
}

// mapping relies on Terraform's order of entries, which is by the names' bytes.
func (e *encoder) mapping(entries []value.Entry, p paths, dropZeros bool) (empty bool) {
	start := e.begin('{')
	for _, entry := range entries {
		within, ignored, _ := p.descend(entry.Step)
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

func (e *encoder) sequence(entries []value.Entry, p paths) (empty bool) {
	start := e.begin('[')
	for _, entry := range entries {
		e.element(entry.Value, entry.Step, p)
	}
	return e.end(start, ']')
}

// set drops repeats. Elements that differ only in ignored unknown values may
// merge once those are known, and the fingerprint must not change when they do.
func (e *encoder) set(entries []value.Entry, p paths) (empty bool) {
	start := e.begin('<')
	elements := make([]string, len(entries))
	for i, entry := range entries {
		// Only [*] reaches into a set: an index would depend on an order.
		e.element(entry.Value, value.Step{Kind: value.Each}, p)
		elements[i], e.out = string(e.out[start:]), e.out[:start]
	}
	slices.Sort(elements)
	for _, element := range slices.Compact(elements) {
		e.out = append(e.out, element...)
	}
	return e.end(start, '>')
}

// element appends one element of a list or a set, unless it is left out.
func (e *encoder) element(v cty.Value, step value.Step, p paths) {
	within, ignored, present := p.descend(step)
	if ignored {
		return
	}
	mark := len(e.out)
	if zero := e.value(v, within); zero && e.zeroIsUnset && v.Type().IsObjectType() && !v.IsNull() && (!present || !setsAnything(v)) {
		e.out = e.out[:mark]
	}
}

// setsAnything reports whether a block has a string, number or bool. A block
// with none is never sent to AWS, and is gone after the next refresh.
func setsAnything(block cty.Value) bool {
	for _, attribute := range block.Elements() {
		if !attribute.IsNull() && attribute.Type().IsPrimitiveType() {
			return true
		}
	}
	return false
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

// paths holds the paths that get special treatment, relative to the value at hand.
type paths struct {
	ignore []value.Path
	// present leads to the blocks that count even when they hold only zeros.
	present []value.Path
}

// descend returns the paths within the child at step, and whether the child
// itself is ignored or counts by its presence.
func (p paths) descend(step value.Step) (within paths, ignored, present bool) {
	within.ignore, ignored = follow(p.ignore, step)
	within.present, present = follow(p.present, step)
	return within, ignored, present
}

// follow returns the rest of each path that starts with step, or reports that
// one of them ends there.
func follow(paths []value.Path, step value.Step) (rest []value.Path, ends bool) {
	for _, path := range paths {
		if !matches(path[0], step) {
			continue
		}
		if len(path) == 1 {
			return nil, true
		}
		rest = append(rest, path[1:])
	}
	return rest, false
}
