package match

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// fates records what became of each old key in the blocks that are decided by now.
// Blocks with the same old keys and the same new keys are taken to share a list.
type fates struct {
	// keys hashes a block's old keys, and its new ones.
	keys map[*plan.Block][2]uint64
	// becomes holds the new labels of an old key, and dropped the old keys that are gone.
	becomes map[fateKey]map[string]bool
	dropped map[fateKey]bool
	// reached holds the new keys that some old key becomes.
	reached map[fateKey]bool
	// shownBy holds the blocks in which an old key has a new one.
	shownBy map[fateKey][]*plan.Block
	// proposed holds the new labels that values alone suggest, once they are asked for.
	proposed map[fateKey]map[string]bool
}

type fateKey struct {
	oldKeys, newKeys uint64
	label            string
}

var seed = maphash.MakeSeed()

// fates returns what was known when the current rule began.
func (m *matching) fates() fates {
	if m.knownFates == nil {
		found := m.findFates()
		m.knownFates = &found
	}
	return *m.knownFates
}

func (m *matching) findFates() fates {
	f := fates{
		keys: map[*plan.Block][2]uint64{}, becomes: map[fateKey]map[string]bool{}, dropped: map[fateKey]bool{}, reached: map[fateKey]bool{},
		shownBy: map[fateKey][]*plan.Block{}, proposed: map[fateKey]map[string]bool{},
	}
	// A vanished block's new keys are those of the block that its objects go to.
	successors := map[*plan.Block]*plan.Block{}
	for s, pair := range m.pairs {
		successors[s.Block] = pair.target.Block
		key := f.key(s, pair.target.Block)
		if f.becomes[key] == nil {
			f.becomes[key] = map[string]bool{}
		}
		f.becomes[key][label(pair.target)], f.reached[fateKey{key.oldKeys, key.newKeys, label(pair.target)}] = true, true
		if !slices.Contains(f.shownBy[key], s.Block) {
			f.shownBy[key] = append(f.shownBy[key], s.Block)
		}
	}
	drop := func(s *plan.Instance) {
		f.dropped[f.key(s, cmp.Or(successors[s.Block], s.Block))] = true
	}
	for s := range m.gone {
		drop(s)
	}
	for _, p := range m.pools {
		if !p.final() || !slices.ContainsFunc(p.sources, m.open) {
			continue
		}
		unclaimed := m.unclaimedNames(p)
		for _, s := range p.sources {
			// An object that spells out its own key, and is like no new one, is as good as named.
			spelled := slices.ContainsFunc(s.Before.Leaves, func(l plan.Leaf) bool { return spellsItsKey(s, l) })
			if m.open(s) && (m.refuted[s] || unclaimed[s] || m.isLeaver(s) || (spelled && len(m.alike(p)[s]) == 0)) {
				drop(s)
			}
		}
	}
	return f
}

func spellsItsKey(s *plan.Instance, l plan.Leaf) bool {
	key := label(s)
	return strings.ContainsFunc(key, unicode.IsLetter) && plan.IndexWords(l.Value, key) >= 0 && s.Block.Sets(l.Column)
}

// unclaimedNames returns the open sources whose names are unknown at the new keys, as with a random suffix,
// if no new key has a word of that name which is the source's own. An equal size doesn't make up for that.
func (m *matching) unclaimedNames(p *pool) map[*plan.Instance]bool {
	hidden, keyWords := map[*plan.Column]bool{}, map[string]bool{}
	for _, t := range p.targets {
		if m.taken[t] || label(t) == "" || isIndex(label(t)) {
			continue
		}
		for _, c := range t.After.Unknown {
			hidden[c] = hidden[c] || t.Block.Sets(c)
		}
		for _, word := range wordsOf(strings.ToLower(label(t))) {
			keyWords[word] = true
		}
	}
	type blockWord struct {
		block *plan.Block
		word  string
	}
	words, uses := map[*plan.Instance][]string{}, map[blockWord]int{}
	for _, x := range p.old {
		for _, l := range x.Before.Leaves {
			if hidden[l.Column] && x.Repeated() && ((l.Column.IsAnyName() && x.Block.Sets(l.Column)) || spellsItsKey(x, l)) {
				words[x] = append(words[x], wordsOf(strings.ToLower(l.Value))...)
			}
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words[x]))) {
			uses[blockWord{x.Block, word}]++
		}
	}
	unclaimed := map[*plan.Instance]bool{}
	for x, all := range words {
		unclaimed[x] = !slices.ContainsFunc(all, func(word string) bool { return keyWords[word] && uses[blockWord{x.Block, word}] == 1 })
	}
	return unclaimed
}

func (f fates) key(s *plan.Instance, successor *plan.Block) fateKey {
	return fateKey{f.keysOf(s.Block)[0], f.keysOf(successor)[1], label(s)}
}

func (f fates) keysOf(b *plan.Block) [2]uint64 {
	sums, ok := f.keys[b]
	if !ok {
		for _, x := range b.Instances {
			if !x.Created() {
				sums[0] += maphash.String(seed, label(x))
			}
			if !x.Removed() {
				sums[1] += maphash.String(seed, label(x))
			}
		}
		f.keys[b] = sums
	}
	return sums
}

// contradict reports whether, in the other blocks over the same list, the key of
// s is gone or becomes another than t's, or t's comes from another.
func (f fates) contradict(s, t *plan.Instance) bool {
	key := f.key(s, t.Block)
	isDecided := f.dropped[key] || len(f.becomes[key]) > 0 || f.reached[fateKey{key.oldKeys, key.newKeys, label(t)}]
	return key.label != "" && isDecided && !f.becomes[key][label(t)]
}
