# Auto Scaling groups that roll only when their own launch data changes.

variable "image_id" {
  type = string
}

variable "zones" {
  type = list(string)
}

variable "groups" {
  type = list(object({
    name          = string
    instance_type = string
    description   = optional(string)
    root_size     = optional(number)
  }))
  default = [
    { name = "web", instance_type = "t3.small" },
    { name = "batch", instance_type = "c5.large", root_size = 100 },
  ]
}

locals {
  groups   = provider::keyed::key_by(var.groups, "name")
  versions = keyed_pins.templates.versions
}

resource "aws_launch_template" "group" {
  for_each = local.groups

  name_prefix   = "${each.key}-"
  description   = each.value.description
  image_id      = var.image_id
  instance_type = each.value.instance_type

  # A block whose attributes are all null would make a new version on every
  # apply. A dynamic block leaves it out instead.
  dynamic "block_device_mappings" {
    for_each = each.value.root_size[*]
    content {
      device_name = "/dev/xvda"
      ebs {
        volume_size = block_device_mappings.value
      }
    }
  }
}

resource "keyed_pins" "templates" {
  preset   = "aws_launch_template"
  items_wo = aws_launch_template.group
}

resource "aws_autoscaling_group" "group" {
  for_each = local.groups

  name_prefix        = "${each.key}-"
  availability_zones = var.zones
  min_size           = 0
  max_size           = 3

  launch_template {
    id      = aws_launch_template.group[each.key].id
    version = local.versions[each.key]
  }

  instance_refresh {
    strategy = "Rolling"
  }
}
