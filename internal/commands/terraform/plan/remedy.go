package plan

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Move is a change of address, for a resource instance or a module instance.
type Move struct {
	From, To address.Address
}

// Remedy says what a remedy means to do with the old objects of a plan.
type Remedy struct {
	// Paths gives the new address of each object that moves.
	Paths map[*Instance]address.Address
	// Dropped holds the objects whose items have left their list.
	Dropped map[*Instance]bool
}

// NewRemedy returns a remedy that does nothing yet.
func NewRemedy() Remedy {
	return Remedy{map[*Instance]address.Address{}, map[*Instance]bool{}}
}

// PathOf returns the address that an object has once the remedy is in place.
func (r Remedy) PathOf(x *Instance) address.Address {
	if path, moves := r.Paths[x]; moves {
		return path
	}
	return x.Path()
}

// Trace gives an [Instance.Origin] to the objects that the remedy moved, in the plan that
// was made with it in place.
func (r Remedy) Trace(second *Plan) {
	byPath := second.ByPath()
	for x, path := range r.Paths {
		if y := byPath[path.String()]; y != nil {
			y.Origin, y.PreviousAddress = x, x.PreviousAddress
		}
	}
}

// Imagine returns the plan as it might be with moved blocks for a remedy, each of whose
// objects this plan destroys. It stands in for a rehearsal, and knows less than one: what
// is unknown at a new address stays unknown, and no change there forces a replacement.
func (p *Plan) Imagine(r Remedy) (*Plan, error) {
	imagined := *p
	imagined.clear()
	arriving, successors := map[string]*Instance{}, map[string][]string{}
	for x, path := range r.Paths {
		arriving[path.String()] = x
		if !slices.Contains(successors[x.Block.Name], path.Block()) {
			successors[x.Block.Name] = append(successors[x.Block.Name], path.Block())
		}
	}
	byPath := p.ByPath()
	for _, x := range p.Instances {
		path, change, old := r.PathOf(x), *x.raw, x
		if r.Paths[x] != nil && byPath[path.String()] != nil {
			continue
		} else if comer := arriving[path.String()]; comer != nil && comer != x {
			old, change.Actions = comer, updateActions
			change.Before, change.BeforeSensitive = comer.raw.Before, comer.raw.BeforeSensitive
		}
		module, err := imagined.module(path.Module().String())
		if err != nil {
			return nil, err
		}
		y := &Instance{Address: path.String(), PreviousAddress: x.PreviousAddress, Module: module, Step: path.Last(), raw: &change}
		imagined.addInstance(y, x.Block.Type, x.Block.Provider)
		if y.Created() || (len(y.Block.Instances) > 1 && len(y.Block.recorded) > 0) {
			continue
		}
		for name := range old.Block.recorded {
			for _, name := range append(successors[name], name) {
				y.Block.recorded[name] = true
			}
		}
	}
	imagined.link()
	r.Trace(&imagined)
	return &imagined, nil
}

// Moves returns the fewest moved blocks that make up the remedy, in the plan's order. A module
// instance in which everything keeps its place needs only one.
func (r Remedy) Moves(p *Plan) (moves []Move) {
	whole, written := r.wholeModules(p), map[*Module]bool{}
	for _, x := range p.Instances {
		var outermost *Module
		for module := x.Module; module != nil; module = module.Parent {
			if whole[module] != nil {
				outermost = module
			}
		}
		if outermost == nil && r.Paths[x] != nil {
			moves = append(moves, Move{x.Path(), r.Paths[x]})
		} else if outermost != nil && !written[outermost] {
			written[outermost], moves = true, append(moves, Move{outermost.Path, whole[outermost]})
		}
	}
	return moves
}

// wholeModules returns the new address of each module instance whose objects all go to one
// other instance, which gets no others, and keep their places within it.
func (r Remedy) wholeModules(p *Plan) map[*Module]address.Address {
	whole, objects, arrivals := map[*Module]address.Address{}, map[*Module]int{}, map[string]int{}
	for _, x := range p.Instances {
		from, to := x.Path(), r.Paths[x]
		for module := x.Module; module != p.Root; module = module.Parent {
			depth := len(module.Path)
			keepsPlace := len(to) == len(from) && slices.Equal(to[depth:], from[depth:]) && to[depth-1] != from[depth-1]
			objects[module]++
			if keepsPlace && (objects[module] == 1 || slices.Equal(whole[module], to[:depth])) {
				whole[module] = to[:depth]
			} else {
				delete(whole, module)
			}
		}
		for depth := 1; depth < len(to); depth++ {
			arrivals[to[:depth].String()]++
		}
	}
	for module, to := range whole {
		if other := p.modules[to.String()]; arrivals[to.String()] != objects[module] || (other != nil && other.Existed) {
			delete(whole, module)
		}
	}
	return whole
}
