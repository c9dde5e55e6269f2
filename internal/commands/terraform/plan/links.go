package plan

import "slices"

// Link is a value of one object that identifies another.
type Link struct {
	Column *Column
	Parent *Instance
	// ByName means that the user chose the value, as with a name, and the provider
	// did not make it up. The child could then have the same value by chance.
	ByName bool
}

// LinkedIn returns the links that x holds in a column.
func (x *Instance) LinkedIn(c *Column) []Link {
	from, _ := slices.BinarySearchFunc(x.Links, c.id, func(l Link, id int) int { return l.Column.id - id })
	to := from
	for to < len(x.Links) && x.Links[to].Column == c {
		to++
	}
	return x.Links[from:to]
}

// link relates the old objects. A link needs two things: the plan's references
// or recorded dependencies must allow it, and the value must identify the parent
// among the instances of its block.
func (p *Plan) link() {
	dependencies := map[*Block][]*Block{}
	index := newIdentities()
	for _, b := range p.Blocks {
		dependencies[b] = b.Dependencies()
		for _, parent := range dependencies[b] {
			index.add(parent)
		}
	}
	lastChild := map[*Instance]*Instance{}
	for _, b := range p.Blocks {
		if len(dependencies[b]) == 0 {
			continue
		}
		b.findLinks(index)
		for _, x := range b.Instances {
			for _, l := range x.Links {
				if lastChild[l.Parent] != x {
					lastChild[l.Parent] = x
					x.Parents, l.Parent.Children = append(x.Parents, l.Parent), append(l.Parent.Children, x)
				}
			}
		}
	}
}

// relation is a column of a child block, and a block that it may refer to.
type relation struct {
	column *Column
	parent *Block
}

// linkTally is what is known of one relation over all the child block's instances.
type linkTally struct {
	allowed, direct bool
	// depth is how many modules are around both blocks.
	depth int
	// byName counts the links by name, and refuted means that one of them didn't
	// follow its parent's change.
	byName  int
	refuted bool
}

func (b *Block) findLinks(index *identities) {
	tallies := map[relation]*linkTally{}
	filled := map[*Column]int{}
	mayRefer := map[*Column]bool{}
	for _, x := range b.Instances {
		for _, l := range x.Before.Leaves {
			filled[l.Column]++
			if filled[l.Column] == 1 {
				mayRefer[l.Column] = !l.Column.IsID() && b.Sources(l.Column, 0).MayReadObject()
			}
			if !mayRefer[l.Column] || l.Kind == Bool {
				continue
			}
			for text, whole := range index.mentionedIn(l.Value) {
				for _, parent := range index.holders[text] {
					r := relation{l.Column, parent}
					if tallies[r] == nil {
						tallies[r] = b.newTally(r)
					}
					tallies[r].consider(x, l, index, parent, text, whole)
				}
			}
		}
	}
	// A name is too easily shared by chance. It counts only if the whole column
	// holds the parent block's names, and no id contradicts it.
	for _, x := range b.Instances {
		byID := map[*Block]*Instance{}
		for _, l := range x.Links {
			if !l.ByName {
				byID[l.Parent.Block] = l.Parent
			}
		}
		x.Links = slices.DeleteFunc(x.Links, func(l Link) bool {
			tally, certain := tallies[relation{l.Column, l.Parent.Block}], byID[l.Parent.Block]
			return l.ByName && (tally.refuted || tally.byName < filled[l.Column] || (certain != nil && certain != l.Parent))
		})
	}
}

func (b *Block) newTally(r relation) *linkTally {
	sources := b.Sources(r.column, 0)
	direct := sources.Names(r.parent)
	// The old value came from the old configuration, which may have named a block that is gone.
	recorded := b.recorded[r.parent.Name] && (sources.Hidden || r.parent.Vanished())
	mine, theirs := b.Instances[0].Module.Path, r.parent.Instances[0].Module.Path
	depth := 0
	for depth < min(len(mine), len(theirs)) && mine[depth].Name == theirs[depth].Name {
		depth++
	}
	return &linkTally{allowed: r.parent != b && (direct || recorded), direct: direct, depth: depth}
}

// consider adds a link to x if the text, found in one of its leaves, identifies
// an object of the parent block.
func (t *linkTally) consider(x *Instance, l Leaf, index *identities, parent *Block, text string, whole bool) {
	if !t.allowed {
		return
	}
	owner, ok := index.owner(parent, x.Module, t.depth, text)
	if !ok || (owner.byName && !whole) || (owner.kind == Number && !t.direct) {
		return
	}
	// An ARN and the id within it make one link.
	link := Link{l.Column, owner.instance, owner.byName}
	if n := len(x.Links); n > 0 && x.Links[n-1] == link {
		return
	}
	x.Links = append(x.Links, link)
	if owner.byName {
		t.byName++
		parentGivesItUp := owner.instance.Stays() && !slices.ContainsFunc(owner.instance.After.Leaves, func(after Leaf) bool { return after.Value == text })
		t.refuted = t.refuted || (parentGivesItUp && x.Keeps(l.Column) && text == l.Value)
	}
}
