package rename_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func TestTypos(t *testing.T) {
	for _, c := range []struct{ live, keys, from, to, want string }{
		{"old other", "new other", "old", "nwe", `"old" is renamed to "nwe", which is not one of the keys (did you mean "new"?)`},
		{"old", "", "old", "new", `"old" is renamed to "new", which is not one of the keys, so`},
		{"old", "new", "odl", "new", `"new" is renamed from "odl", which is not in state (did you mean "old"?)`},

		{"old", "new", "old", "new", ""},
		{"new", "new", "old", "new", ""},
		{"new", "", "old", "new", ""},
		{"", "new", "old", "new", ""},
		{"unrelated", "new", "old", "new", ""},
	} {
		err := rename.Table{c.from: c.to}.Typos(strings.Fields(c.live), value.PartialList[string]{Known: strings.Fields(c.keys)})
		if c.want != "" {
			testkit.ExpectError(t, err, c.want)
		} else if err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
