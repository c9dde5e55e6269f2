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

resource "keyed_pins" "templates" {
  # For real launch templates, these two lines are all it takes:
  #   preset   = "aws_launch_template"
  #   items_wo = aws_launch_template.group
  items_wo = {
    for key, template in terraform_data.template :
    key => { version = template.output, content = var.images[key], id = template.id }
  }
}

locals {
  versions = keyed_pins.templates.versions
}

resource "terraform_data" "group" {
  for_each = var.images
  input    = local.versions[each.key]
}

# Result: {"db":"1","web":"1"}
output "versions" {
  value = local.versions
}
