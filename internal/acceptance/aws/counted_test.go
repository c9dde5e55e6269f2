//go:build integration

package aws_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

const countedVolumes = `
variable "names" { default = ["logs", "cache", "data"] }
resource "aws_instance" "server" {
  ami           = ` + image + `
  instance_type = "t3.micro"
}
resource "aws_ebs_volume" "disk" {
  count             = length(var.names)
  availability_zone = aws_instance.server.availability_zone
  size              = [50, 60, 80][count.index]
  tags              = { Name = var.names[count.index] }
}
resource "aws_volume_attachment" "disk" {
  count       = length(var.names)
  instance_id = aws_instance.server.id
  volume_id   = aws_ebs_volume.disk[count.index].id
  device_name = ["/dev/sdf", "/dev/sdg", "/dev/sdh"][count.index]
}
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "main" {
  count             = length(var.names)
  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet("10.0.0.0/16", 8, count.index)
  availability_zone = element(["us-east-1a", "us-east-1b"], count.index)
}`

func TestMovedAdoptsCountedResources(t *testing.T) {
	t.Parallel()
	w := onAWS(t, tftest.New(t, countedVolumes))
	w.Apply()

	w.Config(strings.NewReplacer(
		"count             = length(var.names)", "for_each = toset(var.names)",
		"count       = length(var.names)", "for_each = toset(var.names)",
		"[50, 60, 80][count.index]", "{ logs = 50, cache = 60, data = 80 }[each.key]",
		"var.names[count.index]", "each.key",
		"disk[count.index]", "disk[each.key]",
		`["/dev/sdf", "/dev/sdg", "/dev/sdh"][count.index]`, "keyed_placement.devices.result[each.key]",
		`cidrsubnet("10.0.0.0/16", 8, count.index)`, "keyed_cidrs.subnets.result[each.key]",
		`element(["us-east-1a", "us-east-1b"], count.index)`, "keyed_placement.zones.result[each.key]",
	).Replace(countedVolumes) + `
resource "keyed_placement" "devices" {
  keys     = var.names
  targets  = ["/dev/sdf", "/dev/sdg", "/dev/sdh"]
  capacity = 1
}
resource "keyed_placement" "zones" {
  keys    = var.names
  targets = ["us-east-1a", "us-east-1b"]
}
resource "keyed_cidrs" "subnets" {
  keys          = var.names
  ranges        = ["10.0.0.0/16"]
  prefix_length = 24
}`)
	tftest.ExpectPhrases(t, w.Plan().AddMovedBlocks(0).Stderr, "9 moved blocks")
	w.Step(actions{"keyed_placement.devices": create, "keyed_placement.zones": create, "keyed_cidrs.subnets": create})
}

func TestRealignCountedNetwork(t *testing.T) {
	t.Parallel()
	w := onAWS(t, tftest.New(t, `
variable "zones" {}
module "network" {
  source  = "./network"
  zones   = [for zone in var.zones : "us-east-1${zone}"]
  public  = [for zone in var.zones : "10.0.${parseint(zone, 16)}.0/24"]
  private = [for zone in var.zones : "10.0.1${parseint(zone, 16)}.0/24"]
}`))
	w.Write("network/main.tf", `
variable "zones" {}
variable "public" {}
variable "private" {}
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "public" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.main.id
  cidr_block        = var.public[count.index]
  availability_zone = var.zones[count.index]
}
resource "aws_subnet" "private" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.main.id
  cidr_block        = var.private[count.index]
  availability_zone = var.zones[count.index]
}
resource "aws_eip" "nat" {
  count  = length(var.zones)
  domain = "vpc"
}
resource "aws_nat_gateway" "main" {
  count         = length(var.zones)
  allocation_id = aws_eip.nat[count.index].id
  subnet_id     = aws_subnet.public[count.index].id
}
resource "aws_route_table" "private" {
  count  = length(var.zones)
  vpc_id = aws_vpc.main.id
}
resource "aws_route" "nat" {
  count                  = length(var.zones)
  route_table_id         = aws_route_table.private[count.index].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.main[count.index].id
}
resource "aws_route_table_association" "private" {
  count          = length(var.zones)
  subnet_id      = aws_subnet.private[count.index].id
  route_table_id = aws_route_table.private[count.index].id
}`)
	w.Run("get")
	w.Set("zones", `["a", "b", "c"]`)
	w.Apply()

	w.Set("zones", `["a", "c"]`)
	w.Plan().ExpectFindings("shift module.network.aws_subnet.public[1]", "shift module.network.aws_subnet.private[1]").Realign()
	want := actions{}
	for _, resource := range []string{
		"subnet.public", "subnet.private", "eip.nat", "nat_gateway.main", "route_table.private", "route.nat", "route_table_association.private",
	} {
		want["module.network.aws_"+resource+"[3]"] = destroy
	}
	w.Plan().Expect(want).ExpectAfter("module.network.aws_subnet.public[1]", "availability_zone", `"us-east-1c"`).Settle()
}
