package fingerprint_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

const (
	none   = `null`
	zero   = `{zero_is_unset=true}`
	preset = `{preset="aws_launch_template"}`
)

// vectors are frozen: add to them, but never change one.
var vectors = []struct{ value, options, encoding string }{
	{`null`, none, `z`},
	{`null_string`, none, `z`},
	{`true`, none, `t`},
	{`false`, none, `f`},
	{`""`, none, `s0:`},
	{`"1"`, none, `s1:1`},
	{`"é"`, none, `s2:é`},
	{`1`, none, `n1:1`},
	{`1.0`, none, `n1:1`},
	{`-0`, none, `n1:0`},
	{`-0.10`, none, `n4:-0.1`},
	{`1e21`, none, `n22:1000000000000000000000`},
	{`9007199254740993`, none, `n16:9007199254740993`},
	{`[]`, none, `[]`},
	{`{}`, none, `{}`},
	{`toset([])`, none, `<>`},
	{`["b", "a"]`, none, `[s1:bs1:a]`},
	{`tolist(["b", "a"])`, none, `[s1:bs1:a]`},
	{`toset(["b", "a"])`, none, `<s1:as1:b>`},
	{`toset([9, 10, 100000000000])`, none, `<n12:100000000000n1:9n2:10>`},
	{`[null, 1]`, none, `[zn1:1]`},
	{`{b=1, a="x", B=true}`, none, `{s1:Bts1:as1:xs1:bn1:1}`},
	{`{a="x", b=null}`, none, `{s1:as1:x}`},
	{`tomap({a="x", b=null})`, none, `{s1:as1:x}`},
	{`{a={b=null}}`, none, `{s1:a{}}`},
	{`{a="", b=0, c=false, d=[]}`, none, `{s1:as0:s1:bn1:0s1:cfs1:d[]}`},

	{`{a="", b=0, c=false, d=[], e={f={}}, g=toset([]), h=1}`, zero, `{s1:hn1:1}`},
	{`{a=[{b=null}, {b=1}], c=[{b=""}]}`, zero, `{s1:a[{s1:bn1:1}]}`},
	{`{a=toset([{b=0}, {b=1}])}`, zero, `{s1:a<{s1:bn1:1}>}`},
	{`{a=["", 0, false, null, []]}`, zero, `{s1:a[s0:n1:0fz[]]}`},
	{`{a=tomap({b="", c=null})}`, zero, `{s1:a{s1:bs0:}}`},
	{`tomap({a={b=0}})`, zero, `{s1:a{}}`},
	{`0`, zero, `n1:0`},

	{`{a=1, b=unknown}`, `{ignore=["b"]}`, `{s1:an1:1}`},
	{`{t=[{m={O="x", k="y"}}]}`, `{ignore=["t[*].m.O"]}`, `{s1:t[{s1:m{s1:ks1:y}}]}`},
	{`{x={a=1}, y={a=2}}`, `{ignore=["[*].a"]}`, `{s1:x{}s1:y{}}`},
	{`[1, 2, 3]`, `{ignore=["[1]"]}`, `[n1:1n1:3]`},
	{`toset([1])`, `{ignore=["[0]"]}`, `<n1:1>`},
	{`toset([{a=1, b="x"}, {a=1, b=unknown_string}])`, `{ignore=["[*].b"]}`, `<{s1:an1:1}>`},
	{`{a={b=1}}`, `{ignore=["a.b"], zero_is_unset=true}`, `{}`},

	{
		`{id="i", arn="a", name="n", name_prefix="p", description="d", region="r", tags={a="b"}, tags_all={a="b"},
		  latest_version=unknown, default_version=1, update_default_version=true,
		  image_id="ami", ebs_optimized="", block_device_mappings=[{device_name=null, ebs=[]}], added_later={name="n"}}`,
		preset, `{s11:added_later{s4:names1:n}s8:image_ids3:ami}`,
	},
	{`{id="i", a=1, b=2}`, `{preset="aws_launch_template", ignore=["a"]}`, `{s1:bn1:2}`},
}

func of(t *testing.T, v, options string) (cty.Value, error) {
	t.Helper()
	parsed, err := fingerprint.ParseOptions(testkit.Value(t, options))
	if err != nil {
		return cty.NilVal, err
	}
	return fingerprint.Of(testkit.Value(t, v), value.Root("value"), parsed)
}

func TestVectors(t *testing.T) {
	for _, v := range vectors {
		got, err := of(t, v.value, v.options)
		if want := fmt.Sprintf("%x", sha256.Sum256([]byte(v.encoding))); err != nil || !got.RawEquals(cty.StringVal(want)) {
			t.Errorf("%s with %s: got %#v, %v; want the hash of %s", v.value, v.options, got, err, v.encoding)
		}
	}
}

func TestUnknown(t *testing.T) {
	for _, c := range [][2]string{
		{`{a=[unknown]}`, none},
		{`{a=unknown}`, zero},
		{`{a=unknown}`, `{ignore=["a.b"]}`},
		{`1`, `unknown`},
		{`1`, `{ignore=[unknown]}`},
		{`1`, `{preset=unknown}`},
		{`1`, `{zero_is_unset=unknown}`},
	} {
		got, err := of(t, c[0], c[1])
		testkit.ExpectValue(t, got, err, `unknown_string`)
	}
}

func TestOfEach(t *testing.T) {
	got, err := fingerprint.OfEach(testkit.Value(t, `{a=true, b=[unknown]}`), fingerprint.Options{})
	testkit.ExpectValue(t, got, err, fmt.Sprintf(`tomap({a="%x", b=unknown_string})`, sha256.Sum256([]byte("t"))))

	_, err = fingerprint.OfEach(testkit.Value(t, `["a"]`), fingerprint.Options{})
	testkit.ExpectError(t, err, "items is a list. Pass a map, such as key_by makes")
}

func TestBadOptions(t *testing.T) {
	for options, want := range map[string]string{
		`"x"`:                   `options is a string`,
		`{ignores=[]}`:          `unsupported attribute "ignores" (did you mean "ignore"?)`,
		`{ignore="a"}`:          `options.ignore is a string. Pass a list`,
		`{ignore=[null]}`:       `options.ignore[0] is null`,
		`{ignore=["a", "b["]}`:  `options.ignore[1], "b[", is a malformed path`,
		`{zero_is_unset="yes"}`: `options.zero_is_unset is a string`,
		`{preset="aws"}`:        `The presets are "aws_launch_template" and "aws_lambda_function"`,
		`{preset="aws_launch_template", zero_is_unset=false}`: `the preset turns it on`,
	} {
		_, err := of(t, `1`, options)
		testkit.ExpectError(t, err, want)
	}
}

func TestExtends(t *testing.T) {
	for _, c := range []struct {
		older, newer string
		want         bool
	}{
		{none, `{ignore=["a"]}`, true},
		{`{ignore=["a.b"]}`, `{ignore=["c", "a[\"b\"]"]}`, true},
		{`{ignore=["a[0].b"]}`, `{ignore=["a[*]"]}`, true},
		{`{ignore=["a"]}`, `{ignore=["a"]}`, false},
		{`{ignore=["a"]}`, `{ignore=["b", "c"]}`, false},
		{none, `{ignore=["a"], zero_is_unset=true}`, false},
		{zero, preset, false},
	} {
		older, _ := fingerprint.ParseOptions(testkit.Value(t, c.older))
		newer, _ := fingerprint.ParseOptions(testkit.Value(t, c.newer))
		if got := newer.Extends(older); got != c.want {
			t.Errorf("%s extends %s: got %t", c.newer, c.older, got)
		}
	}
}
