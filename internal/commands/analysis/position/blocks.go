package position

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// repetition is what the count or the for_each of a block makes of it.
type repetition struct {
	// env gives count or each its value in the block's body.
	env env
	// id is that of the block's value.
	id identity
	// kind is list for a count, mapping for a for_each, and otherwise unknown.
	kind  kind
	order order
	// positions holds those that decide which instances there are.
	positions traces
}

func (s *scope) repetition(b *source.Block) *repetition {
	if r := s.repetitions[b]; r != nil {
		return r
	}
	r := &repetition{env: s.env(), id: s.fresh()}
	if count := source.Argument(b.Body, "count"); count != nil {
		s.repeatByCount(r, b, s.once(definition{"the count of ", b.Name}, count.Range(), func() *value { return s.env().define(count) }))
	} else if forEach := source.Argument(b.Body, "for_each"); forEach != nil {
		s.repeatByKey(r, b, s.once(definition{"the for_each of ", b.Name}, forEach.Range(), func() *value { return s.env().evaluate(forEach) }))
	}
	s.repetitions[b] = r
	return r
}

func (s *scope) repeatByCount(r *repetition, b *source.Block, count *value) {
	block, at := s.block(b), source.Argument(b.Body, "count").Range()
	// A switch has only the index 0, which is no position.
	index := s.constant("0")
	r.kind, r.positions, r.order = list, count.all, order{id: count.id, fixed: true, single: true}
	if !count.size.atMostOne {
		r.order = count.size.order()
		r.order.id, r.order.blocks = count.id, []*Block{block}
		r.order.derived = slices.ContainsFunc(count.size.lengths, func(l length) bool { return l.isRearranged })
		block.Count = &Count{order: r.order, behind: s.behind(count)}
		for _, measured := range count.size.lengths {
			block.Count.Cause, block.Count.lists = Measures, union(block.Count.lists, []identity{measured.id})
			if measured.id == count.id {
				block.Count.List = measured.list
			}
		}
		start := &Start{Kind: CountIndex, List: s.source.Excerpt(at), Block: block, order: r.order}
		index = s.begin(start, at, "starts as the index of count = "+start.List).named(s.freshKey())
	}
	r.env = r.env.bind("count", object(part{"index", index}))
}

func (s *scope) repeatByKey(r *repetition, b *source.Block, items *value) {
	s.env().noteMap(items)
	key, item := items.key().named(s.freshKey()), items.item()
	r.kind, r.positions = mapping, key.all
	r.order = order{id: items.ordering().id, fixed: items.order.isConstant(), blocks: union([]*Block{s.block(b)}, items.order.blocks)}
	r.env = r.env.bind("each", object(part{"key", key}, part{"value", item.named(s.of("[]", items.id, key.id))}))
}

// instances returns the value of a reference to a block.
func (s *scope) instances(reference source.Reference) *value {
	b := reference.Block
	// A reference to one output depends on that output alone.
	output := ""
	if s.children[b] != nil {
		output = reference.Attribute()
	}
	return s.once(definition{b.Name, strings.TrimSuffix("."+output, ".")}, b.DefRange(), func() *value {
		r := s.repetition(b)
		instance := r.env.markInstance(s.instance(b, r.env, output), b)
		switch r.kind {
		case list:
			instance = collection(list, nil, instance).inOrder(r.order)
		case mapping:
			instance = instance.with(func(v *value) { v.instanceOf = s.block(b) })
			instance = collection(mapping, nil, instance).inOrder(r.order).keyedBy(r.positions)
		}
		return s.marked(instance, mark{kind: referred, block: b}).named(r.id).through(b.DefRange(), b.Name)
	})
}

// instance returns one instance of a block. For a module it has only the given output, if one is given.
func (s *scope) instance(b *source.Block, e env, output string) *value {
	child := s.children[b]
	switch {
	case child != nil && output != "":
		return object(part{output, child.output(output)})
	case child != nil:
		var outputs []part
		for _, name := range child.source.Outputs {
			outputs = append(outputs, part{name, child.output(name)})
		}
		return collection(mapping, outputs, anything)
	}
	if b.Type == "module" {
		return collection(mapping, nil, anything)
	}
	attributes := collection(mapping, e.keyedAttributes(b), e.results(b))
	if b.Type == "resource" || isKeyed(b, "keyed_map") {
		return attributes
	}
	// A data source is no end, since nothing is lost when it changes. Its results carry
	// on whatever went into it.
	var positions traces
	e.eachArgument(b.Body, "", func(a argument) { positions = positions.and(a.positions) })
	// A number may pick from a list in there, but one that went in as part of a name doesn't.
	return attributes.dependingOn(positions.changed(func(t *trace) {
		if t.isNumber() && !t.inText {
			t.stage, t.obstacle = lost, b.Name
		}
	}))
}
