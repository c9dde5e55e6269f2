# The keys began as a, b, c, d. Then a was removed.
resource "keyed_placement" "zones" {
  keys          = ["b", "c", "d"]
  targets       = ["x", "x", "y"]
  allow_repeats = true
}

output "zones" {
  value = keyed_placement.zones.result
}
