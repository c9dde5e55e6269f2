# The list began as d, b, c, e. Then b was removed, c was renamed to z, and a was added.
resource "keyed_order" "zones" {
  keys    = ["a", "d", "e", "z"]
  movable = ["e"]
  renames = { c = "z" }
}

output "zones" {
  value = keyed_order.zones.result
}
