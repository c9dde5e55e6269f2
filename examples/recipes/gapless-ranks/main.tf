locals {
  policies = ["staff", "guests", "partners", "robots", "vendors"]
  ranks    = { for i, name in keyed_order.policies.result : name => i + 1 }
}

resource "keyed_order" "policies" {
  keys    = local.policies
  movable = local.policies
}

resource "terraform_data" "policy" {
  for_each = local.ranks
  input    = each.value
}

# Result: {"guests":2,"partners":3,"robots":4,"staff":1,"vendors":5}
output "ranks" {
  value = local.ranks
}
