package position

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// findEnds records the flows that end in this scope, and then in those that it calls.
func (s *scope) findEnds() {
	for _, b := range s.source.Blocks {
		r := s.repetition(b)
		if b.Type == "data" {
			continue
		}
		for _, name := range []string{"count", "for_each"} {
			if expr := source.Argument(b.Body, name); expr != nil {
				s.end(b, argument{name: name, at: expr.Range(), positions: r.positions})
			}
		}
		r.env.eachArgument(b.Body, "", func(a argument) {
			a.positions = s.ending(b, a)
			s.end(b, a)
		})
	}
	for _, b := range s.source.Blocks {
		if child := s.children[b]; child != nil {
			child.findEnds()
		}
	}
}

// ending returns those of an argument's positions that end at its block.
func (s *scope) ending(b *source.Block, a argument) traces {
	switch {
	case b.Type == "resource" && a.name == "initial" && isKeyed(b, ""):
		// The provider reads an entry of initial only while its key is new.
		return nil
	case b.Type == "resource":
		return a.positions
	case s.block(b).Unread:
		return a.positions.lostIn(b.Name + ", which was not read")
	}
	// The positions go on into the module. But what its own count.index picks makes the
	// module's instances stand for items, whatever they then do with them.
	return slices.DeleteFunc(slices.Clone(a.positions), func(t trace) bool { return t.stage != picked || t.start.Block != s.block(b) })
}

func (s *scope) end(b *source.Block, a argument) {
	if len(a.positions) == 0 {
		return
	}
	last := stepAt(a.at, "ends in the "+a.name+" of "+b.Name)
	for _, t := range a.positions {
		end := t.endIn(s.block(b), a.name)
		end.Entries = a.entriesWith(t)
		if end.Kind == Number && end.InKeys() {
			end.Kind = Key
		}
		// Even an instance's own number may pick from a list in there, unless it went in as a name.
		mayPick := t.stage == lost && !t.inText
		s.Flows = append(s.Flows, Flow{t.start, end, t.way.then(last), mayPick})
	}
}

// endIn returns what the position has become when it reaches an argument of a block.
func (t trace) endIn(b *Block, argument string) End {
	end := End{Block: b, Argument: argument, Picked: t.picked, Obstacle: t.obstacle}
	switch {
	case t.stage == picked:
		end.Kind = Pick
	case t.isNumber():
		end.Kind, end.WithLength, end.InFirstTest = Number, t.withLength, t.inFirstTest
	}
	return end
}

// shifts reports whether a flow depends on the order of a list that an edit can change.
func shifts(f Flow) bool {
	if p := f.End.Picked; p != nil {
		return !p.Own && (f.Start.order.shifts() || p.order.shifts())
	}
	return f.Start.order.shifts()
}

// argument is an argument of a block, or of a block within it.
type argument struct {
	name      string
	at        hcl.Range
	positions traces
	// value is nil if only its positions are known.
	value *value
}

// entriesWith names the entries of the argument's map that a position reaches. It is nil if that may be any.
func (a argument) entriesWith(t trace) (names []string) {
	has := func(positions traces) bool {
		return slices.ContainsFunc(positions, func(other trace) bool { return other.state == t.state })
	}
	v := a.value
	if v == nil || v.kind != mapping || v.parts == nil || has(v.whole) || has(v.keys) || (v.parts.rest != nil && has(v.parts.rest.all)) {
		return nil
	}
	for _, p := range v.parts.named {
		if has(p.value.all) {
			names = append(names, p.name)
		}
	}
	return names
}

// notValues lists the arguments that give a block's objects no value.
var notValues = []string{"count", "for_each", "depends_on", "provider", "providers", "lifecycle.ignore_changes"}

// eachArgument evaluates the arguments of a body, and of the blocks within it. The
// prefix is the path to the body.
func (e env) eachArgument(body *hclsyntax.Body, prefix string, visit func(argument)) {
	for _, attribute := range source.Arguments(body) {
		if name := prefix + attribute.Name; !slices.Contains(notValues, name) {
			v := e.evaluate(attribute.Expr)
			visit(argument{name, attribute.SrcRange, v.all, v})
		}
	}
	for _, nested := range body.Blocks {
		switch {
		case prefix == "lifecycle.":
			// A condition changes no object.
		case nested.Type == "dynamic" && len(nested.Labels) == 1 && source.Argument(nested.Body, "for_each") != nil:
			e.eachDynamicArgument(nested, prefix+nested.Labels[0], visit)
		default:
			e.eachArgument(nested.Body, prefix+nested.Type+".", visit)
		}
	}
}

func (e env) eachDynamicArgument(dynamic *hclsyntax.Block, name string, visit func(argument)) {
	iterator := dynamic.Labels[0]
	if expr := source.Argument(dynamic.Body, "iterator"); expr != nil {
		iterator = hcl.ExprAsKeyword(expr)
	}
	forEach := source.Argument(dynamic.Body, "for_each")
	items := e.evaluate(forEach)
	visit(argument{name: name, at: forEach.Range(), positions: items.whole})
	key, item := e.iterate(items, forEach, iterator+".key")
	for _, content := range dynamic.Body.Blocks {
		e.bind(iterator, object(part{"key", key}, part{"value", item})).eachArgument(content.Body, name+".", visit)
	}
}
