package match

import (
	"iter"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// label returns an instance's innermost for_each key, or else its innermost
// index in brackets. It is empty if there is neither.
func label(x *plan.Instance) string {
	key := x.Step.Key
	for _, step := range slices.Backward(x.Module.Path) {
		if key.Kind == address.Single || (key.Kind == address.Counted && step.Key.Kind == address.Named) {
			key = step.Key
		}
	}
	if key.Kind == address.Named {
		return key.Name
	}
	return key.String()
}

func isIndex(label string) bool {
	return strings.HasPrefix(label, "[") && strings.HasSuffix(label, "]")
}

// related reports whether one label holds the other.
func related(a, b string) bool {
	return plan.IndexWords(a, b) >= 0 || plan.IndexWords(b, a) >= 0
}

func wordsOf(text string) (words []string) {
	for start, end := range plan.Words(text) {
		words = append(words, text[start:end])
	}
	return words
}

// phrases yields the runs of whole words in a label, up to a length that keys
// made of names don't pass.
func phrases(label string) iter.Seq[string] {
	const maxWords = 12
	var starts, ends []int
	for start, end := range plan.Words(label) {
		starts, ends = append(starts, start), append(ends, end)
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
	instances       []*plan.Instance
	equal, byPhrase map[string][]*plan.Instance
}

// lookup returns the instances with that very label, or else with a related one.
func (ix *labelIndex) lookup(wanted string) (found []*plan.Instance, exact bool) {
	if ix.equal == nil {
		ix.equal = make(map[string][]*plan.Instance, len(ix.instances))
		for _, x := range ix.instances {
			ix.equal[label(x)] = append(ix.equal[label(x)], x)
		}
	}
	found = ix.equal[wanted]
	if len(found) > 0 || isIndex(wanted) {
		return found, true
	}
	if ix.byPhrase == nil {
		ix.byPhrase = map[string][]*plan.Instance{}
		for _, x := range ix.instances {
			for phrase := range phrases(label(x)) {
				ix.byPhrase[phrase] = append(ix.byPhrase[phrase], x)
			}
		}
	}
	found = slices.Clip(ix.byPhrase[wanted])
	for phrase := range phrases(wanted) {
		found = append(found, ix.equal[phrase]...)
	}
	return found, false
}

// pairByLabel pairs the sources and targets whose labels, once reduced, are the
// same and no other's.
func pairByLabel(sources, targets []*plan.Instance, reduce func([]*plan.Instance) []string) (pairs [][2]*plan.Instance) {
	byLabel := map[string][]*plan.Instance{}
	for i, reduced := range reduce(targets) {
		byLabel[reduced] = append(byLabel[reduced], targets[i])
	}
	labels, uses := reduce(sources), map[string]int{}
	for _, reduced := range labels {
		uses[reduced]++
	}
	for i, reduced := range labels {
		if reduced != "" && uses[reduced] == 1 && len(byLabel[reduced]) == 1 {
			pairs = append(pairs, [2]*plan.Instance{sources[i], byLabel[reduced][0]})
		}
	}
	return pairs
}

// distinguishingWords reduces each instance's keys to the words in which they
// differ: "2-0-web" and "2-1-web" to "0" and "1".
func distinguishingWords(instances []*plan.Instance) []string {
	words := make([][]string, len(instances))
	for i, x := range instances {
		for _, key := range x.Path().Keys() {
			words[i] = append(words[i], wordsOf(key.String())...)
		}
	}
	reduced := make([]string, len(instances))
	for at, first := range words[0] {
		if !slices.ContainsFunc(words, func(other []string) bool { return at >= len(other) || other[at] != first }) {
			continue
		}
		for i := range reduced {
			if len(words[i]) != len(words[0]) {
				return make([]string, len(instances))
			}
			reduced[i] += words[i][at] + " "
		}
	}
	return reduced
}

// plainLabels reduces each label to its letters and digits in lower case, so that
// "App-01" and "app01" are the same. An instance with no key goes by its block's name.
func plainLabels(instances []*plan.Instance) []string {
	reduced := make([]string, len(instances))
	for i, x := range instances {
		text := label(x)
		if text == "" {
			_, text, _ = strings.Cut(x.Step.Name, ".")
		}
		reduced[i] = text
		if !isIndex(text) {
			reduced[i] = strings.ToLower(strings.Join(wordsOf(text), ""))
		}
	}
	return reduced
}
