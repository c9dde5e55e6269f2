package lint

import (
	"fmt"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
)

// soRemovalShifts ends the messages of several rules.
const soRemovalShifts = "so removing an item shifts the instances after it."

var countOverList = Rule{"count_over_list", "A count comes from the length of a list.", func(s *subject) *verdict {
	switch {
	case s.cause() != position.Measures:
		return nil
	case s.Count.List == "":
		return &verdict{message: "Its count comes from the length of a list, " + soRemovalShifts, flow: clearest(s.ofCount)}
	}
	return &verdict{message: fmt.Sprintf("It is counted over %s, %s", s.Count.List, soRemovalShifts), flow: clearest(s.ofCount)}
}}
