package proof_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
)

const before = `{
  "format_version": "1.2",
  "resource_changes": [
    {"address": "x.disk[0]", "change": {"actions": ["no-op"], "before": {"id": "one"}, "after": {"id": "one", "token": "secret"}}},
    {"address": "x.new", "change": {"actions": ["create"], "after": {"size": 1}, "after_unknown": {"arn": true}}}
  ],
  "output_changes": {"ids": {"actions": ["no-op"], "after": ["a", "b"]}}
}`

func TestCompare(t *testing.T) {
	const list = `"resource_changes": [`
	for name, test := range map[string]struct{ old, replacement, want string }{
		"only moves":      {"", "", ""},
		"a new allocator": {list, list + `{"address": "keyed_slots.n", "type": "keyed_slots", "change": {"actions": ["create"]}},`, ""},
		"another new one": {list, list + `{"address": "x.more", "type": "x", "change": {"actions": ["create"]}},`, "x.more was not in the plan, and would be created"},
		"a lost one":      {`"x.new"`, `"keyed_slots.n", "type": "keyed_slots"`, "x.new was created, and would be not in the plan"},
		"a replacement":   {`["no-op"], "before"`, `["delete", "create"], "before"`, `x.disk["a"] was unchanged, and would be destroyed and then created`},
		"a value":         {"secret", "another", `x.disk["a"] would differ in token`},
		"an unknown":      {`"arn": true`, `"arn": true, "zone": true`, "x.new would differ in zone"},
		"a wrong move":    {`"before": {"id": "one"}`, `"before": {"id": "two"}`, `x.disk["a"] is another object, or changed between the plans`},
		"an output":       {`["a", "b"]`, `["b", "a"]`, "output.ids would have another value"},
	} {
		t.Run(name, func(t *testing.T) {
			after := strings.Replace(strings.Replace(before, "[0]", `[\"a\"]`, 1), test.old, test.replacement, 1)
			c := proof.Compare(decode(t, before), decode(t, after), strings.NewReplacer("[0]", `["a"]`).Replace)
			if diff := cmp.Diff(test.want, strings.Join(c.Differences, "\n")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if test.want == "" && !cmp.Equal(c.Pending, []string{"x.new"}) {
				t.Errorf("the pending changes are %q", c.Pending)
			}
		})
	}
}

func decode(t *testing.T, text string) (plan *tfjson.Plan) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &plan); err != nil {
		t.Fatal(err)
	}
	return plan
}
