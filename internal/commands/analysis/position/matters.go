package position

// BlocksThatMatter returns the blocks that hold objects, or whose positions reach one. That leaves
// out a data source, or a module with no resources, whose positions reach no resource: nothing can
// be lost when that shifts.
func (m *Model) BlocksThatMatter() map[*Block]bool {
	matters := map[*Block]bool{}
	for _, b := range m.Blocks {
		if b.Source.Type != "resource" && !b.Unread {
			continue
		}
		for holder := b; holder != nil; holder = holder.Caller {
			matters[holder] = true
		}
	}
	for _, flow := range m.Flows {
		counter := flow.Start.Block
		if counter != nil && flow.Shifts && flow.End.Block != counter {
			matters[counter] = true
		}
		isAmongDataSources := !flow.Shifts && counter != nil && counter.Source.Type == "data"
		if flow.End.Kind == Pick && !isAmongDataSources {
			for _, picked := range flow.End.Picked.Blocks {
				matters[picked] = true
			}
		}
	}
	return matters
}
