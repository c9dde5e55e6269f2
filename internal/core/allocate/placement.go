package allocate

import (
	"cmp"
	"container/heap"
	"math"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Unlimited is the capacity of targets that are never full.
const Unlimited = math.MaxInt64

type placement struct {
	// entries gives each target's positions in the list.
	entries  map[string][]int
	capacity int64
}

// Placement puts each key on the earliest entry of targets that has the fewest keys, and
// each entry takes up to capacity keys. A target that is listed several times fills its
// entries in turn, so the first keys are placed as element(targets, index) would place them.
func Placement(targets []string, capacity int64) Allocator[string] {
	p := placement{make(map[string][]int, len(targets)), capacity}
	for i, name := range targets {
		p.entries[name] = append(p.entries[name], i)
	}
	return p
}

func (p placement) Permit(_, name string) error {
	if _, ok := p.entries[name]; !ok {
		return problem.Errorf("targets", "that is not one of the targets")
	}
	return nil
}

func (p placement) NewPool() pool[string] {
	pool := &targetPool{byName: make(map[string]*target, len(p.entries))}
	for name, entries := range p.entries {
		t := &target{name: name, entries: entries, queued: len(pool.queue), room: Unlimited}
		if n := int64(len(entries)); p.capacity < Unlimited/n {
			t.room = p.capacity * n
		}
		pool.byName[name], pool.queue = t, append(pool.queue, t)
	}
	heap.Init(&pool.queue)
	return pool
}

type target struct {
	name    string
	entries []int
	queued  int
	// load counts live keys. Withheld places take up room as well.
	load, room int64
	latest     holding[string]
}

// nextEntry returns the position of the entry that the target's next key would go to,
// and how many keys that entry has.
func (t *target) nextEntry() (position int, load int64) {
	n := int64(len(t.entries))
	return t.entries[t.load%n], t.load / n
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
	a, b := q[i], q[j]
	if (a.room > 0) != (b.room > 0) {
		return a.room > 0
	}
	positionA, loadA := a.nextEntry()
	positionB, loadB := b.nextEntry()
	return cmp.Or(cmp.Compare(loadA, loadB), cmp.Compare(positionA, positionB)) < 0
}

func (q targetQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].queued, q[j].queued = i, j
}

// heap.Init and heap.Fix never call these.
func (targetQueue) Push(any) { panic("targets are fixed") }
func (targetQueue) Pop() any { panic("targets are fixed") }
