resource "keyed_priorities" "rules" {
  # A key inserted between these two gets 150, and they keep their numbers.
  order = ["deny-admin", "allow-all"]
}

locals {
  priorities = keyed_priorities.rules.result
}

# Result: {"allow-all":200,"deny-admin":100}
output "priorities" {
  value = local.priorities
}
