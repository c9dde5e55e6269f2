//go:build integration

package aws_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

const (
	pins     = "keyed_pins.templates"
	template = "aws_launch_template.group"
	group    = "aws_autoscaling_group.group"
	mixed    = "aws_autoscaling_group.mixed"
)

// churningFleet has templates that gain a version on every apply. Each has a
// plain group and one with a mixed instances policy.
const churningFleet = `
variable "types" {}
variable "description" { default = "first" }

resource "aws_launch_template" "group" {
  for_each      = var.types
  name          = each.key
  description   = var.description
  image_id      = ` + image + `
  instance_type = each.value
  block_device_mappings {
    device_name = null
  }
}
resource "aws_autoscaling_group" "group" {
  for_each           = var.types
  name               = each.key
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 1
  launch_template {
    id      = aws_launch_template.group[each.key].id
    version = local.versions[each.key]
  }
  instance_refresh { strategy = "Rolling" }
}
resource "aws_autoscaling_group" "mixed" {
  for_each           = var.types
  name               = "${each.key}-mixed"
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 1
  mixed_instances_policy {
    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.group[each.key].id
        version            = local.versions[each.key]
      }
      override { instance_type = "m5.large" }
    }
  }
}
output "running" {
  value = { for key, group in aws_autoscaling_group.group : key => [
    group.launch_template[0].version,
    aws_autoscaling_group.mixed[key].mixed_instances_policy[0].launch_template[0].launch_template_specification[0].version,
    group.launch_template[0].id == aws_launch_template.group[key].id,
  ] }
}`

func both(action tftest.Action, keys ...string) actions {
	return each(action, group, keys...).And(each(action, mixed, keys...))
}

// TestVersionChurn uses items_wo where the CLI has it, and items on 1.5.7.
func TestVersionChurn(t *testing.T) {
	t.Parallel()
	items := `items = {
    for key, template in aws_launch_template.group :
    key => { version = template.latest_version, id = template.id, content = { type = var.types[key] } }
  }`
	if tftest.CLI(t).Has(toolchain.WriteOnly) {
		items = "preset = \"aws_launch_template\"\nitems_wo = aws_launch_template.group"
	}
	w := onAWS(t, tftest.New(t, churningFleet))
	w.Set("types", `{ alpha = "t3.micro", beta = "t3.micro", gamma = "t3.micro" }`)
	w.Write("versions.tf", `locals { versions = { for key, template in aws_launch_template.group : key => template.latest_version } }`)
	w.Apply()
	churn, moved := each(update, template, "alpha", "beta", "gamma"), actions{pins: update}

	t.Log("stock: every group is updated with no edit")
	stock := both(update, "alpha", "beta", "gamma")
	var findings []string
	for address := range stock {
		findings = append(findings, "version_churn "+address)
	}
	report := w.Plan().Expect(churn.And(stock)).ExpectFindings(findings...).Command(2, "check").Stdout
	tftest.ExpectPhrases(t, report, "Caused by the template's block_device_mappings Next step")

	t.Log("adoption")
	w.Write("versions.tf", fmt.Sprintf(`
resource "keyed_pins" "templates" {
  %s
  initial = { alpha = 1, beta = 1, gamma = 1 }
}
locals { versions = keyed_pins.templates.versions }`, items))
	w.Plan().Expect(churn.And(actions{pins: create})).Apply()

	t.Log("no edit, then a description")
	w.Plan().Expect(churn).ExpectFindings()
	w.Set("description", `"second"`)
	w.Plan().Expect(churn).Apply()
	w.ExpectOutput("running", `{"alpha":["1","1",true],"beta":["1","1",true],"gamma":["1","1",true]}`)

	t.Log("a new instance type")
	w.Set("types", `{ alpha = "t3.micro", beta = "t3.large", gamma = "t3.micro" }`)
	w.Plan().Expect(churn.And(moved, both(update, "beta"))).ExpectFindings().Apply()
	w.ExpectOutput("running", `{"alpha":["1","1",true],"beta":["4","4",true],"gamma":["1","1",true]}`)

	t.Log("a replaced template, with the same content")
	w.Plan("-replace", template+`["beta"]`).Expect(each(replace, template, "beta").And(
		each(update, template, "alpha", "gamma"), moved, both(update, "beta"))).Apply()
	w.ExpectOutput("running", `{"alpha":["1","1",true],"beta":["1","1",true],"gamma":["1","1",true]}`)

	t.Log("a removed key")
	w.Set("types", `{ beta = "t3.large", gamma = "t3.micro" }`)
	churn = each(update, template, "beta", "gamma")
	w.Plan().Expect(churn.And(moved, each(destroy, template, "alpha"), both(destroy, "alpha"))).Apply()
	w.Plan().Expect(churn)
}

func TestLeavingLatestRefreshesAGroupOnce(t *testing.T) {
	t.Parallel()
	const refresh = `instance_refresh { strategy = "Rolling" }`
	aws := newAccount(t)
	w := inAccount(t, aws, tftest.New(t, `
locals { versions = { web = "$Latest", batch = "$Latest" } }
resource "aws_launch_template" "all" {
  image_id      = `+image+`
  instance_type = "t3.micro"
}
resource "aws_autoscaling_group" "group" {
  for_each           = local.versions
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 1
  launch_template {
    id      = aws_launch_template.all.id
    version = each.value
  }
  `+refresh+`
}
resource "keyed_pins" "templates" {
  items   = { all = { version = aws_launch_template.all.latest_version, content = "t3.micro" } }
  initial = { all = 1 }
}`))
	w.Apply()
	w.Edit(`web = "$Latest"`, `web = keyed_pins.templates.versions["all"]`)
	w.Plan().Expect(each(update, group, "web")).Apply()

	t.Log("the other group switches while it has no instance_refresh, and then gets that back")
	w.Edit(`batch = "$Latest"`, `batch = keyed_pins.templates.versions["all"]`)
	withRefresh := w.Read("main.tf")
	w.Edit(refresh, "")
	w.Apply()
	w.Config(withRefresh)
	w.Apply()
	if started := aws.refreshes.Load(); started != 1 {
		t.Errorf("%d refreshes were started, want only the first group's", started)
	}
}

func testLaunchTemplates(w *tftest.Workspace) {
	w.Set("image_id", image)
	w.Set("zones", `["us-east-1a"]`)
	w.Write("eks.tf", `
resource "aws_vpc" "eks" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "eks" {
  vpc_id     = aws_vpc.eks.id
  cidr_block = "10.0.0.0/24"
}
resource "aws_eks_cluster" "eks" {
  name     = "eks"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config { subnet_ids = [aws_subnet.eks.id] }
  lifecycle { ignore_changes = all }
}
resource "aws_eks_node_group" "web" {
  cluster_name  = aws_eks_cluster.eks.name
  node_role_arn = "arn:aws:iam::123456789012:role/node"
  subnet_ids    = [aws_subnet.eks.id]
  scaling_config {
    desired_size = 1
    max_size     = 1
    min_size     = 1
  }
  launch_template {
    id      = aws_launch_template.group["web"].id
    version = local.versions["web"]
  }
  # moto makes this up.
  lifecycle { ignore_changes = [remote_access] }
}`)
	w.Apply()
	w.ExpectEmptyPlan()

	// The plan says that the version stays, but the apply makes a new one.
	w.Edit(`instance_type = "t3.small"`, `instance_type = "t3.small", description = "front end"`)
	w.Step(each(update, template, "web"))
}
