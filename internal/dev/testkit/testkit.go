// Package testkit helps to test the core packages, without Terraform.
package testkit

import (
	"flag"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"
)

var scope = &hcl.EvalContext{
	Variables: map[string]cty.Value{
		"unknown":        cty.DynamicVal,
		"unknown_string": cty.UnknownVal(cty.String),
		"unknown_list":   cty.UnknownVal(cty.List(cty.String)),
		"null_string":    cty.NullVal(cty.String),
	},
	Functions: map[string]function.Function{
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"tomap":  stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"toset":  stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	},
}

// Value evaluates an HCL expression. It may use unknown, unknown_string,
// unknown_list, null_string, tolist, tomap and toset.
func Value(t testing.TB, expression string) cty.Value {
	t.Helper()
	parsed, diags := hclsyntax.ParseExpression([]byte(expression), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %s", expression, diags)
	}
	v, diags := parsed.Value(scope)
	if diags.HasErrors() {
		t.Fatalf("%s: %s", expression, diags)
	}
	return v
}

// ExpectValue checks a result against an expression, types and unknowns included.
func ExpectValue(t testing.TB, got cty.Value, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if !got.RawEquals(Value(t, want)) {
		t.Errorf("got  %#v\nwant %s", got, want)
	}
}

// ExpectError checks that there is an error, and that it has the phrase.
func ExpectError(t testing.TB, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got error: %v\nwant:      %s", err, phrase)
	}
}

var seed = sync.OnceValue(func() error {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, setting := range defaults {
		if err := flag.Set(name, setting); err != nil {
			return err
		}
	}
	return nil
})

// Property checks a property on the same 1,000 cases in every run, unless
// -rapid.seed or -rapid.checks say otherwise.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := seed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}
