package csvtable

import (
	"regexp"
	"slices"
	"strings"
)

// known lists the separators that are recognised unasked.
var known = []rune{',', ';', '\t', '|'}

var (
	// Excel reads a first line of sep=; and pads it like a row when it saves.
	declaration = regexp.MustCompile(`^\x{feff}?"?(?i:sep)=([^"\r\n\x{fffd}])"?[,;\t ]*(\r|\n|$)`)
	quotedText  = regexp.MustCompile(`"[^"]*"`)
	lineEnd     = regexp.MustCompile(`\r\n?|\n`)
)

// separators returns the likeliest separators: those on the most lines. It also
// returns text less any sep= declaration, with its lines numbered as before.
func separators(text string) (rest string, candidates []rune) {
	if match := declaration.FindStringSubmatchIndex(text); match != nil {
		return text[match[4]:], []rune(text[match[2]:match[3]])
	}
	lines := strings.FieldsFunc(quotedText.ReplaceAllLiteralString(text, "q"), isLineEnd)
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimFunc(line, isPadding) == "" })
	most := 0
	for _, separator := range known {
		switch n := linesSplitBy(lines, separator); {
		case n > most:
			most, candidates = n, []rune{separator}
		case n == most && n > 0:
			candidates = append(candidates, separator)
		}
	}
	if most == 0 {
		return text, known[:1]
	}
	return text, candidates
}

// linesSplitBy counts the lines that have the separator. It counts none unless
// the first line does, or two in a row: otherwise it is text in a lone column.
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
