package cycle_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/cycle"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func parse(t *testing.T, text string) cycle.Cycle {
	t.Helper()
	log, err := cycle.Parse(text)
	if err != nil || len(log.Cycles) != 1 {
		t.Fatalf("got %v, %v", log, err)
	}
	return log.Cycles[0]
}

func TestEveryWayToPasteIt(t *testing.T) {
	for name, text := range map[string]string{
		"plain":    `Error: Cycle: x.asg["a"], x.asg["a"] (destroy deposed 1f), x.lt["b c"] (destroy)`,
		"coloured": "\x1b[31m╷\x1b[0m\n\x1b[31m│\x1b[0m \x1b[1m\x1b[31mError: \x1b[0m\x1b[1mCycle: x.asg[\"a\"], x.asg[\"a\"] (destroy deposed 1f), x.lt[\"b c\"] (destroy)\x1b[0m\n\x1b[31m│\x1b[0m \n╵\n",
		"wrapped":  "│ Error: Cycle: x.asg[\"a\"],\r\n│ x.asg[\"a\"] (destroy\r\n│ deposed 1f), x.lt[\"b\r\n│ c\"]\r\n│ (destroy)\r\n│\r\n",
		"cut":      "Error: Cycle: x.asg[\"a\"], x.a\nsg[\"a\"] (destroy deposed 1f), x.l\nt[\"b c\"] (des\ntroy)\n",
		"one each": "Error: Cycle:\n  x.asg[\"a\"]\n  x.asg[\"a\"] (destroy deposed 1f)\n  x.lt[\"b c\"] (destroy)\n",
		"CI":       "2026-01-02T03:04:05.678Z │ Error: Cycle: x.asg[\"a\"], x.asg[\"a\"] (destroy deposed 1f),\n2026-01-02T03:04:05.679Z │ x.lt[\"b c\"] (destroy)\nError: Process completed with exit code 1.\n",
		"events":   `{"type":"version"}` + "\n" + `{"@message":"Error: Cycle: …","diagnostic":{"summary":"Cycle: x.asg[\"a\"], x.asg[\"a\"] (destroy deposed 1f), x.lt[\"b c\"] (destroy)"}}`,
		"validate": "{\n \"diagnostics\": [\n" + `{"summary": "Cycle: x.asg[\"a\"], x.asg[\"a\"] (destroy deposed 1f), x.lt[\"b c\"] (destroy)"}` + "\n]\n}",
	} {
		t.Run(name, func(t *testing.T) {
			c := parse(t, text)
			if got, want := c.Explain(nil).Subjects, []string{`x.asg["b c"]`, `x.lt["b c"]`}; len(c) != 3 || !slices.Equal(got, want) {
				t.Errorf("got %q from %v, want %q", got, c, want)
			}
		})
	}
}

func TestThePlanTellsWhatIsRemoved(t *testing.T) {
	c := parse(t, `Error: Cycle: module.m[0].x.asg["a"], module.m[0].x.lt["b"] (destroy), provider["registry.terraform.io/a/b"] (close)`)
	removing := func(changes ...string) *cycle.Removals {
		for i, change := range changes {
			changes[i] = `{"mode": "managed", "type": "x", "change": {"actions": ["delete"]}, ` + change + "}"
		}
		p, err := plan.Decode([]byte(`{"format_version": "1.2", "resource_changes": [` + strings.Join(changes, ",") + "]}"))
		if err != nil {
			t.Fatal(err)
		}
		return cycle.RemovalsIn(p)
	}
	const inModule, unrelated = `"module_address": "module.m[0]", "index": "b", "name": `, `"name": "unrelated", "index": "z"`
	got := c.Explain(removing(inModule+`"lt"`, inModule+`"alarm"`, unrelated, `"name": "single"`))
	if want := []string{`module.m[0].x.alarm["b"]`, `module.m[0].x.lt["b"]`}; !slices.Equal(got.Subjects, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := c.Explain(removing(unrelated)); got.Cause != cycle.ReplacementOrder {
		t.Errorf("got %q for a cycle that destroys none of them", got)
	}
}

func TestCauses(t *testing.T) {
	for nodes, want := range map[string]string{
		`x.asg[0], x.asg[0] (destroy deposed 1f), x.lt[1] (destroy)`:   `{removed_index [x.asg[1] x.lt[1]] []}`,
		`x.asg["0"], x.lt["1"] (destroy)`:                              `{removed_index [x.asg["1"] x.lt["1"]] []}`,
		`x.asg["a"], x.lt["b"] (destroy)`:                              `{removed_key [x.asg["b"] x.lt["b"]] []}`,
		`x.lt["a"], x.lt["a"] (destroy)`:                               `{replacement_order [x.lt["a"] (destroy)] []}`,
		`x.cluster (expand), provider["registry.terraform.io/a/b"].eu`: `{provider_from_resource [provider["registry.terraform.io/a/b"].eu] []}`,
		`x.y["a"], x.y["b"]`:                                           `{instances_of_one_block [x.y] []}`,
		`x.a, x.b`:                                                     `{mutual_references [] []}`,
		`module.a (close), module.a.var.in (expand), module.a.module.b (close), module.a.module.b.var.in (expand)`: `{whole_module [module.a] []}`,
		`module.a.module.b.output.ids (expand), local.x (expand), module.a.module.b.var.in (expand, input), ` +
			`module.a.module.b.var.in (expand, reference), module.c.output.y (expand)`: `{output_feeds_input [module.a.module.b] [{module.a.module.b [ids] [in]}]}`,
	} {
		if got := fmt.Sprint(parse(t, "Error: Cycle: "+nodes).Explain(nil)); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", nodes, got, want)
		}
	}
}

func longCycle(lines int) string {
	var log strings.Builder
	log.WriteString("│ Error: Cycle:")
	for i := range lines {
		fmt.Fprintf(&log, " x.lt[\"key-%d\"] (destroy),\n│", i)
	}
	return log.String()
}

func TestLongLog(t *testing.T) {
	c := parse(t, longCycle(20_000))
	if targets := c.Explain(nil).Subjects; len(c) != 20_000 || len(targets) != 20_000 {
		t.Errorf("got %d nodes and %d targets", len(c), len(targets))
	}
}

func BenchmarkGrowth(b *testing.B) {
	testkit.Growth(b, func(n int) func() error {
		text := longCycle(n / 5)
		return func() error {
			log, err := cycle.Parse(text)
			if err == nil {
				log.Cycles[0].Explain(nil)
			}
			return err
		}
	})
}
