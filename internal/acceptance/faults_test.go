package acceptance_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// remembered has every resource. The hook runs between two of them, and each
// consumer runs a command of its own when it is created.
const remembered = `
variable "keys" {}
variable "revision" { default = 1 }
variable "hook" { default = "true" }
variable "failing" { default = "" }
resource "keyed_slots" "x" { keys = var.keys }
resource "keyed_priorities" "x" { order = var.keys }
resource "keyed_order" "x" { keys = var.keys }
resource "terraform_data" "hook" {
  triggers_replace = var.hook
  depends_on       = [keyed_slots.x]
  provisioner "local-exec" { command = var.hook }
}
resource "keyed_placement" "x" {
  keys       = var.keys
  targets    = ["p", "q", "r"]
  depends_on = [terraform_data.hook]
}
resource "keyed_cidrs" "x" {
  keys          = var.keys
  ranges        = ["10.0.0.0/16"]
  prefix_length = 24
}
resource "keyed_pins" "x" {
  items = { for key in var.keys : key => { version = var.revision, content = key } }
}
resource "keyed_rollout" "x" {
  keys       = var.keys
  latest     = "image-${var.revision}"
  release    = var.revision
  promoted   = [for key in var.keys : key if key == "d"]
  depends_on = [terraform_data.hook]
}
resource "keyed_guard" "x" {
  keys      = var.keys
  removable = ["b"]
}
resource "terraform_data" "consumer" {
  for_each = keyed_guard.x.result
  triggers_replace = [
    keyed_slots.x.result[each.key], keyed_priorities.x.result[each.key], keyed_placement.x.result[each.key],
    keyed_cidrs.x.result[each.key], keyed_pins.x.versions[each.key], keyed_rollout.x.result[each.key],
    index(keyed_order.x.result, each.key),
  ]
  provisioner "local-exec" { command = each.key == var.failing ? "false" : "true" }
}
resource "keyed_guard" "ids" {
  ids       = { for key, c in terraform_data.consumer : key => c.id }
  removable = ["b"]
}
output "values" { value = { for key, c in terraform_data.consumer : key => [c.id, c.triggers_replace] } }`

func valuesOf(t *testing.T, w *tftest.Workspace) (values map[string]json.RawMessage) {
	t.Helper()
	tftest.Check(t, json.Unmarshal([]byte(w.Output("values")), &values))
	return values
}

// TestFaults disturbs an edit that removes b and puts d first. Afterwards one
// apply must converge, with the objects and values of a and c as they were, and
// the guard must still protect them.
func TestFaults(t *testing.T) {
	t.Parallel()
	applied := tftest.New(t, remembered)
	applied.Set("keys", `["a", "b", "c"]`)
	applied.Apply()
	before := valuesOf(t, applied)

	for name, disturb := range map[string]func(*testing.T, *tftest.Workspace){
		"an apply that fails between our resources": func(_ *testing.T, w *tftest.Workspace) {
			w.Fails("apply -auto-approve -var hook=false", "local-exec provisioner error")
		},
		"an apply that fails at a consumer": func(_ *testing.T, w *tftest.Workspace) {
			w.Fails("apply -auto-approve -var failing=d", "local-exec provisioner error")
		},
		"a killed provider": killProvider,
		"-target on one of our resources": func(_ *testing.T, w *tftest.Workspace) {
			w.Apply("-target", "keyed_cidrs.x")
		},
		"-target on a consumer": func(_ *testing.T, w *tftest.Workspace) {
			w.Apply("-target", consumer+`["d"]`)
		},
		"-refresh-only": func(_ *testing.T, w *tftest.Workspace) {
			w.Plan("-refresh-only").Expect(nil).Apply()
		},
		"a saved plan applied later": func(_ *testing.T, w *tftest.Workspace) {
			plan := w.Plan()
			w.Set("keys", `["e", "a", "c"]`)
			w.Run("plan")
			w.Set("keys", `["d", "a", "c"]`)
			plan.Apply()
		},
		"a saved plan that went stale": func(t *testing.T, w *tftest.Workspace) {
			w.Plan()
			w.Apply("-target", "keyed_slots.x")
			tftest.ExpectPhrases(t, w.Exec(w.Dir.CLI.Path, "apply", tftest.PlanFile).Stderr, "Saved plan is stale")
		},
		"moved blocks on our resources": func(_ *testing.T, w *tftest.Workspace) {
			var blocks strings.Builder
			for _, name := range []string{"keyed_slots", "keyed_priorities", "keyed_placement", "keyed_cidrs", "keyed_pins", "keyed_rollout", "keyed_guard", "keyed_order"} {
				w.Edit(name+`" "x"`, name+`" "y"`)
				w.Edit(name+".x", name+".y")
				blocks.WriteString(tftest.Moved(name+".x", name+".y"))
			}
			w.Write("moved.tf", blocks.String())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			w.Set("keys", `["d", "a", "c"]`)
			w.Set("revision", "2")
			disturb(t, w)
			w.Apply()
			w.ExpectEmptyPlan()
			after := valuesOf(t, w)
			if len(after) != 3 || !slices.Equal(after["a"], before["a"]) || !slices.Equal(after["c"], before["c"]) {
				t.Errorf("values were %s and are %s", before, after)
			}
			w.Set("keys", `["d", "c"]`)
			w.Fails("plan", `drops the protected key "a"`)
		})
	}
}

// killProvider applies through a wrapper that notes the provider's process id,
// and has the hook kill that process.
func killProvider(t *testing.T, w *tftest.Workspace) {
	t.Helper()
	wrapper := filepath.Join(w.Dir.Path, "wrapper", "terraform-provider-keyed")
	w.Write("wrapper/terraform-provider-keyed", "#!/bin/sh\necho $$ > provider.pid\nexec '"+tftest.Binary(t)+"'\n")
	tftest.Check(t, os.Chmod(wrapper, 0o700))
	_, err := workdir.New(w.Dir.Path, w.Dir.CLI, wrapper)
	tftest.Check(t, err)
	result := w.Exec(w.Dir.CLI.Path, "apply", "-no-color", "-auto-approve", "-var", "hook=kill -9 $(cat provider.pid)")
	if result.State.Success() || !strings.Contains(result.Stdout, "keyed_slots.x: Modifications complete") {
		t.Fatalf("the apply should fail half way:\n%s", result.Output())
	}
}

// TestTargetCanFreeAValueStillInUse shows the limit that the guide describes.
func TestTargetCanFreeAValueStillInUse(t *testing.T) {
	t.Parallel()
	for reuse, want := range map[string]string{"next_apply": `{"b":1,"c":0}`, "never": `{"b":1,"c":2}`} {
		w := tftest.New(t, `
variable "keys" {}
resource "keyed_slots" "x" {
  keys  = var.keys
  reuse = "`+reuse+`"
}
resource "terraform_data" "consumer" {
  for_each         = toset(var.keys)
  triggers_replace = keyed_slots.x.result[each.key]
}`)
		w.Set("keys", `["a", "b"]`)
		w.Apply()
		w.Set("keys", `["b"]`)
		w.Apply("-target", "keyed_slots.x")
		w.Set("keys", `["b", "c"]`)
		w.Plan().Expect(each(destroy, consumer, "a").And(each(create, consumer, "c"), actions{"keyed_slots.x": update})).
			ExpectAfter("keyed_slots.x", "result", want)
	}
}

// TestRemovalAfterATemplateUpdate shows a fault of some CLIs, and both remedies
// that the guide to launch templates gives. An apply that updates only a template
// erases the record that it inherits create_before_destroy.
func TestRemovalAfterATemplateUpdate(t *testing.T) {
	t.Parallel()
	for _, lifecycle := range []string{"", "lifecycle { create_before_destroy = true }"} {
		w := tftest.New(t, `
variable "revisions" { type = map(number) }
resource "terraform_data" "template" {
  for_each = var.revisions
  input    = each.value
  `+lifecycle+`
}
resource "keyed_pins" "x" {
  items = { for key, template in terraform_data.template : key => { version = template.id, content = key } }
}
resource "terraform_data" "consumer" {
  for_each         = var.revisions
  triggers_replace = keyed_pins.x.versions[each.key]
  lifecycle { create_before_destroy = true }
}`)
		w.Set("revisions", "{ a = 1, b = 1 }")
		w.Apply()
		w.Set("revisions", "{ a = 1, b = 2 }")
		w.Plan().Expect(each(update, template, "b")).Apply()
		if lifecycle == "" {
			if cli := tftest.CLI(t); cli.OpenTofu || !cli.Has("1.6.0") {
				w.Fails("plan -var revisions={a=1}", "Cycle")
			}
			w.Apply("-refresh-only")
		}
		w.Set("revisions", "{ a = 1 }")
		w.Plan().Expect(each(destroy, template, "b").And(each(destroy, consumer, "b"), actions{"keyed_pins.x": update})).Apply()
	}
}
