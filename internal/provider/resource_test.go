package provider

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func (s *session) expect(phrases ...string) {
	s.t.Helper()
	for _, phrase := range phrases {
		if !slices.ContainsFunc(s.answers, func(answer string) bool { return strings.Contains(answer, phrase) }) {
			s.t.Errorf("%s: want %q in:\n%s", s.name, phrase, strings.Join(s.answers, "\n"))
		}
	}
}

func at(summary, argument string) string {
	return summary + ` at AttributeName("` + argument + `")`
}

func TestEachProblemUnderlinesItsCause(t *testing.T) {
	const moves = "ERROR Key would have to move"
	const blocks, two = `keys=["a"], prefix_length=24, ranges=["10.0.0.0/16"]`, `keys=["a", "b"]`
	for _, c := range []struct{ name, before, after, want string }{
		{"keyed_cidrs", blocks, `keys=["a"], prefix_length=24, ranges=["10.0.128.0/17"]`, at(moves, "ranges")},
		{"keyed_cidrs", blocks, blocks + `, reserved=["10.0.0.0/20"]`, at(moves, "reserved")},
		{"keyed_cidrs", blocks, blocks + `, prefix_lengths={a=23}`, at(moves, "prefix_lengths")},
		{"keyed_cidrs", blocks, `keys=["a"], prefix_length=25, ranges=["10.0.0.0/16"]`, at(moves, "prefix_length")},
		{"keyed_slots", two, two + `, min=1`, at(moves, "min")},
		{"keyed_slots", two, two + `, max=0`, at(moves, "max")},
		{"keyed_slots", two, two + `, reserved=[1]`, at(moves, "reserved")},
		{"keyed_slots", two, two + `, fixed={a=1}`, at(moves, "fixed")},
		{"keyed_placement", two + `, targets=["x"]`, two + `, targets=["y"]`, at(moves, "targets")},
		{"keyed_placement", two + `, targets=["x"]`, two + `, targets=["x"], capacity=1`, at(moves, "capacity")},
		{"keyed_priorities", `order=["a", "b"]`, `order=["b", "a"]`, at(moves, "order")},
		{"keyed_priorities", `order=["a", "b"]`, `order=["a", "b"], fixed={a=300}`, at(moves, "fixed")},
		{"keyed_priorities", `order=[]`, `order=["a"], first=0`, at("ERROR First priority is not available", "first")},
		{"keyed_priorities", `order=[]`, `order=["a", "b"], first=9, max=9`, at("ERROR First priority is not available", "first")},

		{"keyed_slots", two, `keys=["a", "a"], min=0.5`, at("ERROR Duplicate key", "keys")},
		{"keyed_slots", two, `keys=["a", "a"], min=0.5`, at("ERROR Number out of range", "min")},
		{"keyed_slots", two, `keys=[` + strings.Repeat(`"", `, 13) + `]`, "ERROR 3 more problems"},
		{"keyed_slots", two, two + `, reuse="nevr"`, at("ERROR No such choice", "reuse")},
		{"keyed_slots", two, two + `, result={}`, at("ERROR Attribute is read-only", "result")},
		{"keyed_pins", `items={}`, `items={}, ignore=["["], hold=[""]`, at("ERROR Malformed path", "ignore")},
		{"keyed_pins", `items={}`, `items={}, ignore=["["], hold=[""]`, at("ERROR Blank value", "hold")},
		{"keyed_pins", `items={}`, `items={batch={version=1, content=1}}, initial={bacth=1}`, at("WARNING Initial version for a key that is not configured", "initial")},
		{"keyed_pins", `items={}`, `preset="aws_lambda_function", items={f={version="$LATEST", publish=false}}`, at("ERROR Versions are not published", "items")},
		{"keyed_pins", `items={}`, `preset="aws_lambda_function", items={f={latest_version=1}}`, at("ERROR Item does not fit the preset", "items")},
		{"keyed_pins", `items={}`, `items={f={version=1, function_name="f"}}`, `Set preset = "aws_lambda_function"`},

		{"keyed_order", two, `keys=["b"]`, at(moves, "keys")},
		{"keyed_order", two, `keys=["a", "a"]`, at("ERROR Duplicate key", "keys")},
		{"keyed_order", two, `keys=["a", null]`, at("ERROR Null value", "keys")},
		{"keyed_order", two, `keys=["a", "b", unknown]`, at("ERROR Keys are not known yet", "keys")},
		{"keyed_guard", `ids={a="1"}`, ``, at("ERROR Keys or ids are required", "keys")},
		{"keyed_guard", `ids={a="1"}`, `ids={}`, at("ERROR A protected key would be removed", "ids")},
		{"keyed_guard", `ids={a="1"}`, `ids={a=unknown}`, at("ERROR A protected object would be lost", "ids")},
		{"keyed_guard", `ids={a="1"}`, `ids={a=null}`, at("ERROR A protected object would be lost", "ids")},
		{"keyed_guard", `ids={a="1"}`, `ids={a="1", b=" "}`, at("ERROR Null or blank id", "ids")},
		{"keyed_guard", `ids={a="1"}`, `ids={a="1", ""="2"}`, at("ERROR Blank key", "ids")},
		{"keyed_guard", `ids={a="1"}`, `ids=unknown`, at("ERROR Keys are not known yet", "ids")},
		{"keyed_guard", `ids={a="1"}`, `ids={a="1"}, replaceable={a=null}`, at("ERROR Null value", "replaceable")},

		{"keyed_slots", `keys=["old"]`, `keys=["new"], renames={old="nwe"}`, at("WARNING Rename to a key that is not configured", "renames")},
		{"keyed_pins", `items={old={version=1, content=1}}`, `items={new={version=2, content=1}}, renames={old="nwe"}`, `(did you mean "new"?)`},
	} {
		s := newSession(t, c.name)
		s.apply(s.apply(s.object(`null`), "{"+c.before+"}"), "{"+c.after+"}")
		s.expect(c.want)
	}
}

func TestDamagedStateIsNamedAsSuch(t *testing.T) {
	for _, c := range [][4]string{
		{"keyed_pins", `{pins=null}`, `{items={}}`, "pins is missing or null"},
		{"keyed_pins", `{pins={a={version="1", fingerprint="f", id=null}}}`, `{items={}}`, "is not 64 lowercase hex digits"},
		{"keyed_pins", `{pins={a=null}}`, `{items={}}`, `pins["a"] is null`},
		{"keyed_pins", `{pins={}, ignore=["["]}`, `{items={}}`, "malformed path"},
		{"keyed_slots", `{result=null}`, `{keys=["a"]}`, "result is missing or null"},
		{"keyed_slots", `{result={a=null}}`, `{keys=["a"]}`, `result["a"] is null`},
		{"keyed_priorities", `{result={a=1, b=1}}`, `{order=["a", "b"]}`, `"a" and "b" both have 1`},
		{"keyed_order", `{result=["a", "a"]}`, `{keys=["a"]}`, `Duplicate key "a"`},
		{"keyed_order", `{keys=["a", "b"], result=["b"]}`, `{keys=["a", "b"]}`, "result does not hold the same keys"},
		{"keyed_guard", `{ids={a="1"}, result={}}`, `{ids={}}`, `result lacks the key "a"`},
		{"keyed_guard", `{ids={a=null}, result={a="a"}}`, `{ids={a="2"}}`, `ids["a"] is null`},
		{"keyed_cidrs", `{result={a="10.0.0.1/24"}}`, `{keys=[], ranges=[]}`, "is not aligned"},
	} {
		s := newSession(t, c[0])
		s.apply(s.object(c[1]), c[2])
		s.expect("ERROR The state is damaged", c[3], "import it again")
		if errors := strings.Count(strings.Join(s.answers, "\n"), "ERROR"); errors != 1 {
			t.Errorf("%s gave %d errors: %s", c[1], errors, s.answers)
		}
	}
}

func TestBadImportIDs(t *testing.T) {
	sum := strings.Repeat("a", 64)
	for _, c := range [][3]string{
		{"keyed_slots", ``, "not valid JSON"},
		{"keyed_slots", `web`, "not valid JSON"},
		{"keyed_slots", `{"result": {"a": 1}`, "not valid JSON"},
		{"keyed_slots", `{"result": {"a": 1}} {}`, "not valid JSON"},
		{"keyed_slots", `[1]`, "it is a list, not an object"},
		{"keyed_slots", `null`, "it is null, not an object"},
		{"keyed_slots", `{"a": 1}`, "result is missing or null"},
		{"keyed_slots", `{"result": [1]}`, "result is not a map of number"},
		{"keyed_slots", `{"result": {"a": "one"}}`, "result is not a map of number"},
		{"keyed_slots", `{"result": {"a": null}}`, `result["a"] is null`},
		{"keyed_slots", `{"result": {"a": 1.5}}`, `result["a"] is out of range`},
		{"keyed_slots", `{"result": {"a": 1, "a": 2}}`, `"a" was already defined`},
		{"keyed_slots", `{"result": {"a": 1, "b": 1}}`, `"a" and "b" both have 1`},
		{"keyed_priorities", `{"result": {"a": 1}, "retired": {"b": 1}}`, `"a" and "b" both have 1`},
		{"keyed_placement", `{"result": {"a": ""}}`, `result["a"] is blank`},
		{"keyed_cidrs", `{"result": {"a": "10.0.0.0/16", "b": "10.0.0.0/24", "c": "10.0.9.0/24"}}`, `"c" has 10.0.9.0/24, but blocks can't overlap`},
		{"keyed_order", `{"keys": ["a"]}`, "result is missing or null"},
		{"keyed_order", `{"result": ["a", "b"`, "not valid JSON"},
		{"keyed_order", `{"result": {"a": 0}}`, "result is not a list of string"},
		{"keyed_order", `{"result": ["a", null]}`, "result[1] is null"},
		{"keyed_order", `{"result": ["a", "b", "a"]}`, "result[0] and result[2]"},
		{"keyed_guard", `{"ids": {"a": "1"}}`, "result is missing or null"},
		{"keyed_guard", `{"result": {"a": "a"}, "ids": {"b": "1"}}`, `result lacks the key "b"`},
		{"keyed_guard", `{"result": {"a": "a"}, "ids": {"a": null}}`, `ids["a"] is null`},
		{"keyed_guard", `{"result": {" ": "a"}}`, "result has a blank key"},
		{"keyed_pins", `{"versions": {"a": "1"}}`, "pins is missing or null"},
		{"keyed_pins", `{"pins": {"a": {"version": 1}}}`, `pins["a"].fingerprint is missing or null`},
		{"keyed_pins", `{"pins": {"a": {"fingerprint": "` + sum + `"}}}`, `pins["a"].version is missing or null`},
		{"keyed_pins", `{"pins": {"a": null}}`, `pins["a"] is null`},
		{"keyed_pins", `{"pins": {}, "preset": "aws"}`, "preset names no preset"},
	} {
		s := newSession(t, c[0])
		resp := must(s.server.ImportResourceState(t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: c[0], ID: c[1]}))
		s.note(resp.Diagnostics, nil)
		s.expect("ERROR Invalid import id", c[2], resources[c[0]].memory.example)
		if len(resp.ImportedResources) > 0 {
			t.Errorf("%s was imported", c[1])
		}
	}
}

func TestStateWithoutAVersionOpens(t *testing.T) {
	s := newSession(t, "keyed_slots")
	resp := must(s.server.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: s.name, RawState: &tfprotov6.RawState{JSON: []byte(`{"keys": ["a"], "result": {"a": 7}}`)},
	}))
	if got, _ := s.note(resp.Diagnostics, resp.UpgradedState); !got.RawEquals(s.object(`{keys=["a"], result={a=7}}`)) {
		t.Error(s.answers)
	}
}
