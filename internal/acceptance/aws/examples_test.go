//go:build integration

package aws_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// exampleTests has a test for each example that needs AWS. Most put the stock
// way beside the example, in stock.tf, and show both in one plan.
var exampleTests = map[string]func(*tftest.Workspace){
	"image-rollout":          testImageRollout,
	"launch-templates":       testLaunchTemplates,
	"listener-rules":         testListenerRules,
	"module-pins":            testModulePins,
	"network":                testNetwork,
	"ordered-zones":          testOrderedZones,
	"recipes/ordered-blocks": testOrderedBlocks,
	"resource-groups":        testResourceGroups,
	"volumes":                testVolumes,
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for name, config := range tftest.Examples(t) {
		if !strings.Contains(config, tftest.AWSSource) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test, ok := exampleTests[name]
			if !ok {
				t.Fatal("this example has no test")
			}
			test(onAWS(t, tftest.Example(t, name)))
		})
	}
}

func testResourceGroups(w *tftest.Workspace) {
	w.Set("image_id", image)
	w.Set("zones", `["us-east-1a"]`)
	w.Apply()
	w.Edit(`{ name = "rg-1", tags = [{ key = "Team", value = "batch" }] },`, "")
	w.Edit(`{ key = "Team", value = "data" }, { key = "Backup", value = "daily" }`, `{ key = "Backup", value = "daily" }, { key = "Team", value = "data" }`)
	w.Step(each(destroy, "aws_resourcegroups_group.group", "rg-1").And(each(destroy, group, "rg-1")))
}

func testVolumes(w *tftest.Workspace) {
	w.Set("image_id", image)
	w.Write("stock.tf", `
resource "aws_ebs_volume" "counted" {
  count             = length(var.names)
  availability_zone = aws_instance.server.availability_zone
  size              = var.sizes[count.index]
  tags              = { Name = var.names[count.index] }
}
resource "aws_volume_attachment" "counted" {
  count       = length(var.names)
  instance_id = aws_instance.server.id
  volume_id   = aws_ebs_volume.counted[count.index].id
  device_name = ["/dev/sdk", "/dev/sdl", "/dev/sdm"][count.index]
}
resource "aws_ebs_volume" "named" {
  for_each          = toset(var.names)
  availability_zone = aws_instance.server.availability_zone
  size              = 1
}
resource "aws_volume_attachment" "named" {
  for_each    = toset(var.names)
  instance_id = aws_instance.server.id
  volume_id   = aws_ebs_volume.named[each.key].id
  device_name = ["/dev/sdn", "/dev/sdo", "/dev/sdp"][index(var.names, each.key)]
}`)
	w.Apply("-parallelism=20")
	w.Set("names", `["logs", "data"]`)
	w.Set("sizes", `[50, 80]`)

	ours := each(destroy, "aws_ebs_volume.disk", "cache").And(
		each(destroy, "aws_volume_attachment.disk", "cache"), actions{"keyed_placement.devices": update})
	// With count the volume of "data" is destroyed, and that of "cache" relabelled.
	counted := actions{"aws_ebs_volume.counted[1]": update, "aws_ebs_volume.counted[2]": destroy, "aws_volume_attachment.counted[2]": destroy}
	// With for_each alone, "data" is detached to change its device name.
	named := each(destroy, "aws_ebs_volume.named", "cache").And(
		each(destroy, "aws_volume_attachment.named", "cache"), each(replace, "aws_volume_attachment.named", "data"))
	w.Plan().Expect(ours.And(counted, named)).
		ExpectFindings("shift aws_ebs_volume.counted[1]", `shift aws_volume_attachment.named["data"]`)

	w.Write("stock.tf", "")
	w.Run("state", "rm", "aws_ebs_volume.counted", "aws_volume_attachment.counted", "aws_ebs_volume.named", "aws_volume_attachment.named")
	w.Step(ours)
}

func testNetwork(w *tftest.Workspace) {
	zone := func(action tftest.Action, name string, tiers ...string) actions {
		all := actions{"keyed_cidrs.subnets": update}
		for _, resource := range []string{"aws_eip.nat", "aws_nat_gateway.zone", "aws_route_table.private", "aws_route.nat"} {
			all = all.And(each(action, resource, name))
		}
		for _, tier := range tiers {
			all = all.And(subnets(action, tier+"/"+name))
		}
		return all
	}
	w.Write("stock.tf", `
resource "aws_subnet" "stock" {
  for_each          = toset(var.zones)
  vpc_id            = aws_vpc.main.id
  availability_zone = each.key
  cidr_block        = cidrsubnet(var.cidr, 8, 200 + index(var.zones, each.key))
}`)
	w.Set("zones", `["us-east-1a", "us-east-1b", "us-east-1c"]`)
	w.Apply()

	w.Set("zones", `["us-east-1a", "us-east-1c"]`)
	removal := zone(destroy, "us-east-1b", "public", "app")
	w.Plan().Expect(removal.And(each(destroy, "aws_subnet.stock", "us-east-1b"), each(replace, "aws_subnet.stock", "us-east-1c"))).
		ExpectFindings(`shift aws_subnet.stock["us-east-1c"]`)
	w.Write("stock.tf", "")
	w.Run("state", "rm", "aws_subnet.stock")
	w.Plan().Expect(removal).Apply()

	w.Set("zones", `["us-east-1d", "us-east-1a", "us-east-1c"]`)
	w.Set("private_tiers", `["db", "app"]`)
	w.Step(zone(create, "us-east-1d", "public", "app", "db").And(subnets(create, "db/us-east-1a", "db/us-east-1c")))
}

func subnets(action tftest.Action, keys ...string) actions {
	return each(action, "aws_subnet.main", keys...).And(each(action, "aws_route_table_association.main", keys...))
}

func testListenerRules(w *tftest.Workspace) {
	w.Set("subnet_ids", `[]`)
	w.Edit("var.subnet_ids", "aws_subnet.lb[*].id")
	w.Write("stock.tf", `
resource "aws_vpc" "lb" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "lb" {
  count             = 2
  vpc_id            = aws_vpc.lb.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1a", "us-east-1b"][count.index]
}
variable "stock" {
  type    = list(string)
  default = ["admin", "health"]
}
resource "aws_lb_listener_rule" "stock" {
  for_each     = toset(var.stock)
  listener_arn = aws_lb_listener.http.arn
  priority     = 1 + index(var.stock, each.key)
  condition {
    path_pattern { values = ["/${each.key}"] }
  }
  action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = 200
    }
  }
}`)
	w.Apply()
	// Only the new rule is applied, as happens whenever Terraform gets to it first.
	w.Fails(`apply -auto-approve -var stock=["admin","api","health"] -target aws_lb_listener_rule.stock["api"]`, "PriorityInUse")

	w.Edit(`{ name = "health",`, `{ name = "api", path = "/api/*", status = 501 }, { name = "health",`)
	w.Step(each(create, "aws_lb_listener_rule.rule", "api").And(actions{"keyed_priorities.rules": update}))
}
