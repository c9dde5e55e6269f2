package allocate

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// ParseBlock reads an aligned CIDR block. Its error completes a sentence whose
// subject is where the text came from.
func ParseBlock(text string) (netip.Prefix, error) {
	block, err := netip.ParsePrefix(text)
	switch {
	case err != nil:
		return block, problem.Newf("Malformed CIDR block", "", `is malformed. Write a CIDR block, such as "10.0.0.0/16" or "2001:db8::/56"`)
	case block != block.Masked():
		return block, problem.Newf("Unaligned CIDR block", "", "is not aligned. Write the block's first address: %q", block.Masked())
	}
	return block, nil
}

// NoSize is the default size when there is none.
const NoSize = -1

// Sizes is the prefix length of each key's block.
type Sizes struct {
	Default int64
	ByKey   value.PartialMap[int64]
}

// Check refuses a size that has no key, and a key that has no size.
func (s Sizes) Check(keys value.PartialList[string]) error {
	var problems problem.List
	problems.Add(value.CheckEntries("prefix_lengths", s.ByKey.Keys(), keys))
	for _, key := range keys.Known {
		if s.of(key) == NoSize && !s.ByKey.Open && !s.ByKey.Awaited[key] {
			problems.Reportf("Missing prefix length", "prefix_length", "%q has no size. Set prefix_length, or give the key an entry in prefix_lengths", key)
		}
	}
	return problems.Err()
}

func (s Sizes) of(key string) int {
	if length, ok := s.ByKey.Known[key]; ok {
		return int(length)
	}
	return int(s.Default)
}

type cidrs struct {
	ranges, reserved []netip.Prefix // the ranges are sorted
	sizes            Sizes
	reservations     *trie
}

// CIDRs gives each key the lowest free aligned block of its size. It refuses ranges
// that overlap or mix IPv4 and IPv6, and sizes that their family doesn't have.
func CIDRs(ranges, reserved []netip.Prefix, sizes Sizes) (Allocator[netip.Prefix], error) {
	c := cidrs{slices.SortedFunc(slices.Values(ranges), netip.Prefix.Compare), reserved, sizes, &trie{}}
	if len(ranges) == 0 {
		return c, nil
	}
	var problems problem.List
	first, outer := c.ranges[0], c.ranges[0]
	bits := first.Addr().BitLen()
	for _, block := range c.ranges[1:] {
		if outer.Overlaps(block) {
			problems.Reportf("Overlapping ranges", "ranges", "the ranges %s and %s overlap. Keep the larger one", outer, block)
		} else {
			outer = block
		}
	}
	checkFamily := func(argument string, blocks []netip.Prefix) {
		if other := slices.IndexFunc(blocks, func(b netip.Prefix) bool { return b.Addr().BitLen() != bits }); other >= 0 {
			problems.Reportf("Mixed IPv4 and IPv6", argument, "%s and %s mix IPv4 and IPv6. Use one resource for each", first, blocks[other])
		}
	}
	checkFamily("ranges", ranges)
	checkFamily("reserved", reserved)
	if sizes.Default > int64(bits) {
		problems.Reportf("Prefix too long", "prefix_length", "prefix_length is %d, but IPv4 addresses have 32 bits. Lower it", sizes.Default)
	}
	for _, key := range sizes.ByKey.Keys() {
		if length := sizes.ByKey.Known[key]; length > int64(bits) {
			problems.Reportf("Prefix too long", "prefix_lengths", "prefix_lengths[%q] is %d, but IPv4 addresses have 32 bits. Lower it", key, length)
		}
	}
	for _, block := range reserved {
		c.reservations.Add(holding[netip.Prefix]{value: block})
	}
	return c, problems.Err()
}

func (c cidrs) Permit(key string, block netip.Prefix) error {
	// Only the last range that starts at or before the block can hold it.
	i, exact := slices.BinarySearchFunc(c.ranges, block.Addr(), func(r netip.Prefix, a netip.Addr) int { return r.Addr().Compare(a) })
	if !exact {
		i--
	}
	if i < 0 || !c.ranges[i].Contains(block.Addr()) || c.ranges[i].Bits() > block.Bits() {
		return problem.Errorf("ranges", "that is outside the ranges")
	}
	if length := c.sizes.of(key); block.Bits() != length {
		argument := "prefix_length"
		if _, own := c.sizes.ByKey.Known[key]; own {
			argument = "prefix_lengths"
		}
		return problem.Errorf(argument, "prefix_length or prefix_lengths asks for a /%d", length)
	}
	if h, ok := c.reservations.overlap(block); ok {
		return problem.Errorf("reserved", "that overlaps the reserved %s", h.value)
	}
	return nil
}

func (c cidrs) NewPool() pool[netip.Prefix] {
	p := &blockPool{cidrs: c}
	for _, block := range c.ranges {
		p.open(block)
	}
	for _, block := range c.reserved {
		p.Add(holding[netip.Prefix]{value: block})
	}
	return p
}

type blockPool struct {
	cidrs
	trie
}

func (p *blockPool) Obstacle(block netip.Prefix) error {
	if h, ok := p.overlap(block); ok {
		return fmt.Errorf("%s %s", h.whoHas(), h.value)
	}
	return nil
}

func (p *blockPool) Fill(r *allocation[netip.Prefix]) { r.assignInOrder(p) }

func (p *blockPool) Next(key string) (netip.Prefix, bool) {
	if len(p.ranges) == 0 {
		return netip.Prefix{}, false
	}
	return p.lowestFree(p.ranges[0].Addr().BitLen(), p.sizes.of(key))
}

func (p *blockPool) Unit(key string) string { return fmt.Sprintf("/%d block", p.sizes.of(key)) }
func (*blockPool) MoreRoom() string         { return "Add a range, or ask for smaller blocks" }
