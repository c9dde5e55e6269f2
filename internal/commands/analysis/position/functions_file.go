package position

import (
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// These functions read files. A template is followed like any other source, and a data
// file shows which of its parts are lists.
func init() {
	register(1, call.file, "file")
	register(2, call.templateFile, "templatefile")
	register(1, func(c call) *value { return c.decoded(ctyjson.ImpliedType) }, "jsondecode")
	register(1, func(c call) *value { return c.decoded(ctyyaml.ImpliedType) }, "yamldecode")
	register(1, call.table, "csvdecode")
	register(2, func(c call) *value { return opaque(set, c.lost().all) }, "fileset")
}

func (c call) file() *value {
	v := opaque(scalar, c.lost().all)
	v.content = func() []byte { return c.source.Content(c.Args[0]) }
	return v
}

func (c call) templateFile() *value {
	// A template that calls templatefile might call itself.
	if c.template == nil {
		if template := c.source.Template(c.Args[0]); template != nil {
			inner := env{scope: c.scope, template: c.values[1]}
			return opaque(scalar, inner.evaluate(template).all.written())
		}
	}
	return opaque(scalar, c.positions().lostIn("a template that was not read"))
}

func (c call) decoded(impliedType func([]byte) (cty.Type, error)) *value {
	v := c.lost()
	if content := c.values[0].content; content != nil {
		if t, err := impliedType(content()); err == nil {
			return v.convertedTo(t)
		}
	}
	return v
}

func (c call) table() *value {
	return c.lost().convertedTo(cty.List(cty.Map(cty.String)))
}
