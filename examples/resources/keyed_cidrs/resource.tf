resource "keyed_cidrs" "subnets" {
  keys           = ["app", "db", "batch"]
  ranges         = ["10.0.0.0/16"]
  prefix_length  = 24
  prefix_lengths = { batch = 20 }
}

locals {
  cidrs = keyed_cidrs.subnets.result
}

# Result: {"app":"10.0.0.0/24","batch":"10.0.16.0/20","db":"10.0.1.0/24"}
output "cidrs" {
  value = local.cidrs
}
