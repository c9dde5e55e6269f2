locals {
  names   = ["canary", "front"] # The second was "web".
  renames = { web = "front" }
  slots   = keyed_slots.servers.result
  images  = keyed_rollout.image.result
}

resource "keyed_slots" "servers" {
  keys    = local.names
  renames = local.renames
}

resource "keyed_rollout" "image" {
  keys     = local.names
  renames  = local.renames
  latest   = "ami-2"
  release  = "2026-12"
  promoted = ["canary"]
}

resource "terraform_data" "server" {
  for_each         = toset(local.names)
  triggers_replace = local.slots[each.key]
  input            = local.images[each.key]
}

moved {
  from = terraform_data.server["web"]
  to   = terraform_data.server["front"]
}

resource "keyed_guard" "servers" {
  ids     = { for name, server in terraform_data.server : name => server.id }
  renames = local.renames
}

# Result: {"canary":0,"front":1}
output "slots" {
  value = local.slots
}
