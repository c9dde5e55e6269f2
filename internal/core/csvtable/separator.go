package csvtable

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// usualSeparators are recognised without an option or a sep= line.
var usualSeparators = []rune{',', ';', '\t', '|'}

var (
	// Excel reads a first line of sep=; and pads it like a row when it saves.
	declaration = regexp.MustCompile(`^\x{feff}?"?(?i:sep)=([^"\r\n\x{fffd}])"?[,;\t ]*(\r|\n|$)`)
	lineEnd     = regexp.MustCompile(`\r\n?|\n`)
)

// cutDeclaration returns text less any sep= declaration, with its lines numbered
// as before, and the separator that was declared, or 0.
func cutDeclaration(text string) (rest string, separator rune) {
	match := declaration.FindStringSubmatchIndex(text)
	if match == nil {
		return text, 0
	}
	separator, _ = utf8.DecodeRuneInString(text[match[2]:])
	return text[match[4]:], separator
}

// maskQuotedCells puts a letter in place of each quoted cell. A quote opens one
// only at the start of a line, or after one of the separators.
func maskQuotedCells(text string, separators ...rune) string {
	if !strings.Contains(text, `"`) {
		return text
	}
	starts := []byte(`\r\n`)
	for _, separator := range separators {
		starts = fmt.Appendf(starts, `\x{%x}`, separator)
	}
	quotedCell := regexp.MustCompile(fmt.Sprintf(`((?:^|[%s])[\t\pZ\x{feff}]*)(?:"[^"]*")+`, starts))
	return quotedCell.ReplaceAllString(text, "${1}q")
}

// likelySeparators returns the separators that are on the most lines. If the text
// is known to start with its header, only those in the header count.
func likelySeparators(text string, startsWithHeader bool) (candidates []rune) {
	lines := strings.FieldsFunc(maskQuotedCells(text, usualSeparators...), isLineEnd)
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimFunc(line, isPadding) == "" })
	most := 0
	for _, separator := range usualSeparators {
		switch n := linesSplitBy(lines, separator); {
		case n == 0 || (startsWithHeader && !strings.ContainsRune(lines[0], separator)):
		case n > most:
			most, candidates = n, []rune{separator}
		case n == most:
			candidates = append(candidates, separator)
		}
	}
	if most == 0 {
		return usualSeparators[:1]
	}
	return candidates
}

// linesSplitBy counts the lines that have the separator. It returns 0 unless the
// first line has it, or two lines in a row do. Otherwise the character is taken for
// text in a table of one column.
func linesSplitBy(lines []string, separator rune) int {
	n, table, previous := 0, false, true
	for _, line := range lines {
		has := strings.ContainsRune(line, separator)
		if has {
			n++
		}
		table, previous = table || (has && previous), has
	}
	if !table {
		return 0
	}
	return n
}

// firstLineWith returns the number of the first line with any of the separators.
func firstLineWith(text string, separators []rune) int {
	return 1 + len(lineEnd.FindAllStringIndex(text[:strings.IndexAny(text, string(separators))], -1))
}
