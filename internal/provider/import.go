package provider

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// parseID parses the text of an import id into id, which starts empty, and returns
// the attributes to store. It ignores the JSON members that the resource does not
// remember.
func (m memory) parseID(id *arguments, text string) computed {
	object, err := parseObject(text)
	if err != nil {
		id.problems.Add(err)
		return nil
	}
	stored := computed{}
	for _, name := range slices.Concat(m.required, m.optional) {
		v, err := convert.Convert(value.Attribute(object, name), withOptionalAttributes(id.types[name]))
		if err != nil {
			id.problems.Addf(name, "%s is not a %s (%s)", name, id.types[name].FriendlyName(), err)
			return nil
		}
		stored[name], id.decoded[name] = v, v
	}
	if m.checkComplete(id); !id.failed() {
		maps.Copy(stored, m.restore(id))
	}
	return stored
}

// parseObject uses HCL's parser because it refuses a name that occurs twice,
// where encoding/json would keep one of the values.
func parseObject(text string) (cty.Value, error) {
	expression, diags := json.ParseExpression([]byte(text), "id")
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("it is not valid JSON, from character %d on", diags[0].Subject.Start.Byte+1)
	}
	object, diags := expression.Value(nil)
	if diags.HasErrors() {
		return cty.NilVal, errors.New(strings.TrimSuffix(diags[0].Detail, "."))
	}
	if !object.Type().IsObjectType() {
		return cty.NilVal, fmt.Errorf("it is %s, not an object", value.Describe(object))
	}
	return object, nil
}

// withOptionalAttributes lets the objects within t leave attributes out.
func withOptionalAttributes(t cty.Type) cty.Type {
	switch {
	case t.IsMapType():
		return cty.Map(withOptionalAttributes(t.ElementType()))
	case t.IsListType():
		return cty.List(withOptionalAttributes(t.ElementType()))
	case t.IsObjectType():
		return cty.ObjectWithOptionalAttrs(t.AttributeTypes(), slices.Collect(maps.Keys(t.AttributeTypes())))
	default:
		return t
	}
}
