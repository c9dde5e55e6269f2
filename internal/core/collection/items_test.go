package collection_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

type keying func(cty.Value, collection.Key) (cty.Value, error)

// example is a call with its result, or with a phrase of its error.
type example struct{ input, key, want string }

func (f keying) call(t *testing.T, e example) (cty.Value, error) {
	t.Helper()
	key, err := collection.ParseKey(e.key)
	if err != nil {
		return cty.NilVal, err
	}
	return f(testkit.Value(t, e.input), key)
}

func (f keying) gives(t *testing.T, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			got, err := f.call(t, e)
			testkit.ExpectValue(t, got, err, e.want)
		})
	}
}

func (f keying) refuses(t *testing.T, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			_, err := f.call(t, e)
			testkit.ExpectError(t, err, e.want)
			if err != nil && strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error reveals a value: %v", err)
			}
		})
	}
}

func TestKeyForms(t *testing.T) {
	keying(collection.OrderedKeys).gives(t, map[string]example{
		"name":                 {`[{name="b"}, {name="a"}]`, "name", `tolist(["b", "a"])`},
		"name with a space":    {`[{"Volume Name"="a"}]`, "Volume Name", `tolist(["a"])`},
		"name that is no path": {`[{"Size [GB]"=5}]`, "Size [GB]", `tolist(["5"])`},
		"name beats path":      {`[{"a.b"="exact", a={b="path"}}, {a={b="path"}}]`, "a.b", `tolist(["exact", "path"])`},
		"name beats template":  {`[{"{a}"="exact", a="part"}]`, "{a}", `tolist(["exact"])`},
		"path":                 {`[{tags=tomap({Name="a"})}]`, "tags.Name", `tolist(["a"])`},
		"quoted path":          {`[{tags={"k8s.io/role"="a"}}]`, `tags["k8s.io/role"]`, `tolist(["a"])`},
		"index":                {`[{ips=["x", "y"]}]`, "ips[1]", `tolist(["y"])`},
		"template":             {`[{vpc="v", tags={N=1}}]`, "net-{vpc}/{tags.N}!", `tolist(["net-v/1!"])`},
		"name in a template":   {`[{"a.b"="x", "c [d]"="y"}]`, "{a.b}{c [d]}", `tolist(["xy"])`},
		"braces in quotes":     {`[{m={"}"="x"}}]`, `-{m["}"]}`, `tolist(["-x"])`},
		"literal braces":       {`[{a="x"}]`, "{{{a}}}", `tolist(["{x}"])`},
		"the item":             {`["a", 2]`, ".", `tolist(["a", "2"])`},
		"the item in text":     {`["a"]`, "disk-{.}", `tolist(["disk-a"])`},
		"strings unaltered":    {`[" A ", "a", "007"]`, ".", `tolist([" A ", "a", "007"])`},
		"numbers":              {`[1.0, 0.25, -3, 1e20]`, ".", `tolist(["1", "0.25", "-3", "100000000000000000000"])`},
		"set of numbers":       {`toset([10, 9])`, ".", `tolist(["9", "10"])`},
		"set of objects":       {`toset([{a="1", n="y"}, {a="2", n="x"}])`, "n", `tolist(["x", "y"])`},
		"unknown key":          {`[{n="a"}, {n=unknown_string}]`, "n", `unknown_list`},
	})
}

func TestKeyBy(t *testing.T) {
	keying(collection.KeyBy).gives(t, map[string]example{
		"empty":           {`[]`, "name", `{}`},
		"differing types": {`[{n="a", v=1}, {n="b", v=toset(["x"]), w=null}]`, "n", `{a={n="a", v=1}, b={n="b", v=toset(["x"]), w=null}}`},
		"unknown values":  {`[{n="a", id=unknown_string}]`, "n", `{a={n="a", id=unknown_string}}`},
		"a map, rekeyed":  {`tomap({x={n="a"}})`, "n", `{a={n="a"}}`},
		"unknown key":     {`[{n="a"}, {n=unknown}]`, "n", `unknown`},
		"unknown part":    {`[{a="x", b=unknown_string}]`, "{a}-{b}", `unknown`},
		"unknown item":    {`[unknown]`, "Size [GB]", `unknown`},
		"unknown items":   {`unknown_list`, ".", `unknown`},
	})
}

func TestKeyByRefuses(t *testing.T) {
	keying(collection.KeyBy).refuses(t, map[string]example{
		"duplicate": {
			`[{n="web", p="hunter2"}, {n="x"}, {n="y"}, {n="web"}]`, "n",
			`Duplicate key "web": items[0] and items[3] both produce it. Remove one, or add an attribute to the key`,
		},
		"three of a kind":        {`["a", "a", "a"]`, ".", `items[0], items[1] and items[2] all produce it`},
		"duplicate in a map":     {`{x={n=1}, y={n="1"}}`, "n", `items["x"] and items["y"]`},
		"duplicate and unknown":  {`["a", unknown, "a"]`, ".", `items[0] and items[2]`},
		"ambiguous template":     {`[{a="x-y", b="z"}, {a="x", b="y-z"}]`, "{a}-{b}", `Duplicate key "x-y-z"`},
		"composed characters":    {`[{a="e", b="\u0301x"}, {a="\u00e9", b="x"}]`, "{a}{b}", `Duplicate key`},
		"null key":               {`[{n=null}]`, "n", `items[0].n is null`},
		"empty key":              {`[{n=""}]`, "n", `items[0].n is empty`},
		"blank part":             {`[{a=unknown, b=" \t"}]`, "{a}-{b}", `items[0].b is blank`},
		"bool":                   {`[{n=false}]`, "n", `YAML reads an unquoted no, yes, on or off as one: quote it`},
		"collection":             {`[{n=["hunter2"]}]`, "n", `items[0].n is a list`},
		"unknown collection":     {`[{n=unknown_list}]`, "n", `items[0].n is a list`},
		"object as its own key":  {`[{n="hunter2"}]`, ".", `items[0] is an object`},
		"misspelt":               {`[{name="hunter2", size=1}]`, "nmae", `items[0] has no attribute "nmae" (did you mean "name"?). It has "name" and "size"`},
		"misspelt within":        {`[{tags={Name="a"}}]`, "tags.name", `items[0].tags has no attribute "name" (did you mean "Name"?)`},
		"byte-order mark":        {`[{"\ufeffname"="a"}]`, "name", `"\ufeffname" starts with a byte-order mark`},
		"padding":                {`[{" name"="a"}]`, "name", `" name" has padding`},
		"semicolons":             {`[{"name;size"="hunter2"}]`, "name", `is a header joined by semicolons`},
		"string item":            {`["hunter2"]`, "name", `items[0] is a string, so it has no attribute "name". Use the key "."`},
		"null item":              {`[null]`, "name", `items[0] is null`},
		"index past the end":     {`[{ips=[]}]`, "ips[0]", `items[0].ips has no element [0]`},
		"null items":             {`null`, "name", `items is null`},
		"items not a collection": {`"hunter2"`, "name", `items is a string`},
		"empty key argument":     {`[]`, "", `key is empty`},
		"unclosed brace":         {`[{a=1}]`, "{a", `"{a" is malformed (a "{" is never closed)`},
		"stray brace":            {`[{a=1}]`, "a}", `a "}" closes nothing`},
		"empty braces":           {`[{a=1}]`, "x{}", `"{}" names nothing`},
		"malformed part":         {`[{a=1}]`, "{a..b}", `"a..b" is malformed`},
		"every element":          {`[{a=[1]}]`, "a[*]", `[*] would select several values`},
		"many problems":          {`[{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}]`, "n", "items[9] has no attribute \"n\", nor any other.\n- and 2 more"},
	})
}

func TestPositions(t *testing.T) {
	positions := keying(collection.Positions)
	positions.gives(t, map[string]example{"list": {`["b", "a"]`, ".", `tomap({a=1, b=0})`}})
	positions.refuses(t, map[string]example{
		"set":       {`toset(["a"])`, ".", `items is a set, which has no positions`},
		"duplicate": {`["a", "a"]`, ".", `Duplicate key "a"`},
	})
}

func TestSelect(t *testing.T) {
	selecting := func(names ...string) keying {
		return func(items cty.Value, key collection.Key) (cty.Value, error) {
			index, err := collection.NewIndex(items, key)
			if err != nil {
				return cty.NilVal, err
			}
			return index.Select(names)
		}
	}
	const items = `[{n="a", size=1, p="hunter2"}, {n="b"}]`
	selecting().gives(t, map[string]example{"nothing": {items, "n", `{a={}, b={}}`}})
	selecting("size").gives(t, map[string]example{"one": {items, "n", `{a={size=1}, b={size=null}}`}})
	selecting("*").gives(t, map[string]example{"all": {`["a"]`, ".", `{a="a"}`}})
	selecting("sise").refuses(t, map[string]example{"misspelt": {items, "n", `did you mean "size"?`}})
	selecting("*", "n").refuses(t, map[string]example{"mixed": {items, "n", `Use ["*"] alone`}})
}
