package allocate

import (
	"math"
	"net/netip"
	"slices"
)

// trie tracks address blocks, with one level for each bit of the address. Every
// operation walks one path, so its cost is the length of a prefix, however large the
// ranges are.
type trie struct {
	v4, v6 *node
}

// node is a block. A missing child is a half in which nothing is taken.
type node struct {
	halves   [2]*node
	holdings []holding[netip.Prefix] // of exactly this block
	taken    int                     // holdings here and below
	isRange  bool
	// largest is the prefix length of the largest free block here or below.
	largest int
}

const noneFree = math.MaxInt

func (t *trie) root(addressBits int) **node {
	if addressBits == 32 {
		return &t.v4
	}
	return &t.v6
}

// open makes a range available. Call it for every range before the first Add.
// The ranges must not overlap.
func (t *trie) open(block netip.Prefix) {
	t.update(block, func(n *node) { n.isRange = true })
}

func (t *trie) Add(h holding[netip.Prefix]) {
	t.update(h.value, func(n *node) { n.holdings = append(n.holdings, h) })
}

func (t *trie) Remove(h holding[netip.Prefix]) {
	t.update(h.value, func(n *node) {
		i := slices.Index(n.holdings, h)
		n.holdings = slices.Delete(n.holdings, i, i+1)
	})
}

// update changes a block's node, and brings the nodes above it up to date.
func (t *trie) update(block netip.Prefix, change func(*node)) {
	address := block.Addr().AsSlice()
	var descend func(at **node, depth int, inRange bool)
	descend = func(at **node, depth int, inRange bool) {
		if *at == nil {
			*at = &node{}
		}
		n := *at
		if depth == block.Bits() {
			change(n)
		} else {
			descend(&n.halves[bit(address, depth)], depth+1, inRange || n.isRange)
		}
		n.summarise(depth, inRange || n.isRange)
	}
	descend(t.root(block.Addr().BitLen()), 0, false)
}

func (n *node) summarise(depth int, inRange bool) {
	n.taken, n.largest = len(n.holdings), noneFree
	for _, half := range n.halves {
		if half != nil {
			n.taken += half.taken
		}
		n.largest = min(n.largest, half.largestFree(depth+1, inRange))
	}
	switch {
	case len(n.holdings) > 0:
		n.largest = noneFree
	case n.taken == 0 && inRange:
		n.largest = depth
	}
}

func (n *node) largestFree(depth int, inRange bool) int {
	switch {
	case n != nil:
		return n.largest
	case inRange:
		return depth
	default:
		return noneFree
	}
}

// lowestFree returns the lowest free block of a prefix length.
func (t *trie) lowestFree(addressBits, length int) (netip.Prefix, bool) {
	n, inRange := *t.root(addressBits), false
	if n.largestFree(0, false) > length {
		return netip.Prefix{}, false
	}
	address := make([]byte, addressBits/8)
	for depth := 0; depth < length && n != nil; depth++ {
		inRange = inRange || n.isRange
		if n.halves[0].largestFree(depth+1, inRange) <= length {
			n = n.halves[0]
		} else {
			n = n.halves[1]
			address[depth/8] |= 0x80 >> (depth % 8)
		}
	}
	first, _ := netip.AddrFromSlice(address)
	return netip.PrefixFrom(first, length), true
}

// overlap returns a holding that contains the block, or lies within it.
func (t *trie) overlap(block netip.Prefix) (holding[netip.Prefix], bool) {
	address := block.Addr().AsSlice()
	n := *t.root(block.Addr().BitLen())
	for depth := 0; n != nil && n.taken > 0; depth++ {
		switch {
		case len(n.holdings) > 0:
			return n.holdings[0], true
		case depth < block.Bits():
			n = n.halves[bit(address, depth)]
		case n.halves[0] != nil && n.halves[0].taken > 0:
			n = n.halves[0]
		default:
			n = n.halves[1]
		}
	}
	return holding[netip.Prefix]{}, false
}

func bit(address []byte, i int) byte {
	return address[i/8] >> (7 - i%8) & 1
}
