# Resource groups, each of which collects an Auto Scaling group by its tags.

variable "image_id" {
  type = string
}

variable "zones" {
  type = list(string)
}

variable "groups" {
  type = list(object({
    name = string
    tags = list(object({ key = string, value = string }))
  }))
  default = [
    { name = "rg-0", tags = [{ key = "Team", value = "web" }] },
    { name = "rg-1", tags = [{ key = "Team", value = "batch" }] },
    { name = "rg-2", tags = [{ key = "Team", value = "data" }, { key = "Backup", value = "daily" }] },
  ]
}

locals {
  # The inner call refuses a group that has the same tag twice.
  tags = {
    for name, group in provider::keyed::key_by(var.groups, "name") :
    name => provider::keyed::key_by(group.tags, "key")
  }
}

resource "aws_resourcegroups_group" "group" {
  for_each = local.tags
  name     = each.key

  resource_query {
    query = jsonencode({
      ResourceTypeFilters = ["AWS::AllSupported"]
      TagFilters          = [for key, tag in each.value : { Key = key, Values = [tag.value] }]
    })
  }
}

resource "aws_launch_template" "shared" {
  image_id      = var.image_id
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "group" {
  for_each = local.tags

  name               = each.key
  availability_zones = var.zones
  min_size           = 0
  max_size           = 3

  launch_template {
    id = aws_launch_template.shared.id
  }

  dynamic "tag" {
    for_each = each.value
    content {
      key                 = tag.key
      value               = tag.value.value
      propagate_at_launch = true
    }
  }
}
