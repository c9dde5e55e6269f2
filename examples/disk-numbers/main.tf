# Disk numbers (LUNs) that count from 0 on each machine, and that a disk keeps.
# terraform_data stands in for an attachment, which a new number replaces.

variable "disks" {
  type = map(list(string))
  default = {
    vm1 = ["logs", "cache", "data"]
    vm2 = ["data"]
  }
}

resource "keyed_slots" "lun" {
  for_each = var.disks

  keys = each.value
  max  = 63
}

locals {
  disks = provider::keyed::flatten_by(var.disks, ".", "{parent_key}/{child}")
  luns  = { for key, disk in local.disks : key => keyed_slots.lun[disk.parent_key].result[disk.child] }
}

resource "terraform_data" "attachment" {
  for_each         = local.disks
  triggers_replace = local.luns[each.key]
}

# Result: {"vm1/cache":1,"vm1/data":2,"vm1/logs":0,"vm2/data":0}
output "luns" {
  value = local.luns
}
