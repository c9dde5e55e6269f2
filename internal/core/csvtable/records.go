package csvtable

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// record is a row that is not blank.
type record struct {
	cells []string
	line  int
	// afterGap means that a blank row precedes it.
	afterGap bool
	// quoted means that it has a quoted cell, and so was written with some care.
	quoted bool
}

// filled counts the cells that are not empty.
func (r record) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// cell returns a cell, or nothing past the end of the row.
func (r record) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func readRecords(text string, separator rune) ([]record, error) {
	text, err := normalise(text, separator)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	// A quote within a cell, as in 27" screen, is text. normalise has checked the others.
	reader.LazyQuotes = true
	var records []record
	for gap := false; ; {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		source := text[start:reader.InputOffset()]
		if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			gap = true
			continue
		}
		line, _ := reader.FieldPos(0)
		quoted := strings.HasPrefix(strings.TrimLeft(source, "\n"), `"`) || strings.Contains(source, string(separator)+`"`)
		records = append(records, record{cells, line, gap || source[0] == '\n', quoted})
		gap = false
		const headerAndUnderline = 2
		if len(records) > maxTitles+headerAndUnderline+value.MaxEntries {
			return nil, errTooLong
		}
	}
}

var errTooLong = problem.Errorf(argument, "the text has more than 200,000 rows, which is the limit. Split it up")

func isLineEnd(r rune) bool {
	return r == '\n' || r == '\r'
}

// isPadding includes the byte-order mark, which joined files have on any line.
func isPadding(r rune) bool {
	return r == '\ufeff' || (unicode.IsSpace(r) && !isLineEnd(r))
}

// normalise trims the padding outside quotes, and ends every line with \n. It
// refuses a quoted cell that is malformed.
//
// encoding/csv can't do this: it refuses padding after a quote, takes empty
// cells for padding when the separator is a tab, and does not tell which cells
// were quoted and so must be left alone.
func normalise(text string, separator rune) (string, error) {
	padding := func(r rune) bool { return r != separator && isPadding(r) }
	breaks := quotedBreaks(text, separator)
	var b strings.Builder
	b.Grow(len(text))
	for text != "" {
		text = strings.TrimLeftFunc(text, padding)
		quoted, closed := quotedPrefix(text)
		text = text[len(quoted):]

		end := strings.IndexFunc(text, func(r rune) bool { return r == separator || isLineEnd(r) })
		if end < 0 {
			end = len(text)
		}
		unquoted := strings.TrimRightFunc(text[:end], padding)
		if quoted != "" && (!closed || unquoted != "") {
			return "", problem.Errorf(argument, "line %d: a quoted cell is never closed, or has text after its closing quote. Close it, and double any quote within",
				strings.Count(b.String(), "\n")+1)
		}
		b.WriteString(breaks.Replace(quoted))
		b.WriteString(unquoted)
		text = text[end:]

		switch r, size := utf8.DecodeRuneInString(text); {
		case r == separator:
			b.WriteRune(r)
			text = text[size:]
		case text != "":
			b.WriteByte('\n')
			text = strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
		}
	}
	return b.String(), nil
}

// quotedBreaks prepares line breaks in quoted cells for encoding/csv. The file's
// own line end becomes \n, so that a checkout on Windows plans the same as any
// other. Any other break is kept.
func quotedBreaks(text string, separator rune) *strings.Replacer {
	switch lineEnd.FindString(maskQuotedCells(text, separator)) {
	case "\r\n":
		return strings.NewReplacer()
	case "\r":
		return strings.NewReplacer("\r\n", "\r\r\n", "\r", "\n")
	default:
		return strings.NewReplacer("\r\n", "\r\r\n")
	}
}

// quotedPrefix returns the quoted cell that text starts with, if it does. One
// that is never closed runs to the end.
func quotedPrefix(text string) (cell string, closed bool) {
	end := 0
	for strings.HasPrefix(text[end:], `"`) {
		closing := strings.IndexByte(text[end+1:], '"')
		if closing < 0 {
			return text, false
		}
		end += closing + 2
	}
	return text[:end], true
}
