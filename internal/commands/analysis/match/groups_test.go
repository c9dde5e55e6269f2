package match_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/match"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
)

// Each new object has another attribute that is unknown, and so needs a view of its own.
func TestObjectsThatAreTooVariedToCompareAreAmbiguous(t *testing.T) {
	var changes []plantest.Change
	for i := range 70 {
		object := fmt.Sprintf(`{"size": %d}`, i*i)
		created := plantest.Create(fmt.Sprintf(`x.disk["new-%d"]`, 100+i*3), object)
		created.Unknown = fmt.Sprint("attribute_", i)
		changes = append(changes, plantest.Delete(fmt.Sprintf(`x.disk["old-%d"]`, i), object), created)
	}
	p := plantest.Of(changes...).Decode(t)
	result := match.Match(p)
	if destroyed, _ := result.Unmatched(p); len(result.Paths) != 64 || len(destroyed) > 0 {
		t.Errorf("%d are paired, and these are taken to be dropped: %v", len(result.Paths), destroyed)
	}
}

// Another object's name holds the position too, which speaks against pairing the modules.
func TestObjectsWithOneNameAreNeverTakenForTwoItems(t *testing.T) {
	p := plantest.Of(
		plantest.Delete(`module.m["2-app"].x.user`, `{"name": "app"}`), plantest.Delete(`module.m["2-app"].x.disk`, `{"name": "disk-2"}`),
		plantest.Delete(`module.m["7-web"].x.user`, `{"name": "web"}`), plantest.Delete(`module.m["7-web"].x.disk`, `{"name": "disk-7"}`),
		plantest.Create(`module.m["7-app"].x.user`, `{"name": "app"}`), plantest.Create(`module.m["7-app"].x.disk`, `{"name": "disk-8"}`),
		plantest.Keep(`module.m["0-db"].x.user`, `{"name": "db"}`), plantest.Keep(`module.m["0-db"].x.disk`, `{"name": "disk-0"}`),
	).Decode(t)
	ambiguous := match.Match(p).Ambiguous
	if len(ambiguous) != 1 || ambiguous[0].From[0].Address != `module.m["2-app"].x.user` {
		t.Errorf("these are ambiguous: %v", ambiguous)
	}
}
