package lint

import (
	"fmt"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
)

var countFollowsBlock = Rule{"count_follows_block", "A block's instances go by position with those of a block that shifts.", func(s *subject) *verdict {
	if s.cause() != position.Follows {
		return nil
	}
	partner := s.Count.Partner.Address
	if s.Count.Partner.Caller == s.Caller {
		partner = s.Count.Partner.Source.Name
	}
	return &verdict{
		message: fmt.Sprintf("Its instances go by position with those of %s, and shift with them.", partner),
		flow:    first(s.ofCount, func(f *position.Flow) bool { return f.End.Kind == position.Pick }),
	}
}}
