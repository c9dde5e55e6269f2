package planscan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// countShift is a counted series whose items have changed places.
type countShift struct {
	series    series
	takeovers []takeover
	// certain means that some family's members are all told apart, so that the
	// takeovers are all there are.
	certain bool

	// What weighs for and against it being an ordinary edit.
	nameMoves, nameStays, otherNameMoves, otherStays, textMoves bool
}

// countShifts finds the counted series in which instances take over each other's
// identity. Ids, and values derived from the index, stay behind, so only the
// columns that change are compared.
func (p *Plan) countShifts() (shifts []*countShift) {
	bySeries := map[series]*countShift{}
	families := p.families(address.Counted)
	for _, f := range families {
		s := bySeries[f[0].series]
		if s == nil {
			s = &countShift{series: f[0].series}
			bySeries[s.series], shifts = s, append(shifts, s)
		}
		s.examine(f)
	}
	for _, f := range families {
		bySeries[f[0].series].weighWhatStays(f)
	}
	return slices.DeleteFunc(shifts, func(s *countShift) bool { return !s.credible() })
}

// credible tells a shift from edits that happen to reuse a neighbour's values,
// such as growing one disk to the size of the next.
func (s *countShift) credible() bool {
	switch {
	case len(s.takeovers) == 0:
		return false
	case s.nameMoves || s.nameStays:
		return s.nameMoves
	case s.otherNameMoves || slices.ContainsFunc(s.takeovers, takeover.anchored):
		return true
	case slices.ContainsFunc(s.takeovers, func(t takeover) bool { return t.taker.replaced() }):
		return s.textMoves && (!s.otherStays || len(s.takeovers) > 1)
	default:
		return s.textMoves && !s.otherStays && len(s.takeovers) > 1
	}
}

func isName(c *column) bool {
	return strings.EqualFold(c.name(), "name") || strings.EqualFold(c.name(), "label")
}

func (s *countShift) examine(f family) {
	columns := f.passing()
	if len(columns) == 0 {
		return
	}
	passes := func(c *column) bool { return slices.Contains(columns, c) }
	// An item that was edited as it moved is still known by its name.
	naming := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !isName(c) || !f.distinct(c) })
	views := []func(*column) bool{passes}
	if len(naming) > 0 {
		views = []func(*column) bool{func(c *column) bool { return slices.Contains(naming, c) }}
	} else if i := slices.IndexFunc(columns, func(c *column) bool { return f.distinct(c) && f.holdsText(c) }); i >= 0 {
		views = append(views, func(c *column) bool { return c == columns[i] })
	}

	settled := map[*instance]bool{}
	var found []takeover
	for _, includes := range views {
		givers, old := map[uint64][]member{}, 0
		for _, m := range f {
			if !m.created() {
				signature := m.before.signature(includes)
				givers[signature], old = append(givers[signature], m), old+1
			}
		}
		s.certain = s.certain || len(givers) == old
		for _, m := range f {
			taken := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !m.takes(c) })
			candidates := givers[m.after.signature(includes)]
			if len(taken) == 0 || len(candidates) != 1 || settled[m.instance] {
				continue
			}
			giver := candidates[0]
			taken = slices.DeleteFunc(taken, func(c *column) bool { return !giver.gives(c) || giver.before.at(c) != m.after.at(c) })
			if len(taken) > 0 {
				settled[m.instance], found = true, append(found, takeover{m, giver, taken})
			}
		}
	}
	// An item goes to one place. Several that get its values were just edited.
	takers := map[*instance]int{}
	for _, t := range found {
		takers[t.giver.instance]++
	}
	if found = slices.DeleteFunc(found, func(t takeover) bool { return takers[t.giver.instance] > 1 }); len(found) == 0 {
		return
	}
	s.takeovers = append(s.takeovers, found...)
	s.nameMoves = s.nameMoves || len(naming) > 0
	s.otherNameMoves = s.otherNameMoves || slices.ContainsFunc(columns, func(c *column) bool {
		return strings.HasSuffix(strings.ToLower(c.name()), "name") && f.distinct(c)
	})
	s.textMoves = s.textMoves || slices.ContainsFunc(columns, f.holdsText)
}

// weighWhatStays looks for an identity that stays with the index of a survivor
// which takes or gives values. In a module, another resource may carry it.
func (s *countShift) weighWhatStays(f family) {
	if len(s.takeovers) == 0 {
		return
	}
	key := s.takeovers[0].taker.key
	if s.takeovers[0].taker.created() {
		key = s.takeovers[0].giver.key
	}
	i := slices.IndexFunc(f, func(m member) bool { return m.key == key })
	if i < 0 || len(f) < 2 {
		return
	}
	witness := f[i]
	for _, l := range witness.after.leaves {
		c := l.column
		if witness.before.at(c) != l || !witness.block.sets(c) || !f.distinct(c) {
			continue
		}
		s.otherStays = true
		s.nameStays = s.nameStays || (isName(c) && !f.numbered(c))
	}
}

// sets reports whether the configuration may set a column.
func (b *block) sets(c *column) bool {
	_, ok := b.configured[c.path[0].Name]
	return ok || b.configured == nil
}

func (f family) holdsText(c *column) bool {
	return slices.ContainsFunc(f, func(m member) bool { return m.before.at(c).isText() })
}

// numbered reports whether a column's values hold their index, counted from 0
// or from 1, as "web-${count.index}" does.
func (f family) numbered(c *column) bool {
	from := func(first int) bool {
		return !slices.ContainsFunc(f, func(m member) bool {
			return !m.created() && !strings.Contains(m.before.at(c).value, strconv.Itoa(first+m.key.Index))
		})
	}
	return from(0) || from(1)
}
