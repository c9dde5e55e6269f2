package csvtable

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
)

// maxTitles is how many lines may stand above the header.
const maxTitles = 10

// findHeader returns the index of the record that names the columns.
func findHeader(records []record) (int, error) {
	first, rest := records[0], records[1:]
	if !namesEveryColumn(first, rest) {
		return findHeaderBelowTitles(records)
	}
	afterGap := func(r record) bool { return r.afterGap }
	switch lone := first.filled() == 1; {
	case len(rest) > 1 && rest[0].afterGap && !slices.ContainsFunc(rest[1:], afterGap) && !looksLikeData(rest[0]) &&
		(lone || standsOut(rest[0], rest[1:])):
		return 0, problem.Errorf(argument, "line %d: the header is ambiguous, because this may be a title above the one on line %d. Delete the title, or else the blank line", first.line, rest[0].line)
	case lone && !first.quoted && isRemark(first):
		return 0, problem.Errorf(argument, "line %d: the header is ambiguous, because this may be a comment. Delete it, or put the column's name in quotes", first.line)
	case looksLikeData(first):
		return 0, problem.Errorf(argument, "line %d: this looks like data, not a header, because a cell is a number. Add a line of column names, or put these in quotes", first.line)
	}
	return 0, nil
}

// findHeaderBelowTitles is for a first record that is narrower than the table.
//
// A title looks just like a header that has lost names, and to take one for the
// other would turn a row into the header. So a later record is the header only
// if it is wider than all above it, and there is further evidence.
func findHeaderBelowTitles(records []record) (int, error) {
	var doubt error
	first, widest := records[0], records[0].filled()
	for i := 1; i < min(len(records), maxTitles+1); i++ {
		header, rows := records[i], records[i+1:]
		switch {
		case header.filled() <= widest || looksLikeData(header):
		case titled(records, i, widest):
			return i, nil
		case widest == 1 && len(rows) > 0 && namesEveryColumn(header, rows) && unnamedColumn(first, header) >= 0:
			doubt = problem.Errorf(argument, "line %d: the header is ambiguous. Either this is a title above the header on line %d, or column %d has no name. Leave a blank line below a title, or name the column",
				first.line, header.line, unnamedColumn(first, header)+1)
		}
		widest = max(widest, header.filled())
	}
	return 0, doubt
}

// isRemark reports whether r is a # comment, or opens a block pasted from Markdown.
func isRemark(r record) bool {
	return strings.HasPrefix(r.cells[0], "#") || strings.HasPrefix(r.cells[0], "```")
}

func namesEveryColumn(header record, rows []record) bool {
	return !slices.ContainsFunc(rows, func(r record) bool { return unnamedColumn(header, r) >= 0 })
}

// unnamedColumn returns a column that row fills and header doesn't name, or -1.
func unnamedColumn(header, row record) int {
	for column, cell := range row.cells {
		if cell != "" && header.cell(column) == "" {
			return column
		}
	}
	return -1
}

// titled reports whether the records above records[i], which have at most the
// given number of cells, are evidently titles.
func titled(records []record, i, cells int) bool {
	header, rows := records[i], records[i+1:]
	gap := slices.ContainsFunc(records[1:i+1], func(r record) bool { return r.afterGap })
	// A spreadsheet pads a title to the table's width.
	prose := len(records[0].cells) >= len(header.cells) && header.filled() > 2 && strings.Contains(strings.Join(records[0].cells, ""), " ")
	if cells > 1 {
		return gap && standsOut(header, rows)
	}
	return len(rows) > 0 && (gap || prose || isRemark(records[0]) || standsOut(header, rows))
}

var number = regexp.MustCompile(`^[-+]?\d[\d.,/]*$`)

func looksLikeData(r record) bool {
	return !r.quoted && slices.ContainsFunc(r.cells, number.MatchString)
}

// standsOut reports whether header has no digit in some column where all the
// rows that fill it have one, as with sizes or addresses.
func standsOut(header record, rows []record) bool {
	hasDigit := func(cell string) bool { return strings.ContainsAny(cell, "0123456789") }
	for column, name := range header.cells {
		numeric := func(r record) bool { return hasDigit(r.cell(column)) }
		wordy := func(r record) bool { return r.cell(column) != "" && !numeric(r) }
		if name != "" && !hasDigit(name) && slices.ContainsFunc(rows, numeric) && !slices.ContainsFunc(rows, wordy) {
			return true
		}
	}
	return false
}
