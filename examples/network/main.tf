# A public subnet, a NAT gateway, a route table and private subnets in each zone.
#
# Every key and range comes from the variables, never from a resource or from
# this module's own outputs. So the keys are known, and nothing can form a cycle.

variable "cidr" {
  type    = string
  default = "10.0.0.0/16"
}

variable "zones" {
  type = list(string)
}

variable "private_tiers" {
  type    = list(string)
  default = ["app"]
}

locals {
  zones   = provider::keyed::key_by(var.zones, ".")
  subnets = provider::keyed::cross_by({ tier = concat(["public"], var.private_tiers), zone = var.zones }, "{tier}/{zone}")
  cidrs   = keyed_cidrs.subnets.result
}

resource "keyed_cidrs" "subnets" {
  keys          = keys(local.subnets)
  ranges        = [var.cidr]
  prefix_length = 24
}

resource "aws_vpc" "main" {
  cidr_block = var.cidr
}

resource "aws_subnet" "main" {
  for_each = local.subnets

  vpc_id            = aws_vpc.main.id
  availability_zone = each.value.zone
  cidr_block        = local.cidrs[each.key]
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "internet" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_eip" "nat" {
  for_each = local.zones
  domain   = "vpc"
}

resource "aws_nat_gateway" "zone" {
  for_each = local.zones

  allocation_id = aws_eip.nat[each.key].id
  subnet_id     = aws_subnet.main["public/${each.key}"].id
  depends_on    = [aws_internet_gateway.main]
}

resource "aws_route_table" "private" {
  for_each = local.zones
  vpc_id   = aws_vpc.main.id
}

resource "aws_route" "nat" {
  for_each = local.zones

  route_table_id         = aws_route_table.private[each.key].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.zone[each.key].id
}

resource "aws_route_table_association" "main" {
  for_each = local.subnets

  subnet_id      = aws_subnet.main[each.key].id
  route_table_id = each.value.tier == "public" ? aws_route_table.public.id : aws_route_table.private[each.value.zone].id
}

output "subnet_ids" {
  value = { for key, subnet in aws_subnet.main : key => subnet.id }
}
