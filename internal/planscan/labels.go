package planscan

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// label returns the innermost for_each key of an instance, if it has one.
func (x *instance) label() string {
	if x.step.Key.Kind == address.Named {
		return x.step.Key.Name
	}
	for _, step := range slices.Backward(x.module.address) {
		if step.Key.Kind == address.Named {
			return step.Key.Name
		}
	}
	return ""
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// indexWords returns where whole holds part as whole words, or -1. So "app/eu-1"
// holds "eu-1", and "app" but not "pp".
func indexWords(whole, part string) int {
	for from := 0; part != ""; {
		i := strings.Index(whole[from:], part)
		if i < 0 {
			break
		}
		i += from
		before, _ := utf8.DecodeLastRuneInString(whole[:i])
		after, _ := utf8.DecodeRuneInString(whole[i+len(part):])
		if !isWordRune(before) && !isWordRune(after) {
			return i
		}
		from = i + 1
	}
	return -1
}

// related reports whether one label holds the other.
func related(a, b string) bool {
	return indexWords(a, b) >= 0 || indexWords(b, a) >= 0
}

// phrases yields the runs of whole words in a label, up to a length that keys
// made of names don't pass.
func phrases(label string) iter.Seq[string] {
	const maxWords = 12
	var starts, ends []int
	inWord := false
	for i, r := range label + " " {
		if isWordRune(r) && !inWord {
			starts = append(starts, i)
		} else if !isWordRune(r) && inWord {
			ends = append(ends, i)
		}
		inWord = isWordRune(r)
	}
	return func(yield func(string) bool) {
		for i, start := range starts {
			for _, end := range ends[i:min(len(ends), i+maxWords)] {
				if !yield(label[start:end]) {
					return
				}
			}
		}
	}
}

// labelIndex finds instances whose labels are related to a given one.
type labelIndex struct {
	instances       []*instance
	equal, byPhrase map[string][]*instance
}

// lookup returns the instances with that very label, or else with a related one.
func (ix *labelIndex) lookup(label string) (found []*instance, exact bool) {
	if ix.equal == nil {
		ix.equal = make(map[string][]*instance, len(ix.instances))
		for _, x := range ix.instances {
			ix.equal[x.label()] = append(ix.equal[x.label()], x)
		}
	}
	if found = ix.equal[label]; len(found) > 0 {
		return found, true
	}
	if ix.byPhrase == nil {
		ix.byPhrase = map[string][]*instance{}
		for _, x := range ix.instances {
			for phrase := range phrases(x.label()) {
				ix.byPhrase[phrase] = append(ix.byPhrase[phrase], x)
			}
		}
	}
	found = slices.Clip(ix.byPhrase[label])
	for phrase := range phrases(label) {
		found = append(found, ix.equal[phrase]...)
	}
	return found, false
}

// keyColumns returns the columns that spell out a new instance's key: those that
// hold it, or else those that together make it up, as in "{tier}/{zone}".
func keyColumns(a attributes, key string, usable func(*column) bool) []*column {
	var holding, parts []*column
	rest := []byte(key)
	for _, l := range a.leaves {
		if l.kind == boolean || !usable(l.column) {
			continue
		}
		if indexWords(l.value, key) >= 0 {
			holding = append(holding, l.column)
		} else if i := indexWords(key, l.value); i >= 0 {
			parts = append(parts, l.column)
			clear(rest[i : i+len(l.value)])
		}
	}
	switch {
	case len(holding) > 0:
		return holding
	case strings.ContainsFunc(string(rest), isWordRune):
		return nil
	default:
		return parts
	}
}
