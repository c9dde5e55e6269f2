//go:build integration && unix

package postgres_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

const providers = `
terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}`

// Nothing in a plan ties a password to its tenant: the role holds only its hash, and its
// count is spelt differently. No database's name passes whole, since each holds its index.
const tenantsModule = providers + `
variable "names" { type = list(string) }
locals { tenants = length(var.names) }
resource "random_password" "tenant" {
  count  = local.tenants
  length = 20
}
resource "postgresql_role" "tenant" {
  count    = length(var.names)
  name     = var.names[count.index]
  login    = true
  password = sha256(random_password.tenant[count.index].result)
}
resource "postgresql_database" "tenant" {
  count = length(var.names)
  name  = "t${count.index}_${var.names[count.index]}"
  owner = postgresql_role.tenant[count.index].name
}
output "logins" {
  value = { for i, name in var.names : name => { password = postgresql_role.tenant[i].password, database = postgresql_database.tenant[i].name } }
}`

const root = providers + `
variable "names" {}
provider "postgresql" {
  host     = "127.0.0.1"
  port     = %d
  username = %q
  password = %q
  sslmode  = "disable"
}
module "tenants" {
  source = "./tenants"
  names  = var.names
}
output "logins" {
  value     = module.tenants.logins
  sensitive = true
}`

type login struct{ Password, Database string }

func logins(t *testing.T, w *tftest.Workspace) (byTenant map[string]login) {
	t.Helper()
	tftest.Check(t, json.Unmarshal([]byte(w.Output("logins")), &byTenant))
	return byTenant
}

// withTenants returns a workspace with four tenants, each of which has written its name into its database.
func withTenants(t *testing.T, s server) *tftest.Workspace {
	t.Helper()
	var overrides strings.Builder
	// conda-forge files every provider under hashicorp.
	for namespace, name := range map[string]string{"hashicorp": "random", "cyrilgdn": "postgresql"} {
		path, err := toolchain.HashiCorpProvider(t.Context(), name)
		tftest.Check(t, err)
		fmt.Fprintf(&overrides, "\"%s/%s\" = %q\n", namespace, name, filepath.Dir(path))
	}
	w := tftest.Empty(t)
	tftest.Check(t, w.Dir.Configure("provider_installation {\ndev_overrides {\n"+overrides.String()+"}\n}"))
	w.Config(fmt.Sprintf(root, s.port, admin, s.password))
	w.Write("tenants/main.tf", tenantsModule)
	w.Run("get")
	w.Set("names", `["acme", "birch", "cygnus", "dune"]`)
	w.Apply()
	for tenant, l := range logins(t, w) {
		_, err := s.query(t, tenant, l.Password, l.Database, "create table notes as select '"+tenant+"' as tenant")
		tftest.Check(t, err)
	}
	return w
}

// afterTheDrop is what a repaired plan does: the dropped tenant's objects go, and the later databases get their new numbers.
func afterTheDrop(call, dropped string) tftest.Actions {
	all := tftest.Actions{call + ".postgresql_database.tenant[1]": tftest.Update, call + ".postgresql_database.tenant[2]": tftest.Update}
	for _, resourceType := range []string{"random_password", "postgresql_role", "postgresql_database"} {
		all["module.tenants."+resourceType+".tenant"+dropped] = tftest.Delete
	}
	return all
}

func TestEachTenantKeepsItsPasswordAndItsData(t *testing.T) {
	installed := install(t)
	for name, c := range map[string]struct {
		apply func(*tftest.Workspace)
		harms bool
	}{
		"with no remedy": {harms: true, apply: func(w *tftest.Workspace) {
			// A rename fails for as long as another role has the name, so this takes several applies.
			for range 4 {
				if w.Exec(w.Dir.CLI.Path, "apply", "-auto-approve").State.Success() {
					return
				}
			}
			w.Apply()
		}},
		"with the script": {apply: func(w *tftest.Workspace) {
			w.Shell(w.Command(0, "realign").Stdout)
			w.Step(afterTheDrop("module.tenants", "[4]"))
		}},
		"with moved blocks": {apply: func(w *tftest.Workspace) {
			w.Edit(`module "tenants"`, `module "tenants_2"`)
			w.Edit("module.tenants.", "module.tenants_2.")
			w.Run("get")
			w.Write("moved.tf", w.Command(0, "moved").Stdout)
			w.Step(afterTheDrop("module.tenants_2", "[1]"))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := installed.start(t)
			w := withTenants(t, s)
			before := logins(t, w)
			w.Set("names", `["acme", "cygnus", "dune"]`)
			c.apply(w)

			var harm []string
			after := logins(t, w)
			for _, tenant := range []string{"acme", "cygnus", "dune"} {
				if row, err := s.query(t, tenant, before[tenant].Password, after[tenant].Database, "select tenant from notes"); err != nil || row != tenant {
					harm = append(harm, fmt.Sprintf("with its old password, %s reads %q: %v", tenant, row, err))
				}
			}
			if row, err := s.query(t, "cygnus", before["birch"].Password, after["cygnus"].Database, "select tenant from notes"); err == nil {
				harm = append(harm, fmt.Sprintf("with the dropped tenant's password, cygnus reads %q", row))
			}
			if t.Log(harm); (len(harm) > 0) != c.harms {
				t.Errorf("the harm is %q", harm)
			}
		})
	}
}
