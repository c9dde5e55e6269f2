package shift

import (
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// Forecast is what the next plan will do, as far as the first one can tell. It
// stands in for a rehearsal. Each entry names a block, and mostly an attribute.
type Forecast struct {
	// Remaining is what follows the index, and so changes even so.
	Remaining []string
	// Risks is what would or might change in an object that the first plan keeps,
	// where the plan doesn't show that the change can be made in place.
	Risks []string
	// Losses is the same in an object that the first plan loses too, so that the moves may not save it.
	Losses []string
	// Secrets is the sensitive attributes that would or might change in a surviving object.
	Secrets []string
}

type forecaster struct {
	Realignment
	byPath map[string]*plan.Instance
	// inPlace holds the columns that the plan shows to be updated in place.
	inPlace                           map[typedName]bool
	remaining, risks, losses, secrets map[string]bool
}

// typedName is a column or an attribute of a resource type.
type typedName struct {
	resourceType, name string
}

// Forecast compares each surviving object with what is planned for its new place.
func (r Realignment) Forecast() Forecast {
	f := forecaster{r, r.lists.plan.ByPath(), map[typedName]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, x := range r.lists.plan.Instances {
		if x.Action == plan.Update {
			for _, c := range x.ChangedColumns() {
				f.inPlace[unitOfChange(x.Block, c)] = true
			}
		}
	}
	for _, x := range r.lists.plan.Instances {
		if x.Created() || r.Dropped[x] {
			continue
		}
		if path, moved := r.Paths[x]; moved {
			f.compare(x, f.byPath[path.String()])
		} else if x.Kept() && slices.ContainsFunc(x.Parents, f.displaced) {
			f.compare(x, x)
		}
	}
	f.findUnseenReferences()
	return Forecast{slices.Sorted(maps.Keys(f.remaining)), slices.Sorted(maps.Keys(f.risks)), slices.Sorted(maps.Keys(f.losses)), slices.Sorted(maps.Keys(f.secrets))}
}

// unitOfChange returns what a provider marks as forcing a replacement: a field of
// a nested block, or else a whole attribute.
func unitOfChange(b *plan.Block, c *plan.Column) typedName {
	if c.Path.HasEach() {
		return typedName{b.Type, c.String()}
	}
	return typedName{b.Type, c.Attribute()}
}

func (f forecaster) changesInPlace(b *plan.Block, c *plan.Column) bool {
	return f.inPlace[unitOfChange(b, c)] || b.NeverReplacedFor(c)
}

func (f forecaster) displaced(x *plan.Instance) bool {
	return f.Paths[x] != nil
}

// compare notes what changes when the old object x is at the place of y.
func (f forecaster) compare(x, y *plan.Instance) {
	if y == nil || y.Removed() {
		if x.Kept() {
			f.risks[x.Block.Name+": it has no instance at its new index"] = true
		}
		return
	}
	columns := map[*plan.Column]bool{}
	for _, l := range slices.Concat(x.Before.Leaves, y.After.Leaves) {
		c := l.Column
		// A nested block that the provider fills in is unknown in a new object, never
		// changes in an old one, and holds no link.
		isDynamic := y.Block.MayBeDynamic(c) && y.After.Knows(c) && (!y.Kept() || y.Changes(c) || len(x.LinkedIn(c)) > 0)
		columns[c] = y.Block.Sets(c) || isDynamic
	}
	for c, configured := range columns {
		if !configured || !f.changes(x, y, c) {
			continue
		}
		label := x.Block.Name + ": " + x.Block.Spell(c)
		switch {
		case x.IsSecret(c):
			f.secrets[label] = true
		case x.Kept() && !f.changesInPlace(x.Block, c):
			f.risks[label] = true
		case x != y && y.After.Knows(c) && !f.changesInPlace(x.Block, c) && len(x.LinkedIn(c)) == 0:
			f.losses[label] = true
		case x != y && y.After.Knows(c) && (y.Keeps(c) || x.Keeps(c)):
			f.remaining[label] = true
		}
	}
}

// changes reports whether x gets, or may get, another value in a column at y's place.
func (f forecaster) changes(x, y *plan.Instance, c *plan.Column) bool {
	same := y.After.Knows(c) && y.After.At(c).Same(x.Before.At(c))
	mine, theirs := x.LinkedIn(c), y.LinkedIn(c)
	touchesMoves := func(l plan.Link) bool { return f.displaced(l.Parent) }
	byName := !slices.ContainsFunc(mine, func(l plan.Link) bool { return !l.ByName })
	switch {
	case !slices.ContainsFunc(mine, touchesMoves) && !slices.ContainsFunc(theirs, touchesMoves):
		return !same
	case same && byName && x != y:
		// The configuration gives the name, whatever object is at the parent's place.
		return false
	case y.Created():
		// Nothing shows what a new place refers to. A parent that moves just as x does is the likeliest.
		return slices.ContainsFunc(mine, func(l plan.Link) bool {
			return !slices.Equal(l.Parent.Path().Keys(), x.Path().Keys()) || !slices.Equal(f.Paths[l.Parent].Keys(), y.Path().Keys())
		}) && !f.onlyParentsFollow(x, mine)
	case y.Changes(c) && !byName:
		// The place refers to other places than it did, and the plan shows them only by their old objects.
		return true
	}
	// The place refers to the same places as before, whose objects may be others now.
	places := map[string]bool{}
	for _, l := range theirs {
		places[l.Parent.Path().String()] = true
	}
	return len(mine) != len(theirs) || slices.ContainsFunc(mine, func(l plan.Link) bool {
		path := f.Paths[l.Parent]
		if path == nil {
			path = l.Parent.Path()
		}
		return !places[path.String()]
	})
}

// onlyParentsFollow reports whether x moves because its parents do, as one of
// several dependants of each.
func (f forecaster) onlyParentsFollow(x *plan.Instance, links []plan.Link) bool {
	return !slices.ContainsFunc(links, func(l plan.Link) bool {
		return f.Paths[l.Parent] == nil || f.Dropped[l.Parent] || len(l.Parent.Block.Instances) >= len(x.Block.Instances)
	})
}

// findUnseenReferences notes the blocks that read from a block which moves, while
// none of their values shows what they read. They may hold a hash of an id.
func (f forecaster) findUnseenReferences() {
	values := map[*plan.Block]map[string]bool{}
	for x := range f.Paths {
		values[x.Block] = map[string]bool{}
	}
	for b := range values {
		// A value that identifies no object is the same whichever is read.
		for _, l := range b.Instances[0].Before.Leaves {
			values[b][l.Value] = true
		}
	}
	for _, b := range f.lists.plan.Blocks {
		dependencies := b.Dependencies()
		for _, moving := range dependencies {
			leadsThere := func(other *plan.Block) bool { return other.DependsOn(moving) }
			if values[moving] == nil || !b.MayReadFrom(moving) || (!b.RefersTo(moving) && slices.ContainsFunc(dependencies, leadsThere)) {
				continue
			}
			if slices.ContainsFunc(b.Instances, func(x *plan.Instance) bool { return x.Kept() && !f.Dropped[x] && f.hides(x, moving, values[moving]) }) {
				f.risks[b.Name+": it depends on "+moving.Name+", and the plan doesn't show through which value"] = true
			}
		}
	}
}

func (f forecaster) hides(x *plan.Instance, moving *plan.Block, shared map[string]bool) bool {
	mayHold := func(l plan.Leaf) bool { return x.Block.Sources(l.Column, 0).MayReadObject() }
	return !slices.ContainsFunc(x.Parents, func(parent *plan.Instance) bool { return parent.Block == moving }) &&
		!slices.ContainsFunc(x.Before.Leaves, func(l plan.Leaf) bool { return shared[l.Value] && mayHold(l) }) &&
		slices.ContainsFunc(x.Before.Leaves, func(l plan.Leaf) bool {
			return l.Kind == plan.Text && mayHold(l) && len(x.LinkedIn(l.Column)) == 0 &&
				(x.Block.Sources(l.Column, 0).Names(moving) || !f.changesInPlace(x.Block, l.Column))
		})
}
