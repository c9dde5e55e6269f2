//go:build integration

package aws_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func TestCommandsOnRealTypes(t *testing.T) {
	t.Parallel()
	const config = `
variable "names" {}
variable "users" {}
variable "ports" {}
resource "aws_eip" "host" {
  count = length(var.names)
}
resource "aws_ssm_parameter" "host" {
  count          = length(var.names)
  name           = var.names[count.index]
  type           = "String"
  insecure_value = aws_eip.host[count.index].public_ip
}
resource "aws_iam_user" "team" {
  count = length(var.users)
  name  = var.users[count.index]
}
resource "aws_ebs_volume" "database" {
  count             = 2
  availability_zone = ["us-east-1a", "us-east-1b"][count.index]
  size              = 10
  tags              = { team = ["web", "db"][count.index] }
}
resource "aws_security_group" "main" {}
resource "aws_security_group_rule" "port" {
  count             = length(var.ports)
  security_group_id = aws_security_group.main.id
  type              = "ingress"
  protocol          = "tcp"
  cidr_blocks       = ["10.0.0.0/8"]
  from_port         = var.ports[count.index]
  to_port           = var.ports[count.index]
}`
	w := onAWS(t, tftest.New(t, config))
	w.Set("names", `["a", "b", "c"]`)
	w.Set("users", `["web", "db"]`)
	w.Set("ports", `[80, 443]`)
	w.Apply()

	w.Set("names", `["a", "c"]`)
	w.Set("users", `["db", "web"]`)
	w.Set("ports", `[443, 80]`)
	w.Plan().ExpectFindings("shift aws_ssm_parameter.host[1]", "shift aws_iam_user.team[0]", "shift aws_iam_user.team[1]",
		"shift aws_security_group_rule.port[0]", "shift aws_security_group_rule.port[1]").Realign()
	w.Plan().Expect(actions{"aws_eip.host[3]": destroy, "aws_ssm_parameter.host[3]": destroy}).Apply()

	w.Config(strings.NewReplacer("count = length(var.names)", "for_each = toset(var.names)", "count          = length(var.names)", "for_each = toset(var.names)",
		"var.names[count.index]", "each.key", "host[count.index]", "host[each.key]").Replace(config))
	w.Plan().AddMovedBlocks(0)
	w.Plan().Expect(nil)
}

func TestCheckOnLaunchTemplates(t *testing.T) {
	t.Parallel()
	w := onAWS(t, tftest.New(t, `
variable "size" { default = 20 }
variable "team" { default = "a" }
variable "disks" { default = [["f", 10], ["g", 20], ["h", 30]] }
locals {
  pinned   = ["missed", "held", "overridden"]
  versions = keyed_pins.templates.versions
}
resource "aws_launch_template" "group" {
  for_each      = toset(concat(local.pinned, ["unpinned"]))
  name          = each.key
  image_id      = `+image+`
  instance_type = "t3.micro"
  tags          = each.key == "unpinned" ? { team = var.team } : {}
  block_device_mappings {
    device_name = "/dev/xvda"
    ebs { volume_size = var.size }
  }
  # moto returns the tags here too.
  lifecycle { ignore_changes = [tag_specifications] }
}
resource "keyed_pins" "templates" {
  items = { for key in local.pinned : key => {
    version = aws_launch_template.group[key].latest_version
    id      = aws_launch_template.group[key].id
    content = { type = "t3.micro" }
  } }
  hold      = ["held"]
  overrides = { overridden = "1" }
}
resource "aws_autoscaling_group" "group" {
  for_each           = toset(concat(local.pinned, ["unpinned"]))
  name               = each.key
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 1
  launch_template {
    id      = aws_launch_template.group[each.key].id
    version = each.key == "unpinned" ? aws_launch_template.group[each.key].latest_version : local.versions[each.key]
  }
}
resource "aws_autoscaling_group" "fixed" {
  name               = "fixed"
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 1
  launch_template {
    id      = aws_launch_template.group["missed"].id
    version = "1"
  }
}
resource "aws_launch_template" "disks" {
  for_each = toset(["by position", "by name"])
  dynamic "block_device_mappings" {
    for_each = var.disks
    iterator = disk
    content {
      device_name = "/dev/sd${each.key == "by name" ? disk.value[0] : ["f", "g", "h"][disk.key]}"
      ebs { volume_size = disk.value[1] }
    }
  }
}`))
	w.Apply()

	t.Run("a disk size that is not in the content", func(t *testing.T) {
		plan := w.Fork(t).Plan("-var=size=50").ExpectFindings(`missed_update aws_autoscaling_group.group["missed"]`)
		tftest.ExpectPhrases(t, plan.Command(2, "check").Stdout, "ebs[*].volume_size: 20 -> 50")
	})
	t.Run("only tags", func(t *testing.T) {
		w.Fork(t).Plan("-var=team=b").Expect(each(update, template, "unpinned").And(each(update, group, "unpinned"))).ExpectFindings()
	})
	t.Run("the first disk is dropped", func(t *testing.T) {
		fork := w.Fork(t)
		fork.Set("disks", `[["g", 20], ["h", 30]]`)
		plan := fork.Plan().ExpectFindings(`nested_shift aws_launch_template.disks["by position"]`)
		tftest.ExpectPhrases(t, plan.Command(2, "check").Stdout, "block_device_mappings[0].ebs[*].volume_size: 10 -> 20")
	})
}

// withRandomAndNull returns a workspace that has those two providers.
func withRandomAndNull(t *testing.T, config, module string) *tftest.Workspace {
	t.Helper()
	var overrides strings.Builder
	for _, name := range []string{"random", "null"} {
		path, err := toolchain.HashiCorpProvider(t.Context(), name)
		tftest.Check(t, err)
		fmt.Fprintf(&overrides, "\"hashicorp/%s\" = %q\n", name, filepath.Dir(path))
	}
	w := tftest.Empty(t)
	tftest.Check(t, w.Dir.Configure("provider_installation {\ndev_overrides {\n"+overrides.String()+"}\n}"))
	w.Config(config)
	w.Write("node/main.tf", module)
	w.Run("get")
	return w
}

func TestANameOutweighsAPosition(t *testing.T) {
	t.Parallel()
	w := withRandomAndNull(t, `
variable "pools" {}
module "node" {
  source   = "./node"
  for_each = merge([for i, pool in var.pools : { for j in [0, 1] : "${i}-${j}-${pool}" => { pool = pool, address = "10.0.${i}.${j}" } }]...)
  node     = each.value
}`, `
variable "node" {}
resource "random_id" "server" {
  byte_length = 3
  keepers     = { name = var.node.pool }
}
resource "null_resource" "server" {
  triggers = { name = "${random_id.server.keepers.name}-${random_id.server.hex}" }
}
resource "terraform_data" "address" {
  input = { server = null_resource.server.id, address = var.node.address }
}`)
	w.Set("pools", `["agents", "batch", "storage"]`)
	w.Apply()
	w.Set("pools", `["agents", "storage"]`)
	blocks := w.Plan().AddMovedBlocks(0).Stdout
	want := actions{}
	for _, j := range []string{"0", "1"} {
		tftest.ExpectPhrases(t, blocks, `from = module.node["2-`+j+`-storage"] to = module.node["1-`+j+`-storage"]`)
		want[`module.node["1-`+j+`-storage"].terraform_data.address`] = update
		for _, resource := range []string{"random_id.server", "null_resource.server", "terraform_data.address"} {
			want[`module.node["1-`+j+`-batch"].`+resource] = destroy
		}
	}
	w.Step(want)
}

func TestOnlyManagedResourcesAreMoved(t *testing.T) {
	t.Parallel()
	w := withRandomAndNull(t, "module \"node\" {\nsource = \"./node\"\ncount = 2\nname = [\"web\", \"db\"][count.index]\n}", `
variable "name" {}
ephemeral "random_password" "secret" { length = 8 }
resource "random_pet" "server" { prefix = var.name }`)
	w.Apply()
	w.Config("module \"node\" {\nsource = \"./node\"\nfor_each = toset([\"web\", \"db\"])\nname = each.key\n}")
	if blocks, want := w.Plan().AddMovedBlocks(0).Stdout, "\n"+tftest.Moved("module.node[0]", `module.node["web"]`)+"\n"+tftest.Moved("module.node[1]", `module.node["db"]`); blocks != want {
		t.Errorf("got\n%s\nwant\n%s", blocks, want)
	}
	w.Plan().Expect(nil)
}
