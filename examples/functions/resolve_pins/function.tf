variable "images" {
  default = { web = "ami-1", db = "ami-2" }
}

variable "revision" {
  default = 1
}

# Stands in for a launch template, whose version rises even when its image is the same.
resource "terraform_data" "template" {
  for_each = var.images
  input    = var.revision
}

locals {
  lock_file = "${path.module}/pins.json"
  items = {
    for key, template in terraform_data.template :
    key => { version = template.output, content = var.images[key], id = template.id }
  }
  pins = provider::keyed::resolve_pins(local.items, jsondecode(fileexists(local.lock_file) ? file(local.lock_file) : "{}"))
}

resource "terraform_data" "group" {
  for_each = var.images
  input    = local.pins[each.key].version
}

# After each apply, run this and commit the file:
#   terraform output -json pins > pins.json
output "pins" {
  value = local.pins
}

# Result: "1"
output "web_version" {
  value = local.pins["web"].version
}
