package position

// Where no type, default, caller or file shows whether a value is a list, the key of a loop
// over it may be a position. The rest of the source can still settle that: by using the
// value in a way that fails for a list, or by comparing the key with a name.

// noteMap records that a value is used in a way that fails for a list.
func (e env) noteMap(v *value) {
	if v.kind == unknown && !e.mayFail {
		e.noPositions[v.id] = true
	}
}

// noteComparison records that a value is compared with a text which is no number.
func (e env) noteComparison(v, other *value) {
	if len(v.all) > 0 && other.isConstant && !other.isWholeNumber() && other.text != "" {
		e.noPositions[v.id] = true
	}
}

// startsAtKey reports whether a flow's start has turned out to be a key.
func (a *analysis) startsAtKey(f Flow) bool {
	return f.Start.MayBeKey && (a.noPositions[f.Start.items] || a.noPositions[f.Start.key])
}
