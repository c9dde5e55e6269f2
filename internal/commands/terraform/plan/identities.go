package plan

import (
	"iter"
	"slices"
	"strings"
)

// identities finds old objects by the values that identify them.
type identities struct {
	added map[*Block]bool
	// holders is value → the blocks in which some object has it.
	holders map[string][]*Block
	// lengths is first word → the lengths of the made-up values that start with it.
	lengths map[string][]int
	owners  map[ownersKey]map[scopedValue]owner
}

type ownersKey struct {
	block *Block
	depth int
}

type scopedValue struct {
	module *Module
	value  string
}

// owner is the one object that has a value. Its instance is nil if several do.
type owner struct {
	instance *Instance
	kind     LeafKind
	byName   bool
}

func newIdentities() *identities {
	return &identities{map[*Block]bool{}, map[string][]*Block{}, map[string][]int{}, map[ownersKey]map[scopedValue]owner{}}
}

// shortestEmbedded is the length below which a value could be part of another by chance.
const shortestEmbedded = 4

func (ix *identities) add(b *Block) {
	if ix.added[b] {
		return
	}
	ix.added[b] = true
	for _, x := range b.Instances {
		for _, l := range x.Before.Leaves {
			holders := ix.holders[l.Value]
			if l.Kind == Bool || (len(holders) > 0 && holders[len(holders)-1] == b) {
				continue
			}
			ix.holders[l.Value] = append(holders, b)
			if len(l.Value) < shortestEmbedded || b.Sets(l.Column) {
				continue
			}
			for start, end := range Words(l.Value) {
				if first := l.Value[:end]; start == 0 && !slices.Contains(ix.lengths[first], len(l.Value)) {
					ix.lengths[first] = append(ix.lengths[first], len(l.Value))
				}
				break
			}
		}
	}
}

// owner returns the object of a block that a value identifies, as seen from a
// module. Only objects in the same instance of the module at that depth compete.
func (ix *identities) owner(b *Block, from *Module, depth int, text string) (owner, bool) {
	for _, d := range []int{depth, 0} {
		if found := ix.ownersIn(b, d)[scopedValue{ancestor(from, d), text}]; found.instance != nil {
			return found, d == depth || !found.byName
		}
	}
	return owner{}, false
}

func (ix *identities) ownersIn(b *Block, depth int) map[scopedValue]owner {
	owners, ok := ix.owners[ownersKey{b, depth}]
	if ok {
		return owners
	}
	owners = make(map[scopedValue]owner, len(b.Instances))
	ix.owners[ownersKey{b, depth}] = owners
	for _, x := range b.Instances {
		module := ancestor(x.Module, depth)
		for _, l := range x.Before.Leaves {
			key := scopedValue{module, l.Value}
			found, seen := owners[key]
			switch {
			case !seen:
				found = owner{x, l.Kind, b.Sets(l.Column)}
			case found.instance != x:
				found.instance = nil
			default:
				found.byName = found.byName || b.Sets(l.Column)
			}
			owners[key] = found
		}
	}
	return owners
}

// mentionedIn yields each value of a leaf, and then the made-up values that it
// holds as whole words, as a path or a policy does. The second result tells which.
func (ix *identities) mentionedIn(joined string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for text := range strings.SplitSeq(joined, separator) {
			if !yield(text, true) {
				return
			}
			for start, end := range Words(text) {
				for _, n := range ix.lengths[text[start:end]] {
					if n < len(text) && start+n <= len(text) && endsWord(text, start+n) && !yield(text[start:start+n], false) {
						return
					}
				}
			}
		}
	}
}

func ancestor(m *Module, depth int) *Module {
	for len(m.Path) > depth {
		m = m.Parent
	}
	return m
}
