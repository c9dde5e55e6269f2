// Package collection turns lists into keyed maps.
//
// Every function lays its input out as a table of rows. The table's methods read the
// rows' keys and report what is wrong with them. Items keep their types and their
// unknown values. A result is unknown only if one of the keys is unknown.
package collection

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// unknownKey stands for a key that is not known yet. No real key is empty.
const unknownKey = ""

// table is the rows to be keyed.
type table struct {
	argument string
	rows     []cty.Value
	// partial means that there may be more rows, which are not known yet.
	partial bool
	// locate gives the position, in the user's own input, of a path within a
	// row, or of the row itself if the path is empty.
	locate func(row int, within value.Path) string
}

// itemsTable has one row for each element of items.
func itemsTable(items cty.Value) (table, error) {
	at := value.Root("items")
	if !items.IsKnown() {
		return table{partial: true}, nil
	}
	entries, err := value.Entries(items, at)
	t := table{
		argument: at.Argument(),
		rows:     make([]cty.Value, len(entries)),
		locate: func(row int, within value.Path) string {
			return at.Then(entries[row].Step).Then(within...).String()
		},
	}
	for i, entry := range entries {
		t.rows[i] = entry.Value
	}
	return t, err
}

// keys reads the key of every row. It reports whether they are all known.
func (t table) keys(key Key, problems *problem.List) (keys []string, known bool) {
	keys, known = make([]string, len(t.rows)), !t.partial
	for row := range t.rows {
		keys[row] = t.keyOf(row, key, problems)
		known = known && keys[row] != unknownKey
	}
	return keys, known
}

// uniqueKeys is keys for tables in which no two rows may share one.
func (t table) uniqueKeys(key Key) (keys []string, known bool, err error) {
	var problems problem.List
	keys, known = t.keys(key, &problems)
	for k, rows := range problem.Repeats(keys) {
		if k != unknownKey {
			problems.Reportf("Duplicate key", t.argument, "%s", t.duplicate(k, rows))
		}
	}
	return keys, known, problems.Err()
}

// object returns key → row.
func (t table) object(key Key) (cty.Value, error) {
	keys, known, err := t.uniqueKeys(key)
	if err != nil || !known {
		return cty.DynamicVal, err
	}
	return objectOf(keys, t.rows), nil
}

// objectOf pairs keys with rows. Unlike a map, an object lets their types differ.
func objectOf(keys []string, rows []cty.Value) cty.Value {
	attributes := make(map[string]cty.Value, len(keys))
	for row, k := range keys {
		attributes[k] = rows[row]
	}
	return cty.ObjectVal(attributes)
}

// keyOf returns the key of one row, or unknownKey if it is unknown or faulty.
func (t table) keyOf(row int, key Key, problems *problem.List) string {
	var b strings.Builder
	known := true
	for _, s := range key.segments(t.rows[row]) {
		b.WriteString(s.literal)
		if s.placeholder != nil {
			text := t.textAt(row, s.placeholder, problems)
			known = known && text != unknownKey
			b.WriteString(text)
		}
	}
	if !known {
		return unknownKey
	}
	// Terraform compares keys in Unicode NFC, and joining two NFC strings may not give one.
	return cty.NormalizeString(b.String())
}

// textAt returns the text that r refers to in one row, or unknownKey.
func (t table) textAt(row int, r *reference, problems *problem.List) string {
	path, err := r.resolve(t.rows[row])
	if err != nil {
		problems.Reportf("Malformed key", "key", "%s", t.malformed(row, r, err))
		return unknownKey
	}
	v, steps := value.Follow(t.rows[row], path)
	if steps < len(path) {
		problems.Reportf("Missing key", t.argument, "%s", t.missing(row, path[:steps], v, path[steps]))
		return unknownKey
	}
	text, ok := value.Text(v)
	switch {
	case ok && strings.TrimSpace(text) != "":
		return text
	case v.IsKnown() || v.Type() == cty.Bool || value.IsCollection(v.Type()):
		problems.Reportf("Unusable key", t.argument, "%s", t.unusable(row, path, v))
	}
	return unknownKey
}
