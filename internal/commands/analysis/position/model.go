package position

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Model is where the positions below one root module flow.
type Model struct {
	// Blocks lists the blocks of each scope in the order of the source, callers first.
	Blocks []*Block
	Flows  []Flow
	// Families lists each block with a count, other than a switch, exactly once.
	Families [][]*Block
	// Cycles has an error for each definition that depends on itself. Positions are
	// not followed through those.
	Cycles hcl.Diagnostics

	scopes map[*source.Scope]*scope
	// firstAsked gives the orders behind each list whose first item is taken.
	firstAsked []func() []order
}

// Block is a resource, a data source or a module call, in one scope.
type Block struct {
	// Address leads from the root, without keys.
	Address string
	Source  *source.Block
	// Caller is the module call that the block is in. It is nil in the root.
	Caller *Block
	// Installed is true if the block is in a module that init fetched.
	Installed bool
	// Unread is true for a call of a module that could not be read, or not whole.
	Unread bool
	// Count is nil if the block has none, or if that is a switch, which is at most 1.
	Count *Count
}

// Count is what decides a block's numbered instances.
type Count struct {
	Cause Cause
	// List is the list whose length the count is, if it is exactly that.
	List string
	// Partner is the block that a count with the cause [Follows] goes with.
	Partner *Block

	// order is that of the instances, and lists holds those that the count measures.
	order order
	lists []identity
	// behind returns the orders of all that went into the count.
	behind func() []order
}

// Cause is why a block's instances shift.
type Cause uint8

const (
	// Independent instances don't: their count is a plain number, and they pick from no list.
	Independent Cause = iota
	// Measures is a count that comes from the length of a list.
	Measures
	// Indexes is a count that is a plain number, with a body that picks from a list.
	Indexes
	// Follows is a count that is a plain number, whose instances go by position with
	// those of a block that shifts.
	Follows
)

// Flow is one way from where a position starts to where it ends.
type Flow struct {
	Start *Start
	End   End
	Way   *Way
	// Shifts is true if an edit to one item can change what the end gets for another,
	// or if that can't be ruled out.
	Shifts bool
}

// Start is where the source gets hold of a position. Its flows share it.
type Start struct {
	Kind StartKind
	// List is the list, as the source spells it there. For a count it is the count.
	List string
	// Block is the block whose count.index this is, if it is one.
	Block *Block
	// Caller is the module call that the start is in. It is nil in the root.
	Caller *Block
	// MayBeKey is true if the source doesn't show that the list is one. If it is a map
	// or a set, this is a key and no position.
	MayBeKey bool

	order order
	// items is the identity of the list, and key that of the position.
	items, key identity
	// behind returns the orders of all that went into the list. It is nil if the position is in none.
	behind func() []order
}

// StartKind is how the source gets hold of a position.
type StartKind uint8

const (
	// CountIndex is count.index.
	CountIndex StartKind = iota
	// LoopIndex is the index of a for expression or of a dynamic block.
	LoopIndex
	// Search is the result of index, or of this provider's positions.
	Search
	// Range is an item of range.
	Range
	// InOrder is a function that treats each item by its place: one that lays out ranges,
	// divides a list, or pairs two lists of which one can't lose an item along with the other.
	InOrder
	// Stored is any other number that picks from a list, but for its first and last item. A
	// constant or an allocator's number counts only if it picks an instance of a block.
	Stored
	// Length is the length of a list, where it decides a network's range or a host's address.
	Length
	// Constant is a number that is written out and picks from what may be a list of plain values, or any
	// that picks a piece of a text, but for the first and the last. Only [AnalyzeWithConstants] follows it.
	Constant
)

// End is what a position has become when it reaches a block.
type End struct {
	Kind  EndKind
	Block *Block
	// Argument is the path to the argument, such as "ingress.from_port". It is
	// "for_each" only if the position is in the block's keys.
	Argument string
	// Entries names the entries that it reaches, if the argument is a map and it reaches only those.
	Entries []string
	// Picked is set for a [Pick].
	Picked *Picked
	// Obstacle is what an [Unknown] position went into, such as "the function f".
	Obstacle string
	// WithLength is true for a number that was worked out together with the length of a list.
	WithLength bool
	// InFirstTest is true for one that was compared with 0 or 1, as to find the first item.
	InFirstTest bool
}

// InKeys reports whether the position is in the keys of the block's for_each.
func (e End) InKeys() bool { return e.Argument == "for_each" }

// EndKind is what a position becomes. The zero value is the one that is never safe.
type EndKind uint8

const (
	// Unknown is a position that went into something which the model can't follow.
	Unknown EndKind = iota
	// Pick is an item that the position took from a list.
	Pick
	// Number is the position itself, or what arithmetic, text or a known function made of it.
	Number
	// Key is such a number in the keys of a for_each.
	Key
)

// Picked is the list that a position picks from.
type Picked struct {
	// List is the list, as the source spells it there.
	List string
	// Blocks lists the blocks whose instances it holds.
	Blocks []*Block
	// Own is true if it has the order of the list that the position is in, so that
	// each item picks itself.
	Own bool
	// Direct is true if the position was used as it is, with no calculation and no wrapping around.
	Direct bool
	// Sorted is true if its items don't stand as someone wrote them.
	Sorted bool

	order order
}

// Step is one place on a position's way.
type Step struct {
	Range hcl.Range
	// Text says what happens to the position there, such as "passes through local.zones".
	Text string
}

// picksFrom starts the text of the step at which a position picks from a list.
const picksFrom = "picks from "

// IsPick reports whether the position takes an item from a list at this step.
func (s Step) IsPick() bool { return strings.HasPrefix(s.Text, picksFrom) }

// Way is a sequence of steps. Ways share their parts, so that a long chain of locals
// costs one step for each link.
type Way struct {
	// A way is one step, or else two ways.
	step        *Step
	first, rest *Way
	length      int
}

// Steps returns the steps from the start to the end.
func (w *Way) Steps() []Step { return w.appendTo(make([]Step, 0, w.length)) }

// First returns the step at which the position starts.
func (w *Way) First() Step {
	for w.first != nil {
		w = w.first
	}
	return *w.step
}

func (w *Way) appendTo(steps []Step) []Step {
	if w.first == nil {
		return append(steps, *w.step)
	}
	return w.rest.appendTo(w.first.appendTo(steps))
}

func stepAt(at hcl.Range, text string) *Way { return &Way{step: &Step{at, text}, length: 1} }

// then returns w followed by rest. Either may be nil.
func (w *Way) then(rest *Way) *Way {
	switch {
	case w == nil:
		return rest
	case rest == nil:
		return w
	}
	return &Way{first: w, rest: rest, length: w.length + rest.length}
}
