package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Sources is what an expression refers to, followed through the variables and
// outputs of modules.
type Sources struct {
	// Lists are the variables, locals and data sources that could give each
	// instance a value of its own. Variables known to hold one value are left out.
	Lists []List
	// Blocks names the resources.
	Blocks []string
	// Position means count.index, and Scalar a variable that is known to hold one value.
	Position, Scalar bool
	// Hidden means that some of it comes from a local or a data source, which may
	// hold anything, or that the plan doesn't show the expression.
	Hidden bool
}

// Names reports whether the expression refers to a block.
func (s Sources) Names(b *Block) bool {
	return slices.Contains(s.Blocks, b.Name)
}

// ReadsOnly reports whether the expression refers to a block, and to no other block and no
// variable that holds one value.
func (s Sources) ReadsOnly(b *Block) bool {
	return !s.Scalar && len(s.Blocks) > 0 && !slices.ContainsFunc(s.Blocks, func(name string) bool { return name != b.Name })
}

// MayReadObject reports whether the value could come from some resource.
func (s Sources) MayReadObject() bool {
	return s.Hidden || len(s.Blocks) > 0
}

// MayReadList reports whether the value could come from some list.
func (s Sources) MayReadList() bool {
	return s.Hidden || len(s.Lists) > 0
}

// List is a variable, a local or a data source.
type List struct {
	// Name includes the module, as in module.network.var.zones.
	Name string
	// Items holds the strings and numbers within each item. It is nil unless the
	// plan shows the value and that is a list.
	Items [][]string
}

type sourcesKey struct {
	column *Column
	depth  int
}

// Sources returns the sources of a column. Its lists are named as the module at
// the given depth knows them, where the root is at depth 0.
func (b *Block) Sources(c *Column, depth int) Sources {
	return b.follow(sourcesKey{c, depth}, func() []*tfjson.Expression { return b.expressions(c) }, b.MayBeDynamic(c))
}

// allSources returns the sources of all the block's arguments together.
func (b *Block) allSources() Sources {
	return b.follow(sourcesKey{}, func() []*tfjson.Expression {
		return append(slices.Collect(maps.Values(b.resource.Expressions)), b.resource.CountExpression, b.resource.ForEachExpression)
	}, false)
}

func (b *Block) follow(key sourcesKey, expressions func() []*tfjson.Expression, dynamic bool) Sources {
	if b.resource == nil || dynamic {
		return Sources{Hidden: true, Position: true}
	}
	if found, ok := b.sources[key]; ok {
		return found
	}
	f := follower{depth: key.depth, seen: map[string]bool{}}
	for _, e := range expressions() {
		f.expression(b.module, e, b.resource.ForEachExpression, true)
	}
	b.sources[key] = f.Sources
	return f.Sources
}

// follower collects the sources of expressions.
type follower struct {
	Sources
	depth int
	seen  map[string]bool
}

// expression follows the references of e, which is in module m, within a block
// that has the given for_each. Unless listing is set, only blocks are collected.
func (f *follower) expression(m *configModule, e, forEach *tfjson.Expression, listing bool) {
	for _, reference := range references(e) {
		names := words(reference)
		if len(names) < 2 {
			continue
		}
		switch names[0] {
		case "count":
			f.Position = f.Position || listing
			continue
		case "each":
			f.expression(m, forEach, nil, listing)
			continue
		}
		if visit := fmt.Sprint(listing, m.prefix, reference); !f.seen[visit] {
			f.seen[visit] = true
			f.reference(m, reference, names, listing)
		}
	}
}

func (f *follower) reference(m *configModule, reference string, names []string, listing bool) {
	switch names[0] {
	case "path", "terraform", "self":
	case "var":
		passUp := m.depth > f.depth && m.call.Expressions[names[1]] != nil
		if items, isScalar := m.variable(names[1:]); listing && !passUp && isScalar {
			f.Scalar = true
		} else if listing && !passUp {
			f.Lists = append(f.Lists, List{m.prefix + reference, items})
		}
		if m.parent != nil {
			f.expression(m.parent, m.call.Expressions[names[1]], m.call.ForEachExpression, listing && passUp)
		}
	case "local", "data", "ephemeral":
		f.Hidden = true
		if listing {
			f.Lists = append(f.Lists, List{Name: m.prefix + reference})
		}
	case "module":
		// After an index that is an expression, the plan doesn't say which output is read.
		if child := m.children["module."+names[1]]; child != nil {
			for _, name := range slices.Sorted(maps.Keys(child.Outputs)) {
				if output := child.Outputs[name]; output != nil && (len(names) == 2 || names[2] == name) {
					f.expression(child, output.Expression, nil, false)
				}
			}
		}
	default:
		f.Blocks = append(f.Blocks, m.prefix+names[0]+"."+names[1])
	}
}

// variable describes the value of a variable, or of an attribute within one, as
// far as the plan shows it. An argument that is computed from a single variable of
// the calling module is taken to have that variable's items.
func (m *configModule) variable(names []string) (items [][]string, isScalar bool) {
	var v any // JSON
	switch {
	case m.parent == nil && m.variables[names[0]] != nil:
		v = m.variables[names[0]].Value
	case m.parent != nil && m.call.Expressions[names[0]] != nil:
		argument := m.call.Expressions[names[0]]
		if from := references(argument); len(from) == 1 && strings.HasPrefix(from[0], "var.") {
			items, _ = m.parent.variable(append(words(from[0])[1:], names[1:]...))
			return items, false
		} else if len(from) == 0 && argument.ExpressionData != nil {
			v = argument.ConstantValue
		}
	case m.Variables[names[0]] != nil:
		v = m.Variables[names[0]].Default
	}
	for _, name := range names[1:] {
		v = asObject(v)[name]
	}
	switch v := v.(type) {
	case nil, map[string]any:
		return nil, false
	case []any:
		items = make([][]string, len(v))
		for i, item := range v {
			items[i] = scalarsIn(item)
		}
		return items, len(v) == 0
	default:
		return nil, true
	}
}

// scalarsIn returns the strings and numbers within a JSON value.
func scalarsIn(v any) (scalars []string) {
	switch v := v.(type) {
	case nil, bool:
	case map[string]any:
		for _, within := range v {
			scalars = append(scalars, scalarsIn(within)...)
		}
	case []any:
		for _, within := range v {
			scalars = append(scalars, scalarsIn(within)...)
		}
	default:
		scalars = append(scalars, fmt.Sprint(v))
	}
	return scalars
}

// MayComeFromPosition reports whether a column could be computed from an index.
// It can't if it only reads variables, which the plan shows to hold its values.
func (b *Block) MayComeFromPosition(c *Column) bool {
	sources := b.Sources(c, 0)
	if sources.Position || sources.MayReadObject() {
		return true
	}
	shown := map[string]bool{}
	for _, list := range sources.Lists {
		for _, scalar := range slices.Concat(list.Items...) {
			shown[scalar] = true
		}
	}
	return slices.ContainsFunc(b.Instances, func(x *Instance) bool { return !x.Removed() && !shown[x.After.At(c).Value] })
}
