data "keyed_map" "groups" {
  items = [
    { name = "web", size = 3 },
    { name = "db", size = 1 },
  ]
  key        = "name"
  attributes = ["size"]
}

locals {
  groups = data.keyed_map.groups.result
}

resource "terraform_data" "group" {
  for_each = local.groups
  input    = each.value.size
}

# Result: {"db":{"size":1},"web":{"size":3}}
output "groups" {
  value = local.groups
}

# Result: ["web","db"]
output "order" {
  value = data.keyed_map.groups.ordered_keys
}
