package position

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Origins says which blocks give a list its items. It marks the value of each block, and
// lets the marks flow as positions do, in an analysis of its own.
type Origins struct{ analysis *analysis }

// TraceOrigins returns the origins below some root modules, with some choices taken as made.
func TraceOrigins(chosen Chosen, roots ...*source.Scope) Origins {
	a := newAnalysis()
	a.marks, a.chosen = map[*Start]mark{}, chosen
	for _, root := range roots {
		a.newScope(root, nil, nil)
	}
	return Origins{a}
}

// Origin is where the items of a list come from.
type Origin struct {
	// Blocks lists the blocks that the list refers to, through any number of steps.
	Blocks []*source.Block
	// Applied gives, for an attribute of the items, a block whose result it holds. For a new
	// item, that may not be known until apply. The name "" stands for the rest of an item.
	Applied map[string]*source.Block
	// AppliedWhole is a block of which one unknown result would make the whole list unknown.
	AppliedWhole *source.Block
	// Read is true if a data source decides which items there are.
	Read bool
	// Ephemeral is true if the items take values that no plan may hold.
	Ephemeral bool
}

// Of evaluates a list in a scope, outside any block.
func (o Origins) Of(in *source.Scope, list hclsyntax.Expression) Origin {
	a := o.analysis
	v := a.scopes[in].env().evaluate(list)
	origin := Origin{
		Blocks: a.markedBy(v.all, referred), Applied: map[string]*source.Block{},
		Read: v.making != edited && len(a.markedBy(v.whole, read)) > 0, Ephemeral: len(a.markedBy(v.all, ephemeral)) > 0,
	}
	if blocks := a.markedBy(v.whole, applied); len(blocks) > 0 {
		origin.AppliedWhole = blocks[0]
	}
	item := v.item()
	parts := map[string]traces{"": item.whole.and(item.keys).and(item.unnamed().all)}
	for _, name := range item.names() {
		parts[name] = item.part(name).all
	}
	for name, positions := range parts {
		origin.Applied[name] = nil
		if blocks := a.markedBy(positions, applied); len(blocks) > 0 {
			origin.Applied[name] = blocks[0]
		}
	}
	return origin
}

// mark says that a value comes from a block, and how.
type mark struct {
	kind  markKind
	block *source.Block
	// read is [Spread.Read].
	read *source.Block
}

type markKind uint8

const (
	// referred is on the whole value of any block.
	referred markKind = iota + 1
	// applied is on what may not be known until apply.
	applied
	// read is on the results of a data source.
	read
	// ephemeral is on an ephemeral resource or variable.
	ephemeral
	// pooled is on a collection that is unknown as a whole while any instance of the block is new.
	pooled
	// spread is on what is unknown for every item while any instance of the block changes.
	spread
)

// marked returns v with a mark, if the analysis is one that keeps marks.
func (a *analysis) marked(v *value, m mark) *value {
	if a.marks == nil {
		return v
	}
	start := &Start{}
	a.marks[start] = m
	return v.dependingOn(traces{{state: state{start: start, stage: lost}}})
}

// markedBy returns the blocks whose marks of one kind are among the traces.
func (a *analysis) markedBy(all traces, k markKind) (blocks []*source.Block) {
	for _, t := range all {
		if m := a.marks[t.start]; m.kind == k && !slices.Contains(blocks, m.block) {
			blocks = append(blocks, m.block)
		}
	}
	return blocks
}

func (a *analysis) markVariable(v *value, variable *hclsyntax.Body) *value {
	if a.marks != nil && v.kind == set {
		v = a.markPooled(v.dependingOn(v.all))
	}
	if setting, ok := source.Argument(variable, "ephemeral").(*hclsyntax.LiteralValueExpr); ok && setting.Val.RawEquals(cty.True) {
		return a.marked(v, mark{kind: ephemeral})
	}
	return v
}

func (e env) markInstance(instance *value, b *source.Block) *value {
	switch {
	case e.marks == nil, e.children[b] != nil, isKeyed(b, ""):
		return instance
	case b.Type == "ephemeral":
		return e.marked(instance, mark{kind: ephemeral, block: b})
	case b.Type == "module":
		return e.marked(instance, mark{kind: applied, block: b})
	case b.Type == "resource":
		// What the source sets is as well known as the expression that sets it.
		var configured []part
		for _, argument := range source.Arguments(b.Body) {
			if !slices.Contains(notValues, argument.Name) {
				configured = append(configured, part{argument.Name, e.evaluate(argument.Expr)})
			}
		}
		return collection(mapping, configured, e.marked(returned, mark{kind: applied, block: b}))
	}
	// A data source is not read until apply while a resource that it refers to has a change pending.
	refersToResource := slices.ContainsFunc(e.markedBy(instance.all, referred), func(b *source.Block) bool { return b.Type == "resource" })
	if refersToResource || source.Argument(b.Body, "depends_on") != nil {
		instance = e.marked(instance, mark{kind: applied, block: b})
	}
	return e.markPutOff(e.marked(instance, mark{kind: read, block: b}), b)
}
