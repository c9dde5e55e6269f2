resource "keyed_slots" "vlan" {
  keys     = ["office", "lab", "guests"]
  min      = 10
  max      = 4094
  reserved = [11]
}

locals {
  vlans = keyed_slots.vlan.result
}

# Result: {"guests":13,"lab":12,"office":10}
output "vlans" {
  value = local.vlans
}
