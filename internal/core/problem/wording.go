package problem

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
)

// Join lists items as prose, "a, b and c", and counts those past the limit.
func Join(items []string, limit int) string {
	switch n := len(items); {
	case n > limit:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), n-limit)
	case n > 1:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	default:
		return strings.Join(items, "")
	}
}

// Names lists keys or attribute names in quotes, with invisible characters
// escaped.
func Names(names []string) string {
	const limit = 40
	quoted := make([]string, len(names))
	for i, name := range names[:min(limit, len(names))] {
		quoted[i] = strconv.Quote(name)
	}
	return Join(quoted, limit)
}

// Count gives "1 key" or "2 keys".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Suggest gives ` (did you mean "name"?)` for the candidate nearest to a
// misspelt name, or nothing if none is near.
func Suggest(misspelt string, candidates []string) Lazy {
	return func() string {
		nearest, limit := "", min(3, len(misspelt)/3+1)
		for _, candidate := range candidates {
			if d := levenshtein.Distance(strings.ToLower(misspelt), strings.ToLower(candidate), nil); d <= limit {
				nearest, limit = fmt.Sprintf(" (did you mean %q?)", candidate), d-1
			}
		}
		return nearest
	}
}
