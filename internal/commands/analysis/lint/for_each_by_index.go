package lint

var forEachByIndex = Rule{"for_each_by_index", "The keys of a for_each hold a position in a list.", func(s *subject) *verdict {
	flow := clearest(s.inKeys)
	if flow == nil {
		return nil
	}
	if v := doubt(flow, "the keys of its for_each"); v != nil {
		return v
	}
	return &verdict{message: "Its for_each is keyed by the index of a list, " + soRemovalShifts + " Key it by a name.", flow: flow}
}}
