package shift

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// A text may join a part that is the item's with one that is the position's, as in
// "t2_acme", or in "acme-5f3a" with a random suffix. No such value passes whole.

// The ways to split a text, in the order in which they are tried.
var (
	words            = regexp.MustCompile(`[\pL\pN]+|[^\pL\pN]+`)
	lettersAndDigits = regexp.MustCompile(`\pL+|\pN+|[^\pL\pN]+`)
)

// longestJoined is the length beyond which a text is a document, and no name.
const longestJoined = 256

// withOwnParts returns the group with each such text cut down to the item's part.
func (g group) withOwnParts() group {
	var changed []*plan.Column
	for _, m := range g {
		if !m.Stays() || m.Action == plan.NoOp {
			continue
		}
		for _, l := range m.After.Leaves {
			if l.Kind == plan.Text && m.Changes(l.Column) && !slices.Contains(changed, l.Column) {
				changed = append(changed, l.Column)
			}
		}
	}
	for _, c := range changed {
		tooLong := func(m member) bool { return len(m.Before.At(c).Value) > longestJoined }
		if !g.block().Sets(c) || g.passesIn(c) || !g.distinct(c) || slices.ContainsFunc(g, tooLong) {
			continue
		}
		for _, splitter := range []*regexp.Regexp{words, lettersAndDigits} {
			if cut := g.ownPartsIn(c, splitter); cut != nil {
				g = cut
				break
			}
		}
	}
	return g
}

// ownPartsIn cuts off the pieces at either end of a column's texts that stay at their
// index. It returns nil unless what is left tells the items apart, and passes.
func (g group) ownPartsIn(c *plan.Column, splitter *regexp.Regexp) group {
	split := func(v plan.Values) []string { return splitter.FindAllString(v.At(c).Value, -1) }
	head, tail := longestJoined, longestJoined
	for _, m := range g {
		if m.Changes(c) {
			before, after := split(m.Before), split(m.After)
			head = min(head, sharedPieces(before, after))
			slices.Reverse(before)
			slices.Reverse(after)
			tail = min(tail, sharedPieces(before, after))
		}
	}
	// The few items that move may share a word by chance. That is two pieces, with its separator.
	for _, ends := range [][2]int{{head, tail}, {head - 2, tail}, {head, tail - 2}} {
		head, tail := ends[0], ends[1]
		if min(head, tail) < 0 || head+tail == 0 {
			continue
		}
		var rests []string
		own := func(v plan.Values) (own, rest string) {
			pieces := split(v)
			if len(pieces) <= head+tail {
				return v.At(c).Value, ""
			}
			return strings.Join(pieces[head:len(pieces)-tail], ""), strings.Join(slices.Concat(pieces[:head], pieces[len(pieces)-tail:]), "")
		}
		cut := slices.Clone(g)
		for i, m := range g {
			before, rest := own(m.Before)
			after, _ := own(m.After)
			cut[i].Change = &plan.Change{Action: m.Action, Before: m.Before.With(c, before), After: m.After.With(c, after)}
			if !m.Created() {
				rests = append(rests, rest)
			}
		}
		_, holdsIndex := plan.AsSequence(rests)
		if (holdsIndex || g.block().Sources(c, 0).MayReadObject()) && cut.distinct(c) && cut.passesIn(c) && !cut.plansNumbers(c) {
			return cut
		}
	}
	return nil
}

func sharedPieces(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// passesIn reports whether one member takes a value in a column that another gives up.
func (g group) passesIn(c *plan.Column) bool {
	given := map[plan.Leaf]bool{}
	for _, m := range g {
		if m.Gives(c) {
			given[m.Before.At(c)] = true
		}
	}
	return slices.ContainsFunc(g, func(m member) bool { return m.Takes(c) && given[m.After.At(c)] })
}

var lastNumber = regexp.MustCompile(`^(.*?)(\d+)(\D*)$`)

// plansNumbers reports whether the planned values in a column only count the members, from 0 or from 1.
func (g group) plansNumbers(c *plan.Column) bool {
	type pattern struct {
		prefix, suffix string
		first          int
	}
	var shared *pattern
	for _, m := range g {
		if m.Removed() {
			continue
		}
		parts := lastNumber.FindStringSubmatch(m.After.At(c).Value)
		if parts == nil {
			return false
		}
		number, err := strconv.Atoi(parts[2])
		p := pattern{parts[1], parts[3], number - m.key.Index}
		if err != nil || (p.first != 0 && p.first != 1) || (shared != nil && p != *shared) {
			return false
		}
		shared = &p
	}
	return shared != nil
}

var numbers = regexp.MustCompile(`\d+`)

// needsIndexIn reports whether each old value in a column holds a number that counts the members,
// and only that number tells some of them apart, but not all.
func (g group) needsIndexIn(c *plan.Column) bool {
	for _, first := range []int{0, 1} {
		rests, old := map[string]bool{}, 0
		for _, m := range g {
			if m.Created() {
				continue
			}
			found := false
			rest := numbers.ReplaceAllStringFunc(m.Before.At(c).Value, func(number string) string {
				if n, err := strconv.Atoi(number); err != nil || found || n != m.key.Index+first {
					return number
				}
				found = true
				return ""
			})
			if !found {
				rests = nil
				break
			}
			rests[rest], old = true, old+1
		}
		if len(rests) > 1 && len(rests) < old {
			return true
		}
	}
	return false
}
