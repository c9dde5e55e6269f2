# A network from a module that uses count. Sorting the zones changes nothing, and a
# new zone only adds its own subnet, wherever it is written.

variable "zones" {
  type = list(object({ name = string, cidr = string }))
  default = [
    { name = "us-east-1c", cidr = "10.0.3.0/24" },
    { name = "us-east-1b", cidr = "10.0.2.0/24" },
  ]
}

resource "keyed_order" "zones" {
  keys = var.zones[*].name
}

locals {
  zones = keyed_order.zones.result
  cidrs = { for zone in var.zones : zone.name => zone.cidr }
}

module "network" {
  source = "./modules/network"
  zones  = local.zones
  # Every list that the module reads by position has to follow the same order.
  cidrs = [for zone in local.zones : local.cidrs[zone]]
}

# This stops whatever else would replace a subnet, such as a new range.
resource "keyed_guard" "subnets" {
  ids = zipmap(local.zones, module.network.subnet_ids)
}
