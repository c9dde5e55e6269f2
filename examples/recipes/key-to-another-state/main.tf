locals {
  slots = keyed_slots.hosts.result
}

resource "keyed_slots" "hosts" {
  keys  = ["mail"]
  fixed = { mail = 1 } # This was its slot in the old state.
}

resource "terraform_data" "host" {
  for_each = local.slots
  input    = each.value
}

import {
  to = terraform_data.host["mail"]
  id = "id-of-mail"
}

# Result: {"mail":1}
output "slots" {
  value = local.slots
}
