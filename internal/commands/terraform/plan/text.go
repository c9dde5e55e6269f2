package plan

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsWordRune reports whether r is a letter or a digit.
func IsWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// Words yields where each run of letters and digits starts and ends.
func Words(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := -1
		for i, r := range text {
			if IsWordRune(r) && start < 0 {
				start = i
			} else if !IsWordRune(r) && start >= 0 {
				if !yield(start, i) {
					return
				}
				start = -1
			}
		}
		if start >= 0 {
			yield(start, len(text))
		}
	}
}

func endsWord(text string, at int) bool {
	next, _ := utf8.DecodeRuneInString(text[at:])
	return !IsWordRune(next)
}

// IndexWords returns where whole holds part as whole words, or -1. So "app/eu-1"
// holds "eu-1", and "app" but not "pp".
func IndexWords(whole, part string) int {
	for from := 0; part != ""; {
		i := strings.Index(whole[from:], part)
		if i < 0 {
			break
		}
		i += from
		if before, _ := utf8.DecodeLastRuneInString(whole[:i]); !IsWordRune(before) && endsWord(whole, i+len(part)) {
			return i
		}
		from = i + 1
	}
	return -1
}

// Sequence describes values that differ in one number or letter, which changes by
// the same step from each to the next. What is computed from count.index looks
// like that: web-1, web-2 or 10.0.0.0/20, 10.0.16.0/20 or /dev/sdf, /dev/sdg.
type Sequence struct {
	First, Step int
	Letters     bool
}

// Numbered reports whether the sequence counts up from 0 or from 1.
func (s Sequence) Numbered() bool {
	return !s.Letters && s.Step == 1 && (s.First == 0 || s.First == 1)
}

// AsSequence reports whether values are a sequence. Any two numbers have a step,
// so two values count only if it is 1 or -1.
func AsSequence(values []string) (s Sequence, ok bool) {
	if len(values) < 2 {
		return s, false
	}
	prefix, suffix := commonEnds(values)
	numbers := make([]int, len(values))
	for i, text := range values {
		middle := text[prefix : len(text)-suffix]
		n, err := strconv.ParseUint(middle, 10, 31)
		isLetter := err != nil && prefix > 0 && len(middle) == 1
		if i == 0 {
			s.Letters = isLetter
		}
		if (err != nil && !isLetter) || isLetter != s.Letters {
			return s, false
		}
		numbers[i] = int(n)
		if isLetter {
			numbers[i] = int(middle[0])
		}
	}
	s.First, s.Step = numbers[0], numbers[1]-numbers[0]
	for i, n := range numbers {
		if n != s.First+i*s.Step {
			return s, false
		}
	}
	return s, s.Step == 1 || s.Step == -1 || (s.Step != 0 && len(values) > 2)
}

// commonEnds returns how many bytes all the values share at their start and at
// their end, without cutting a number in two.
func commonEnds(values []string) (prefix, suffix int) {
	first := values[0]
	prefix = len(first)
	for _, text := range values {
		n := 0
		for n < min(prefix, len(text)) && text[n] == first[n] {
			n++
		}
		prefix = n
	}
	suffix = len(first) - prefix
	for _, text := range values {
		n := 0
		for n < min(suffix, len(text)-prefix) && text[len(text)-1-n] == first[len(first)-1-n] {
			n++
		}
		suffix = n
	}
	isDigit := func(b byte) bool { return '0' <= b && b <= '9' }
	if middle := first[prefix : len(first)-suffix]; middle != "" && !isDigit(middle[0]) {
		return prefix, suffix
	}
	for prefix > 0 && isDigit(first[prefix-1]) {
		prefix--
	}
	for suffix > 0 && isDigit(first[len(first)-suffix]) {
		suffix--
	}
	return prefix, suffix
}

// Naturally orders the values of one sequence, which differ in a single number or
// letter: 10.0.9.0/24 comes before 10.0.10.0/24, and sdz before sdaa.
func Naturally(a, b string) int {
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}
