package provider

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// session plays Terraform's part for one construct, and writes down every answer.
type session struct {
	t          *testing.T
	server     tfprotov6.ProviderServer
	name       string
	objectType cty.Type
	answers    []string
	// json sends values in the protocol's JSON, in place of its MessagePack.
	json bool
}

func (s *session) encode(v cty.Value) *tfprotov6.DynamicValue {
	if s.json {
		return asJSON(v, s.objectType)
	}
	return &tfprotov6.DynamicValue{MsgPack: must(msgpack.Marshal(v, s.objectType))}
}

// object fills the attributes that an expression leaves out with nulls.
func (s *session) object(expression string) cty.Value {
	given, attributes := testkit.Value(s.t, expression), map[string]cty.Value{}
	if given.IsNull() {
		return cty.NullVal(s.objectType)
	}
	for name, t := range s.objectType.AttributeTypes() {
		attributes[name] = must(convert.Convert(value.Attribute(given, name), t))
	}
	return cty.ObjectVal(attributes)
}

// note writes an answer down, and reports whether it is free of errors.
func (s *session) note(diags []*tfprotov6.Diagnostic, answer *tfprotov6.DynamicValue) (v cty.Value, ok bool) {
	ok = true
	for _, d := range diags {
		s.answers = append(s.answers, fmt.Sprintf("%s %s at %s: %s", d.Severity, d.Summary, d.Attribute, d.Detail))
		ok = ok && d.Severity != tfprotov6.DiagnosticSeverityError
	}
	if ok && answer != nil {
		v = must(decode(answer, s.objectType))
		s.answers = append(s.answers, v.GoString())
	}
	return v, ok
}

// apply takes a state through one run of Terraform, and returns the state after it.
func (s *session) apply(state cty.Value, expression string) cty.Value {
	ctx, config := s.t.Context(), s.object(expression)
	if !config.IsNull() {
		validated := must(s.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
			TypeName: s.name, Config: s.encode(config),
			ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
		}))
		if _, ok := s.note(validated.Diagnostics, nil); !ok {
			return state
		}
	}
	proposed := config
	if !state.IsNull() {
		upgraded := must(s.server.UpgradeResourceState(ctx, &tfprotov6.UpgradeResourceStateRequest{
			TypeName: s.name, Version: schemaVersion, RawState: &tfprotov6.RawState{JSON: must(ctyjson.Marshal(state, s.objectType))},
		}))
		s.note(upgraded.Diagnostics, upgraded.UpgradedState)
		read := must(s.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{TypeName: s.name, CurrentState: upgraded.UpgradedState}))
		state, _ = s.note(read.Diagnostics, read.NewState)
	}
	plan := must(s.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: s.name, Config: s.encode(config), PriorState: s.encode(state), ProposedNewState: s.encode(proposed),
	}))
	if planned, ok := s.note(plan.Diagnostics, plan.PlannedState); !ok || !planned.IsWhollyKnown() {
		return state
	}
	applied := must(s.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: s.name, Config: s.encode(config), PriorState: s.encode(state), PlannedState: plan.PlannedState,
	}))
	state, _ = s.note(applied.Diagnostics, applied.NewState)
	return state
}

func newSession(t *testing.T, name string) *session {
	return &session{t: t, server: NewServer("test"), name: name, objectType: ctyType(resources[name].schema.Type().TerraformType(t.Context()))}
}

// asJSON returns a value in the protocol's other encoding.
func asJSON(v cty.Value, t cty.Type) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{JSON: must(ctyjson.Marshal(v, t))}
}

func TestResourcesReadJSON(t *testing.T) {
	s := newSession(t, "keyed_guard")
	s.json = true
	state := s.apply(s.object(`null`), `{keys=["a", "b"], max_removals=9007199254740991}`)
	if want := s.object(`{keys=["a", "b"], max_removals=9007199254740991, result={a="a", b="b"}}`); !state.RawEquals(want) {
		t.Error(s.answers)
	}
	s.apply(state, `{keys=["a"]}`)
	s.apply(state, `{keys=["a", "a"]}`)
	s.apply(state, `null`)
	s.expect(`This plan drops the protected key "b"`, `Duplicate key "a"`, "destroys the guard")
}

func TestDataSourcesReadJSON(t *testing.T) {
	s := &session{t: t, json: true, objectType: ctyType(mapDataSource.schema.Type().TerraformType(t.Context()))}
	config := s.encode(s.object(`{items=[{n="b"}, {n=1}], key="n"}`))
	read := must(NewServer("test").ReadDataSource(t.Context(), &tfprotov6.ReadDataSourceRequest{TypeName: "keyed_map", Config: config}))
	state, ok := s.note(read.Diagnostics, read.State)
	if !ok {
		t.Fatal(s.answers)
	}
	testkit.ExpectValue(t, state.GetAttr("ordered_keys"), nil, `tolist(["b", "1"])`)
}

func TestFunctionsReadJSON(t *testing.T) {
	call := func(items *tfprotov6.DynamicValue) *tfprotov6.CallFunctionResponse {
		return must(NewServer("test").CallFunction(t.Context(), &tfprotov6.CallFunctionRequest{
			Name: "key_by", Arguments: []*tfprotov6.DynamicValue{items, asJSON(cty.StringVal("n"), cty.String)},
		}))
	}
	got, err := decode(call(asJSON(testkit.Value(t, `[{n="a", x=0.5}]`), cty.DynamicPseudoType)).Result, cty.DynamicPseudoType)
	testkit.ExpectValue(t, got, err, `{a={n="a", x=0.5}}`)
	if resp := call(&tfprotov6.DynamicValue{JSON: []byte(`{"value":`)}); resp.Error == nil {
		t.Errorf("malformed JSON gave %v", resp.Result)
	}
}

// unsupported returns the fields of a schema, an attribute or a parameter that are
// set, although the fast path does not act on them. A field that a later framework
// adds is unsupported until it is listed here.
func unsupported(described any) (fields []string) {
	supported := []string{
		"Attributes", "Name", "ElementType", "Required", "Optional", "Computed", "WriteOnly", "Sensitive",
		"Description", "MarkdownDescription", "AllowNullValue", "AllowUnknownValues",
	}
	v := reflect.ValueOf(described)
	for _, field := range reflect.VisibleFields(v.Type()) {
		if !v.FieldByIndex(field.Index).IsZero() && !slices.Contains(supported, field.Name) {
			fields = append(fields, field.Name)
		}
	}
	return fields
}

func TestFastPathSkipsNoFeatureOfASchema(t *testing.T) {
	check := func(where string, described any) {
		if fields := unsupported(described); fields != nil {
			t.Errorf("%s has %v, which the fast path would ignore", where, fields)
		}
	}
	var checkAttributes func(where string, attributes map[string]schema.Attribute)
	checkAttributes = func(where string, attributes map[string]schema.Attribute) {
		for name, attribute := range attributes {
			check(where+"."+name, attribute)
			if attribute.IsOptional() && attribute.IsComputed() {
				t.Errorf("%s.%s is optional and computed, but the fast path never reads the proposed state", where, name)
			}
			if nested, ok := attribute.(schema.SingleNestedAttribute); ok {
				checkAttributes(where+"."+name, nested.Attributes)
			}
		}
	}
	for name := range resources {
		check(name, resources[name].schema)
		checkAttributes(name, resources[name].schema.Attributes)
	}
	for name := range dataSources {
		check("data "+name, dataSources[name].schema)
		for attributeName, attribute := range dataSources[name].schema.Attributes {
			check("data "+name+"."+attributeName, attribute)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		check(name+"'s result", functions[name].returns)
		for _, p := range functions[name].allParameters() {
			check(name+"'s "+p.GetName(), p)
		}
	}

	if got := unsupported(schema.StringAttribute{Optional: true, Default: stringdefault.StaticString("")}); !slices.Equal(got, []string{"Default"}) {
		t.Errorf("the check should notice a default, but found %v", got)
	}
}
