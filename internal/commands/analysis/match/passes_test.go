package match_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
)

func TestAKeyPassesAmongManyNewObjectsWithThatKey(t *testing.T) {
	changes := []plantest.Change{plantest.Delete(`x.member["web"]`, `{"name": "web"}`)}
	for i := range 100 {
		changes = append(changes, plantest.Create(fmt.Sprintf(`module.site["%d"].x.user["web"]`, i), fmt.Sprintf(`{"name": "web-%d"}`, i)))
	}
	p := plantest.Of(append(changes, plantest.Create(`module.staff.x.admin["web"]`, `{"name": "web"}`))...).Decode(t)
	if got := match.Match(p).Paths[p.Instances[0]].String(); got != `module.staff.x.admin["web"]` {
		t.Errorf("it goes to %q", got)
	}
}
