package pin_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/pin"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func hash(encoding string) string {
	return fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(encoding)))
}

// shorthand lets the tables write ? for unknown, and #c for a fingerprint.
var shorthand = strings.NewReplacer(
	"?", "unknown_string", "#old", hash("s3:old"), "#new", hash("s3:new"),
	"#xy", hash("{s1:xn1:1s1:yn1:1}"), "#x", hash("{s1:xn1:1}"),
)

const pinned = `{a={version="1", fingerprint=#old, id="i"}}`

type scene struct {
	items, previous          string
	options, previousOptions string
	controls                 pin.Controls
	versions                 pin.Versions
}

func (s scene) decide(t *testing.T) (pin.Decisions, error) {
	t.Helper()
	options := func(expression string) fingerprint.Options {
		parsed, err := fingerprint.ParseOptions(testkit.Value(t, "{"+expression+"}"))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	in := pin.Input{Options: options(s.options), PreviousOptions: new(options(s.previousOptions)), Controls: s.controls}
	var err error
	if in.Items, err = pin.ReadItems(testkit.Value(t, shorthand.Replace(s.items)), value.Root("items"), in.Options, s.versions); err != nil {
		return nil, err
	}
	if in.Previous, err = pin.ReadPrevious(testkit.Value(t, shorthand.Replace(s.previous)), value.Root("previous")); err != nil {
		return nil, err
	}
	return pin.Decide(in)
}

func versions(key, version string) value.PartialMap[string] {
	return value.PartialMap[string]{Known: map[string]string{key: version}}
}

var holdA = pin.Controls{Hold: value.PartialList[string]{Known: []string{"a"}}}

func TestDecide(t *testing.T) {
	const pinnedXY = `{a={version="1", fingerprint=#xy}}`
	for name, c := range map[string]struct {
		scene
		want   string // the version, fingerprint and id of key a
		reason pin.Reason
	}{
		"first":           {scene{items: `{a={version=7, content="new"}}`, previous: `{}`}, `"7", #new, null_string`, pin.New},
		"first, unknown":  {scene{items: `{a={version=?, content="new", id="i"}}`, previous: `{}`}, `?, ?, "i"`, pin.New},
		"churn":           {scene{items: `{a={version=?, content="old", id="i"}}`, previous: pinned}, `"1", #old, "i"`, pin.Unchanged},
		"beside unknowns": {scene{items: `{a={version=2, content="old"}, b=unknown}`, previous: pinned}, `"1", #old, "i"`, pin.Unchanged},
		"changed":         {scene{items: `{a={version=2, content="new", id="i"}}`, previous: pinned}, `"2", #new, "i"`, pin.ContentChanged},
		"replaced":        {scene{items: `{a={version=2, content="old", id="j"}}`, previous: pinned}, `"2", #old, "j"`, pin.IDChanged},
		"unknown content": {scene{items: `{a={version=2, content=?, id="i"}}`, previous: pinned}, `?, ?, "i"`, pin.Undecided},
		"unknown id":      {scene{items: `{a={version=2, content="old", id=?}}`, previous: pinned}, `?, ?, ?`, pin.Undecided},
		"id decides":      {scene{items: `{a={version=2, content=?, id="j"}}`, previous: pinned}, `"2", ?, "j"`, pin.IDChanged},
		"unknown file":    {scene{items: `{a={version=2, content="old"}}`, previous: `unknown`}, `?, ?, ?`, pin.Undecided},
		"new id":          {scene{items: `{a={version=2, content={x=1, y=1}, id="i"}}`, previous: pinnedXY}, `"1", #xy, "i"`, pin.Unchanged},
		"preset": {
			scene{items: `{a={latest_version=?, id="i", description="d", x=1, y=1, z=""}}`, previous: pinnedXY, options: `preset="aws_launch_template"`},
			`"1", #xy, "i"`, pin.Unchanged,
		},
		"longer ignore": {
			scene{items: `{a={version=2, content={x=1, y=1}}}`, previous: pinnedXY, options: `ignore=["y"]`},
			`"1", #x, null_string`, pin.Unchanged,
		},
		"longer ignore and an edit": {
			scene{items: `{a={version=2, content={x=1, y=2}}}`, previous: pinnedXY, options: `ignore=["y"]`},
			`"2", #x, null_string`, pin.ContentChanged,
		},
		"shorter ignore": {
			scene{items: `{a={version=2, content={x=1, y=1}}}`, previous: `{a={version="1", fingerprint=#x}}`, previousOptions: `ignore=["y"]`},
			`"2", #xy, null_string`, pin.ContentChanged,
		},
		"held":            {scene{items: `{a={version=2, content="new", id="i"}}`, previous: pinned, controls: holdA}, `"1", #old, "i"`, pin.Held},
		"held, unknown":   {scene{items: `{a={version=?, content=?, id="i"}}`, previous: pinned, controls: holdA}, `"1", #old, "i"`, pin.Held},
		"held, no pin":    {scene{items: `{a={version=2, content="new"}}`, previous: `{}`, controls: holdA}, `"2", #new, null_string`, pin.New},
		"adopted":         {scene{items: `{a={version=?, content="old"}}`, previous: `{}`, controls: pin.Controls{Initial: versions("a", "4")}}, `"4", #old, null_string`, pin.Adopted},
		"under override":  {scene{items: `{a={version=2, content="new"}}`, previous: pinned, controls: pin.Controls{Overrides: versions("a", "9")}}, `"2", #new, null_string`, pin.ContentChanged},
		"renamed from z":  {scene{items: `{a={version=2, content="old"}}`, previous: strings.Replace(pinned, "a=", "z=", 1), controls: pin.Controls{Renames: rename.Table{"z": "a"}}}, `"1", #old, "i"`, pin.Unchanged},
		"needs a version": {scene{items: `{a={content="new"}}`, previous: pinned}, `null_string, #new, null_string`, pin.ContentChanged},
	} {
		t.Run(name, func(t *testing.T) {
			decisions, err := c.decide(t)
			if err != nil {
				t.Fatal(err)
			}
			d, want := decisions["a"], testkit.Value(t, shorthand.Replace("["+c.want+"]")).AsValueSlice()
			if !d.Pin.Version.RawEquals(want[0]) || !d.Pin.Fingerprint.RawEquals(want[1]) || !d.Pin.ID.RawEquals(want[2]) || d.Reason != c.reason {
				t.Errorf("got %#v (%s), want %s (%s)", d.Pin, d.Reason, c.want, c.reason)
			}
		})
	}
}

func TestResults(t *testing.T) {
	controls := holdA
	controls.Overrides = versions("b", "9")
	decisions, err := scene{
		items:    `{a={version=2, content="new"}, b={version=2, content="old"}, c={content="new"}}`,
		previous: `{a={version="1", fingerprint=#old}, gone={version="1", fingerprint=#old}}`,
		controls: controls,
	}.decide(t)
	testkit.ExpectValue(t, decisions.Versions(), err, `tomap({a="1", b="9"})`)
	testkit.ExpectValue(t, decisions.Pending(), err, `tolist(["a"])`)
	testkit.ExpectValue(t, decisions.Fingerprints(), err, shorthand.Replace(`tomap({a=#new, b=#old, c=#new})`))
	testkit.ExpectValue(t, decisions.Pins(), err, shorthand.Replace(
		`tomap({a={version="1", fingerprint=#old, id=null_string}, b={version="2", fingerprint=#old, id=null_string}})`))
}

func TestRefusals(t *testing.T) {
	const item, preset = `{a={version=1, content="old", id="i"}}`, `preset="aws_launch_template"`
	for want, s := range map[string]scene{
		`items is a list`:                           {items: `[]`},
		`items["a"] is a string`:                    {items: `{a="x"}`},
		`"verison" (did you mean "version"?)`:       {items: `{a={verison=1, content=1}}`},
		`items["a"].version is missing or null`:     {items: `{a={content=1}}`},
		`items["a"].version is blank`:               {items: `{a={version="", content=1}}`},
		`items["a"].id is a list`:                   {items: `{a={version=1, content=1, id=[]}}`},
		`items["a"].content is missing or null`:     {items: `{a={version=1}}`},
		`looks like a whole launch template`:        {items: `{a={latest_version=1}}`},
		`items["a"] is not a launch template`:       {items: item, options: preset},
		`latest_version is missing`:                 {items: `{a={id="i"}}`, options: preset},
		`previous is null. Pass a map, or {}`:       {items: item, previous: `null`},
		`previous["a"] is a string`:                 {items: item, previous: `{a="1"}`},
		`previous["a"].fingerprint is missing`:      {items: item, previous: `{a={version="1"}}`},
		`fingerprint is not 64 lowercase hex`:       {items: item, previous: `{a={version="1", fingerprint="abc"}}`},
		`hold names "a", which is not a key`:        {items: `{}`, previous: pinned, controls: holdA},
		`hold names "a", whose id has changed`:      {items: `{a={version=1, content=1, id="j"}}`, previous: pinned, controls: holdA},
		`hold names "a", whose id is unknown`:       {items: `unknown`, previous: pinned, controls: holdA},
		`overrides names "a", whose id is unknown`:  {items: `{a={version=1, content=1, id=?}}`, previous: pinned, controls: pin.Controls{Overrides: versions("a", "1")}},
		`initial names "b", which is not a key`:     {items: item, previous: `{}`, controls: pin.Controls{Initial: versions("b", "1")}},
		`is renamed to "b" but is still configured`: {items: item, previous: `{}`, controls: pin.Controls{Renames: rename.Table{"a": "b"}}},
	} {
		s.versions = pin.RequireVersions
		_, err := s.decide(t)
		testkit.ExpectError(t, err, want)
	}
}
