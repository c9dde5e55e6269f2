package position

import "slices"

// trace is a position on its way.
type trace struct {
	state
	way *Way
}

// state is what has become of a position so far. Of several traces with one state,
// only the first is kept, which is why locals that each use the one before twice
// don't double the work.
type state struct {
	start *Start
	stage stage
	// inText is true once it has been written into a longer text.
	inText bool
	// withLength is true once it has been calculated with the length of a list.
	withLength bool
	// inFirstTest is true once it has been compared with 0 or 1.
	inFirstTest bool
	// picked is set at the stage picked, and obstacle at the stage lost.
	picked   *Picked
	obstacle string
}

// stage is how far a position has come. It never goes back to an earlier constant.
type stage uint8

const (
	// exact is the position itself.
	exact stage = iota
	// calculated is any other value that was worked out from it.
	calculated
	// picked is an item that it took from a list. No later step changes that.
	picked
	// lost is a position that the model could not follow. No later step changes that.
	lost
)

// isNumber reports whether the position is still a number that can pick from a list.
func (s state) isNumber() bool { return s.stage == exact || s.stage == calculated }

// traces is a set, which is never changed once it is made.
type traces []trace

// and returns the union of two sets.
func (ts traces) and(others traces) traces {
	if len(ts) == 0 {
		return others
	}
	has := func(s state) bool { return slices.ContainsFunc(ts, func(t trace) bool { return t.state == s }) }
	const fewEnoughToSearch = 16
	if len(others) > fewEnoughToSearch {
		states := make(map[state]bool, len(ts))
		for _, t := range ts {
			states[t.state] = true
		}
		has = func(s state) bool { return states[s] }
	}
	union := slices.Clip(ts)
	for _, t := range others {
		if !has(t.state) {
			union = append(union, t)
		}
	}
	return union
}

// changed returns the set with a change made to each trace.
func (ts traces) changed(change func(*trace)) traces {
	ts = slices.Clone(ts)
	for i := range ts {
		change(&ts[i])
	}
	return ts
}

// along returns the set after some more steps.
func (ts traces) along(way *Way) traces {
	if way == nil {
		return ts
	}
	return ts.changed(func(t *trace) { t.way = t.way.then(way) })
}

// calculated returns the set after arithmetic, or after deciding a condition.
func (ts traces) calculated() traces {
	return ts.changed(func(t *trace) { t.stage = max(t.stage, calculated) })
}

// calculatedWith is [traces.calculated] for arithmetic on numbers of the given size.
func (ts traces) calculatedWith(s size) traces {
	return ts.changed(func(t *trace) {
		t.withLength = t.withLength || (t.isNumber() && len(s.lengths) > 0)
		t.stage = max(t.stage, calculated)
	})
}

// written returns the set after it became part of a text.
func (ts traces) written() traces {
	return ts.changed(func(t *trace) {
		t.inText = t.inText || t.stage != lost
		t.stage = max(t.stage, calculated)
	})
}

// lostIn returns the set after it went into something that the model can't follow.
func (ts traces) lostIn(obstacle string) traces {
	return ts.changed(func(t *trace) {
		if t.isNumber() {
			t.stage, t.obstacle = lost, obstacle
		}
	})
}
