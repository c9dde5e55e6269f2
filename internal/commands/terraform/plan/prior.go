package plan

import (
	"encoding/json"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Unplanned is an object in state that a partial plan leaves out.
type Unplanned struct {
	Path address.Address
	// DependsOn names the blocks that state records it to depend on.
	DependsOn []string
}

// readPriorState takes from the state what the changes don't tell: recorded
// dependencies, objects that were not planned, and values from before the refresh.
func (p *Plan) readPriorState(doc document) error {
	byAddress := make(map[string]*Instance, len(p.Instances))
	for _, x := range p.Instances {
		byAddress[x.Address] = x
	}
	for _, drifted := range doc.ResourceDrift {
		if x := byAddress[drifted.Address]; x != nil {
			x.stored = drifted.Change.Before
		}
	}
	for queue := []stateModule{doc.PriorState.Values.RootModule}; len(queue) > 0; queue = append(queue[1:], queue[0].ChildModules...) {
		for _, object := range queue[0].Resources {
			if object.Mode != tfjson.ManagedResourceMode || object.DeposedKey != "" {
				continue
			}
			if x := byAddress[object.Address]; x != nil {
				for _, name := range object.DependsOn {
					x.Block.recorded[name] = true
				}
				continue
			}
			path, err := address.Parse(object.Address)
			if err != nil {
				return err
			}
			p.Unplanned = append(p.Unplanned, Unplanned{path, object.DependsOn})
		}
	}
	return nil
}

// Stored returns the object's attributes as the state holds them, which is before
// the plan's refresh. It is nil if the state has no such object.
func (x *Instance) Stored() (json.RawMessage, error) {
	if x.stored != nil || x.Created() {
		return x.stored, nil
	}
	return json.Marshal(x.raw.Before)
}

// DeletedOutside reports whether the state has an object which the refresh found gone.
func (x *Instance) DeletedOutside() bool {
	return x.Created() && x.stored != nil
}

// LeftOutOf returns the unplanned objects that might have to move with the given
// resources and modules: those in one of their blocks, those that depend on one,
// and those that are repeated over the same list.
func (p *Plan) LeftOutOf(moved []address.Address) (leftOut []string) {
	if len(p.Unplanned) == 0 {
		return nil
	}
	blocks, lists := map[string]bool{}, map[string]bool{}
	for _, path := range moved {
		blocks[path.Block()] = true
		for _, list := range p.config.repeatedOver(path) {
			lists[list] = true
		}
	}
	isMoved := func(path address.Address) bool {
		for i := range path {
			if blocks[path[:i+1].Block()] || slices.ContainsFunc(p.config.repeatedOver(path[:i+1]), func(list string) bool { return lists[list] }) {
				return true
			}
		}
		return false
	}
	movedByName := map[string]bool{}
	dependencyIsMoved := func(name string) bool {
		if _, seen := movedByName[name]; !seen {
			path, err := address.Parse(name)
			movedByName[name] = err == nil && isMoved(path)
		}
		return movedByName[name]
	}
	for _, object := range p.Unplanned {
		// A guard is what stops the plan of a shift, and holds no item's object.
		isGuard := strings.HasPrefix(object.Path.Last().Name, "keyed_guard.")
		if isMoved(object.Path) || (!isGuard && slices.ContainsFunc(object.DependsOn, dependencyIsMoved)) {
			leftOut = append(leftOut, object.Path.String())
		}
	}
	return leftOut
}
