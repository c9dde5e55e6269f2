package proof_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

const before = `{
  "format_version": "1.2",
  "resource_changes": [
    {"address": "x.disk[0]", "change": {"actions": ["no-op"], "before": {"id": "one"}, "after": {"id": "one", "token": "secret"}}},
    {"address": "x.old", "deposed": "d1", "change": {"actions": ["delete"], "before": {"id": "gone"}}},
    {"address": "x.found", "change": {"actions": ["no-op"], "importing": {"id": "i-1"}, "after": {"big": 9007199254740992, "ports": [1, 2], "note": ""}}},
    {"address": "data.x.late", "mode": "data", "change": {"actions": ["read"], "after": {"filter": "web"}}},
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
		"a lost output":   {`"ids"`, `"names"`, "output.ids was unchanged, and would be not in the plan\noutput.names was not in the plan, and would be unchanged"},
		"the last digit":  {"9007199254740992", "9007199254740993", "x.found would differ in big"},
		"a list's order":  {"[1, 2]", "[2, 1]", "x.found would differ in ports"},
		"empty and null":  {`"note": ""`, `"note": null`, "x.found would differ in note"},
		"another import":  {"i-1", "i-2", "x.found is another object, or changed between the plans"},
		"a data source":   {"web", "api", "data.x.late would differ in filter"},
		"a deposed one":   {"gone", "live", "x.old (deposed object d1) is another object, or changed between the plans"},
		"a live one": {
			`"deposed": "d1", `, "",
			"x.old was not in the plan, and would be destroyed\nx.old (deposed object d1) was destroyed, and would be not in the plan",
		},
	} {
		t.Run(name, func(t *testing.T) {
			after := strings.Replace(strings.Replace(before, "[0]", `[\"a\"]`, 1), test.old, test.replacement, 1)
			c, err := proof.Compare(decode(t, before), decode(t, after), keyedByA)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, strings.Join(c.Differences, "\n")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if test.want == "" && !cmp.Equal(c.Pending, []string{"x.new", "x.old (deposed object d1)"}) {
				t.Errorf("the pending changes are %q", c.Pending)
			}
		})
	}
}

func keyedByA(old address.Address) address.Address {
	if old.Last().Key == address.Index(0) {
		return old.WithKey(address.Name("a"))
	}
	return old
}

func decode(t *testing.T, text string) *plan.Plan {
	t.Helper()
	p, err := plan.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}
