package value_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func TestParsePath(t *testing.T) {
	for text, want := range map[string]string{
		`name`:                `name`,
		`tags.Volume Name`:    `tags["Volume Name"]`,
		`tags["k8s.io/role"]`: `tags["k8s.io/role"]`,
		`["a\"]"].b`:          `["a\"]"].b`,
		`disks[*].ips[10]`:    `disks[*].ips[10]`,
		"e\u0301":             "\u00e9",
	} {
		path, err := value.ParsePath(text)
		if err != nil || path.String() != want {
			t.Errorf("%s: got %s, %v; want %s", text, path, err, want)
		}
	}
}

func TestParsePathRefuses(t *testing.T) {
	for text, want := range map[string]string{
		``:       "empty",
		`a.`:     "a name is missing",
		`.a`:     "a name is missing",
		`a..b`:   "a name is missing",
		`a. b`:   "starts or ends with a space",
		`a.*.b`:  "write [*]",
		`a[`:     "brackets must close",
		`a[b]`:   "brackets must close",
		`a[-1]`:  "brackets must close",
		`a['b']`: "brackets must close",
		`a["b"`:  "brackets must close",
		`a[0]b`:  `expected "." or "["`,
		`a]`:     `expected "." or "["`,
	} {
		_, err := value.ParsePath(text)
		testkit.ExpectError(t, err, want)
	}
}

func TestText(t *testing.T) {
	for expression, want := range map[string]string{
		`" a "`:            " a ",
		`1.0`:              "1",
		`-0`:               "0",
		`1.50`:             "1.5",
		`1e21`:             "1000000000000000000000",
		`9007199254740993`: "9007199254740993",
	} {
		if got, ok := value.Text(testkit.Value(t, expression)); !ok || got != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	at := value.Root("items")
	nested := func(depth int) cty.Value {
		return testkit.Value(t, strings.Repeat("[{a=", depth/2)+strings.Repeat("[", depth%2)+"1"+strings.Repeat("]", depth%2)+strings.Repeat("}]", depth/2))
	}
	if err := value.CheckDepth(nested(64), at); err != nil {
		t.Error(err)
	}
	testkit.ExpectError(t, value.CheckDepth(nested(65), at), "items is nested more than 64 deep")

	elements := make([]string, value.MaxEntries+1)
	if _, err := value.Entries(value.Strings(elements[1:]), at); err != nil {
		t.Error(err)
	}
	_, err := value.Entries(value.Strings(elements), at)
	testkit.ExpectError(t, err, "items has 200001 entries, and the limit is 200,000")
}
