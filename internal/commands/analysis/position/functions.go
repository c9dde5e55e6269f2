package position

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// call is a call of a function, with its arguments evaluated.
type call struct {
	env
	*hclsyntax.FunctionCallExpr
	// values holds the arguments. One that is expanded with ... stands for all its items.
	values []*value
	// expanded is that argument as a whole, if there is one.
	expanded *value
}

// function works out a call's result.
type function struct {
	// arguments is how many it needs.
	arguments int
	result    func(call) *value
}

// functions holds every function that the model knows. Any other loses the positions
// that go into it.
var functions = map[string]function{}

func register(arguments int, result func(call) *value, names ...string) {
	for _, name := range names {
		functions[name] = function{arguments, result}
	}
}

func (e env) callFunction(expr *hclsyntax.FunctionCallExpr) *value {
	name := source.FunctionName(expr)
	c := call{env: e, FunctionCallExpr: expr, values: make([]*value, len(expr.Args))}
	e.mayFail = e.mayFail || name == "try" || name == "can"
	var id identity
	for i, arg := range expr.Args {
		c.values[i] = e.evaluate(arg)
		id = e.of(name, id, c.values[i].id)
	}
	if last := len(c.values) - 1; expr.ExpandFinal && last >= 0 {
		c.expanded = c.values[last]
		c.values[last] = c.expanded.item().named(e.fresh())
	}
	result := call.lost
	if f, known := functions[name]; known && len(c.values) >= f.arguments {
		result = f.result
	}
	return c.withUnknowns(name, c.withIngredients(name, c.withLineage(name, result(c)))).named(id).through(expr.NameRange, name)
}

// positions returns all that go into the call.
func (c call) positions() (positions traces) {
	for _, v := range c.values {
		positions = positions.and(v.all)
	}
	return positions
}

// lost is the result of a function that the model can't follow.
func (c call) lost() *value {
	v := opaque(unknown, c.positions().lostIn("the function "+c.Name))
	v.size.lengths = c.size().lengths
	return v
}

// size returns what the arguments, or their items, have to do with the lengths of lists.
func (c call) size() size {
	all := size{atMostOne: true}
	for _, v := range c.values {
		if v.isSequence() {
			v = v.item()
		}
		all = all.or(v.size)
	}
	return all
}

// at returns the range of an argument.
func (c call) at(argument int) hcl.Range { return c.Args[argument].Range() }

// startIn returns a position that the function gives each of some items.
func (c call) startIn(k StartKind, items *value, argument int) *value {
	return c.startAt(k, items, c.at(argument))
}

func (c call) startAt(k StartKind, items *value, at hcl.Range) *value {
	start := &Start{Kind: k, List: c.source.Excerpt(at), order: items.ordering(), behind: c.behind(items)}
	return c.begin(start, at, "starts in "+c.Name+", as a position in "+start.List)
}
