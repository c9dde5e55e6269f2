package proof_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
)

func TestPendingShifts(t *testing.T) {
	at := func(index int) string { return fmt.Sprintf("x.user[%d]", index) }
	user := func(name string, size int) string { return fmt.Sprintf(`{"name": %q, "size": %d}`, name, size) }
	ada, bob, cyd := user("ada", 1), user("bob", 2), user("cyd", 3)
	for name, c := range map[string]struct {
		plan   plantest.Plan
		keys   []string
		shifts bool
	}{
		"nothing is pending":  {plantest.Of(plantest.Keep(at(0), ada), plantest.Keep(at(1), bob)), []string{"ada", "bob"}, false},
		"nothing is applied":  {plantest.Of(plantest.Create(at(0), ada), plantest.Create(at(1), bob)), []string{"ada", "bob"}, false},
		"one item is resized": {plantest.Of(plantest.Keep(at(0), ada), plantest.Replace(at(1), bob, user("bob", 9))), []string{"ada", "bob"}, false},
		"one is appended":     {plantest.Of(plantest.Keep(at(0), ada), plantest.Create(at(1), bob)), []string{"ada", "bob"}, false},
		"the last is removed": {plantest.Of(plantest.Keep(at(0), ada), plantest.Delete(at(1), bob)), []string{"ada"}, false},
		"the first is removed": {
			plantest.Of(plantest.Replace(at(0), ada, bob), plantest.Replace(at(1), bob, cyd), plantest.Delete(at(2), cyd)), []string{"bob", "cyd"}, true,
		},
		"two swap, with their index in their names": {
			plantest.Of(plantest.Replace(at(0), user("0-ada", 1), user("0-bob", 1)), plantest.Replace(at(1), user("1-bob", 1), user("1-ada", 1))), []string{"bob", "ada"}, true,
		},
		"nothing shows which was removed": {plantest.Of(plantest.Keep(at(0), `{"size": 1}`), plantest.Delete(at(1), `{"size": 1}`)), []string{"bob"}, true},
		"numbered instances trade values": {plantest.Of(plantest.Replace(at(0), ada, bob), plantest.Replace(at(1), bob, ada)), nil, true},
		"numbered instances grow":         {plantest.Of(plantest.Keep(at(0), ada), plantest.Create(at(1), ada)), nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := plan.Decode(c.plan.JSON(t))
			if err != nil {
				t.Fatal(err)
			}
			if got := proof.PendingShifts(p, []proof.Row{{Blocks: []string{"x.user"}, Keys: c.keys}}); (len(got) > 0) != c.shifts {
				t.Errorf("got %q", got)
			}
		})
	}
}
