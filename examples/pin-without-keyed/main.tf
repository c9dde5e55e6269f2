# A version pin in stock Terraform: one terraform_data for each key.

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

resource "terraform_data" "pin" {
  for_each = var.images

  input            = terraform_data.template[each.key].output
  triggers_replace = [each.value, terraform_data.template[each.key].id]

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "group" {
  for_each = var.images
  input    = terraform_data.pin[each.key].output
}

# Result: 1
output "web_version" {
  value = terraform_data.group["web"].output
}
