package allocate

// Slots gives each key the lowest free integer.
func Slots(n Numbers) Allocator[int64] {
	return slots{n}
}

type slots struct {
	Numbers
}

func (s slots) NewPool() pool[int64] {
	return &slotPool{holders: holders[int64]{}, numbers: s.Numbers}
}

type slotPool struct {
	holders[int64]
	numbers  Numbers
	free     freeNumbers
	assigned int64
}

func (p *slotPool) Fill(r *allocation[int64]) {
	p.free = p.numbers.freeNumbers(p.holders)
	r.assignInOrder(p)
}

func (p *slotPool) Next(string) (int64, bool) {
	v := p.free.nth(p.assigned)
	p.assigned++
	return v, v <= p.numbers.max
}

func (*slotPool) Unit(string) string { return "slot" }
func (*slotPool) MoreRoom() string   { return "Raise max, or reserve fewer slots" }
