package planscan

import (
	"encoding/binary"
	"slices"
)

// view is the columns on which to compare: only these, or else all that new
// objects set but these.
type view struct {
	columns []*column
	only    bool
}

func (v view) includes(c *column) bool {
	if v.only {
		return slices.Contains(v.columns, c)
	}
	// What no new object sets is a default that the provider filled in.
	return c.planned && !c.within(v.columns)
}

func (v view) id() string {
	var id []byte
	for _, c := range v.columns {
		id = binary.AppendVarint(id, int64(c.id))
	}
	return string(id)
}

// group is the objects of one scope that look the same through a view.
type group struct {
	view view
	// old includes those that survive, and targets those that are taken.
	old, targets []*instance
	free         int
}

// likeness is instance → the groups with a target that it is in.
type likeness map[*instance][]*group

// maxViews bounds the work, which is views × instances. Targets with further
// views go uncompared, and are reported as unmatched.
const maxViews = 64

// compare groups each target, through its view, with the old objects like it.
func (m *matching) compare(b *blockMatch, viewOf func(*instance) (view, bool)) likeness {
	type look struct {
		scope     *module
		signature uint64
	}
	type lens struct {
		view   view
		groups map[look]*group
	}
	var lenses []*lens
	byID := map[string]*lens{}
	result := make(likeness, len(b.instances))
	for _, t := range b.targets {
		v, ok := viewOf(t)
		id := v.id()
		if !ok || (byID[id] == nil && len(lenses) == maxViews) {
			continue
		}
		if byID[id] == nil {
			byID[id] = &lens{v, map[look]*group{}}
			lenses = append(lenses, byID[id])
		}
		groups, key := byID[id].groups, look{m.scope(t), t.after.signature(v.includes)}
		if groups[key] == nil {
			groups[key] = &group{view: v}
		}
		g := groups[key]
		g.targets, result[t] = append(g.targets, t), []*group{g}
		if !m.taken[t] {
			g.free++
		}
	}
	for _, l := range lenses {
		for _, x := range b.instances {
			if x.created() {
				continue
			}
			if g := l.groups[look{m.scope(x), x.before.signature(l.view.includes)}]; g != nil {
				g.old, result[x] = append(g.old, x), append(result[x], g)
			}
		}
	}
	return result
}

// sole returns the one target that is like s and like no other old object. A
// target of which little is known is like many, and doesn't count against one
// that is like s alone.
func (l likeness) sole(s *instance) (target *instance) {
	for _, g := range l[s] {
		if len(g.old) > 1 {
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
func (l likeness) same(s, t *instance) bool {
	return len(l[t]) > 0 && slices.Contains(l[s], l[t][0])
}
