package position

// findCauses settles why each count that is a plain number shifts, if it does.
func (a *analysis) findCauses() {
	// followers gives the blocks that shift if a block does.
	followers := map[*Block][]*Block{}
	firstWithCount := map[identity]*Block{}
	for _, b := range a.counted() {
		if first := firstWithCount[b.Count.order.id]; first != nil {
			followers[first], followers[b] = append(followers[first], b), append(followers[b], first)
		} else {
			firstWithCount[b.Count.order.id] = b
		}
	}
	a.eachCountPick(func(b *Block, p *Picked) {
		targets := countedAmong(p.Blocks)
		for _, target := range targets {
			followers[target] = append(followers[target], b)
			if p.Direct {
				followers[b] = append(followers[b], target)
			}
		}
		if b.Count.Cause == Independent && !p.order.fixed && !anyMeasures(targets) {
			b.Count.Cause = Indexes
		}
	})

	var shifting []*Block
	for _, b := range a.counted() {
		if b.Count.Cause != Independent {
			shifting = append(shifting, b)
		}
	}
	for i := 0; i < len(shifting); i++ {
		for _, b := range followers[shifting[i]] {
			if b.Count.Cause == Independent {
				b.Count.Cause, b.Count.Partner = Follows, shifting[i]
				shifting = append(shifting, b)
			}
		}
	}
}

// findFamilies groups the counted blocks. Two go together if they have one count, if
// their counts measure one list and no other, or if one picks directly from the other.
// A count that is a plain number also goes with a list that it picks from directly.
func (a *analysis) findFamilies() {
	joined := groups{}
	for _, b := range a.counted() {
		if len(b.Count.lists) == 1 {
			joined.join(b.Count.order.id, b.Count.lists[0])
		}
	}
	a.eachCountPick(func(b *Block, p *Picked) {
		if !p.Direct {
			return
		}
		if b.Count.Cause != Measures {
			joined.join(b.Count.order.id, p.order.id)
		}
		for _, target := range countedAmong(p.Blocks) {
			joined.join(b.Count.order.id, target.Count.order.id)
		}
	})
	at := map[identity]int{}
	for _, b := range a.counted() {
		leader := joined.leader(b.Count.order.id)
		if _, seen := at[leader]; !seen {
			at[leader] = len(a.Families)
			a.Families = append(a.Families, nil)
		}
		a.Families[at[leader]] = append(a.Families[at[leader]], b)
	}
}

func (a *analysis) counted() []*Block { return countedAmong(a.Blocks) }

func countedAmong(blocks []*Block) (counted []*Block) {
	for _, b := range blocks {
		if b.Count != nil {
			counted = append(counted, b)
		}
	}
	return counted
}

func anyMeasures(counted []*Block) bool {
	for _, b := range counted {
		if b.Count.Cause == Measures {
			return true
		}
	}
	return false
}

// eachCountPick visits what the count.index of each block picks from.
func (a *analysis) eachCountPick(visit func(*Block, *Picked)) {
	for _, flow := range a.Flows {
		if flow.Start.Block != nil && flow.End.Kind == Pick {
			visit(flow.Start.Block, flow.End.Picked)
		}
	}
}

// groups partitions identities. Each leads to another of its group, but for the leader.
type groups map[identity]identity

func (g groups) leader(id identity) identity {
	next, led := g[id]
	if !led {
		return id
	}
	g[id] = g.leader(next)
	return g[id]
}

func (g groups) join(a, b identity) {
	a, b = g.leader(a), g.leader(b)
	if a != b {
		g[a] = b
	}
}
