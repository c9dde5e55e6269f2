package plan

import (
	"hash/maphash"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Block is a resource block, with its instances in every instance of its module.
type Block struct {
	// Name is its address without keys.
	Name, Type, Provider string
	Instances            []*Instance

	plan *Plan
	root *Column
	// sensitive holds the columns in which some object's value is marked as a whole.
	sensitive map[*Column]bool
	// planned holds the columns that some new object sets, if only to a zero value.
	planned          map[*Column]bool
	plannedSignature uint64
	// recorded names the blocks that state records its objects to depend on. That
	// includes what they reach through locals, and through other blocks.
	recorded map[string]bool

	// module and resource are nil if the configuration doesn't have them.
	module   *configModule
	resource *tfjson.ConfigResource
	// sets and sources remember the answers of the methods of those names.
	sets    map[*Column]bool
	sources map[sourcesKey]Sources
}

// Vanished reports whether the configuration no longer has the block.
func (b *Block) Vanished() bool {
	return b.plan.config != nil && b.resource == nil
}

// ProviderConfig names the provider block that it uses, such as aws.west. It is empty if
// the configuration doesn't have the block.
func (b *Block) ProviderConfig() string {
	if b.resource == nil {
		return ""
	}
	// A module that is passed no configuration has its own address before the name.
	key := b.resource.ProviderConfigKey
	return key[strings.LastIndex(key, ":")+1:]
}

// Entry returns the column of one element of an attribute that is a map or a list.
func (b *Block) Entry(attribute string, key address.Key) *Column {
	step := value.Step{Name: key.Name}
	if key.Kind == address.Counted {
		step = value.Step{Kind: value.Index, Index: key.Index}
	}
	return b.root.child(value.Step{Name: attribute}).child(step)
}

// Plans reports whether some new object of the block sets a column. What none
// sets, but an old object has, is a default that the provider filled in.
func (b *Block) Plans(c *Column) bool {
	return b.planned[c]
}

// Sets reports whether the configuration sets a column. It can't see into
// dynamic blocks. For a vanished block it goes by the others of its type, and
// with no configuration at all, it says yes to all but ids.
func (b *Block) Sets(c *Column) bool {
	sets, known := b.sets[c]
	if known {
		return sets
	}
	switch attributes := b.plan.config.attributesOf(b.Type); {
	case b.resource != nil:
		sets = len(b.expressions(c)) > 0
	case attributes != nil:
		sets = attributes[c.Attribute()]
	default:
		sets = !c.IsID()
	}
	b.sets[c] = sets
	return sets
}

// MayBeDynamic reports whether a dynamic block could be what sets a column.
func (b *Block) MayBeDynamic(c *Column) bool {
	return c.Path.HasEach() && !b.Sets(c)
}

// expressions returns the expressions that set a column. Nested blocks may have one each.
func (b *Block) expressions(c *Column) (found []*tfjson.Expression) {
	if b.resource == nil {
		return nil
	}
	bodies := []map[string]*tfjson.Expression{b.resource.Expressions}
	for _, step := range c.Path {
		if step.Kind == value.Each {
			continue
		}
		var nested []map[string]*tfjson.Expression
		for _, body := range bodies {
			if e := body[step.Name]; e != nil && e.ExpressionData != nil && len(e.NestedBlocks) > 0 {
				nested = append(nested, e.NestedBlocks...)
			} else if e != nil && e.ExpressionData != nil {
				found = append(found, e)
			}
		}
		bodies = nested
		if len(bodies) == 0 {
			break
		}
	}
	return found
}

// DependsOn reports whether the configuration or the state shows that b depends on other.
func (b *Block) DependsOn(other *Block) bool {
	return b.recorded[other.Name] || b.RefersTo(other)
}

// RefersTo reports whether the configuration shows a reference from b to other.
func (b *Block) RefersTo(other *Block) bool {
	return b.allSources().Names(other)
}

// Dependencies returns the other blocks of the plan on which b depends.
func (b *Block) Dependencies() (blocks []*Block) {
	names := slices.Clone(b.allSources().Blocks)
	for name := range b.recorded {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if other := b.plan.blocks[name]; other != nil && other != b {
			blocks = append(blocks, other)
		}
	}
	return blocks
}

// MayReadFrom reports whether the configuration could give b a value of other's,
// as opposed to only waiting for it.
func (b *Block) MayReadFrom(other *Block) bool {
	return b.mayRead(b.allSources(), other)
}

// MayFillFrom is [Block.MayReadFrom] for one of b's columns.
func (b *Block) MayFillFrom(c *Column, other *Block) bool {
	return b.mayRead(b.Sources(c, 0), other)
}

func (b *Block) mayRead(sources Sources, other *Block) bool {
	return sources.Names(other) || (sources.Hidden && b.DependsOn(other))
}

// neverReplacing lists attributes that are updated in place, by the start of a resource type.
var neverReplacing = map[string][]string{"aws_": {"tags", "tags_all"}, "terraform_data": {"input"}}

// NeverReplacedFor reports whether a change in a column is known to force no replacement.
func (b *Block) NeverReplacedFor(c *Column) bool {
	for prefix, attributes := range neverReplacing {
		if strings.HasPrefix(b.Type, prefix) && slices.Contains(attributes, c.Attribute()) {
			return true
		}
	}
	return false
}

// IsKeyed reports whether the block is one of this provider's resources.
func (b *Block) IsKeyed() bool {
	return isKeyedType(b.Type)
}

func isKeyedType(resourceType string) bool {
	return strings.HasPrefix(resourceType, "keyed_")
}

// PlannedSignature is the same for blocks of one type that plan the same columns.
func (b *Block) PlannedSignature() uint64 {
	if b.plannedSignature == 0 {
		b.plannedSignature = 1
		for c := range b.planned {
			b.plannedSignature += maphash.Comparable(seed, c)
		}
	}
	return b.plannedSignature
}

// MayDependOn reports whether the configuration refers from b to other, or could
// do so through a local.
func (b *Block) MayDependOn(other *Block) bool {
	return b.allSources().Hidden || b.DependsOn(other)
}
