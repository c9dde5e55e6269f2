# Hosts from a spreadsheet. terraform_data stands in for a cloud's resources.

locals {
  rows  = provider::keyed::decode_csv(file("${path.module}/hosts.csv"))
  hosts = provider::keyed::key_by(local.rows, "Host Name")
}

resource "terraform_data" "host" {
  for_each = local.hosts
  input    = { rack = each.value.Rack, site = each.value.Site }
}

# Result: {"db-1":"003","web-1":"007","web-2":"012"}
output "racks" {
  value = { for name, host in terraform_data.host : name => host.input.rack }
}
