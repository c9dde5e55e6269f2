# Machines with nested disks. terraform_data stands in for a cloud's resources.

variable "machines" {
  type = list(object({
    name  = string
    disks = optional(list(object({ label = string, size = number })))
  }))
  default = [
    { name = "vm1", disks = [{ label = "boot", size = 30 }, { label = "logs", size = 50 }, { label = "data", size = 200 }] },
    { name = "vm2", disks = [{ label = "boot", size = 30 }] },
    { name = "vm3" },
  ]
}

locals {
  machines = provider::keyed::key_by(var.machines, "name")
  disks    = provider::keyed::flatten_by(var.machines, "disks", "{parent.name}/{child.label}")
}

resource "terraform_data" "machine" {
  for_each         = local.machines
  triggers_replace = each.key
}

resource "terraform_data" "disk" {
  for_each         = local.disks
  triggers_replace = terraform_data.machine[each.value.parent.name].id
  input            = each.value.child.size
}

# Result: ["vm1/boot","vm1/data","vm1/logs","vm2/boot"]
output "disks" {
  value = keys(terraform_data.disk)
}
