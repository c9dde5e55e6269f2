package migration_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// withoutRefusals takes away all that the position model holds against a rewrite.
func withoutRefusals(src *facts.Source) {
	src.Places = nil
	for _, m := range src.Modules {
		for _, b := range m.Counted {
			b.Obstacles = nil
		}
	}
}

// TestTheTrialAlone runs the workflow in this process, since no flag switches the model off.
// The golden test of package rewrite shows that the model alone refuses the same configurations.
func TestTheTrialAlone(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	for name, want := range map[string]trial.Survivor{
		"index_into_module":   {Address: "module.home.terraform_data.home", Attributes: []string{"triggers_replace"}, Fails: true},
		"index_into_template": {Address: "terraform_data.motd", Attributes: []string{"triggers_replace"}, Fails: true},
		"index_as_fallback":   {Address: "terraform_data.app", Attributes: []string{"triggers_replace"}, Fails: true},
		"index_by_search":     {Address: "terraform_data.rank", Attributes: []string{"triggers_replace"}},
		"numbers_that_agree":  {Address: "terraform_data.client", Attributes: []string{"triggers_replace"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := readGolden(t, goldens+name+".txtar").applied(t)
			t.Chdir(w.Dir.Path)
			for _, entry := range w.Dir.Command(t.Context(), "").Env {
				if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TF_") || name == "GOGC" {
					t.Setenv(name, value)
				}
			}
			root := workflow.Root{
				Files: run.Disk{}, Say: func(string) {},
				Terraform: func(string, string) (workflow.Terraform, error) { return run.CLI{Program: w.Dir.CLI.Path}, nil },
			}
			expectUnchanged(t, w, func() {
				r, err := workflow.Migrate(t.Context(), root, workflow.MigrateOptions{ProviderSource: workdir.Source, Amend: withoutRefusals})
				tftest.Check(t, err)
				if len(r.Left)+len(r.Remarks)+len(r.States[0].Proof.Differences) > 0 || !r.NeedsAttention() {
					t.Errorf("something else found it: %v", slices.Concat(r.Left, r.Remarks))
				}
				if diff := cmp.Diff([]trial.Survivor{want}, r.States[0].Trial.Survivors); diff != "" {
					t.Errorf("survivors (-want +got):\n%s\n%v", diff, r.States[0].Trial.Lists)
				}
			})
		})
	}
}

// TestTheTrialEditsListsWhereTheyAreWritten also has uses of a list that are no positions.
func TestTheTrialEditsListsWhereTheyAreWritten(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.Write("pool/main.tf", strings.Replace(users, `"edsger"`, `"edsger", "alan"`, 1))
	w.Config(`variable "network" { default = { zones = ["a", "b", "c"], name = "x" } }
variable "single" { default = ["only"] }
variable "text" { default = "x,y" }
locals {
  sites = { oslo = 1, lima = 2, pune = 3 }
  nest  = { teams = [{ name = "red" }, { name = "blue", size = 2 }] }
  roles = toset(["read", "write", "admin"])
}
module "default" { source = "./pool" }
module "given" {
  source = "./pool"
  names  = ["grace", "ada", "barbara"]
}
resource "terraform_data" "zone" {
  count            = length(var.network.zones)
  triggers_replace = { own = var.network.zones[count.index], all = var.network.zones, has_b = contains(var.network.zones, "b") }
}
resource "terraform_data" "site" {
  count            = length(local.sites)
  triggers_replace = [keys(local.sites)[count.index], values(local.sites)[count.index], count.index]
}
resource "terraform_data" "team" {
  count            = length(local.nest.teams)
  triggers_replace = [local.nest.teams[count.index].name, local.nest.teams[0].name]
}
resource "terraform_data" "role" {
  count            = length(local.roles)
  triggers_replace = tolist(local.roles)[count.index]
}
resource "terraform_data" "group" {
  count            = 1
  triggers_replace = reverse(var.network.zones)
}
resource "terraform_data" "groups" {
  count            = 2
  triggers_replace = count.index == 0 ? [] : reverse(var.network.zones)
}
locals { zone_names = [for zone in terraform_data.zone : zone.triggers_replace.own] }
resource "terraform_data" "probe" { count = length(local.zone_names) }
resource "terraform_data" "pairs" { input = formatlist("%s %s", var.network.zones, local.zone_names) }
resource "terraform_data" "single" { count = length(var.single) }
resource "terraform_data" "piece" { count = length(split(",", var.text)) }
`)
	w.Run("get")
	w.Apply()
	tftest.ExpectPhrases(t, w.Migrate(0),
		"dropped an item from var.network.zones, keys(local.sites), local.nest.teams, tolist(local.roles), local.zone_names and module.default.var.names, and showed no position",
		"var.single: it has fewer than two items", `the items of split(",", var.text) are not written one by one in a variable or a local`)
}

func TestTheTrialLetsAModulesOutputFollowItsList(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.Write("accounts/main.tf", users+`output "ids" { value = terraform_data.user[*].id }`)
	w.Config(`variable "names" { default = ["ada", "grace", "alan"] }
module "accounts" {
  source = "./accounts"
  names  = var.names
}
resource "terraform_data" "home" {
  count            = length(var.names)
  triggers_replace = [var.names[count.index], module.accounts.ids[count.index]]
}
`)
	w.Run("get")
	w.Apply()
	tftest.ExpectPhrases(t, w.Migrate(0), "dropped an item from var.names and module.accounts.var.names, and showed no position")
}

// The model doesn't see this position, and the [0] in it is no first item.
func TestTheTrialFindsAPositionThatIsWorkedOutFromAText(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.Config(strings.Replace(users, "1000 + count.index", `length(split(",", split(var.names[count.index], join(",", var.names))[0]))`, 1))
	w.Apply()
	expectUnchanged(t, w, func() { tftest.ExpectPhrases(t, w.Migrate(2), "terraform_data.user", "triggers_replace") })
}
