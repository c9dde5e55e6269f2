package facts

import "github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"

// findWaitingReads obstructs the blocks whose new allocator would put off a data source of a
// called module until apply, and so could replace what uses its data. The proof shows that only
// for a data source that the example switches on.
func (s *Source) findWaitingReads() {
	counted := map[*source.Block]*Block{}
	for _, m := range s.Modules {
		for _, b := range m.Counted {
			counted[b.Block] = b
		}
	}
	for _, scope := range s.Config.Scopes {
		for _, data := range scope.Blocks {
			if data.Type != "data" || scope.Parent == nil {
				continue
			}
			for _, wait := range scope.Waits(data) {
				// No data source names the new allocator, and the root's own depends_on is in every plan of the example.
				if b := counted[wait.Block]; b != nil && wait.Cause != source.NamesIt && wait.In.Parent != nil {
					b.obstruct(data.DefRange(), "%s would be put off until apply for its new allocator, which can replace what uses the data", scope.AddressOf(data))
				}
			}
		}
	}
}
