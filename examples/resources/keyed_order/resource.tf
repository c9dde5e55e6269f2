variable "zones" {
  type    = list(string)
  default = ["eu-west-1b", "eu-west-1c"]
}

# If you later put "eu-west-1a" first in var.zones, it goes to the end of result.
resource "keyed_order" "zones" {
  keys = var.zones
}

locals {
  zones = keyed_order.zones.result
}

# Stands in for a module that counts over its list.
resource "terraform_data" "subnet" {
  count            = length(local.zones)
  triggers_replace = local.zones[count.index]
}

# Result: ["eu-west-1b","eu-west-1c"]
output "zones" {
  value = local.zones
}
