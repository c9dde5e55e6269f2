resource "keyed_slots" "x" {
  keys     = ["d", "renamed", "c"]
  min      = 1
  max      = 9007199254740992
  reserved = [2]
  fixed    = { d = 9007199254740991 }
  renames  = { a = "renamed" }
  reuse    = "never"
  movable  = ["c"]
}

resource "keyed_priorities" "x" {
  order    = ["a", "d", "c"]
  step     = 10
  reserved = [50000]
}

resource "keyed_placement" "x" {
  keys     = ["d", "a", "c"]
  targets  = ["w", "x", "y", "z"]
  capacity = 1
  reuse    = "never"
}

resource "keyed_cidrs" "x" {
  keys           = ["d", "a", "c"]
  ranges         = ["2001:db8::/48"]
  prefix_length  = 64
  prefix_lengths = { d = 56 }
  reuse          = "never"
}

locals {
  items = {
    a = { version = 9, id = "lt-a", content = { image = "ami-1", note = "second", ports = toset([443, 80]), ratio = 0.1 } }
    b = { version = 9, content = { image = "ami-2" } }
    c = { version = 9, content = ["é", null, true] }
  }
}

resource "keyed_pins" "x" {
  items     = local.items
  ignore    = ["note"]
  hold      = ["b"]
  overrides = { c = "0" }
}

data "keyed_pins" "x" {
  items    = local.items
  previous = jsondecode(file("pins.json"))
  ignore   = ["note"]
}

output "locked" {
  value = data.keyed_pins.x.versions
}
