package verdict_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/verdict"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
)

const (
	small = `{"size": 1, "zone": "a"}`
	large = `{"size": 2, "zone": "a"}`
	far   = `{"size": 2, "zone": "b"}`
)

// judge rehearses a remedy that moves x.old to x.new, and counts x.dropped as dropped.
func judge(t *testing.T, first, second plantest.Plan) verdict.Outcome {
	t.Helper()
	p := first.Decode(t)
	remedy := plan.NewRemedy()
	for _, x := range p.Instances {
		if x.Address == "x.old" {
			remedy.Paths[x] = address.Address{{Name: "x.new"}}
		}
		remedy.Dropped[x] = x.Address == "x.dropped"
	}
	return verdict.Judge(remedy, p, second.Decode(t))
}

func failed(changes ...plantest.Change) plantest.Plan {
	return plantest.Plan{Changes: changes, Errored: true}
}

func secretly(c plantest.Change) plantest.Change {
	c.Sensitive = "size"
	return c
}

func effect(address string, action plan.Action, attributes ...string) []verdict.Effect {
	return []verdict.Effect{{Address: address, Action: action, Attributes: attributes}}
}

func TestJudge(t *testing.T) {
	var (
		lost, saved         = plantest.Delete("x.old", small), plantest.Keep("x.new", small)
		untouched, replaced = plantest.Keep("x.other", small), plantest.Replace("x.other", small, large)
		updated             = plantest.Update("x.other", small, large)
		forced              = plantest.Replace("x.other", small, far)
	)
	forced.ReplacedFor = "zone"
	for name, c := range map[string]struct {
		first, second plantest.Plan
		want          verdict.Outcome
	}{
		"the object is saved": {
			plantest.Of(lost, plantest.Create("x.new", small), untouched), plantest.Of(saved, untouched), verdict.Outcome{Verdict: verdict.Sound},
		},
		"it is saved, and updated in place": {
			plantest.Of(lost), plantest.Of(plantest.Update("x.new", small, large)),
			verdict.Outcome{Verdict: verdict.Sound, Changed: effect("x.new", plan.Update, "size")},
		},
		"it is lost either way": {
			plantest.Of(lost), plantest.Of(plantest.Replace("x.new", small, far)),
			verdict.Outcome{Verdict: verdict.Incomplete, Changed: effect("x.new", plan.Replace, "size", "zone")},
		},
		"moving it costs an object that was only updated": {
			plantest.Of(plantest.Update("x.old", small, large)), plantest.Of(plantest.Replace("x.new", small, large)),
			verdict.Outcome{Verdict: verdict.Harmful, Harmed: effect("x.new", plan.Replace, "size")},
		},
		"a bystander is replaced, and only the cause is named": {
			plantest.Of(lost, untouched), plantest.Of(saved, forced),
			verdict.Outcome{Verdict: verdict.Harmful, Harmed: effect("x.other", plan.Replace, "zone")},
		},
		"a bystander is destroyed": {
			plantest.Of(lost, updated), plantest.Of(saved, plantest.Delete("x.other", small)),
			verdict.Outcome{Verdict: verdict.Harmful, Harmed: effect("x.other", plan.Delete)},
		},
		"a bystander is forgotten": {
			plantest.Of(lost, untouched), plantest.Of(saved, plantest.Change{Address: "x.other", Action: plan.Forget, Before: small}),
			verdict.Outcome{Verdict: verdict.Harmful, Harmed: effect("x.other", plan.Forget)},
		},
		"a bystander is newly updated": {
			plantest.Of(lost, untouched), plantest.Of(saved, updated),
			verdict.Outcome{Verdict: verdict.Sound, Changed: effect("x.other", plan.Update, "size")},
		},
		"a bystander is updated either way":  {plantest.Of(lost, updated), plantest.Of(saved, updated), verdict.Outcome{Verdict: verdict.Sound}},
		"a bystander is replaced either way": {plantest.Of(lost, replaced), plantest.Of(saved, replaced), verdict.Outcome{Verdict: verdict.Sound}},
		"a dropped item's object is destroyed": {
			plantest.Of(plantest.Update("x.dropped", small, large)), plantest.Of(plantest.Delete("x.dropped", small)), verdict.Outcome{Verdict: verdict.Sound},
		},
		"the new address is not in the second plan": {
			plantest.Of(lost), plantest.Of(lost), verdict.Outcome{Verdict: verdict.Unproven, Unseen: []string{"x.new"}},
		},
		"the second plan fails before a bystander": {
			plantest.Of(lost, untouched), failed(saved), verdict.Outcome{Verdict: verdict.Unproven, Unseen: []string{"x.other"}},
		},
		"harm outweighs what is unseen": {
			plantest.Of(lost, untouched), failed(replaced),
			verdict.Outcome{Verdict: verdict.Harmful, Harmed: effect("x.other", plan.Replace, "size"), Unseen: []string{"x.new"}},
		},
		"a moved object gets another secret": {
			plantest.Of(lost), plantest.Of(secretly(plantest.Update("x.new", small, large))),
			verdict.Outcome{Verdict: verdict.Incomplete, Changed: effect("x.new", plan.Update, "size"), Secrets: effect("x.new", plan.Update, "size")},
		},
		"a bystander gets another secret only with the remedy": {
			plantest.Of(lost, untouched), plantest.Of(saved, secretly(updated)),
			verdict.Outcome{Verdict: verdict.Harmful, Harmed: effect("x.other", plan.Update, "size"), Secrets: effect("x.other", plan.Update, "size")},
		},
		"a bystander's secret is edited": {plantest.Of(lost, secretly(updated)), plantest.Of(saved, secretly(updated)), verdict.Outcome{Verdict: verdict.Sound}},
		"only the second plan fails":     {plantest.Of(lost), failed(saved), verdict.Outcome{Verdict: verdict.BreaksPlanning}},
		"only the first plan fails":      {failed(lost), plantest.Of(saved), verdict.Outcome{Verdict: verdict.Sound}},
		"both plans fail":                {failed(lost), failed(saved), verdict.Outcome{Verdict: verdict.Incomplete}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, judge(t, c.first, c.second), cmpopts.IgnoreTypes(plan.Totals{}), cmpopts.IgnoreFields(verdict.Outcome{}, "Destroyed", "Renamed")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAllThatGoesOrIsRenamedIsListed(t *testing.T) {
	got := judge(t,
		plantest.Of(plantest.Delete("x.old", small), plantest.Delete("x.gone", small), plantest.Keep("x.named", `{"name": "a"}`)),
		plantest.Of(plantest.Replace("x.new", small, large), plantest.Delete("x.gone", small), plantest.Update("x.named", `{"name": "a"}`, `{"name": "b"}`)))
	if diff := cmp.Diff(append(effect("x.old", plan.Replace, "size"), effect("x.gone", plan.Delete)...), got.Destroyed); diff != "" {
		t.Errorf("destroyed (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]plan.Rename{{Address: "x.named", Difference: plan.Difference{Attribute: "name", Before: `"a"`, After: `"b"`}}}, got.Renamed); diff != "" {
		t.Errorf("renamed (-want +got):\n%s", diff)
	}
}

func TestTotals(t *testing.T) {
	updated := plantest.Update("x.other", small, large)
	got := judge(t,
		plantest.Of(plantest.Delete("x.old", small), plantest.Create("x.new", small), plantest.Replace("x.dropped", small, far), updated),
		plantest.Of(plantest.Keep("x.new", small), updated))
	if got.Before != (plan.Totals{Add: 2, Change: 1, Destroy: 2}) || got.After != (plan.Totals{Change: 1}) {
		t.Errorf("without the remedy there is %s, and with it %s", got.Before, got.After)
	}
}

func TestOnlyAHarmlessRemedyIsSafe(t *testing.T) {
	for v, want := range map[verdict.Verdict]bool{
		verdict.Sound: true, verdict.Incomplete: true, verdict.Harmful: false, verdict.Unproven: false, verdict.BreaksPlanning: false, "": false,
	} {
		if v.Safe() != want {
			t.Errorf("%q is safe: %t, want %t", v, v.Safe(), want)
		}
	}
}
