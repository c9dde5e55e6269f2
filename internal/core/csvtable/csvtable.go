// Package csvtable reads CSV as spreadsheets save it and people type it.
//
// It works out the separator and the header, and where the text could be read
// in two ways it refuses, naming the line and the option that settles it. Errors
// quote no cell below the header.
package csvtable

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

const argument = "text"

// Table is named columns of strings.
type Table struct {
	Columns []string
	// Rows have one cell for each column.
	Rows [][]string
}

// Decode reads a table.
func Decode(text string, options Options) (Table, error) {
	if strings.ContainsRune(text, 0) {
		return Table{}, problem.Errorf(argument, `the text has NUL characters, as UTF-16 does. Save the file as UTF-8, or read it with textdecodebase64(filebase64(path), "UTF-16LE")`)
	}
	text, declared := cutDeclaration(text)
	text, err := cutAboveHeader(text, options.HeaderLine)
	named := cmp.Or(options.Separator, declared)
	if options.HeaderLine == 0 {
		err = checkLastLine(text, named)
	}
	if err != nil {
		return Table{}, err
	}
	candidates := []rune{named}
	if named == 0 {
		candidates = likelySeparators(text, options.HeaderLine > 0)
	}
	var readings []Table
	var used []string
	var failure error
	for _, separator := range candidates {
		table, err := decodeWith(text, separator, options.HeaderLine)
		if err == nil {
			readings, used = append(readings, table), append(used, string(separator))
		} else if failure == nil {
			failure = err
		}
	}
	if len(readings) == 0 {
		return Table{}, failure
	}
	// Drop the readings in which a column's name holds another candidate separator. In
	// "a,<tab>b" the tab is padding: splitting at tabs would give the name "a,".
	clean := slices.DeleteFunc(slices.Clone(readings), func(t Table) bool {
		return len(readings) > 1 && strings.ContainsAny(strings.Join(t.Columns, ""), string(candidates))
	})
	if len(clean) != 1 {
		return Table{}, problem.Errorf(argument, `line %d: the separator is ambiguous, because %s each give a table. Name it with an option, such as { separator = %q }`,
			firstLineWith(text, candidates), problem.Names(used), used[0])
	}
	return clean[0], nil
}

// cutAboveHeader empties the lines above the header, whatever they hold, if its
// line is given. The other lines keep their numbers.
func cutAboveHeader(text string, headerLine int) (string, error) {
	if headerLine <= 1 {
		return text, nil
	}
	ends := lineEnd.FindAllStringIndex(text, headerLine-1)
	if len(ends) < headerLine-1 {
		return "", errNoHeaderAt(headerLine)
	}
	last := ends[len(ends)-1]
	return strings.Repeat(text[last[0]:last[1]], len(ends)) + text[last[1]:], nil
}

func errNoHeaderAt(line int) error {
	return problem.Errorf(optionsArgument, "options.header_line is %d, but the text has no column names on that line. Count every line from 1, blank ones too", line)
}

func decodeWith(text string, separator rune, headerLine int) (Table, error) {
	records, err := readRecords(text, separator)
	header := 0
	switch {
	case err != nil:
	case headerLine > 0 && (len(records) == 0 || records[0].line != headerLine):
		err = errNoHeaderAt(headerLine)
	case len(records) == 0:
		err = problem.Errorf(argument, "the text is empty. Start it with a line of column names")
	case headerLine == 0:
		header, err = findHeader(records)
	}
	if err != nil {
		return Table{}, err
	}
	rows := records[header+1:]
	if len(rows) > 0 && isUnderline(rows[0], records[header]) {
		rows = rows[1:]
	}
	return tabulate(records[header], rows)
}

// Value returns the table as a list of objects, as csvdecode would.
func (t Table) Value() cty.Value {
	if len(t.Rows) == 0 {
		attributes := make(map[string]cty.Type, len(t.Columns))
		for _, name := range t.Columns {
			attributes[name] = cty.String
		}
		return cty.ListValEmpty(cty.Object(attributes))
	}
	objects := make([]cty.Value, len(t.Rows))
	for i, row := range t.Rows {
		attributes := make(map[string]cty.Value, len(row))
		for column, cell := range row {
			attributes[t.Columns[column]] = cty.StringVal(cell)
		}
		objects[i] = cty.ObjectVal(attributes)
	}
	return cty.ListVal(objects)
}
