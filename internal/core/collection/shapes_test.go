package collection_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func TestGroupBy(t *testing.T) {
	groupBy := keying(collection.GroupBy)
	groupBy.gives(t, map[string]example{
		"input order":    {`[{z="b", n=2}, {z="a"}, {z="b", n=unknown}]`, "z", `{a=[{z="a"}], b=[{z="b", n=2}, {z="b", n=unknown}]}`},
		"empty":          {`[]`, "z", `{}`},
		"unknown key":    {`[{z="a"}, {z=unknown}]`, "z", `unknown`},
		"unsettled sets": {`toset([{z="a", n="1"}, {z="a", n=unknown_string}, {z="b", n=unknown_string}])`, "z", `{a=unknown, b=[{z="b", n=unknown_string}]}`},
	})
	groupBy.refuses(t, map[string]example{"null key": {`[{z="a"}, {z=null}]`, "z", `items[1].z is null`}})
}

func TestZipBy(t *testing.T) {
	zipBy := keying(collection.ZipBy)
	zipBy.gives(t, map[string]example{
		"pairs":          {`{name=["a", "b"], size=[1, unknown]}`, "name", `{a={name="a", size=1}, b={name="b", size=unknown}}`},
		"empty":          {`{name=[], size=[]}`, "name", `{}`},
		"unknown column": {`{name=["a"], id=unknown_list, x=unknown}`, "name", `{a={name="a", id=unknown_string, x=unknown}}`},
		"unknown keys":   {`{name=unknown_list, size=[1]}`, "name", `unknown`},
		"all unknown":    {`{name=unknown_list}`, "name", `unknown`},
		"odd name":       {`{"{a.b}"=["x"]}`, "{a.b}", `{x={"{a.b}"="x"}}`},
	})
	zipBy.refuses(t, map[string]example{
		"lengths":     {`{name=["a", "b"], size=[1], zone=["x", "y"]}`, "name", `"name" has 2, "size" has 1 and "zone" has 2`},
		"duplicate":   {`{a=[1, 2, 3], name=["x", "y", "x"]}`, "name", `Duplicate key "x": columns.name[0] and columns.name[2]`},
		"position":    {`{disk=[{label="a"}, {label=null}]}`, "disk.label", `columns.disk[1].label is null`},
		"no column":   {`{name=[]}`, "{names}", `a row has no attribute "names" (did you mean "name"?)`},
		"the row":     {`{name=["a"]}`, ".", `a row is an object of "name"`},
		"malformed":   {`{name=["a"]}`, "{name", `is malformed`},
		"set":         {`{name=toset(["a"])}`, "name", `columns.name is a set`},
		"null column": {`{name=null}`, "name", `columns.name is null`},
		"list":        {`[["a"]]`, "name", `columns is a list`},
		"no columns":  {`{}`, "name", `columns is empty`},
	})
}

func TestCrossBy(t *testing.T) {
	crossBy := keying(collection.CrossBy)
	crossBy.gives(t, map[string]example{
		"pairs": {
			`{u=toset(["a", "b"]), r=[{n="x", id=unknown}, {n=1}]}`, "{u}/{r.n}",
			`{"a/x"={u="a", r={n="x", id=unknown}}, "a/1"={u="a", r={n=1}}, "b/x"={u="b", r={n="x", id=unknown}}, "b/1"={u="b", r={n=1}}}`,
		},
		"one is empty":   {`{u=unknown, r=[]}`, "u", `{}`},
		"one is unknown": {`{u=["a"], r=unknown_list}`, "u", `unknown`},
	})
	thousand := "[" + strings.Repeat("1,", 1000) + "]"
	crossBy.refuses(t, map[string]example{
		"duplicate": {`{u=["a"], r=["x", "y"]}`, "u", `Duplicate key "a": (lists.r[0], lists.u[0]) and (lists.r[1], lists.u[0])`},
		"position":  {`{u=["a"], r=[{n="x"}, {m="hunter2"}]}`, "{u}{r.n}", `lists.r[1] has no attribute "n"`},
		"string":    {`{u="hunter2"}`, "u", `lists.u is a string`},
		"too many":  {fmt.Sprintf(`{a=%[1]s, b=%[1]s, c=%[1]s, d=%[1]s}`, thousand), "a", `more than 200,000 combinations, which is the limit: "a" has 1000`},
	})
}

func flattening(path string) keying {
	return func(items cty.Value, key collection.Key) (cty.Value, error) {
		return collection.FlattenBy(items, path, key)
	}
}

func TestFlattenBy(t *testing.T) {
	flattening("disks").gives(t, map[string]example{
		"lists": {
			`[{n="vm", id=unknown, disks=[{l="boot"}]}, {n="a", disks=[]}, {n="b", disks=null}, {n="c"}]`, "{parent.n}/{child.l}",
			`{"vm/boot"={parent={n="vm", id=unknown}, child={l="boot"}, parent_key=null_string, child_key=null_string}}`,
		},
		"maps":             {`{vm={disks=tomap({boot=8})}}`, "{parent_key}/{child_key}", `{"vm/boot"={parent={}, child=8, parent_key="vm", child_key="boot"}}`},
		"no items":         {`[]`, "child", `{}`},
		"only null":        {`[{disks=null}]`, "child", `{}`},
		"unknown children": {`[{disks=["a"]}, {disks=unknown_list}]`, "child", `unknown`},
		"unknown item":     {`[{}, unknown]`, "child", `unknown`},
	})
	flattening("nics[0].ips").gives(t, map[string]example{"nested path": {
		`[{nics=[{ips=["a"], mac=1}, {ips=["b"]}]}, {nics=[]}, {nics=null}]`, "child",
		`{a={parent={nics=[{mac=1}, {ips=["b"]}]}, child="a", parent_key=null_string, child_key=null_string}}`,
	}})
	flattening(".").gives(t, map[string]example{"map of lists": {
		`{admin=["ann"], none=null}`, "{parent_key}/{child}", `{"admin/ann"={parent=null, child="ann", parent_key="admin", child_key=null_string}}`,
	}})
}

func TestFlattenByTwice(t *testing.T) {
	keying(func(items cty.Value, key collection.Key) (cty.Value, error) {
		first, _ := collection.ParseKey("{parent.n}/{child.l}")
		disks, err := collection.FlattenBy(items, "disks", first)
		if err != nil {
			return cty.NilVal, err
		}
		return collection.FlattenBy(disks, "child.parts", key)
	}).gives(t, map[string]example{"third level": {
		`[{n="vm", disks=[{l="boot", parts=["efi"]}]}]`, "{parent_key}/{child}",
		`{"vm/boot/efi"={child="efi", child_key=null_string, parent_key="vm/boot",
		  parent={parent={n="vm"}, child={l="boot"}, parent_key=null_string, child_key=null_string}}}`,
	}})
}

func TestFlattenByRefuses(t *testing.T) {
	flattening("disks").refuses(t, map[string]example{
		"duplicate":           {`[{p="hunter2", disks=["x", "boot"]}, {disks=["boot"]}]`, "child", `Duplicate key "boot": items[0].disks[1] and items[1].disks[0]`},
		"duplicate in a map":  {`{vm1={disks=["boot"]}, vm2={disks=["boot"]}, vm3=unknown}`, "child", `items["vm1"].disks[0] and items["vm2"].disks[0]`},
		"in the child":        {`[{disks=[]}, {disks=[{l=""}]}]`, "child.l", `items[1].disks[0].l is empty`},
		"in the parent":       {`[{disks=["a"]}]`, "parent.n", `items[0] has no attribute "n"`},
		"a list has no keys":  {`[{disks=["a"]}]`, "child_key", `the child_key of items[0].disks[0], which only an entry of a map has, is null`},
		"key not on an entry": {`[]`, "label", `an entry has no attribute "label". It has "parent", "child"`},
		"no item has it":      {`[{disk=[]}, {}]`, "child", `no item has "disks": items[0] has no attribute "disks" (did you mean "disk"?)`},
		"not children":        {`[{disks="hunter2"}]`, "child", `items[0].disks is a string`},
		"null item":           {`[{disks=[]}, null]`, "child", `items[1] is null, so it has no disks`},
	})
	flattening("a[").refuses(t, map[string]example{"malformed": {`[{}]`, "child", `"a[" is malformed`}})

	key, _ := collection.ParseKey("child")
	half := value.Strings(make([]string, value.MaxEntries/2+1))
	_, err := collection.FlattenBy(cty.TupleVal([]cty.Value{half, half}), ".", key)
	testkit.ExpectError(t, err, "more than 200,000 children")
}
