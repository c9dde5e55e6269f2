package workflow

import (
	"bytes"
	"context"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// MovedResult is the moved blocks for a plan, or the reason that there are none.
type MovedResult struct {
	Match match.Result
	// LeftOut lists what a partial plan leaves out, although it may have to move too.
	LeftOut []string
	// Rehearsal is nil if there was none.
	Rehearsal *Rehearsal
	// Withheld means that LeftOut or Rehearsal speaks against the moves. There are
	// then no blocks.
	Withheld bool
	Blocks   []byte
}

// NeedsAttention reports whether adding the blocks is not all that the user has to do.
func (r MovedResult) NeedsAttention() bool {
	return r.Withheld || len(r.Match.Ambiguous) > 0 || r.Rehearsal.unsound()
}

// Moved pairs what a plan destroys with what it creates, and rehearses the moves if it can.
func Moved(ctx context.Context, s Subject) (r MovedResult, err error) {
	r.Match = match.Match(s.Plan)
	if r.LeftOut = s.leftOut(r.Match.Moves); len(r.LeftOut) > 0 {
		r.Withheld = true
		return r, nil
	}
	if len(r.Match.Moves) == 0 {
		if s.failed() {
			return r, ErrFailedPlan
		}
		return r, nil
	}

	blocks := movedBlocks(r.Match.Moves)
	if s.canRehearse() {
		s.say("Planning again, with the moved blocks...")
		shown, failure := s.terraform.PlanWithBlocks(ctx, map[string][]byte{".": blocks})
		if r.Rehearsal, err = s.judge(r.Match.Remedy, shown, failure); err != nil {
			return r, err
		}
		r.Withheld = !r.Rehearsal.Verdict.Safe()
	}
	if !r.Withheld {
		r.Blocks = blocks
	}
	return r, nil
}

func movedBlocks(moves []plan.Move) []byte {
	var blocks bytes.Buffer
	for _, move := range moves {
		blocks.WriteString(address.MovedBlock(move.From, move.To) + "\n")
	}
	return blocks.Bytes()
}
