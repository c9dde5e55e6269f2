package planscan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// Realignment is the moves in state that undo the shifts within count.
type Realignment struct {
	// Moves are in an order in which each one's target is free.
	Moves []Move
	// Witness is an object that the moves displace, by which to check that the
	// state is still the one that was planned. Its ID is empty if none is fit.
	Witness struct{ Address, ID string }
	// Removed is the present addresses of the items that have left their list.
	Removed []string
	// Ambiguous names the blocks that shift but whose instances can't be told apart.
	Ambiguous []string
	// Remaining is what follows the index, and so will change all the same.
	Remaining []Remainder
}

// Remainder is an attribute of a block.
type Remainder struct {
	Block, Attribute string
}

// Realign works out where each counted object belongs after the edit.
func (p *Plan) Realign() (Realignment, error) {
	layouts, order := p.layouts()
	var queue []*layout
	shifts := p.countShifts()
	for _, s := range shifts {
		if l := layouts[s.series]; s.certain && l.place(s.takeovers) {
			queue = append(queue, l)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		queue = append(queue, queue[0].lead(layouts)...)
	}

	var r Realignment
	for _, s := range shifts {
		if l := layouts[s.series]; l.places == nil && !l.inShiftedModule(layouts) {
			r.Ambiguous = append(r.Ambiguous, s.series.at(address.Key{}).String())
		}
	}
	for _, l := range order {
		if l.places == nil || l.inShiftedModule(layouts) {
			continue
		}
		if i := slices.IndexFunc(l.old, func(m member) bool { return m.PreviousAddress != "" }); i >= 0 {
			return Realignment{}, fmt.Errorf("the plan also moves %s. Apply that move without the edit to the list, then plan again", l.old[i].PreviousAddress)
		}
		r.Moves = append(r.Moves, l.moves()...)
		r.Remaining = append(r.Remaining, l.remaining()...)
		for _, m := range l.old {
			if _, stays := l.places[m.key.Index]; !stays {
				r.Removed = append(r.Removed, m.Address)
			}
			if r.Witness.ID != "" {
				continue
			}
			if id := p.printableID(m.instance); id != "" && l.displaces(m.key.Index) {
				r.Witness.Address, r.Witness.ID = m.Address, id
			}
		}
	}
	return r, nil
}

func (p *Plan) printableID(x *instance) string {
	for _, l := range x.before.leaves {
		if _, visible := l.column.visible(); visible && l.isText() && l.column.text == "id" && !p.secrets[l.value] {
			return l.value
		}
	}
	return ""
}

// moves orders the moves so that each target is free. Removed items go past the
// end, where the next plan destroys them, and so does one item of each ring, for
// a moment.
func (l *layout) moves() (moves []Move) {
	spare := max(l.size, l.next)
	move := func(from, to int) {
		moves = append(moves, Move{l.series.at(address.Index(from)), l.series.at(address.Index(to))})
	}
	occupied, arrivals := map[int]bool{}, map[int]int{} // arrivals is new index → old
	for _, m := range l.old {
		i := m.key.Index
		occupied[i] = true
		if place, stays := l.places[i]; stays && place != i {
			arrivals[place] = i
		}
	}
	fill := func(place int) {
		for from, waiting := arrivals[place]; waiting; from, waiting = arrivals[place] {
			move(from, place)
			delete(arrivals, place)
			occupied[place], occupied[from], place = true, false, from
		}
	}
	for _, i := range slices.Sorted(maps.Keys(occupied)) {
		if _, stays := l.places[i]; !stays && i < l.next {
			move(i, spare)
			occupied[i], spare = false, spare+1
		}
	}
	for _, place := range slices.Sorted(maps.Keys(arrivals)) {
		if !occupied[place] {
			fill(place)
		}
	}
	for _, place := range slices.Sorted(maps.Keys(arrivals)) {
		if _, waiting := arrivals[place]; waiting {
			move(place, spare)
			arrivals[l.places[place]] = spare
			fill(place)
		}
	}
	return moves
}

// remaining returns the configured attributes that stay with an index although
// the object that moves there has another value.
func (l *layout) remaining() (remainders []Remainder) {
	type place struct {
		block *block
		index int
	}
	occupants := make(map[place]member, len(l.old))
	for _, m := range l.old {
		occupants[place{m.block, m.key.Index}] = m
	}
	seen := map[*column]bool{}
	for _, m := range l.old {
		to, stays := l.places[m.key.Index]
		occupant, ok := occupants[place{m.block, to}]
		if !stays || !ok || occupant.key == m.key || m.block.configured == nil {
			continue
		}
		for _, planned := range occupant.after.leaves {
			c := planned.column
			if seen[c] || !m.block.sets(c) || planned != occupant.before.at(c) || planned == m.before.at(c) || occupant.refersThrough(planned) {
				continue
			}
			path, _ := c.visible()
			seen[c], remainders = true, append(remainders, Remainder{m.block.name, path.String()})
		}
	}
	return remainders
}
