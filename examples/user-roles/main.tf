# Every user gets every role. terraform_data stands in for a role assignment.

variable "users" {
  type    = list(string)
  default = ["backup", "deploy", "monitor"]
}

variable "roles" {
  type = list(object({ name = string, scope = string }))
  default = [
    { name = "reader", scope = "/" },
    { name = "writer", scope = "/data" },
  ]
}

locals {
  grants = provider::keyed::cross_by({ user = var.users, role = var.roles }, "{user}:{role.name}")
}

resource "terraform_data" "grant" {
  for_each         = local.grants
  triggers_replace = [each.value.user, each.value.role.name, each.value.role.scope]
}

# Result: ["backup:reader","backup:writer","deploy:reader","deploy:writer","monitor:reader","monitor:writer"]
output "grants" {
  value = keys(terraform_data.grant)
}
