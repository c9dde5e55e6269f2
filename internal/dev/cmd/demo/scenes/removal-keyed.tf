variable "names" {
  type    = list(string)
  default = ["rg-0", "rg-1", "rg-2"]
}

locals {
  groups = provider::keyed::key_by(var.names, ".")
}

resource "terraform_data" "group" {
  for_each         = local.groups
  triggers_replace = each.value
}
