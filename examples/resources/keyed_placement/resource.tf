resource "keyed_placement" "zones" {
  keys    = ["web-1", "web-2", "web-3"]
  targets = ["eu-west-1a", "eu-west-1b"]
}

locals {
  zones = keyed_placement.zones.result
}

# Result: {"web-1":"eu-west-1a","web-2":"eu-west-1b","web-3":"eu-west-1a"}
output "zones" {
  value = local.zones
}
