package acceptance_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// TestLintFindsWhatARemovalDisturbs holds lint to a real plan: it must report the blocks
// in which removing one item changes another, and no others.
func TestLintFindsWhatARemovalDisturbs(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "teams" { type = list(object({ name = string, members = list(string) })) }
locals {
  names   = var.teams[*].name
  by_name = { for team in var.teams : team.name => team }
  ranked  = { for i, name in local.names : name => { rank = i, label = upper(name) } }
}
resource "terraform_data" "merged" {
  for_each = merge([for j, team in var.teams : { for m in team.members : "${j}.${m}" => m }]...)
}
resource "terraform_data" "flattened" {
  for_each = toset(flatten([for j, team in var.teams : [for m in team.members : "${j}.${m}"]]))
}
resource "terraform_data" "searched" {
  for_each = { for name in local.names : "${index(local.names, name)}-${name}" => name }
}
resource "terraform_data" "priority" {
  for_each = local.by_name
  input    = 100 + index(keys(local.by_name), each.key)
}
resource "terraform_data" "address" {
  for_each = { for j, name in local.names : name => cidrhost("10.0.0.0/24", j) }
  input    = each.value
}
resource "terraform_data" "templated" {
  for_each = local.ranked
  input    = templatefile("rank.tftpl", each.value)
}

resource "terraform_data" "label" {
  for_each = local.ranked
  input    = each.value.label
}
resource "terraform_data" "own_item" {
  for_each = { for i, name in local.names : name => var.teams[i].members }
  input    = each.value
}
resource "terraform_data" "member" {
  for_each = merge([for team in var.teams : { for m in team.members : "${team.name}.${m}" => m }]...)
}`)
	w.Write("rank.tftpl", "${label} is number ${rank}")
	const first, middle, last = `{ name = "a", members = ["ann"] }`, `{ name = "gone", members = ["gone"] }`, `{ name = "z", members = ["zoe"] }`
	w.Set("teams", "["+first+","+middle+","+last+"]")
	w.Apply()
	w.Set("teams", "["+first+","+last+"]")

	disturbed := map[string]bool{}
	for address := range w.Plan().Actions {
		if block, key, _ := strings.Cut(address, "["); !strings.Contains(key, "gone") {
			disturbed[block] = true
		}
	}
	var report struct {
		Findings []struct{ Rule, Address string }
	}
	tftest.Check(t, json.Unmarshal([]byte(w.Command(2, "lint", "--format", "json").Stdout), &report))
	found := map[string]string{}
	for _, f := range report.Findings {
		found[f.Address] = f.Rule
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(disturbed)), slices.Sorted(maps.Keys(found))); diff != "" {
		t.Errorf("blocks (-disturbed +reported):\n%s", diff)
	}
	if diff := cmp.Diff(map[string]string{
		"terraform_data.merged": "for_each_by_index", "terraform_data.flattened": "for_each_by_index", "terraform_data.searched": "for_each_by_index",
		"terraform_data.priority": "position_in_value", "terraform_data.address": "position_in_value", "terraform_data.templated": "position_in_value",
	}, found); diff != "" {
		t.Errorf("rules (-want +got):\n%s", diff)
	}
}
