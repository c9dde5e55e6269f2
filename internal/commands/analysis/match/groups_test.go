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
