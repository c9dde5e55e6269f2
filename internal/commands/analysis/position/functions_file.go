package position

import (
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// These functions read files. A template is followed like any other source, and a data
// file shows which of its parts are lists.
func init() {
	register(1, call.readFile, "file")
	register(2, call.templateFile, "templatefile")
	register(2, call.templateString, "templatestring")
	register(1, func(c call) *value { return c.decoded(ctyjson.ImpliedType) }, "jsondecode")
	register(1, func(c call) *value { return c.decoded(ctyyaml.ImpliedType) }, "yamldecode")
	register(1, call.table, "csvdecode")
	register(2, func(c call) *value { return opaque(set, c.lost().all) }, "fileset")
}

func (c call) readFile() *value {
	v := opaque(scalar, c.lost().all)
	v.file = &c
	return v
}

func (c call) templateFile() *value { return c.render(c) }

func (c call) templateString() *value {
	if file := c.values[0].file; file != nil {
		return c.render(*file)
	}
	c.source.PassOverTemplate(c.at(0), "its text doesn't come straight from a file")
	return c.unrendered()
}

// render follows the template that is named by the first argument of a call.
func (c call) render(naming call) *value {
	// A template that calls templatefile might call itself.
	if c.template != nil {
		c.source.PassOverTemplate(c.at(0), "another template renders it")
		return c.unrendered()
	}
	template := naming.source.Template(naming.Args[0])
	if template == nil {
		return c.unrendered()
	}
	return opaque(scalar, env{scope: c.scope, template: c.values[1]}.evaluate(template).all.written())
}

func (c call) unrendered() *value {
	return opaque(scalar, c.positions().lostIn("a template that was not read"))
}

func (c call) decoded(impliedType func([]byte) (cty.Type, error)) *value {
	v := c.lost()
	if file := c.values[0].file; file != nil {
		if t, err := impliedType(file.source.Content(file.Args[0])); err == nil {
			return v.convertedTo(t)
		}
	}
	return v
}

func (c call) table() *value {
	return c.lost().convertedTo(cty.List(cty.Map(cty.String)))
}
