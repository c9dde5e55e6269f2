package match

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// planOf builds a plan from lines such as `-x.a[0] "name": "web"`, for an object
// that is destroyed, or with + for one that is created. Each block depends on those
// above it, and only blocks with new objects are still configured.
func planOf(t *testing.T, lines string) *plan.Plan {
	t.Helper()
	var changes, state, blocks []string
	configured := map[string][]string{}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		text, attributes, _ := strings.Cut(strings.TrimSpace(line)[1:], " ")
		path, err := address.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		module, step := path[:len(path)-1], path[len(path)-1]
		change := fmt.Sprintf(`"actions": ["delete"], "before": {%s}`, attributes)
		if strings.TrimSpace(line)[0] == '+' {
			change = fmt.Sprintf(`"actions": ["create"], "after": {%s}, "after_unknown": {"id": true, "parent": %t, "name": %t}`,
				attributes, strings.Contains(lines, "parent"), strings.Contains(lines, "name") && attributes == "" && !strings.Contains(lines, "parent"))
			configured[module.Block()] = append(configured[module.Block()], fmt.Sprintf(
				`{"address": %q, "type": "x", "expressions": {"name": %[2]s, "size": %[2]s, "slot": %[2]s, "parent": %[2]s}}`, step.Name, `{"references": ["local.all"]}`))
		} else {
			state = append(state, fmt.Sprintf(`{"address": %q, "mode": "managed", "depends_on": [%s]}`, text, strings.Join(blocks, ",")))
			blocks = append(blocks, fmt.Sprintf("%q", path.Block()))
		}
		index := strings.Trim(step.Key.String(), "[]")
		if index == "" {
			index = "null"
		}
		changes = append(changes, fmt.Sprintf(`{"address": %q, "module_address": %q, "mode": "managed", "type": "x", "name": %q, "index": %s, "change": {%s}}`,
			text, module, strings.TrimPrefix(step.Name, "x."), index, change))
	}
	p, err := plan.Decode(fmt.Appendf(nil, `{"format_version": "1.2", "resource_changes": [%s], "prior_state": {"values": {"root_module": {"resources": [%s]}}},
		"configuration": {"root_module": {"resources": [%s], "module_calls": {"m": {"module": {"resources": [%s]}}}}}}`,
		strings.Join(changes, ","), strings.Join(state, ","), strings.Join(configured[""], ","), strings.Join(configured["module.m"], ",")))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRules(t *testing.T) {
	used := map[string]bool{}
	for name, c := range map[string]struct {
		plan string
		want []string
	}{
		"the key is an attribute, and another is edited": {`
			-x.a[0] "name": "web", "size": 1
			+x.a["web"] "name": "web", "size": 2`,
			[]string{`x.a[0] key_spelled_out x.a["web"]`},
		},
		"names outweigh values": {`
			-x.a["k1"] "name": "web", "size": 5
			-x.a["k2"] "name": "db", "size": 9
			+x.a["n1"] "name": "db", "size": 5`,
			[]string{`x.a["k1"] name_gone`, `x.a["k2"] same_name x.a["n1"]`},
		},
		"a name that counts the instances is no name": {`
			-x.a["k1"] "name": "node-0", "size": 5
			-x.a["k2"] "name": "node-1", "size": 9
			+x.a["n1"] "name": "node-0", "size": 9`,
			[]string{`x.a["k1"] nothing_alike`, `x.a["k2"] same_but_for_position x.a["n1"]`},
		},
		"a name holds its position too": {`
			-x.a[0] "name": "t0_web"
			-x.a[1] "name": "t1_db"
			+x.a["k"] "name": "t0_db"`,
			[]string{`x.a[0] name_gone`, `x.a[1] same_name_but_for_position x.a["k"]`},
		},
		"a name with a random suffix is unknown at its new address": {`
			-x.a[0] "name": "web-5f3a"
			-x.a[1] "name": "db-77c1"
			+x.a["db"]
			+x.a["queue"]`,
			[]string{`x.a[0] ambiguous`, `x.a[1] key_in_old_name x.a["db"]`},
		},
		"dependants share their parent's fate": {`
			-x.a[0] "id": "id-0", "name": "web"
			-x.a[1] "id": "id-1", "name": "db"
			+x.a["db"] "name": "db"
			-x.b[0] "parent": "id-0", "slot": 0
			-x.b[1] "parent": "id-1", "slot": 1
			+x.b["db"] "slot": 0`,
			[]string{`x.a[0] name_gone`, `x.a[1] key_spelled_out x.a["db"]`, `x.b[0] parent_gone`, `x.b[1] same_neighbours x.b["db"]`},
		},
		"parents share their dependants' fate": {`
			-x.a[0] "id": "id-0"
			-x.a[1] "id": "id-1"
			+x.a["db"]
			+x.a["new"]
			-x.b[0] "parent": "id-0", "name": "web"
			-x.b[1] "parent": "id-1", "name": "db"
			+x.b["db"] "name": "db"`,
			[]string{`x.a[0] children_gone`, `x.a[1] same_neighbours x.a["db"]`, `x.b[0] name_gone`, `x.b[1] key_spelled_out x.b["db"]`},
		},
		"values pair a module, and the rest follows": {`
			-module.m[0].x.a "size": 5
			-module.m[0].x.b "size": 1
			+module.m["k"].x.a "size": 5
			+module.m["k"].x.b "size": 2`,
			[]string{`module.m[0].x.a same_values module.m["k"].x.a`, `module.m[0].x.b same_module module.m["k"].x.b`},
		},
		"only positions agree, and an item is gone": {`
			-x.a[0] "slot": 1
			-x.a[1] "slot": 2
			+x.a["k"] "slot": 1`,
			[]string{`x.a[0] ambiguous`, `x.a[1] nothing_alike`},
		},
		"only positions agree, and nothing speaks against them": {`
			-x.a[0] "slot": 1
			-x.a[1] "slot": 2
			+x.a["k"] "slot": 1
			+x.a["l"] "slot": 2`,
			[]string{`x.a[0] same_position x.a["k"]`, `x.a[1] same_position x.a["l"]`},
		},
		"a dependant's own values outweigh its parent's position": {`
			-x.a[0] "id": "id-0", "slot": 1
			-x.a[1] "id": "id-1", "slot": 2
			+x.a["k"] "slot": 1
			+x.a["l"] "slot": 2
			-x.b[0] "parent": "id-0", "size": 70
			-x.b[1] "parent": "id-1", "size": 20
			+x.b["k"] "size": 20
			+x.b["l"] "size": 70`,
			[]string{`x.a[0] same_neighbours x.a["l"]`, `x.a[1] same_neighbours x.a["k"]`, `x.b[0] same_values x.b["l"]`, `x.b[1] same_values x.b["k"]`},
		},
		"another block shows what each key becomes": {`
			-x.a["0-web"] "name": "web"
			+x.a["1-web"] "name": "web"
			-x.b["0-web"] "size": 1
			+x.b["1-web"] "size": 2`,
			[]string{`x.a["0-web"] same_name x.a["1-web"]`, `x.b["0-web"] same_key_elsewhere x.b["1-web"]`},
		},
		"two renamed blocks hold the same names": {`
			-x.a["web"] "name": "web", "size": 1
			-x.b["web"] "name": "web", "slot": 1
			+x.c["web"] "name": "web", "slot": 2
			+x.d["web"] "name": "web", "size": 2`,
			[]string{`x.a["web"] key_spelled_out x.d["web"]`, `x.b["web"] key_spelled_out x.c["web"]`},
		},
		"only the spelling of the keys changes": {`
			-x.a["App-1"]
			-x.a["App-2"]
			+x.a["app1"]
			+x.a["app2"]`,
			[]string{`x.a["App-1"] same_key x.a["app1"]`, `x.a["App-2"] same_key x.a["app2"]`},
		},
		"a block with real names doesn't vouch for another's numbered ones": {`
			-x.a[0] "name": "web", "size": 1
			-x.b[0] "name": "node-0"
			-x.b[1] "name": "node-1"
			+x.c[0] "name": "web", "size": 1
			+x.d[0] "name": "node-0"`,
			[]string{`x.a[0] same_name x.c[0]`, `x.b[0] ambiguous`, `x.b[1] nothing_alike`},
		},
		"a name that a third object has too": {`
			-x.a "name": "main", "size": 1
			+x.b "name": "main", "size": 2
			-x.c["old"] "name": "main", "slot": 1
			+x.c["new"] "name": "other", "slot": 2`,
			[]string{`x.a nothing_alike`, `x.c["old"] name_gone`},
		},
		"nothing is paired by elimination": {`
			-x.a
			+x.b`,
			[]string{`x.a ambiguous`},
		},
	} {
		p := planOf(t, c.plan)
		m := matchAll(p)
		var got []string
		for _, x := range p.Instances {
			pair := m.pairs[x]
			switch used[pair.rule], used[m.gone[x]] = true, true; {
			case pair.target != nil:
				got = append(got, x.Address+" "+pair.rule+" "+pair.target.Address)
			case m.isGone(x):
				got = append(got, x.Address+" "+m.gone[x])
			case x.Removed():
				got = append(got, x.Address+" ambiguous")
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	for _, r := range rules {
		// These need more of a plan than is built here, and the acceptance tests have it.
		if !used[r.name] && r.name != "declared_rename" && r.name != "same_readers" {
			t.Errorf("no case is decided by %q", r.name)
		}
	}
}
