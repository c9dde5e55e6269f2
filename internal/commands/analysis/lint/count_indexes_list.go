package lint

import (
	"fmt"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
)

var countIndexesList = Rule{"count_indexes_list", "A count is a number, and the block picks from a list by count.index.", func(s *subject) *verdict {
	if s.cause() == position.Indexes {
		pick := first(s.ofCount, func(f *position.Flow) bool { return f.Shifts && f.End.Kind == position.Pick })
		return &verdict{message: "It picks from a list by count.index, " + soRemovalShifts, flow: pick}
	}
	if lost := first(s.ofCount, func(f *position.Flow) bool { return f.Shifts && f.End.Kind == position.Unknown }); lost != nil && s.cause() == position.Independent {
		message := fmt.Sprintf("Its count.index goes into %s. If that picks from a list, removing an item shifts the instances after it.", lost.End.Obstacle)
		return &verdict{message, lost, true}
	}
	return nil
}}
