package cycle_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/cycle"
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
			if got, want := c.RemoveFirst(c.InferRemoved()), []string{`x.asg["b c"]`, `x.lt["b c"]`}; len(c) != 3 || !slices.Equal(got, want) {
				t.Errorf("got %q from %v, want %q", got, c, want)
			}
		})
	}
}

func TestThePlanTellsWhatIsRemoved(t *testing.T) {
	c := parse(t, `Error: Cycle: module.m[0].x.asg["a"], module.m[0].x.lt["b"] (destroy), provider["registry.terraform.io/a/b"] (close)`)
	var removed []address.Address
	for _, text := range []string{`module.m[0].x.lt["b"]`, `module.m[0].x.alarm["b"]`, `x.unrelated["z"]`, `x.single`} {
		a, err := address.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		removed = append(removed, a)
	}
	if got, want := c.RemoveFirst(removed), []string{`module.m[0].x.alarm["b"]`, `module.m[0].x.lt["b"]`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := c.RemoveFirst(removed[2:]); got != nil {
		t.Errorf("got %q for a cycle that destroys none of them", got)
	}
}

func TestFeedbacks(t *testing.T) {
	c := parse(t, `Error: Cycle: module.a.module.b.output.ids (expand), local.x (expand), module.a.module.b.var.in (expand, input), module.a.module.b.var.in (expand, reference), module.c.output.y (expand)`)
	if got := fmt.Sprint(c.Feedbacks()); got != "[{module.a.module.b [ids] [in]}]" || c.Destroys() {
		t.Errorf("got %s", got)
	}
}
