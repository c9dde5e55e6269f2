// Package decide is the second step of a migration: from the facts of the source and of any
// number of states to [Decisions]. It changes no fact, and writes no HCL. Package rewrite
// has the glossary.
package decide

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Decisions is what becomes of a configuration.
type Decisions struct {
	// Questions must be answered first. While there are any, there is nothing else.
	Questions []Question
	// Modules lists the folders that change.
	Modules []*Module
	// Rewritten and Left divide the candidates between them.
	Rewritten, Left []Verdict
	// Remarks lists the other places that still depend on an order.
	Remarks []Verdict
	// Unsettled lists every block that is known still to depend on an order: those that are
	// left or have a remark, and those that the user ignored or didn't select.
	Unsettled []*source.Block
	// Notes are sentences on what now works differently.
	Notes []string
}

// Verdict is a decision about one block, with the source that it rests on.
type Verdict struct {
	Address string
	At      hcl.Range
	// Reason follows the address in a report. It has no capital and no full stop.
	Reason string
}

// Question is something that only the user can decide.
type Question struct {
	Address string
	At      hcl.Range
	Text    string
	Answers []Answer
}

// Answer is a flag that settles a question.
type Answer struct {
	Flag, Value, Meaning string
}

// Module is what becomes of one folder, in all of its instances.
type Module struct {
	*facts.Module
	Groups  []*Group
	Members map[*source.Block]*Member
	// Uses says what replaces each node that holds a count.index.
	Uses map[hclsyntax.Expression]Use
	// Slots is [Options.Slots].
	Slots int
}

// Keyed returns a block as a member if it gets keys, and otherwise nil.
func (m *Module) Keyed(b *source.Block) *Member {
	if member := m.Members[b]; member != nil && member.Group.Form != Numbered {
		return member
	}
	return nil
}

// Member is a candidate.
type Member struct {
	*facts.Block
	Group *Group
	// Count is the block's count or, if it has a Limit, the length that this limits.
	Count facts.Count
	Limit *Limit
	// Instances gives how many instances it has in each instance of its module.
	Instances map[*facts.Instance]int

	lookups []facts.Lookup
}

// Limit is a count that takes only the first keys.
type Limit struct {
	Size hclsyntax.Expression
	// Conditions are those that all the members with this limit have.
	Conditions []facts.Condition
	// IsNew is true if the source allowed it to exceed the length of the key list.
	IsNew bool
}

// Form is what tells the instances of a group apart.
type Form uint8

const (
	// Keyed instances have the key of an item.
	Keyed Form = iota
	// Crossed instances have a key for each combination of two factors' keys.
	Crossed
	// Numbered instances keep their count.
	Numbered
)

// Group is the candidates of one module that get the same keys. A factor may have no members.
type Group struct {
	Form    Form
	Members []*Member
	// Users lists the members, and those of the products that the group is a factor of.
	Users []*Member
	// Count decides the size. It is the length of a list, if any member's count is.
	Count facts.Count
	// Conditions are those that every user has.
	Conditions []facts.Condition

	// List is the key list, and Key is as key_by takes it.
	List hclsyntax.Expression
	Key  string
	// Limit is set if the count takes only the first items of the key list.
	Limit *Limit
	// Uniform is true if the items, with their columns, are all of one type and will stay so.
	// ItemsAreKeys is true if each is a text that is its own key.
	Uniform, ItemsAreKeys bool
	// Outer and Inner are the factors of a product. The inner one changes faster.
	Outer, Inner *Group
	// Keys gives the keys in order, in each instance of the module.
	Keys map[*facts.Instance][]string

	Bindings []*Binding
	// Runs lists the runs of numbers in the group's keyed_slots, if it needs one.
	Runs []Run

	lookups []*Lookup
}

// KeySeparator joins the keys of a product's factors.
const KeySeparator = "/"

// Run is one run of numbers in a keyed_slots, with one number for each key of a group.
//
// count.index + length(L) numbers a second run after the first. As a sum it would
// change for every key when L does, so both runs go into one allocator, which starts
// them at the same numbers and never gives a number out twice.
type Run struct {
	Group *Group
	// Prefix tells its keys from those of the other runs. The first run has none.
	Prefix string
}

// Lookup is a lookup as a group reads it. In a product, that group may be a factor.
type Lookup struct {
	facts.Lookup
	In *Member
}

// Binding is how a group reads one list other than its key list.
type Binding struct {
	Kind    BindingKind
	Lookups []*Lookup
	// Target is set if the list holds another group's instances. Its keys then stand in for them.
	Target *Group
	// Modulus is set if only the first items of the list are used.
	Modulus hclsyntax.Expression
	// Conditions are those that all of its blocks have.
	Conditions []facts.Condition
	// Key is set for a placement of objects, whose keys are then the targets.
	Key string

	// MayBeEmpty is true if an empty list is no error in the source, and MayBeNull if it is null somewhere.
	MayBeEmpty, MayBeNull bool
	// Sliced is true if a parallel list is as long as the whole key list of a limited group.
	Sliced bool
	// Direct is true if the source fails when the list is too short.
	Direct bool
	// HoldsNumbers is true if the items are numbers, and Repeats if a placement may have a target twice.
	HoldsNumbers, Repeats bool
}

// List returns the list that the binding reads.
func (b *Binding) List() hclsyntax.Expression { return b.Lookups[0].List }

// IsParallel reports whether each item of the list belongs to one key, and goes when that does.
func (b *Binding) IsParallel() bool {
	return b.Kind == Column || b.Kind == SideMap || b.Kind == AtPosition
}

// BindingKind is what stands in for a position in a binding's list.
type BindingKind uint8

const (
	// Column is a parallel list that is joined to the key list by zip_by.
	Column BindingKind = iota
	// SideMap is a parallel list in a map of its own. As a column it would be needed
	// too early or too often, or would make all the items sensitive.
	SideMap
	// AtPosition is a parallel list that may have another length than the key list. It is read
	// where the instance's key stands.
	AtPosition
	// Placement is a list whose values a keyed_placement deals out and remembers.
	Placement
	// ByNumber is a list or a map that is indexed by the instance's slot or its own number.
	ByNumber
)

// Use is what replaces a node that holds count.index.
type Use struct {
	Kind UseKind
	In   *Member
	// Group is the one whose key, item, binding or allocator it reads.
	Group   *Group
	Lookup  *Lookup
	Binding *Binding
	// Run is the run of a Slot, and Addends are the other terms of the sum that it replaces.
	Run     int
	Addends []hclsyntax.Expression
}

// UseKind is the kind of a [Use]. The first three replace a lookup, and the others a number.
type UseKind uint8

const (
	// OwnKey is the instance of another block that has the same key.
	OwnKey UseKind = iota
	// OwnItem is the instance's item in the key list.
	OwnItem
	// Bound is its item in a binding's list.
	Bound
	// Slot is its number from a keyed_slots.
	Slot
	// Position is where its key stands, for a pick from a parallel list or among a single instance.
	Position
	// Zero picks from a block that has at most one instance.
	Zero
	// FactorNumber is the number that an instance of a product has in a factor that keeps its numbers.
	FactorNumber
	// IsFirst replaces a test that count.index is 0.
	IsFirst
	// IsLater replaces a test that it is not.
	IsLater
	// HasItems replaces the test whether a lookup's list has an item at the instance's position.
	HasItems
)
