package match

import (
	"encoding/binary"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// view is the columns on which to compare. With no block it is only the listed
// ones. Otherwise it is all that the block's new objects set, except the listed ones.
type view struct {
	block   *plan.Block
	columns []*plan.Column
}

func (v view) includes(c *plan.Column) bool {
	if v.block == nil {
		return slices.Contains(v.columns, c)
	}
	return v.block.Plans(c) && !c.Within(v.columns)
}

// viewID is the same for views that include the same columns.
type viewID struct {
	planned, shape uint64
	columns        string
}

func (v view) id() viewID {
	var columns []byte
	for _, c := range v.columns {
		columns = binary.AppendVarint(columns, int64(c.ID()))
	}
	if v.block == nil {
		return viewID{columns: string(columns)}
	}
	return viewID{planned: v.block.PlannedSignature(), columns: string(columns)}
}

type group struct {
	view view
	// old includes objects that stay, and targets includes those that are taken.
	old, targets []*plan.Instance
	free         int
	// twins holds the blocks with an object that looks the same, in a module instance that is already
	// paired. A source of such a block is alone here only by elimination.
	twins map[*plan.Block]bool
}

// groups lists, for each instance, the groups with a target that it is in. A
// target is in one, and an old object may be in one for each view.
type groups map[*plan.Instance][]*group

// maxViews bounds the work, which is views × instances. Targets with further
// views go uncompared, and are reported as ambiguous.
const maxViews = 64

// group puts each target, through its view, with the old objects that look like it.
func (m *matching) group(p *pool, viewOf func(*plan.Instance) (view, bool)) groups {
	type appearance struct {
		scope     *plan.Module
		signature uint64
	}
	type viewGroups struct {
		view view
		// example is one of the targets that are seen through it.
		example *plan.Instance
		groups  map[appearance]*group
	}
	var views []*viewGroups
	byID := map[viewID]*viewGroups{}
	result := make(groups, len(p.old)+len(p.targets))
	// A pool of several blocks leaves out those that are done with, so that their
	// objects don't make another block's look ambiguous.
	open := map[*plan.Block]bool{}
	for _, x := range slices.Concat(p.sources, p.targets) {
		open[x.Block] = open[x.Block] || m.open(x) || (x.Created() && !m.taken[x])
	}
	for _, t := range p.targets {
		v, ok := viewOf(t)
		ok = ok && (!p.renamed || !m.taken[t] || open[t.Block])
		id := v.id()
		if p.mixed {
			id.shape = shapeOf(t)
		}
		if !ok || (byID[id] == nil && len(views) == maxViews) {
			continue
		}
		if byID[id] == nil {
			byID[id] = &viewGroups{v, t, map[appearance]*group{}}
			views = append(views, byID[id])
		}
		found, key := byID[id].groups, appearance{m.scope(p, t), t.After.Signature(v.includes)}
		if found[key] == nil {
			found[key] = &group{view: v, twins: map[*plan.Block]bool{}}
		}
		g := found[key]
		g.targets, result[t] = append(g.targets, t), []*group{g}
		if !m.taken[t] {
			g.free++
		}
	}
	for _, v := range views {
		for _, x := range p.old {
			if p.renamed && m.paired(x) && !open[x.Block] {
				continue
			}
			scope, signature := m.scope(p, x), x.Before.Signature(v.view.includes)
			if g := v.groups[appearance{scope, signature}]; g != nil && p.fits(x, v.example) {
				g.old, result[x] = append(g.old, x), append(result[x], g)
			}
			for outer := scope.Parent; outer != nil; outer = outer.Parent {
				if g := v.groups[appearance{outer, signature}]; g != nil {
					g.twins[x.Block] = true
				}
			}
		}
	}
	return result
}

// alike groups on all that is known of each target. The result holds until the next pairing.
func (m *matching) alike(p *pool) groups {
	if p.alike == nil || p.alikeWith != len(m.pairs) {
		p.alikeWith = len(m.pairs)
		p.alike = m.group(p, func(t *plan.Instance) (view, bool) { return view{t.Block, t.After.Unknown}, true })
	}
	return p.alike
}

// sole returns the one target that is like s and like no other old object. A
// target of which little is known is like many, and doesn't count against one
// that is like s alone.
func (gs groups) sole(s *plan.Instance) (target *plan.Instance) {
	for _, g := range gs[s] {
		if len(g.old) > 1 || g.twins[s.Block] {
			continue
		}
		if target != nil || len(g.targets) > 1 {
			return nil
		}
		target = g.targets[0]
	}
	return target
}

// same reports whether a source is like a target.
func (gs groups) same(s, t *plan.Instance) bool {
	return len(gs[t]) > 0 && slices.Contains(gs[s], gs[t][0])
}

// undecided returns the groups of the pool's open sources, each cut down to its
// open sources and free targets, if it has both.
func (m *matching) undecided(p *pool, gs groups) (found []group) {
	seen := map[*group]bool{}
	for _, s := range p.sources {
		for _, g := range gs[s] {
			if !m.open(s) || seen[g] {
				continue
			}
			seen[g] = true
			if free := slices.DeleteFunc(slices.Clone(g.targets), func(t *plan.Instance) bool { return m.taken[t] }); len(free) > 0 {
				found = append(found, group{view: g.view, targets: free, old: slices.DeleteFunc(slices.Clone(g.old), func(x *plan.Instance) bool { return !m.open(x) })})
			}
		}
	}
	return found
}
