locals {
  templates = {
    web = {
      id                    = "lt-web"
      latest_version        = 9
      description           = "second"
      image_id              = "ami-1"
      ebs_optimized         = ""
      block_device_mappings = [{ device_name = null, ebs = [] }]
      tag_specifications    = [{ resource_type = "instance", tags = tomap({ Name = "web", Empty = "" }) }]
    }
  }
}

resource "keyed_pins" "x" {
  preset   = "aws_launch_template"
  items_wo = local.templates
}

output "locked" {
  value = provider::keyed::resolve_pins(local.templates, jsondecode(file("pins.json")), { preset = "aws_launch_template" })
}
