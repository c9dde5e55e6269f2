package provider

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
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

func frameworkAlone() tfprotov6.ProviderServer {
	return providerserver.NewProtocol6(New("test"))()
}

// session plays Terraform's part for one construct, and writes down every answer.
type session struct {
	t          *testing.T
	server     tfprotov6.ProviderServer
	name       string
	objectType cty.Type
	answers    []string
}

func (s *session) encode(v cty.Value) *tfprotov6.DynamicValue {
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
		v = must(msgpack.Unmarshal(answer.MsgPack, s.objectType))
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

func newSession(t *testing.T, server tfprotov6.ProviderServer, name string) *session {
	return &session{t: t, server: server, name: name, objectType: ctyType(resources[name].schema.Type().TerraformType(t.Context()))}
}

// compareWays runs a script on the fast path and on the framework alone. The
// scripts leave out a required argument that is null and a write-only one on an
// old release, for which the framework repeats our error in its own words.
func compareWays(t *testing.T, name string, script func(tfprotov6.ProviderServer) []string) {
	t.Helper()
	fast, framework := script(NewServer("test")), script(frameworkAlone())
	if len(fast) == 0 || !slices.Equal(fast, framework) {
		t.Errorf("%s: the fast path answers\n%s\nand the framework\n%s", name, strings.Join(fast, "\n"), strings.Join(framework, "\n"))
	}
}

func TestFastResourcesAnswerAsTheFrameworkDoes(t *testing.T) {
	edits := map[string][]string{
		"keyed_pins": {
			`{items={a={version=1, content=[0.1, null, toset(["x"])]}, b={version=9007199254740993, content={}}}}`,
			`{items={a={version=unknown, content=[0.1, null, toset(["x"])]}, b={version=9007199254740993, content={}}}}`,
			`{items_wo={a={version=2, content="new"}, b={version=3, content={}}}, hold=["a"], ignore=["x"]}`,
			`{items_wo={a={version=2, content=unknown}, c={version=3, content={}}}, renames={b="cc"}}`,
			`{items_wo=unknown}`, `{items_wo={}, items={}}`, `{}`, `{items=[1], preset="aws", hold=[""]}`, `{items={}, versions={}}`,
		},
		"keyed_slots": {
			`{keys=["a", "b"], min=9007199254740991}`, `{keys=["b", "c"], reuse="never"}`, `{keys=["b", "d"], max=unknown}`,
			`{keys=["b"], max=5}`, `{keys=unknown}`, `{keys=["a", "a", ""]}`, `{keys=[], reuse="soon"}`,
		},
		"keyed_guard": {`{keys=["a", "b"], protect=["a"]}`, `{keys=["b"]}`, `{keys=["a"], removable=["b"]}`},
		"keyed_rollout": {
			`{keys=["a", "b"], latest="1", release="one"}`, `{keys=["a", "b"], latest=unknown, release="one"}`,
			`{keys=["a", "b"], latest=unknown, release="two", promoted=["a"]}`, `{keys=["a", "b"], latest="2", release="two", promoted=["a"]}`,
			`{keys=["a"], latest="3", release="two", promoted=["b"]}`,
		},
		"keyed_priorities": {`{order=["a"], min=100}`, `{order=["z", "a"], min=100}`, `{order=["a", "b"]}`},
		"keyed_placement":  {`{keys=["a", "b"], targets=["x", "y"]}`, `{keys=["a", "b"], targets=["x"]}`},
		"keyed_cidrs":      {`{keys=["a"], ranges=["10.0.0.0/16"], prefix_length=24}`, `{keys=["a"], ranges=["10.1.0.0/16"], prefix_length=24, movable=["a"]}`},
	}
	for name := range fastResources {
		compareWays(t, name, func(server tfprotov6.ProviderServer) []string {
			s := newSession(t, server, name)
			state := s.object(`null`)
			for _, edit := range edits[name] {
				state = s.apply(state, edit)
			}
			s.apply(state, `null`)
			s.apply(s.object(`{}`), edits[name][0])
			return s.answers
		})
	}
}

func TestFastDataSourcesAnswerAsTheFrameworkDoes(t *testing.T) {
	configs := map[string][]string{
		"keyed_map": {
			`{items=[{n="b", x=null}, {n=1, x=[0.1, null]}], key="n", attributes=["x"]}`, `{items=toset(["a"]), key=".", attributes=["*"]}`,
			`{items=[], key="n"}`, `{items=["a", "a"], key="."}`, `{items=[], key="n", result={}}`,
		},
		"keyed_fingerprints": {`{items={k={a=0.1, b=0}}, zero_is_unset=true}`, `{items={}, preset="aws"}`},
		"keyed_pins":         {`{items={with={version=2, content=true}, without={content=true}}}`, `{items={}, previous=[]}`},
	}
	for name := range fastDataSources {
		compareWays(t, name, func(server tfprotov6.ProviderServer) []string {
			s := &session{t: t, objectType: ctyType(dataSources[name].schema.Type().TerraformType(t.Context()))}
			for _, expression := range configs[name] {
				config := s.encode(s.object(expression))
				validated := must(server.ValidateDataResourceConfig(t.Context(), &tfprotov6.ValidateDataResourceConfigRequest{TypeName: name, Config: config}))
				if _, ok := s.note(validated.Diagnostics, nil); ok {
					read := must(server.ReadDataSource(t.Context(), &tfprotov6.ReadDataSourceRequest{TypeName: name, Config: config}))
					s.note(read.Diagnostics, read.State)
				}
			}
			return s.answers
		})
	}
}

func TestFastFunctionsAnswerAsTheFrameworkDoes(t *testing.T) {
	calls := map[string][]string{
		"key_by":       {`[[{n="a", x=unknown, y=null}, {n=0.1}], "n"]`, `[[{n="a"}, {n="a"}], "n"]`, `[null, "n"]`, `[unknown, "n"]`, `[[], "{"]`},
		"positions":    {`[["a", "b"], "."]`, `[{a="b"}, "."]`},
		"ordered_keys": {`[["b", "a"], "."]`, `[[unknown_string], "."]`},
		"group_by":     {`[[{n="a"}, {n="a", x=1}], "n"]`},
		"zip_by":       {`[{a=["x"], b=unknown_list}, "a"]`},
		"cross_by":     {`[{a=["x"], b=toset([1, 2])}, "{a}{b}"]`},
		"flatten_by":   {`[[{n="a", c=["x"]}], "c", "{parent.n}/{child}"]`},
		"fingerprint":  {`[9007199254740993]`, `[{a=1}, {ignore=["a"]}]`, `[1, null]`, `[1, {}, {}]`, `[1, {ignroe=[]}]`},
		"fingerprints": {`[{a=1, b=unknown}]`},
		"resolve_pins": {`[{a={version=1, content=1}}, {}]`, `[{}, []]`},
		"decode_csv":   {`["a,b\n1,2"]`, `["a\n"]`, `["1,2", {header_line=1}]`, `["1,2"]`, `["a", {separator=unknown}]`},
	}
	for name, f := range functions {
		compareWays(t, name, func(server tfprotov6.ProviderServer) (answers []string) {
			for _, call := range calls[name] {
				req := &tfprotov6.CallFunctionRequest{Name: name}
				for i, arg := range testkit.Value(t, call).AsValueSlice() {
					parameter := f.allParameters()[min(i, len(f.allParameters())-1)]
					encoded := must(msgpack.Marshal(arg, ctyType(parameter.GetType().TerraformType(t.Context()))))
					req.Arguments = append(req.Arguments, &tfprotov6.DynamicValue{MsgPack: encoded})
				}
				if resp := must(server.CallFunction(t.Context(), req)); resp.Error != nil {
					answers = append(answers, fmt.Sprint(*resp.Error.FunctionArgument, resp.Error.Text))
				} else {
					answers = append(answers, must(msgpack.Unmarshal(resp.Result.MsgPack, ctyType(f.returns.GetType().TerraformType(t.Context())))).GoString())
				}
			}
			return answers
		})
	}
}

// unsupported returns the fields of a schema, an attribute or a parameter that are
// set, although the fast path does not act on them. A field that a later framework
// adds is unsupported until it is listed here.
func unsupported(described any, alsoSupported ...string) (fields []string) {
	supported := slices.Concat(alsoSupported, []string{
		"Attributes", "Name", "ElementType", "Required", "Optional", "Computed", "WriteOnly", "Sensitive",
		"Description", "MarkdownDescription", "AllowNullValue", "AllowUnknownValues",
	})
	v := reflect.ValueOf(described)
	for _, field := range reflect.VisibleFields(v.Type()) {
		if !v.FieldByIndex(field.Index).IsZero() && !slices.Contains(supported, field.Name) {
			fields = append(fields, field.Name)
		}
	}
	return fields
}

func TestFastPathSkipsNoFeatureOfASchema(t *testing.T) {
	check := func(where string, described any, alsoSupported ...string) {
		if fields := unsupported(described, alsoSupported...); fields != nil {
			t.Errorf("%s has %v, which the fast path would ignore", where, fields)
		}
	}
	var checkAttributes func(where string, attributes map[string]schema.Attribute, validated map[string]bool)
	checkAttributes = func(where string, attributes map[string]schema.Attribute, validated map[string]bool) {
		for name, attribute := range attributes {
			if validated[name] {
				check(where+"."+name, attribute, "Validators")
			} else {
				check(where+"."+name, attribute)
			}
			if attribute.IsOptional() && attribute.IsComputed() {
				t.Errorf("%s.%s is optional and computed, but the fast path never reads the proposed state", where, name)
			}
			if nested, ok := attribute.(schema.SingleNestedAttribute); ok {
				checkAttributes(where+"."+name, nested.Attributes, nil)
			}
		}
	}
	for name := range fastResources {
		check(name, resources[name].schema)
		checkAttributes(name, resources[name].schema.Attributes, withValidators)
	}
	for name := range fastDataSources {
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

	if got := unsupported(resources["keyed_slots"].schema.Attributes["reuse"]); !slices.Equal(got, []string{"Validators"}) {
		t.Errorf("the check should notice a validator, but found %v", got)
	}
}
