package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// TestLinks has two users, which are renamed in place, and an object that holds some value.
func TestLinks(t *testing.T) {
	const (
		direct   = `["x.user", "count.index"]`
		local    = `["local.users"]`
		position = `["count.index"]`
		recorded = `["x.user"]`
	)
	for name, c := range map[string]struct {
		value, references, dependsOn, want string
	}{
		"an id, by a reference":                     {`"id-1"`, direct, `[]`, "x.user[1]"},
		"an id, through a local":                    {`"id-1"`, local, recorded, "x.user[1]"},
		"an id, with no dependency":                 {`"id-1"`, local, `[]`, ""},
		"an id, in an attribute that reads nothing": {`"id-1"`, position, recorded, ""},
		"an address that the provider made up":      {`"192.0.2.10/32"`, direct, `[]`, "x.user[1]"},
		"a longer address":                          {`"192.0.2.100"`, direct, `[]`, ""},
		"a value that both have":                    {`"eu-west-1"`, direct, `[]`, ""},
		"a name that its holder keeps":              {`"db"`, local, recorded, "x.user[1]"},
		"a name that its holder gives up":           {`"web"`, local, recorded, ""},
		"a name within other text":                  {`"db-backup"`, direct, `[]`, ""},
		"a number, by a reference":                  {`1001`, direct, `[]`, "x.user[1]"},
		"a number, through a local":                 {`1001`, local, recorded, ""},
	} {
		user := func(i int, before, after string) string {
			const values = `{"id": "id-%d", "name": %q, "ip": "192.0.2.%d", "uid": %d, "region": "eu-west-1"}`
			return fmt.Sprintf(`{"address": "x.user[%d]", "mode": "managed", "type": "x", "name": "user", "index": %[1]d, "change": {"actions": ["update"], "before": %s, "after": %s}}`,
				i, fmt.Sprintf(values, i, before, 9+i, 1000+i), fmt.Sprintf(values, i, after, 9+i, 1000+i))
		}
		p, err := plan.Decode(fmt.Appendf(nil, `{"format_version": "1.2",
			"resource_changes": [%s, %s, {"address": "y.holder", "mode": "managed", "type": "y", "name": "holder",
				"change": {"actions": ["no-op"], "before": {"held": %s}, "after": {"held": %[3]s}}}],
			"prior_state": {"values": {"root_module": {"resources": [{"address": "y.holder", "mode": "managed", "depends_on": %s}]}}},
			"configuration": {"root_module": {"resources": [
				{"address": "x.user", "type": "x", "expressions": {"name": {"references": ["var.names"]}}},
				{"address": "y.holder", "type": "y", "expressions": {"held": {"references": %s}}}]}}}`,
			user(0, "web", "api"), user(1, "db", "db"), c.value, c.dependsOn, c.references))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, parent := range p.Instances[2].Parents {
			got = append(got, parent.Address)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: linked to %q, want %q", name, got, c.want)
		}
	}
}
