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
	f := fates{map[*plan.Block][2]uint64{}, map[fateKey]map[string]bool{}, map[fateKey]bool{}, map[fateKey][]*plan.Block{}, map[fateKey]map[string]bool{}}
	// A vanished block's new keys are those of the block that its objects go to.
	successors := map[*plan.Block]*plan.Block{}
	for s, pair := range m.pairs {
		successors[s.Block] = pair.target.Block
		key := f.key(s, pair.target.Block)
		if f.becomes[key] == nil {
			f.becomes[key] = map[string]bool{}
		}
		f.becomes[key][label(pair.target)] = true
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
	// An object that spells out its own key, and is like no new one, is as good as named.
	for _, p := range m.pools {
		for _, s := range p.sources {
			if p.final() && m.open(s) && spellsItsKey(s) && len(m.alike(p)[s]) == 0 {
				drop(s)
			}
		}
	}
	return f
}

func spellsItsKey(s *plan.Instance) bool {
	key := label(s)
	return strings.ContainsFunc(key, unicode.IsLetter) &&
		slices.ContainsFunc(s.Before.Leaves, func(l plan.Leaf) bool { return plan.IndexWords(l.Value, key) >= 0 && s.Block.Sets(l.Column) })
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
// s is gone or becomes another than t's.
func (f fates) contradict(s, t *plan.Instance) bool {
	key := f.key(s, t.Block)
	return key.label != "" && !f.becomes[key][label(t)] && (f.dropped[key] || len(f.becomes[key]) > 0)
}
