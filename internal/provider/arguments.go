package provider

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/wire"
)

// arguments is the attributes of a configuration or a state. It gathers what is
// wrong with them, so that the user sees it all at once.
type arguments struct {
	encoded wire.Object
	types   map[string]cty.Type
	decoded map[string]cty.Value

	problems problem.List
	warnings []*tfprotov6.Diagnostic
	// unknown names the lists, maps and scalars read so far that are not wholly known.
	unknown []string
}

// attribute is what the framework's schemas of resources and of data sources
// both tell of an attribute.
type attribute interface {
	GetType() attr.Type
	IsRequired() bool
	IsComputed() bool
}

// readObject reads a configuration or a state, which may be null.
func readObject[A attribute](ctx context.Context, schema map[string]A, object *tfprotov6.DynamicValue) *arguments {
	a := &arguments{types: map[string]cty.Type{}, decoded: map[string]cty.Value{}}
	var err error
	a.encoded, err = wire.Split(bytesOf(object))
	a.problems.Add(err)
	for name, described := range schema {
		// Both libraries spell types in the same JSON.
		var t cty.Type
		spelt, err := json.Marshal(described.GetType().TerraformType(ctx))
		a.problems.Add(err)
		a.problems.Add(json.Unmarshal(spelt, &t))
		a.types[name] = t
	}
	return a
}

// readConfig is readObject with the checks that the schema implies.
func readConfig[A attribute](ctx context.Context, schema map[string]A, config *tfprotov6.DynamicValue) *arguments {
	a := readObject(ctx, schema, config)
	for _, name := range slices.Sorted(maps.Keys(schema)) {
		switch null := a.get(name).IsNull(); {
		case schema[name].IsRequired() && null:
			a.refuse(name, problem.Errorf(name, "%s is null, but it is required. Give it a value", name))
		case schema[name].IsComputed() && !null:
			a.refuse(name, problem.Errorf(name, "%s is a result, and can't be set. Remove it", name))
		}
	}
	return a
}

func (a *arguments) isNull() bool {
	return a.encoded == nil
}

func (a *arguments) get(name string) cty.Value {
	if _, done := a.decoded[name]; !done {
		v, err := wire.Decode(a.encoded[name], a.types[name])
		if a.decoded[name] = v; err == nil {
			err = value.CheckDepth(v, value.Root(name))
		}
		if err != nil {
			a.refuse(name, err)
		}
	}
	return a.decoded[name]
}

// refuse makes an argument count as unknown, so that it causes no further problems.
func (a *arguments) refuse(name string, err error) {
	a.problems.Add(err)
	a.decoded[name] = cty.DynamicVal
}

// computed is the values that a construct sets in its result.
type computed map[string]cty.Value

// answer returns the arguments, exactly as they came, with the computed values.
// It returns nil if there are problems.
func (a *arguments) answer(result computed) *tfprotov6.DynamicValue {
	if a.problems.Err() != nil || a.isNull() {
		return nil
	}
	object := maps.Clone(a.encoded)
	var err error
	for name, v := range result {
		object[name], err = wire.Encode(v, a.types[name])
		a.problems.Add(err)
	}
	encoded, err := object.Join()
	a.problems.Add(err)
	return &tfprotov6.DynamicValue{MsgPack: encoded}
}
