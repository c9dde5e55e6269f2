//go:build integration

package aws_test

import (
	"regexp"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

func TestGuardedObjectDeletedOutsideTerraform(t *testing.T) {
	t.Parallel()
	w := onAWS(t, tftest.New(t, `
resource "aws_launch_template" "group" {
  for_each = toset(["web", "batch"])
  name     = each.key
}
resource "keyed_guard" "templates" {
  ids = { for key, template in aws_launch_template.group : key => template.id }
}`))
	w.Apply()

	t.Log("a copy of the state, without the guard, deletes one object")
	elsewhere := w.Fork(t)
	elsewhere.Run("state", "rm", "keyed_guard.templates")
	elsewhere.Apply("-destroy", "-target", template+`["web"]`)

	refusal := w.Fails("plan", `"web" has the id "lt-`, "was deleted outside Terraform")
	w.Edit("  ids = ", "replaceable = {"+regexp.MustCompile(`"web" = ".*"`).FindString(refusal)+"}\nids = ")
	w.Step(each(create, template, "web").And(actions{"keyed_guard.templates": update}))
}
