package csvtable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// maxTitles is how many lines may stand above the header.
const maxTitles = 10

// findHeader returns the index of the record that names the columns.
func findHeader(records []record) (int, error) {
	if namesEveryColumn(records[0], records[1:]) {
		return 0, checkHeader(records[0], records[1:])
	}

	// The first record is narrower than the table. It is either a title, or a
	// header that has lost names, and to mistake the two would turn a row into the
	// header. So a later record is the header only if it is wider than all above it,
	// and there is enough evidence that those are titles.
	widest := records[0]
	for i := 1; i < min(len(records), maxTitles+1); i++ {
		r, rows := records[i], records[i+1:]
		switch {
		case isComment(r) || r.filled() <= widest.filled():
			continue
		case !looksLikeData(r) && evidenceOfTitles(records[:i], r, rows) >= enoughEvidence:
			return i, checkHeader(r, rows)
		case (len(rows) > 0 || widest.filled() == 1) && namesEveryColumn(r, rows):
			return 0, problem.Errorf(argument, "line %d: the header is ambiguous. Either this is a title above the header on line %d, or column %d has no name. "+
				"For a title, pass the option { header_line = %[2]d }. Otherwise name the column, or pass { header_line = %[1]d } if the table has only one",
				widest.line, r.line, unnamedColumn(widest, r)+1)
		}
		widest = r
	}
	return 0, nil
}

// checkHeader refuses a record that is as wide as the table, but may not be its header.
func checkHeader(header record, rows []record) error {
	ambiguous := func(reason string) error {
		return problem.Errorf(argument, "line %d: the header is ambiguous, because %s. Say which line names the columns with an option, such as { header_line = %[1]d }", header.line, reason)
	}
	switch {
	case len(rows) > 0 && isUnderline(rows[0], header):
		return nil
	case mayBeComment(header, rows):
		return ambiguous("this may be a comment")
	case len(rows) > 1 && mayBeTitle(header, rows[0], rows[1:]):
		return ambiguous(fmt.Sprintf("this may be a title above the header on line %d", rows[0].line))
	case looksLikeData(header):
		return problem.Errorf(argument, "line %d: this looks like data, not a header, because a cell is a number. "+
			"Add a line of column names or, if these are the names, pass the option { header_line = %[1]d }", header.line)
	}
	return nil
}

// checkLastLine refuses text that may be only titles and a header. With no rows to show
// the table's width or its separator, that header would be read as a row of the title.
// The separator is 0 unless the user or the text names it.
func checkLastLine(text string, separator rune) error {
	separators := usualSeparators
	if separator != 0 {
		separators = []rune{separator}
	}
	isEmpty := func(r rune) bool { return isPadding(r) || slices.Contains(separators, r) }
	var lines []string
	for line := range strings.FieldsFuncSeq(text, isLineEnd) {
		if strings.TrimFunc(line, isEmpty) != "" {
			lines = append(lines, line)
		}
		if len(lines) > maxTitles+1 {
			return nil
		}
	}
	if len(lines) < 2 {
		return nil
	}
	inLastLine := slices.DeleteFunc(slices.Clone(separators), func(r rune) bool { return !strings.ContainsRune(lines[len(lines)-1], r) })
	if len(inLastLine) == 0 {
		inLastLine = separators[:1]
	}
	for _, separator := range inLastLine {
		records, err := readRecords(text, separator)
		if last := len(records) - 1; err == nil && last > 0 && mayBeLoneHeader(records[:last], records[last]) {
			return problem.Errorf(argument, "line %d: the header is ambiguous, because this may be a title above a table that has its header on line %d, and no rows. "+
				"For a title, pass the option { header_line = %[2]d }. Otherwise pass { header_line = %[1]d }", records[0].line, records[last].line)
		}
	}
	return nil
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
