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
	// Doubts are the lists that may have to move, but can't be placed. There are then no moves.
	Doubts []Doubt
	// Reappearing lists the dropped objects whose names another list gains.
	Reappearing []Reappearance
	// Nested names the lists that may shift too, within a module instance that moves.
	Nested []string

	// unshown holds the lists that stay only because nothing shows an edit to them.
	moving, unshown []*list
	lists           lists
}

// Doubt is a list of which the evidence doesn't show where its objects go.
type Doubt struct {
	List, Reason string
	// Suggestion would settle it. It is nil if the suggestion of an earlier doubt settles this one too.
	Suggestion *Indexes
}

func (d Doubt) String() string {
	return d.List + ": " + d.Reason
}

// Realign works out where each counted object belongs after the edit. What the user
// states outweighs the evidence.
func Realign(p *plan.Plan, source Source, stated []Indexes) (Realignment, error) {
	ls := examine(p, source).weigh()
	for _, indexes := range stated {
		if err := ls.state(indexes); err != nil {
			return Realignment{}, err
		}
	}
	return ls.realign(len(stated) > 0)
}

func (ls lists) realign(someStated bool) (Realignment, error) {
	ls.placeAll()
	ls.doubtUntold()

	p := ls.plan
	r := Realignment{Remedy: plan.NewRemedy(), lists: ls}
	var moving, inDoubt []*list
	for _, l := range ls.all {
		switch {
		case ls.inDisplacedModule(l) && l.given:
			return Realignment{}, fmt.Errorf("--indexes names %s, which is in a module instance that moves. Realign the module first", l)
		case ls.inDisplacedModule(l):
			if l.canShift() && (l.resized() || l.editedItems() > 0) {
				r.Nested = append(r.Nested, l.String())
			}
		case l.doubt != "":
			inDoubt = append(inDoubt, l)
		case l.moves():
			moving = append(moving, l)
		case l.placement == nil && l.canShift() && l.overList:
			r.unshown = append(r.unshown, l)
		}
	}
	r.Doubts = ls.describeDoubts(inDoubt)
	if len(r.Doubts) > 0 {
		return r, nil
	}
	for _, l := range moving {
		r.add(l)
	}
	r.Reappearing = r.reappearances()
	isOther := func(x *plan.Instance) bool { return !x.Created() && r.Paths[x] == nil && x.Block != r.Objects[0].Block }
	if p.Redacted && len(r.Moves) > 0 && !someStated && slices.ContainsFunc(p.Instances, isOther) {
		moving[0].doubt, moving[0].guess = linksUnknown, moving[0].placement
		return Realignment{Doubts: ls.describeDoubts(moving[:1])}, nil
	}
	return r, nil
}

// placeAll places the lists that shift and those that follow them, and then the lists
// that are shown to stay. It gives a reason to those that it should have placed, and can't.
func (ls lists) placeAll() {
	for _, l := range ls.all {
		if l.rule != "" && !l.given {
			l.doubt = l.place()
			// Values may be edited to another item's, so only names outweigh the keys that hold the objects.
			if l.placement != nil && l.rule != namePasses && l.rule != siblingNamePasses && ls.isHandedOutOtherwise(l, l.placement) {
				l.placement, l.doubt, l.guess = nil, heldOtherwise, ls.handedOut(l)
			}
		}
	}
	ls.spread(func(l *list) bool { return l.given && l.moves() })
	ls.spread((*list).moves)
	ls.spread(func(l *list) bool { return l.given })
	for _, l := range ls.all {
		if l.placement == nil && ls.isShownToStay(l) {
			l.placement = l.unmoved()
		} else if l.placement != nil {
			l.doubt = ""
		}
	}
	ls.spread(func(l *list) bool { return l.placement != nil })

	moving := slices.DeleteFunc(slices.Clone(ls.all), func(l *list) bool { return !l.moves() || ls.inDisplacedModule(l) })
	ls.doubtDisagreements(moving)
	doubtEchoes(moving)
	ls.doubtBystanders(moving)
}

// spread places all that follows some leaders, directly or not.
func (ls lists) spread(leads func(*list) bool) {
	for queue := slices.DeleteFunc(slices.Clone(ls.all), func(l *list) bool { return !leads(l) }); len(queue) > 0; queue = queue[1:] {
		// What an inner list seems to hold compares two different modules.
		if l := queue[0]; !l.hasLed && !ls.inDisplacedModule(l) {
			l.hasLed, queue = true, append(queue, ls.lead(l)...)
		}
	}
}

// inDisplacedModule reports whether a list is within a module instance that moves.
func (ls lists) inDisplacedModule(l *list) bool {
	for m := l.parent; m.Parent != nil; m = m.Parent {
		step := m.Step()
		if outer := ls.bySeries[series{m.Parent, step.Name}]; outer != nil && !outer.keyed && outer.moves() && outer.displaces(step.Key.Index) {
			return true
		}
	}
	return false
}

func (ls lists) describeDoubts(inDoubt []*list) (doubts []Doubt) {
	// The lists that show a shift come first, because their suggestions are the best informed.
	shows := func(l *list) bool { return l.rule != "" }
	inDoubt = slices.Concat(
		slices.DeleteFunc(slices.Clone(inDoubt), func(l *list) bool { return !shows(l) }),
		slices.DeleteFunc(slices.Clone(inDoubt), shows))
	var suggested []*list
	for _, l := range inDoubt {
		d := Doubt{List: l.String(), Reason: l.doubt}
		if shown := ls.handedOut(l); l.rule == "" && !l.keyed && len(shown) > 1 {
			l.guess = shown
		}
		if l.keyed && l.rule == "" {
			d.Reason, l.guess = d.Reason+". It has for_each, so if its items have moved, key it by name and run the moved command", l.unmoved()
		}
		leadsIt := func(leader *list) bool { return leader.isKin(l) && leader.sameLength(l) }
		wouldFollow := l.placement == nil && l.objection() == "" && !l.keepsItsItems() && !ls.isReadOtherwise(l, l.guess) &&
			slices.ContainsFunc(suggested, leadsIt)
		if !wouldFollow && (!l.keyed || l.rule == "") {
			d.Suggestion, suggested = new(l.suggestion()), append(suggested, l)
		}
		doubts = append(doubts, d)
	}
	return doubts
}

func (r *Realignment) add(l *list) {
	r.moving = append(r.moving, l)
	indexes, spare := map[int]int{}, max(l.size, l.next)
	for _, i := range slices.Sorted(maps.Keys(l.isOld)) {
		place, stays := l.placement[i]
		if !stays && i < l.next {
			place, spare = spare, spare+1
		} else if !stays {
			place = i
		}
		indexes[i] = place
		if place != i {
			r.Moves = append(r.Moves, plan.Move{From: l.at(address.Index(i)), To: l.at(address.Index(place))})
		}
	}
	for _, m := range l.old {
		x, i := m.instance, m.key.Index
		r.Objects = append(r.Objects, x)
		if _, stays := l.placement[i]; !stays {
			r.Dropped[x] = true
		}
		if indexes[i] != i {
			r.Paths[x] = slices.Clone(x.Path())
			r.Paths[x][len(l.parent.Path)].Key = address.Index(indexes[i])
		}
	}
}

// CheckState makes sure that the state has the objects where the plan shows them.
func (r Realignment) CheckState() error {
	blocks := map[*plan.Block]bool{}
	for _, x := range r.Objects {
		blocks[x.Block] = true
	}
	for _, x := range r.lists.plan.Instances {
		switch {
		case !blocks[x.Block]:
		case x.PreviousAddress != "":
			return fmt.Errorf("the plan also moves %s. Apply that move without the edit to the list, then plan again. "+
				"A block that gains a count moves to [0] by itself, so start its list with only the old item", x.PreviousAddress)
		case x.Imported:
			return fmt.Errorf("the plan also imports %s. Apply that import without the edit to the list, then plan again", x.Address)
		case x.DeletedOutside():
			return fmt.Errorf(`%s was deleted outside Terraform. Run "terraform apply -refresh-only", then plan again`, x.Address)
		}
	}
	return nil
}

// Within realigns the lists within the module instances that r moves, given the plan that was
// made with the moves in place. Only that plan compares each of them with its own old objects.
func (r Realignment) Within(second *plan.Plan) (Realignment, error) {
	if len(r.Nested) == 0 {
		return Realignment{}, nil
	}
	moved := map[string]bool{}
	for _, move := range r.Moves {
		moved[move.To.String()] = true
	}
	ls := examine(second, r.lists.source).weigh()
	ls.all = slices.DeleteFunc(ls.all, func(l *list) bool {
		for i := range l.parent.Path {
			if moved[l.parent.Path[:i+1].String()] {
				return false
			}
		}
		return true
	})
	return ls.realign(false)
}

// Shifting names the lists that shift, or may.
func (r Realignment) Shifting() []string {
	names := r.ListsWith(func(*plan.Instance) bool { return true })
	for _, d := range r.Doubts {
		names = append(names, d.List)
	}
	return names
}

// ListsWith names the realigned lists in which some old object passes a test.
func (r Realignment) ListsWith(test func(*plan.Instance) bool) (names []string) {
	for _, l := range r.moving {
		if l.hasObject(test) {
			names = append(names, l.String())
		}
	}
	return names
}

func (l *list) hasObject(test func(*plan.Instance) bool) bool {
	return slices.ContainsFunc(l.old, func(m member) bool { return test(m.instance) })
}
