package problem

import "iter"

// Repeats yields each text that occurs more than once, with all its indexes, in
// the order of first occurrence.
func Repeats(texts []string) iter.Seq2[string, []int] {
	first := make(map[string]int, len(texts))
	later := map[int][]int{}
	for i, text := range texts {
		if j, seen := first[text]; seen {
			later[j] = append(later[j], i)
		} else {
			first[text] = i
		}
	}
	return func(yield func(string, []int) bool) {
		for i, text := range texts {
			if rest := later[i]; rest != nil && !yield(text, append([]int{i}, rest...)) {
				return
			}
		}
	}
}

// Positions lists where a text repeats. After the first hundred positions it gives
// only a count, so that a key that every item shares doesn't fill the screen.
func Positions(indexes []int, locate func(int) string) Lazy {
	return func() string {
		const limit = 100
		positions := make([]string, len(indexes))
		for i, index := range indexes[:min(len(indexes), limit)] {
			positions[i] = locate(index)
		}
		return Join(positions, limit)
	}
}
