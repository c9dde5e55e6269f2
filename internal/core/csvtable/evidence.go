package csvtable

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// The weights of the signs that lines are titles. One strong sign is enough to
// skip them, and so are two fair ones. docs/guides/spreadsheets.md lists them.
const (
	fair           = 1
	strong         = 2
	enoughEvidence = strong
)

// evidenceOfTitles weighs the signs that header names the columns of rows, and
// that the narrower records above it are titles.
func evidenceOfTitles(titles []record, header record, rows []record) (weight int) {
	if len(rows) > 0 && isUnderline(rows[0], header) {
		return strong
	}
	last := titles[len(titles)-1]
	oneCellEach := !slices.ContainsFunc(titles, func(r record) bool { return r.filled() > 1 && !isComment(r) })
	// A blank row above the header is no sign if every row has one above it.
	setApart := header.afterGap && slices.ContainsFunc(rows, func(r record) bool { return !r.afterGap })
	switch {
	case len(rows) == 0 || (!oneCellEach && !setApart):
		return 0
	case !oneCellEach:
		weight = fair
	case setApart || isComment(last):
		weight = strong
	case len(last.cells) == 1 || isPhrase(last):
		weight = fair
	}
	weight += fair * (usualNames(header) + numberColumns(header, rows))

	if slices.ContainsFunc(titles, func(r record) bool { return usualNames(r) > 0 && !isComment(r) }) {
		weight -= strong
	}
	if resemblesRows(header, rows) {
		weight -= strong
	}
	return weight
}

// mayBeTitle reports whether first, although it is as wide as the table, may be a
// title above second. Weaker signs serve here, since they lead only to a refusal.
func mayBeTitle(first, second record, rows []record) bool {
	if looksLikeData(second) {
		return false
	}
	lone, names := first.filled() == 1, usualNames(second)
	if second.afterGap && !slices.ContainsFunc(rows, func(r record) bool { return r.afterGap }) {
		return lone || names > usualNames(first) || columnsWhere(second, rows, hasDigit) > 0
	}
	return usualNames(first) == 0 && names > 0 && !resemblesRows(second, rows) &&
		(names+numberColumns(second, rows) > 1 || (lone && isPhrase(first)))
}

// mayBeLoneHeader reports whether last, which ends the text, may be the header of a
// table with no rows, and all the records above it titles. It takes two signs.
func mayBeLoneHeader(above []record, last record) bool {
	if looksLikeData(last) || isUnderline(last, above[len(above)-1]) || resemblesRows(last, above) {
		return false
	}
	titles := slices.DeleteFunc(slices.Clone(above), isPlainlyComment)
	wider := !slices.ContainsFunc(titles, func(r record) bool { return r.filled() >= last.filled() })
	if !wider && len(titles) > 1 && slices.ContainsFunc(titles, func(r record) bool { return r.filled() > 1 }) {
		// There is a table above it.
		return false
	}
	signs := usualNames(last)
	if wider {
		signs++
	}
	if last.afterGap || isPlainlyComment(above[len(above)-1]) {
		signs++
	}
	for _, r := range titles {
		signs -= usualNames(r)
	}
	return signs >= 2
}

// mayBeComment reports whether first, which is as wide as the table, may be a
// comment. Headers start with # too, as "#name,size" and "# of cores,name" do.
func mayBeComment(first record, rows []record) bool {
	switch {
	case first.quoted || !isComment(first):
		return false
	case isPlainlyComment(first):
		return true
	case len(rows) == 0 || looksLikeData(rows[0]) || resemblesRows(rows[0], rows[1:]):
		return false
	default:
		return isPhrase(first) || usualNames(rows[0])+numberColumns(rows[0], rows[1:]) > 0
	}
}

// isComment reports whether r is a comment, or opens a block pasted from
// Markdown. A cell of only # is the name of a column of row numbers.
func isComment(r record) bool {
	first := r.cells[0]
	return (strings.HasPrefix(first, "#") && first != "#") || strings.HasPrefix(first, "// ") || strings.HasPrefix(first, "```")
}

// isPlainlyComment is [isComment] for a record that does not look like a list of names.
func isPlainlyComment(r record) bool {
	return isComment(r) && (r.filled() == 1 || slices.ContainsFunc(r.cells, isSentence))
}

func isSentence(cell string) bool {
	return len(strings.Fields(strings.TrimLeft(cell, "#/"))) > 2
}

func isPhrase(r record) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, " ") })
}

var (
	dashes = regexp.MustCompile(`^:?-+:?$`)
	// number includes addresses, ranges, dates and times.
	number = regexp.MustCompile(`^[-+]?\d[\d.,/:-]*$`)
	// plainNumber leaves out the ranges and dates that often name a column.
	plainNumber = regexp.MustCompile(`^[-+]?\d[\d.,/]*$`)
	digits      = regexp.MustCompile(`\d+`)
)

// isUnderline reports whether r has dashes under every name of header, as in a
// Markdown table. A single dash stands for a missing value, unless the row starts
// and ends with a separator, as Markdown's rows do.
func isUnderline(r, header record) bool {
	bordered := len(r.cells) > 2 && r.cells[0] == "" && r.cells[len(r.cells)-1] == ""
	return !r.quoted && r.filled() == header.filled() &&
		!slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && (!dashes.MatchString(cell) || (cell == "-" && !bordered)) })
}

func looksLikeData(r record) bool {
	return !r.quoted && slices.ContainsFunc(r.cells, plainNumber.MatchString)
}

// usualWords often name a column, and are seldom a value.
var usualWords = value.Set(strings.Fields(`
	address cidr count description email env environment host hostname id ip key kind name note notes
	owner port region role site size status team type username value zone`))

// usualNames counts the cells such as "name", "Host Name" and "subnet_id".
func usualNames(r record) (n int) {
	for _, cell := range r.cells {
		words := strings.FieldsFunc(strings.ToLower(cell), func(c rune) bool { return c == ' ' || c == '_' })
		if len(words) > 0 && len(words) <= 2 && usualWords[words[len(words)-1]] {
			n++
		}
	}
	return n
}

func numberColumns(header record, rows []record) int {
	return columnsWhere(header, rows, number.MatchString)
}

func hasDigit(cell string) bool {
	return strings.ContainsAny(cell, "0123456789")
}

// columnsWhere counts the columns in which every value passes a test that the name fails.
func columnsWhere(header record, rows []record, test func(string) bool) (n int) {
	for column, name := range header.cells {
		passes := func(r record) bool { return test(r.cell(column)) }
		fails := func(r record) bool { return r.cell(column) != "" && !passes(r) }
		if name != "" && !test(name) && slices.ContainsFunc(rows, passes) && !slices.ContainsFunc(rows, fails) {
			n++
		}
	}
	return n
}

// resemblesRows reports whether a cell of r is repeated lower in its column, apart
// from its digits, as "web-1" is by "web-2". A column's name would not be.
func resemblesRows(r record, rows []record) bool {
	const sample = 100
	shape := func(cell string) string { return digits.ReplaceAllLiteralString(cell, "0") }
	for column, cell := range r.cells {
		alike := func(row record) bool { return shape(row.cell(column)) == shape(cell) }
		if cell != "" && slices.ContainsFunc(rows[:min(len(rows), sample)], alike) {
			return true
		}
	}
	return false
}
