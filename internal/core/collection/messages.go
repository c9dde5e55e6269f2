package collection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

const byteOrderMark = "\ufeff"

func (t table) duplicate(key string, rows []int) problem.Lazy {
	return func() string {
		positions := problem.Positions(rows, func(row int) string { return t.locate(row, nil) })
		verdict := "both produce it. Remove one"
		if len(rows) > 2 {
			verdict = "all produce it. Keep only one"
		}
		return fmt.Sprintf("Duplicate key %q: %s %s, or add an attribute to the key", key, positions, verdict)
	}
}

func (t table) malformed(row int, r *reference, cause error) problem.Lazy {
	return func() string {
		return fmt.Sprintf("%q is malformed (%s), and %s has no attribute of that name. %s", r.text(), cause, t.locate(row, nil), keyForms)
	}
}

// missing explains why step selects nothing from v, which is at path in a row.
func (t table) missing(row int, path value.Path, v cty.Value, step value.Step) problem.Lazy {
	return func() string {
		at := t.locate(row, path)
		switch {
		case v.IsNull():
			return fmt.Sprintf("%s is null, so it has no %s. Give it a value, or filter such items out", at, value.Path{step})
		case step.Named() && value.IsMapping(v.Type()):
			return at + " has " + noAttribute(step.Name, value.Names(v))
		case !step.Named() && value.IsSequence(v.Type()):
			return fmt.Sprintf("%s has no element [%d]. Key by a value that every item has", at, step.Index)
		case v.Type().IsPrimitiveType() && len(path) == 0:
			return fmt.Sprintf(`%s is %s, so it has no attribute %q. Use the key "." for the item itself`, at, value.Describe(v), step.Name)
		default:
			return fmt.Sprintf("%s is %s, so it has no %s. Correct the path", at, value.Describe(v), value.Path{step})
		}
	}
}

// unusable explains why v, which is at path in a row, can't be a key.
func (t table) unusable(row int, path value.Path, v cty.Value) problem.Lazy {
	return func() string {
		at := t.locate(row, path)
		switch {
		case v.IsNull():
			return at + " is null. Give it a value, or filter such items out"
		case v.Type() == cty.Bool:
			return at + ` is a bool. YAML reads an unquoted no, yes, on or off as one: quote it, as in "no"`
		case v.Type() != cty.String:
			return fmt.Sprintf("%s is %s. Key by a string or a number within it", at, value.Describe(v))
		case v.AsString() == "":
			return at + " is empty. Give it a value, or filter such items out"
		default:
			return at + " is blank. Give it a value, or filter such items out"
		}
	}
}

// noAttribute completes "… has " for a name that is not among those present.
func noAttribute(name string, present []string) string {
	if len(present) == 0 {
		return fmt.Sprintf("no attribute %q, nor any other", name)
	}
	for _, candidate := range present {
		if cause := csvdecodeMistake(name, candidate); cause != "" {
			return fmt.Sprintf("no attribute %q, only %s. %q %s: read the file with decode_csv", name, problem.Names(present), candidate, cause)
		}
	}
	return fmt.Sprintf("no attribute %q%s. It has %s", name, problem.Suggest(name, present), problem.Names(present))
}

// csvdecodeMistake explains how csvdecode could have misread a column called name as
// candidate. It returns "" if it could not have.
func csvdecodeMistake(name, candidate string) string {
	bare := strings.TrimPrefix(candidate, byteOrderMark)
	joinedBy := func(separator string) bool {
		return slices.ContainsFunc(strings.Split(bare, separator), func(column string) bool {
			return strings.TrimSpace(column) == name
		})
	}
	switch {
	case bare == name:
		return "starts with a byte-order mark"
	case strings.TrimSpace(bare) == name:
		return "has padding"
	case joinedBy(";"):
		return "is a header joined by semicolons"
	case joinedBy("\t"):
		return "is a header joined by tabs"
	default:
		return ""
	}
}
