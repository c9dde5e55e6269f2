locals {
  subnets = [
    { name = "app-1", zone = "a" },
    { name = "app-2", zone = "b" },
    { name = "db-1", zone = "a" },
  ]
  by_zone = provider::keyed::group_by(local.subnets, "zone")
}

# Result: {"a":["app-1","db-1"],"b":["app-2"]}
output "names_by_zone" {
  value = { for zone, subnets in local.by_zone : zone => subnets[*].name }
}
