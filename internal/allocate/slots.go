package allocate

// Slots gives each key the lowest free integer.
type Slots struct {
	Numbers
}

func (s Slots) newPool() pool[int64] {
	return &slotPool{holders: holders[int64]{}, numbers: s.Numbers}
}

type slotPool struct {
	holders[int64]
	numbers Numbers
	free    line
	served  int64
}

func (p *slotPool) fill(r *round[int64]) {
	p.free = p.numbers.line(p.holders)
	r.serveInOrder(p)
}

func (p *slotPool) next(string) (int64, bool) {
	v := p.free.nth(p.served)
	p.served++
	return v, v <= p.numbers.max
}

func (*slotPool) unit(string) string { return "slot" }
func (*slotPool) moreRoom() string   { return "Raise max, or reserve fewer" }
