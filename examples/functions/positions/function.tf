variable "password" {
  sensitive = true
  default   = "correct-horse"
}

locals {
  users = [
    { name = "deploy", password = var.password },
    { name = "backup", password = var.password },
  ]

  # Only the names go to the function, so its result is not sensitive.
  positions = provider::keyed::positions([for user in local.users : user.name], ".")
}

resource "terraform_data" "user" {
  for_each         = local.positions
  triggers_replace = local.users[each.value].password
}

# Result: {"backup":1,"deploy":0}
output "positions" {
  value = local.positions
}
