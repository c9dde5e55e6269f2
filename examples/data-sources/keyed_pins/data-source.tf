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

# It refers to no resource, so Terraform reads it while planning.
data "keyed_pins" "templates" {
  items    = { for key, image in var.images : key => { content = image } }
  previous = jsondecode(fileexists("${path.module}/pins.json") ? file("${path.module}/pins.json") : "{}")
}

locals {
  versions = {
    for key, template in terraform_data.template :
    key => lookup(data.keyed_pins.templates.versions, key, template.output)
  }
}

resource "terraform_data" "group" {
  for_each = var.images
  input    = local.versions[each.key]
}

# After each apply, run this and commit the file:
#   terraform output -json pins > pins.json
output "pins" {
  value = {
    for key, fingerprint in data.keyed_pins.templates.fingerprints :
    key => { version = local.versions[key], fingerprint = fingerprint }
  }
}

# Result: "1"
output "web_version" {
  value = local.versions["web"]
}
