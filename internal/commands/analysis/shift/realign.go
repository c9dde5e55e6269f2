package shift

import (
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Realignment is the moves in state that undo the shifts within count.
type Realignment struct {
	// Moves happen all at once. Dropped items go past the end of their list, where
	// the next plan destroys them.
	Moves []plan.Move
	plan.Remedy
	// Objects is every old object of the lists that are realigned.
	Objects []*plan.Instance
	// Ambiguous says, for each list that can't be placed, why not. There are then no moves.
	Ambiguous []string
	// Unmoved names the lists that have the same count as one that moves, but that
	// nothing shows to belong with it.
	Unmoved []string
	// Nested means that a list within a module that moves may need realigning too.
	Nested bool

	plan *plan.Plan
	// paths gives the new address of each object that moves, dropped ones included.
	paths map[*plan.Instance]address.Address
}

// Realign works out where each counted object belongs after the edit.
func Realign(p *plan.Plan) (Realignment, error) {
	ls := examine(p)
	reasons := ls.placeAll()
	r := Realignment{
		Remedy: plan.Remedy{Moved: map[*plan.Instance]address.Address{}, Dropped: map[*plan.Instance]bool{}},
		plan:   p, paths: map[*plan.Instance]address.Address{},
	}
	var placed []*list
	siblings := ls.byParent()
	for _, l := range ls.all {
		switch {
		case ls.inDisplacedModule(l):
			r.Nested = r.Nested || l.size != l.next || l.rule != ""
		case l.placement != nil:
			placed = append(placed, l)
		case reasons[l] != "":
			r.Ambiguous = append(r.Ambiguous, l.String()+": "+reasons[l])
		case slices.ContainsFunc(siblings[l.parent], func(other *list) bool { return other.rule != "" && other.goesWith(l) }):
			r.Unmoved = append(r.Unmoved, l.String())
		}
	}
	if len(r.Ambiguous) > 0 {
		return r, nil
	}
	for _, l := range placed {
		if err := l.checkState(); err != nil {
			return Realignment{}, err
		}
		r.add(l)
	}
	isOther := func(x *plan.Instance) bool { return !x.Created() && r.paths[x] == nil && x.Block != r.Objects[0].Block }
	if p.Redacted && len(r.Moves) > 0 && slices.ContainsFunc(p.Instances, isOther) {
		return Realignment{Ambiguous: []string{placed[0].String() + ": " + linksUnknown}}, nil
	}
	return r, nil
}

// placeAll places the lists that shift and those that follow them. It returns the
// reasons against the lists that it may have failed to place.
func (ls lists) placeAll() map[*list]string {
	reasons := map[*list]string{}
	var leaders []*list
	for _, l := range ls.all {
		if l.rule != "" {
			if reasons[l] = l.place(); l.placement != nil {
				leaders = append(leaders, l)
			}
		}
	}
	spread := func(queue []*list) {
		for ; len(queue) > 0; queue = queue[1:] {
			// What an inner list seems to hold compares two different modules.
			if !ls.inDisplacedModule(queue[0]) {
				queue = append(queue, queue[0].lead(reasons)...)
			}
		}
	}
	spread(slices.Clone(leaders))
	siblings := ls.byParent()
	for _, l := range leaders {
		spread(l.leadSiblings(siblings[l.parent]))
	}
	return reasons
}

// inDisplacedModule reports whether a list is within a module instance that moves.
func (ls lists) inDisplacedModule(l *list) bool {
	for m := l.parent; m.Parent != nil; m = m.Parent {
		step := m.Step()
		if outer := ls.bySeries[series{m.Parent, step.Name}]; outer != nil && outer.placement != nil && outer.displaces(step.Key.Index) {
			return true
		}
	}
	return false
}

// checkState makes sure that the state has the list's objects where the plan shows them.
func (l *list) checkState() error {
	for _, f := range l.families {
		for _, m := range f {
			switch x := m.instance; {
			case x.PreviousAddress != "":
				return fmt.Errorf("the plan also moves %s. Apply that move without the edit to the list, then plan again", x.PreviousAddress)
			case x.Imported:
				return fmt.Errorf("the plan also imports %s. Apply that import without the edit to the list, then plan again", x.Address)
			case x.DeletedOutside():
				return fmt.Errorf(`%s was deleted outside Terraform. Run "terraform apply -refresh-only", then plan again`, x.Address)
			}
		}
	}
	return nil
}

func (r *Realignment) add(l *list) {
	indexes := map[int]int{}
	for _, m := range l.old {
		indexes[m.key.Index] = m.key.Index
	}
	spare := max(l.size, l.next)
	for _, i := range slices.Sorted(maps.Keys(indexes)) {
		if place, stays := l.placement[i]; stays {
			indexes[i] = place
		} else if i < l.next {
			indexes[i], spare = spare, spare+1
		}
		if indexes[i] != i {
			r.Moves = append(r.Moves, plan.Move{From: l.at(address.Index(i)), To: l.at(address.Index(indexes[i]))})
		}
	}
	for _, m := range l.old {
		x, i := m.instance, m.key.Index
		r.Objects = append(r.Objects, x)
		_, stays := l.placement[i]
		if !stays {
			r.Dropped[x] = true
		}
		if indexes[i] == i {
			continue
		}
		r.paths[x] = slices.Clone(x.Path())
		r.paths[x][len(l.parent.Path)].Key = address.Index(indexes[i])
		if stays {
			r.Moved[x] = r.paths[x]
		}
	}
}
