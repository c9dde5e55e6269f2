package provider_test

import (
	"fmt"
	"testing"
)

func dataSource(name, body string) string {
	return fmt.Sprintf("data %q \"x\" {\n%s\n}", name, body)
}

func TestMapDataSource(t *testing.T) {
	const all = `[data.keyed_map.x.positions, data.keyed_map.x.ordered_keys, data.keyed_map.x.result]`
	run(t, anyRelease,
		fails(dataSource("keyed_map", "items = \"a\"\nkey = \".\""), "items is a string"),
		fails(dataSource("keyed_map", "items = [{ n = 1 }]\nkey = \"n\"\nattributes = [null]"), "attributes[0] is null"),
		gives(dataSource("keyed_map", "items = [{ n = \"b\", x = null }, { n = 1 }]\nkey = \"n\""), all, `[{"1":1,"b":0},["b","1"],{"1":{},"b":{}}]`),
		gives(dataSource("keyed_map", "items = toset([\"a\"])\nkey = \".\"\nattributes = [\"*\"]"), all, `[null,["a"],{"a":"a"}]`),
		gives(dataSource("keyed_map", "items = [{ n = \"a\" }, { n = \"b\", x = [null] }]\nkey = \"n\"\nattributes = [\"x\"]"),
			"data.keyed_map.x.result", `{"a":{"x":null},"b":{"x":[null]}}`),
		gives(dataSource("keyed_map", "items = []\nkey = \"n\""), all, `[{},[],{}]`),
	)
}

func TestFingerprintsDataSource(t *testing.T) {
	run(t, anyRelease,
		fails(dataSource("keyed_fingerprints", "items = {}\npreset = \"aws\""), "preset names no preset"),
		gives(dataSource("keyed_fingerprints", "items = { k = { a = 0.1, b = 0, c = toset([\"x\"]), d = 1 } }\nzero_is_unset = true\nignore = [\"d\"]"),
			"data.keyed_fingerprints.x.result", `{"k":"`+hash("{s1:an3:0.1s1:c<s1:x>}")+`"}`),
	)
}

func TestPinsDataSource(t *testing.T) {
	run(t, anyRelease,
		gives(dataSource("keyed_pins", `items = { with = { version = 2, content = true }, without = { content = true } }`),
			`[data.keyed_pins.x.versions, keys(data.keyed_pins.x.pins), keys(data.keyed_pins.x.fingerprints)]`,
			`[{"with":"2"},["with"],["with","without"]]`),
	)
}
