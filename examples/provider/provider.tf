terraform {
  required_providers {
    keyed = {
      source = "terraformproviderkeyed/keyed"
    }
  }
}

variable "groups" {
  default = [
    { name = "web", size = 3 },
    { name = "db", size = 1 },
  ]
}

locals {
  groups = provider::keyed::key_by(var.groups, "name")
}

resource "terraform_data" "group" {
  for_each = local.groups
  input    = each.value.size
}

# Result: ["db","web"]
output "keys" {
  value = keys(terraform_data.group)
}
