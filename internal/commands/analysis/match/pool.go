package match

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

type pool struct {
	sources, targets []*plan.Instance
	// old holds the sources, and the objects that stay in the same block. A target
	// that is like one of those is no evidence about a source.
	old []*plan.Instance
	// bystanders are the old objects of the same type, in blocks that have not vanished.
	bystanders []*plan.Instance
	// renamed means that the sources' blocks have vanished, and anyModule that
	// scopes don't apply, since the sources may have left their module.
	renamed, anyModule bool
	// mixed means that its sources, or its targets, are in several blocks.
	mixed bool
	// keyedWith is how many modules were paired when keys were last looked for.
	keyedWith int
	// alike is the result of [matching.alike] when alikeWith sources were paired.
	alike     groups
	alikeWith int
	// losing remembers the answer of [pool.losingTheirTexts].
	losing []*plan.Instance
	// named remembers the columns in which its sources have names.
	named map[*plan.Column]bool
	// titles remembers the answer of [matching.titlesIn].
	titles [2]titleIndex
	// nameCounts counts the objects with which a source may share its name.
	nameCounts map[plan.Leaf]int
}

func poolsOf(p *plan.Plan) []*pool {
	type kind struct{ provider, resourceType string }
	var own, renamed []*pool
	byKind := map[kind]*pool{}
	for _, b := range p.Blocks {
		all := byKind[kind{b.Provider, b.Type}]
		if all == nil {
			all = &pool{renamed: true}
			byKind[kind{b.Provider, b.Type}], renamed = all, append(renamed, all)
		}
		block := &pool{}
		for _, x := range b.Instances {
			if x.Created() {
				block.targets = append(block.targets, x)
				continue
			}
			block.old = append(block.old, x)
			// A vanished block whose objects are forgotten was handed over on purpose.
			if x.Action == plan.Delete || (x.Action == plan.Forget && !b.Vanished()) {
				block.sources = append(block.sources, x)
			}
		}
		all.targets = append(all.targets, block.targets...)
		if b.Vanished() {
			all.sources, all.old = append(all.sources, block.sources...), append(all.old, block.sources...)
			continue
		}
		all.bystanders = append(all.bystanders, block.old...)
		if len(block.sources) > 0 && len(block.sources) < len(b.Instances) {
			own = append(own, block)
		}
	}
	renamed = slices.DeleteFunc(renamed, func(p *pool) bool { return len(p.sources) == 0 || len(p.targets) == 0 })
	pools := slices.Concat(own, renamed)
	for _, p := range renamed {
		p.mixed = p.sources[0].Block != p.sources[len(p.sources)-1].Block || p.targets[0].Block != p.targets[len(p.targets)-1].Block
		anywhere := *p
		anywhere.anyModule = true
		pools = append(pools, &anywhere)
	}
	return pools
}

// final reports whether a source that finds no target here will find none elsewhere.
func (p *pool) final() bool {
	return !p.renamed || p.anyModule
}
