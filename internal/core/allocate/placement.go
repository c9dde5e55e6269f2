package allocate

import (
	"container/heap"
	"math"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Unlimited is the capacity of targets that are never full.
const Unlimited = math.MaxInt64

type placement struct {
	order    map[string]int
	capacity int64
}

// Placement puts each key on the earliest target that has the fewest keys. The
// targets are unique, and each takes up to capacity keys.
func Placement(targets []string, capacity int64) Allocator[string] {
	p := placement{make(map[string]int, len(targets)), capacity}
	for i, name := range targets {
		p.order[name] = i
	}
	return p
}

func (p placement) Permit(_, name string) error {
	if _, ok := p.order[name]; !ok {
		return problem.Errorf("targets", "that is not one of the targets")
	}
	return nil
}

func (p placement) NewPool() pool[string] {
	pool := &targetPool{byName: make(map[string]*target, len(p.order)), queue: make(targetQueue, len(p.order))}
	for name, i := range p.order {
		// With equal loads, the targets' own order is already a heap.
		t := &target{name: name, order: i, queued: i, room: p.capacity}
		pool.byName[name], pool.queue[i] = t, t
	}
	return pool
}

type target struct {
	name          string
	order, queued int
	// load counts live keys. Withheld places take up room as well.
	load, room int64
	latest     holding[string]
}

type targetPool struct {
	byName map[string]*target
	queue  targetQueue
}

func (p *targetPool) Add(h holding[string])    { p.change(h, 1) }
func (p *targetPool) Remove(h holding[string]) { p.change(h, -1) }

func (p *targetPool) change(h holding[string], by int64) {
	t, ok := p.byName[h.value]
	if !ok {
		return // a place is withheld on a target that is gone
	}
	t.room -= by
	if !h.withheld {
		t.load += by
	}
	if by > 0 && (h.withheld || !t.latest.withheld) {
		t.latest = h
	}
	heap.Fix(&p.queue, t.queued)
}

func (p *targetPool) Obstacle(name string) error {
	if t := p.byName[name]; t.room <= 0 {
		return problem.Errorf("capacity", "that is at capacity, and %s the last place", t.latest.whoHas())
	}
	return nil
}

func (p *targetPool) Fill(r *allocation[string]) { r.assignInOrder(p) }

func (p *targetPool) Next(string) (string, bool) {
	if len(p.queue) == 0 {
		return "", false
	}
	return p.queue[0].name, p.queue[0].room > 0
}

func (*targetPool) Unit(string) string { return "place" }
func (*targetPool) MoreRoom() string   { return "Add targets, or raise capacity" }

// targetQueue is a heap of fixed size with the best target on top.
type targetQueue []*target

func (q targetQueue) Len() int { return len(q) }

func (q targetQueue) Less(i, j int) bool {
	switch a, b := q[i], q[j]; {
	case (a.room > 0) != (b.room > 0):
		return a.room > 0
	case a.load != b.load:
		return a.load < b.load
	default:
		return a.order < b.order
	}
}

func (q targetQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].queued, q[j].queued = i, j
}

// heap.Fix never calls these.
func (targetQueue) Push(any) { panic("targets are fixed") }
func (targetQueue) Pop() any { panic("targets are fixed") }
