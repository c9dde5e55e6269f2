# Volumes from parallel lists, each attached under a device name that it keeps.

variable "image_id" {
  type = string
}

variable "names" {
  type    = list(string)
  default = ["logs", "cache", "data"]
}

variable "sizes" {
  type    = list(number)
  default = [50, 60, 80]
}

locals {
  volumes = provider::keyed::zip_by({ name = var.names, size = var.sizes }, "name")
  devices = keyed_placement.devices.result
}

resource "keyed_placement" "devices" {
  keys     = var.names
  targets  = ["/dev/sdf", "/dev/sdg", "/dev/sdh", "/dev/sdi", "/dev/sdj"]
  capacity = 1
}

resource "aws_instance" "server" {
  ami           = var.image_id
  instance_type = "t3.micro"
}

resource "aws_ebs_volume" "disk" {
  for_each = local.volumes

  availability_zone = aws_instance.server.availability_zone
  size              = each.value.size
  tags              = { Name = each.value.name }
}

resource "aws_volume_attachment" "disk" {
  for_each = local.volumes

  instance_id = aws_instance.server.id
  volume_id   = aws_ebs_volume.disk[each.key].id
  device_name = local.devices[each.key]
}
